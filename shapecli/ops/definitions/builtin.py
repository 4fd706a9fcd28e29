"""The built-in op library, behind an index that lets a run decode only the entries that it uses."""

from __future__ import annotations

import json
import os
import zlib
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

from shapecli import cache as disk_cache
from shapecli.files import Files
from shapecli.ops.definitions.entries import Entry, Op, names_of, overloads_of
from shapecli.source import Snippet, Source, Span
from shapecli.version import __version__

_PACKAGE = os.path.abspath(os.path.join(__file__, os.pardir, os.pardir, os.pardir))
_IN_WHEEL = os.path.join(_PACKAGE, "opdefs")
OPDEFS = _IN_WHEEL if os.path.isdir(_IN_WHEEL) else os.path.join(os.path.dirname(_PACKAGE), "opdefs")
_INSIDE_OPDEFS = OPDEFS + os.sep
LIBRARY = os.path.join(OPDEFS, "lib")
SHIPPED_INDEX = "index.jsonl"  # in the `opdefs` of a wheel
_ENCODER = json.JSONEncoder(separators=(",", ":"), check_circular=False)


def is_builtin(code: Snippet | Span) -> bool:
    return code.source.path.startswith(_INSIDE_OPDEFS)


def builtin_paths(folder: str = OPDEFS) -> list[str]:
    paths = []
    for item in sorted(os.scandir(folder), key=lambda item: item.name):
        if item.name.endswith(".yaml"):
            paths.append(item.path)
        elif item.is_dir() and item.path != LIBRARY:
            paths += builtin_paths(item.path)
    return paths


def _read(path: str) -> Source:
    with open(path, "rb") as opened:
        return Source(path, opened.read().decode().replace("\r\n", "\n"))


def index_to_ship() -> bytes:
    """Building it would take a first run three times as long as the run itself."""
    sources = list(map(_read, builtin_paths()))
    index = _build_index(sources)
    return _seal(sources, index) + index


def _shipped_index(sources: Sequence[Source]) -> bytes | None:
    try:
        with open(os.path.join(OPDEFS, SHIPPED_INDEX), "rb") as opened:
            seal, index = opened.readline(), opened.read()
    except OSError:
        return None
    return index if seal == _seal(sources, index) else None


def _seal(sources: Sequence[Source], index: bytes) -> bytes:
    """No longer fits once a rule or the index is edited."""
    return _line([zlib.crc32(data) for data in (index, *(source.text.encode() for source in sources))])


def _build_index(sources: Sequence[Source]) -> bytes:
    from shapecli.ops.definitions.opfile import read_op_file

    ops: dict[str, str] = {}
    helpers: dict[str, int] = {}
    index = bytearray()
    for file, source in enumerate(sources):
        read = read_op_file(source, validate=False, examples=False)
        for entry in read.entries:
            for name in sorted(names_of(entry)):
                ops[name] = f"{ops.get(name, '')} {len(index)}"
            index += _line((file, entry.span[1:], entry.meta[1:4], entry[2:-1]))
        for name, snippet in read.helpers.items():
            helpers[name] = len(index)
            index += _line((file, snippet[1:4]))
    return bytes(index + _line((ops, helpers)).rstrip())


def _line(row: object) -> bytes:
    return _ENCODER.encode(row).encode() + b"\n"


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


class BuiltinLayer:
    """The index is lines of JSON: one for each entry or helper, and a last one with their places by name."""

    def __init__(self) -> None:
        self._paths = builtin_paths()
        self._sources: dict[int, Source] = {}
        self._ops: dict[str, list[Op]] = {}
        state = ascii((__version__, Entry._fields, *self._paths, *map(Files().stamp, self._paths))).encode()
        key = f"ops-{zlib.crc32(state):08x}{zlib.adler32(state):08x}"
        index = disk_cache.load(key)
        if index is None:
            sources = [self.source(file) for file in range(len(self._paths))]
            disk_cache.store(key, index := _shipped_index(sources) or _build_index(sources))
        self._index = index
        self._op_places: dict[str, str]  # a string of numbers is decoded far sooner than a list
        self._helper_places: dict[str, int]
        self._op_places, self._helper_places = json.loads(index[index.rindex(b"\n") :])

    def source(self, file: int) -> Source:
        if file not in self._sources:
            self._sources[file] = _read(self._paths[file])
        return self._sources[file]

    def _row(self, place: int) -> Any:
        return json.loads(self._index[place : self._index.index(b"\n", place)].decode())

    def _overloads(self, place: str) -> list[Op]:
        if place not in self._ops:
            file, span, meta, rest = self._row(int(place))
            source = self.source(file)
            entry = Entry(Span(source, *span), Snippet(source, *meta), *_frozen(rest))
            self._ops[place] = overloads_of(entry)
        return self._ops[place]

    def ops_named(self, name: str) -> Sequence[Op]:
        ops = (op for place in self._op_places.get(name, "").split() for op in self._overloads(place))
        return [op for op in ops if name == op.schema.name or name in op.python]

    @cache  # noqa: B019 - there is one instance, for the life of the process
    def helper(self, name: str) -> Snippet | None:
        if name not in self._helper_places:
            return None
        file, snippet = self._row(self._helper_places[name])
        return Snippet(self.source(file), *snippet)

    def names(self) -> Iterable[str]:
        return self._op_places


@cache
def builtin_layer() -> BuiltinLayer:
    return BuiltinLayer()
