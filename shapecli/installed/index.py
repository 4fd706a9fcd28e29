"""The outlines of installed files, kept between runs for as long as each file is unchanged."""

from __future__ import annotations

import json
import os
import zlib
from collections import Counter
from collections.abc import Iterable
from functools import cached_property, lru_cache

from shapecli import cache, codes
from shapecli.files import Files
from shapecli.findings import Failure
from shapecli.installed.model import Outline, Statement
from shapecli.source import InstalledSource, Source
from shapecli.tuples import NamedTuple


class Summary(NamedTuple):
    """The part of an outline that matters even if none of the file's names is ever used."""

    imports: list[tuple[str, list[str], int]]  # a module as written, the members taken from it, and the guard
    plain_imports: int  # so many of those come first, and are not within a `try`
    acts: dict[str, list[int]]  # only through names that the file does not define
    changers: dict[str, list[str]]  # likewise


class InstalledFile:
    """One state of a file. Each part is read on first need, and one that cannot be read is empty."""

    def __init__(self, path: str, stamp: str) -> None:
        self.path = path
        self.is_package = path.endswith("__init__.py")
        self._stamp = stamp
        self.trouble: Failure | None = None

    @cached_property
    def source(self) -> Source:
        try:
            if os.path.islink(self.path) and not os.path.realpath(self.path).endswith(".py"):
                raise Failure(codes.INVALID_PROGRAM, f"{self.path} is a link to a file that is not Python")
            return InstalledSource(self.path, Files().read_source(self.path).text)
        except Failure as failure:
            self.trouble = failure
            return InstalledSource(self.path, "")

    @cached_property
    def summary(self) -> Summary:
        return Summary(*json.loads(self._entry[0]))

    @cached_property
    def outline(self) -> Outline:
        statements, *tables = json.loads(self._entry[1])
        return Outline(list(map(Statement._make, statements)), *tables)

    @cached_property
    def binders(self) -> dict[str, list[int]]:
        """The statements that bind each name. Those under `*` may bind any."""
        binders: dict[str, list[int]] = {}
        for number, statement in enumerate(self.outline.statements):
            for name in statement.names:
                binders.setdefault(name, []).append(number)
        return binders

    def mentions(self, *words: str) -> bool:
        """Whether the text has any of them. That is quicker to tell than what it binds, and keeps nothing."""
        try:
            data = Files().read_bytes(self.path)
        except Failure:
            return True
        return any(word.encode(errors="replace") in data for word in words)

    @cached_property
    def _entry(self) -> list[bytes]:
        """The summary and the outline, as JSON."""
        name = f"index-{zlib.crc32(os.fsencode(self.path)):08x}{zlib.adler32(os.fsencode(self.path)):08x}"
        key = ascii((self.path, self._stamp, _reader_stamp())).encode()
        stored_key, *entry = (cache.load(name) or b"").split(b"\n")
        if stored_key == key and len(entry) == 2:
            return entry
        from shapecli.installed.outlining import outline_of

        outline = self.__dict__["outline"] = outline_of(self.source.text)
        parts = (_summary_of(outline), outline)
        entry = [json.dumps(part, separators=(",", ":")).encode() for part in parts]
        if self.trouble is None:
            cache.store(name, b"\n".join([key, *entry]))
        return entry


def installed_file(path: str, files: Files) -> InstalledFile:
    return _file_in_state(path, files.stamp(path))


# One process may run many programs, or one program many times.
_file_in_state = lru_cache(maxsize=8192)(InstalledFile)


@lru_cache(maxsize=1)
def _reader_stamp() -> str:
    """Changes whenever the code that makes outlines does."""
    parts = ("model.py", "outlining.py", "scanner.py", "index.py")
    return " ".join(Files().stamp(os.path.join(os.path.dirname(__file__), part)) for part in parts)


def _summary_of(outline: Outline) -> Summary:
    """A name that was imported under another is given back its own."""
    bindings, renamed = Counter[str](), {}
    for statement in outline.statements:
        if statement.kind == "import":
            renamed[statement.names[0]] = statement.source.partition(":")[2] or statement.names[0]
        elif statement.kind != "effect":
            bindings.update(statement.names)
    # A lone `name = module.name` is an import in all but spelling.
    defined = {name for name, n in bindings.items() if n > 1 or name not in outline.aliases.get(name, ())}
    acts: dict[str, list[int]] = {}
    for key, actors in outline.acts.items():
        if key[1:] not in defined:
            acts.setdefault(key[0] + renamed.get(key[1:], key[1:]), []).extend(actors)
    changers = {renamed.get(name, name): by for name, by in outline.changers.items() if name not in defined}
    plain = _grouped(
        (statement.source, statement.guard) for statement in outline.statements if statement.source
    )
    return Summary(plain + _grouped(outline.tried_imports), len(plain), acts, changers)


def _grouped(imports: Iterable[tuple[str, int]]) -> list[tuple[str, list[str], int]]:
    members: dict[tuple[str, int], list[str]] = {}
    for source, guard in imports:
        module, _, member = source.partition(":")
        members.setdefault((module, guard), []).extend([member] if member.isidentifier() else [])
    return [(module, names, guard) for (module, guard), names in members.items()]
