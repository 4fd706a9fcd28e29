"""The files of a work tree, by what git makes of them. Paths are relative to `root`, with `/`."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterator
from typing import NamedTuple

from shapecli.git.commands import LINK, SUBMODULE, Refusal, git, records

_UNTRACKED = ("--others", "--exclude-standard")


def project_files(root: str, folder: str) -> tuple[set[str], set[str]]:
    """The tracked files below a folder with those that could be added, and the repositories nested in it."""
    files, repositories = set(), set()  # a path in conflict is listed once for each side
    for record in records(root, "ls-files", "-t", "--stage", *_UNTRACKED, "--", f":(literal){folder}"):
        head, _, path = record.partition(" " if record.startswith("?") else "\t")
        if path.endswith("/") or head.startswith(SUBMODULE, 2):
            repositories.add(path.removesuffix("/"))
        else:
            files.add(path)
    return files, repositories


def is_ignored(root: str, path: str) -> bool:
    try:
        git(root, "check-ignore", "--quiet", "--no-index", "--", f"./{path}")
    except Refusal:
        return False
    return True


def untracked(root: str) -> frozenset[str]:
    """What was never added and is not ignored. A folder stands for all in it."""
    return _folded(root, "--no-empty-directory")


def ignored(root: str) -> frozenset[str]:
    """What is ignored and not tracked. A folder stands for all in it."""
    return _folded(root, "--ignored")


def _folded(root: str, option: str) -> frozenset[str]:
    listed = records(root, "ls-files", *_UNTRACKED, "--directory", option)
    return frozenset(path.removesuffix("/") for path in listed)


def not_checked_out(root: str) -> set[str]:
    """The tracked files that a sparse checkout leaves out."""
    return {record[2:] for record in records(root, "ls-files", "-t") if record.startswith("S")}


class Change(NamedTuple):
    path: str
    is_added: bool
    is_deleted: bool
    is_plain: bool  # neither a link nor a submodule


def changes(root: str, commits: tuple[str, str] | None = None) -> list[Change]:
    """What is staged, or what the second commit changed since it forked from the first. A move is two."""
    between = ["--cached"] if commits is None else ["--end-of-options", "...".join(commits)]
    listed = records(
        root, "diff", "--raw", "--no-renames", "--no-relative", "--ignore-submodules=dirty", *between
    )
    return [
        Change(path, head.endswith("A"), head.endswith("D"), head.split()[1] not in (LINK, SUBMODULE))
        for head, path in zip(listed[::2], listed[1::2])
    ]


def lineage(path: str) -> Iterator[str]:
    """The path, and the folders above it short of the root."""
    while path:
        yield path
        path = path.rpartition("/")[0]


def is_among(path: str, paths: Collection[str]) -> bool:
    return any(own in paths for own in lineage(path))


def is_environment(folder: str) -> bool:
    """Whether packages are installed in it: a virtual environment, or one of conda."""
    return any(os.path.exists(os.path.join(folder, mark)) for mark in ("pyvenv.cfg", "conda-meta"))


def is_installed(root: str, path: str) -> bool:
    return any(is_environment(os.path.join(root, folder)) for folder in lineage(path))


def relative_to(root: str, absolute: str) -> str | None:
    """None if the path lies outside the root."""
    prefix = os.path.join(root, "")
    if absolute == root or absolute.startswith(prefix):
        return absolute[len(prefix) :].replace(os.sep, "/")
    return None
