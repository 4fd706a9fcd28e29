"""The tree of a commit, with the trees of its submodules in their places."""

from __future__ import annotations

import errno
import os
import posixpath
import re
from typing import NamedTuple

from shapecli import codes
from shapecli.files import folders_above, lfs_object
from shapecli.findings import Failure
from shapecli.git import worktree
from shapecli.git.commands import FOLDER, LINK, SUBMODULE, Refusal, git, is_repository, records

_MOST_LINKS = 40


class Entry(NamedTuple):
    mode: str
    identity: str
    size: int
    repository: str  # the folder of the one that has the object


class Revision:
    """A commit of the repository that holds `near`, a path that need not exist."""

    def __init__(self, name: str, near: str = ".") -> None:
        if not name or name.startswith("-") or not name.isprintable():
            raise Failure(codes.INVALID_PROGRAM, f"`{name}` is not a git revision")
        folder = next(filter(os.path.isdir, folders_above(near)))
        try:
            top = git(folder, "rev-parse", "--show-toplevel")
        except Refusal as refusal:
            cause = refusal.complaint
            if "not a git repository" in cause:
                cause = f"{folder} is not in a git repository"
            raise Failure(codes.INVALID_PROGRAM, f"cannot read revision `{name}`: {cause}") from None
        self.name = name
        self.root = os.path.realpath(os.fsdecode(top).removesuffix("\n"))
        tree = _tree_of(self.root, name)
        if tree is None:
            message = f"unknown git revision `{name}` in {self.root}"
            raise Failure(codes.INVALID_PROGRAM, message, fix=_how_to_fetch(self.root, name))
        self.entries: dict[str, Entry] = {}
        self._contents: dict[str, bytes] = {}
        self._ignored: dict[str, frozenset[str]] = {}
        self._add_tree("", self.root, tree)

    def _add_tree(self, place: str, repository: str, tree: str) -> None:
        self.entries[place] = Entry(FOLDER, tree, 0, repository)
        for record in records(repository, "ls-tree", "-r", "-t", "-l", "--full-tree", tree):
            head, _, path = record.partition("\t")
            mode, _, identity, size = head.split()
            entry = Entry(mode, identity, int(size) if size.isdigit() else 0, repository)
            self.entries[posixpath.join(place, path)] = entry

    def _open_submodule(self, place: str) -> None:
        """One that is not checked out is an empty folder, as it is on the disk."""
        entry, repository = self.entries[place], os.path.join(self.root, place)
        if not is_repository(repository):
            self.entries[place] = entry._replace(mode=FOLDER)
        elif tree := _tree_of(repository, entry.identity):
            self._add_tree(place, repository, tree)
        else:
            raise Failure(
                codes.INVALID_PROGRAM,
                f"the submodule {place} lacks the commit {entry.identity[:12]}, which `{self.name}` uses",
                fix=_how_to_fetch(repository, "") or "run `git fetch` in it",
            )

    def files_below(self, folder: str) -> list[str]:
        prefix = posixpath.join(folder, "")
        while closed := [p for p, e in self.entries.items() if e.mode == SUBMODULE and p.startswith(prefix)]:
            for place in closed:
                self._open_submodule(place)
        return [path for path in self.entries if path.startswith(prefix) and not self.is_folder(path)]

    def names_in(self, folder: str) -> list[str]:
        places = (posixpath.split(path) for path in self.entries if path)
        return [name for parent, name in places if parent == folder]

    def inside(self, path: str) -> str | None:
        """The path relative to the root, or None if it lies outside. Links above the root are followed."""
        head, tail = os.path.abspath(path), ""
        found = None
        while True:
            if os.path.realpath(head) == self.root:
                found = tail.rstrip("/")
            head, name = os.path.split(head)
            if not name:
                return found
            tail = f"{name}/{tail}"

    def resolve(self, path: str) -> str:
        """Follows the tree's links. The result is relative to the root, or absolute if it lies outside."""
        for _ in range(_MOST_LINKS):
            relative = self.inside(path)
            if relative is None:
                return os.path.abspath(path)
            link = self._first_link(relative)
            if link is None:
                return relative
            target = os.fsdecode(self.content(link))
            path = os.path.join(self.root, posixpath.dirname(link), target + relative.removeprefix(link))
        return "\0"  # a circle of links leads to a name that nothing has

    def _first_link(self, relative: str) -> str | None:
        for place in reversed(list(worktree.lineage(relative))):
            mode = self.entries[place].mode if place in self.entries else None
            if mode == LINK:
                return place
            if mode == SUBMODULE:
                self._open_submodule(place)
        return None

    def is_unversioned(self, relative: str) -> bool:
        """Whether a path that the commit lacks is one that no commit would have: installed, or ignored."""
        if worktree.is_installed(self.root, relative):
            return True
        holder = next((place for place in worktree.lineage(relative) if place in self.entries), "")
        repository = self.entries[holder].repository
        if repository not in self._ignored:
            self._ignored[repository] = worktree.ignored(repository)
        own = worktree.relative_to(repository, os.path.join(self.root, relative))
        return worktree.is_among(own or "", self._ignored[repository])

    def is_folder(self, path: str) -> bool:
        return self.entries[path].mode == FOLDER

    def content(self, path: str) -> bytes:
        """Raises `OSError`."""
        identity = self.entries[path].identity
        if identity not in self._contents:
            self.preload([path])
        if identity not in self._contents:
            raise OSError(errno.EIO, f"git does not have its content at {self.name}")
        return self._contents[identity]

    def lfs_file(self, path: str) -> str | None:
        """Where Git LFS keeps the content, if the entry is only its pointer. Raises `Failure`, `OSError`."""
        name = lfs_object(self.content(path))
        if name is None:
            return None
        repository = self.entries[path].repository
        store = os.fsdecode(git(repository, "rev-parse", "--git-common-dir")).removesuffix("\n")
        file = os.path.join(repository, store, "lfs", "objects", name[:2], name[2:4], name)
        if not os.path.isfile(file):
            message = f"{path} at `{self.name}` is a Git LFS pointer, and its content has not been fetched"
            raise Failure(codes.INVALID_PROGRAM, message, fix=f"run `git lfs fetch origin {self.name}`")
        return file

    def preload(self, paths: list[str]) -> None:
        """Fetch many files with one run of git for each repository."""
        wanted: dict[str, set[str]] = {}
        for path in paths:
            wanted.setdefault(self.entries[path].repository, set()).add(self.entries[path].identity)
        for repository, identities in wanted.items():
            output = git(
                repository, "cat-file", "--batch", given="".join(f"{i}\n" for i in identities).encode()
            )
            at = 0
            while at < len(output):
                end = output.index(b"\n", at)
                identity, _, *size = output[at:end].decode().split()
                at = end + 1
                if size:
                    self._contents[identity] = output[at : at + int(size[0])]
                    at += int(size[0]) + 1


def _tree_of(repository: str, name: str) -> str | None:
    try:
        # The name goes through standard input, where git cannot take it for an option.
        fields = git(repository, "cat-file", "--batch-check", given=os.fsencode(name) + b"^{tree}\n").split()
    except Refusal:
        return None
    return fields[0].decode() if len(fields) == 3 and fields[1] == b"tree" else None


def _how_to_fetch(repository: str, name: str) -> str | None:
    command = None
    branch = re.fullmatch(r"([\w.-]+)/([\w./-]+)", name)
    if branch and branch[1] in os.fsdecode(git(repository, "remote")).split():
        command = f"git fetch {branch[1]} {branch[2]}:refs/remotes/{name}"
    if git(repository, "rev-parse", "--is-shallow-repository").strip() == b"true":
        command = command or "git fetch --unshallow"
        return f"this clone is shallow: run `{command}`, or give actions/checkout `fetch-depth: 0`"
    return command and f"run `{command}`"
