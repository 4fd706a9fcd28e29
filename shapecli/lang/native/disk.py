"""The one gate through which interpreted code reaches files.

The invariant: `Disk.find` is the only source of paths, and it gives none whose real place is outside the
allowed folders. Every question goes through `Files`, so the cache, the hook and `diff-envs` see it.
"""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from shapecli import limits
from shapecli.files import folders_above, lfs_object
from shapecli.installed.sites import repository_of
from shapecli.source import Source, Span
from shapecli.stored.checkpoints import LFS_CAUSE
from shapecli.stored.faults import Unreadable
from shapecli.stored.hub import hub_cache

if TYPE_CHECKING:
    from shapecli.lang.interpreter import Interpreter

ABSENT = "is not there"
_OUTSIDE = "is outside the folders that shapecli reads"
_WRITTEN = "the program writes itself"
_STEPS_PER_QUESTION = 1000
_LONGEST_PATH = 4096


class Found(NamedTuple):
    path: str
    is_folder: bool


class Disk:
    def __init__(self, it: Interpreter, home: str) -> None:
        self._it, self._files, self._home = it, it.files, home
        self._written: set[str] = set()
        self._sources: dict[str | bytes, Source] = {}  # by what the program was given
        self.settings: dict[Span, None] = {}  # the stretches of text that sizes may have come from
        self.has_guessed = False  # it was told of a missing file, or given an empty command line

    def find(self, name: str) -> Found:
        """A relative name is tried in each `path` folder, and then in the repository. Raises `Unreadable`."""
        allowed = []
        for path in self._places(name):
            self._it.tick(_STEPS_PER_QUESTION)
            allowed.append(self._is_allowed(path))
            if allowed[-1]:
                if not self._written.isdisjoint(folders_above(path)):
                    raise Unreadable(_WRITTEN)
                if self._files.is_file(path) or self._files.is_dir(path):
                    return Found(path, not self._files.is_file(path))
        # A name that goes up leaves the repository from its root. Any other can leave only by a link.
        is_absent = any(allowed) and (all(allowed) or name.startswith(os.pardir))
        raise Unreadable(ABSENT if is_absent else _OUTSIDE)

    def absolute(self, name: str) -> str:
        try:
            return os.path.abspath(self.find(name).path)
        except Unreadable:
            return os.path.abspath(next(self._places(name), self._home))

    def note_written(self, name: str) -> None:
        """A write does nothing, so what is on the disk is no longer what the program would find."""
        self._it.tick(_STEPS_PER_QUESTION)
        self._written.update(map(os.path.abspath, self._places(name)))

    def file(self, name: str) -> str:
        found = self.find(name)
        if found.is_folder:
            raise Unreadable("is a folder")
        return found.path

    def open(self, name: str) -> str:
        """As `file`, where the program itself names it: the real working folder may be another."""
        own = self._files.real_path(found := self.file(name))
        for path in self._places(name):
            if self._files.real_path(path) != own and self._is_allowed(path) and self._files.is_file(path):
                self._it.unchecked("unread-file", f"`{name}` is taken to be {found}, and not {path}")
        return found

    def content(self, path: str) -> bytes:
        """Of a path that `find` gave. Raises `Unreadable` or `Failure`."""
        if (size := self._files.size(path)) > limits.FILE_BYTES:
            raise Unreadable(f"is larger than {limits.FILE_BYTES >> 20} MB")
        self._it.tick(_STEPS_PER_QUESTION + (size >> 2))
        data = self._files.read_bytes(path)
        if lfs_object(data):
            raise Unreadable(LFS_CAUSE)
        return data

    def note_given(self, path: str, content: str | bytes) -> None:
        if content not in self._sources:
            text = content if isinstance(content, str) else content.decode(errors="replace")
            self._sources[content] = Source(path, text.replace("\r\n", "\n").replace("\r", "\n"))
            if isinstance(content, str) or "\0" not in text:
                self.settings[Span(self._sources[content], 1, 1, text.count("\n") + 1, 1)] = None

    def source_of(self, content: str | bytes) -> Source | None:
        return self._sources.get(content)

    def _places(self, name: str) -> Iterator[str]:
        if len(name) > _LONGEST_PATH or not name.isprintable():
            return
        if os.path.isabs(name):
            yield _as_shown(self._joined(os.sep, name))
        else:
            yield from dict.fromkeys(self._joined(base, name) for base in self._bases)

    def _joined(self, path: str, name: str) -> str:
        """Going up from a link leads to the folder above its target."""
        for part in name.split("/"):
            if part == os.pardir:
                self._it.tick(_STEPS_PER_QUESTION)
                above, real = os.path.join(path, part), os.path.dirname(self._files.real_path(path))
                if self._files.real_path(os.path.normpath(above)) != real:
                    path = _as_shown(real)
                    continue
            path = os.path.join(path, part)
        return os.path.normpath(path)

    @cached_property
    def _bases(self) -> list[str]:
        own = [folder for folder in self._it.paths if not self._files.holds_distributions(folder)]
        repository = repository_of(self._home)
        return [*(own or self._it.paths), *([os.path.relpath(repository)] if repository else [])]

    def _is_allowed(self, path: str) -> bool:
        real = os.path.join(self._files.real_path(path), "")
        roots = (os.path.join(self._files.real_path(folder), "") for folder in self._allowed_folders())
        return ".git" not in real.lower().split(os.sep) and any(map(real.startswith, roots))

    def _allowed_folders(self) -> Iterator[str]:
        """The environment is last, so that most runs never look for it."""
        yield from (*self._bases, *self._it.paths)
        yield hub_cache(self._files)
        yield from self._it.modules.installed.sites.folders()


def disk_of(it: Interpreter) -> Disk | None:
    """None in a run that does without files."""
    if it.disk is None and it.home is not None:
        it.disk = Disk(it, it.home)
    return it.disk


def _as_shown(path: str) -> str:
    relative = os.path.relpath(path)
    return os.path.normpath(path) if relative.startswith(os.pardir) else relative
