"""The built-in op library, behind an index that lets a run decode only the entries that it uses."""

from __future__ import annotations

import json
import os
import zlib
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

from shapecli import cache as disk_cache
from shapecli.ops.definitions.entries import Entry, Op, names_of, overloads_of
from shapecli.source import Snippet, Source, Span
from shapecli.version import __version__

_PACKAGE = os.path.abspath(os.path.join(__file__, os.pardir, os.pardir, os.pardir))
_IN_WHEEL = os.path.join(_PACKAGE, "opdefs")
OPDEFS = _IN_WHEEL if os.path.isdir(_IN_WHEEL) else os.path.join(os.path.dirname(_PACKAGE), "opdefs")
_INSIDE_OPDEFS = OPDEFS + os.sep
LIBRARY = os.path.join(OPDEFS, "lib")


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


def _read(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


class BuiltinLayer:
    """The index is lines of JSON: first the line numbers for each name, then one entry or helper a line."""

    def __init__(self) -> None:
        self._paths = builtin_paths()
        self._contents = [_read(path) for path in self._paths]
        self._sources: dict[int, Source] = {}
        self._ops: dict[int, list[Op]] = {}
        checksum = zlib.crc32(repr((__version__, Entry._fields)).encode())
        for content in self._contents:
            checksum = zlib.crc32(content, checksum)
        key = f"ops-{checksum:08x}-{sum(map(len, self._contents))}"
        index = disk_cache.load(key)
        if index is None:
            disk_cache.store(key, index := self._build_index())
        self._lines = index.split(b"\n")
        self._op_lines: dict[str, list[int]]
        self._helper_lines: dict[str, int]
        self._op_lines, self._helper_lines = json.loads(self._lines[0])

    def source(self, file: int) -> Source:
        if file not in self._sources:
            self._sources[file] = Source(
                self._paths[file], self._contents[file].decode().replace("\r\n", "\n")
            )
        return self._sources[file]

    def _build_index(self) -> bytes:
        from shapecli.ops.definitions.opfile import read_op_file

        ops: dict[str, list[int]] = {}
        helpers: dict[str, int] = {}
        rows: list[Any] = [(ops, helpers)]
        for file in range(len(self._paths)):
            read = read_op_file(self.source(file), validate=False)
            for entry in read.entries:
                for name in sorted(names_of(entry)):
                    ops.setdefault(name, []).append(len(rows))
                rows.append((file, entry.span[1:], entry.meta[1:4], entry[2:-1]))
            for name, snippet in read.helpers.items():
                helpers[name] = len(rows)
                rows.append((file, snippet[1:4]))
        return "\n".join(map(json.dumps, rows)).encode()

    def _overloads(self, line: int) -> list[Op]:
        if line not in self._ops:
            file, span, meta, rest = json.loads(self._lines[line])
            source = self.source(file)
            self._ops[line] = overloads_of(Entry(Span(source, *span), Snippet(source, *meta), *_frozen(rest)))
        return self._ops[line]

    def ops_named(self, name: str) -> Sequence[Op]:
        ops = (op for line in self._op_lines.get(name, ()) for op in self._overloads(line))
        return [op for op in ops if name == op.schema.name or name in op.python]

    @cache  # noqa: B019 - there is one instance, for the life of the process
    def helper(self, name: str) -> Snippet | None:
        if name not in self._helper_lines:
            return None
        file, snippet = json.loads(self._lines[self._helper_lines[name]])
        return Snippet(self.source(file), *snippet)

    def names(self) -> Iterable[str]:
        return self._op_lines


@cache
def builtin_layer() -> BuiltinLayer:
    return BuiltinLayer()
