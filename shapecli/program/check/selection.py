"""Which programs a call of `check` is about."""

from __future__ import annotations

import contextlib
import os
import re
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

from shapecli.files import Files
from shapecli.findings import Failure
from shapecli.git.commands import repository_root
from shapecli.program.check.discovery import Finder, is_yaml, program_text
from shapecli.program.check.results import looked_at
from shapecli.program.loader.program_file import load_program
from shapecli.program.loader.settings import settings_for
from shapecli.program.model import DEFAULTS, Options

# A program reads another file only if it has one of these words, or its project names op files.
_LINKING_WORDS = "from|import|opdefs|open|load"
_LOADING_KEYS = r"from[\"']?\s*:|opdefs"  # those through which it reads before it runs


class Changes:
    """Files and folders that changed, or are gone."""

    def __init__(self, paths: Sequence[str], added: Sequence[str]) -> None:
        """The `added` paths are absolute."""
        self._real_path = cache(os.path.realpath)
        self._paths = set(map(self._real_path, paths))
        self._prefixes = tuple(os.path.join(path, "") for path in self._paths if not os.path.isfile(path))
        for path in map(os.path.abspath, paths):
            # A file that is gone has changed the names in its folder, which may be gone with it.
            while not os.path.lexists(path):
                self._paths.add(self._real_path(path := os.path.dirname(path)))
        for path in added:
            # So has a new one, and its folder may be new with it.
            while path != (path := os.path.dirname(path)):
                self._paths.add(self._real_path(path))

    def touch(self, looked_at: Iterable[str]) -> bool:
        return any(p in self._paths or p.startswith(self._prefixes) for p in map(self._real_path, looked_at))


class Selection(NamedTuple):
    named: list[str]  # programs that were named, or found in a named folder
    candidates: list[str]  # programs that count only if `changes` turn out to touch them
    changes: Changes
    excluded: int  # how many of the named programs the settings exclude


def select(
    paths: Sequence[str],
    also_changed: Sequence[str],
    finder: Finder,
    options: Options = DEFAULTS,
    added: Sequence[str] = (),
) -> Selection:
    """`also_changed` are not checked themselves, but the programs that use them are."""
    named: dict[str, str] = {}
    files, excluded = list(also_changed), 0
    for path in paths:
        if os.path.isdir(path):
            found = finder.programs(path)
        else:
            files.append(path)
            is_missing = not os.path.exists(path)  # checking it is what reports it
            may_be_program = not is_missing and (is_yaml(path) or path.lower().endswith(".json"))
            is_program = may_be_program and program_text(path) is not None
            is_excluded = is_program and finder.scopes.excludes(path)
            excluded += is_excluded
            found = [path] if is_missing or (is_program and not is_excluded) else []
        for file in found:
            named.setdefault(os.path.abspath(file), file)
    changes = Changes(files, added)
    # What one program needs of another shows when it is loaded, so its neighbours do not have to run.
    are_programs = not added and all(
        os.path.abspath(file) in named and os.path.exists(file) for file in files
    )
    links = re.compile(_LOADING_KEYS if are_programs else _LINKING_WORDS)
    everything = bool(options.opdefs) or any(file.endswith("pyproject.toml") for file in files)
    candidates: dict[str, str] = {}
    for folder in projects_of(files):
        for file in finder.yaml_files(folder):
            if (key := os.path.abspath(file)) in named or (text := program_text(file)) is None:
                continue
            may_link = everything or os.path.islink(file) or links.search(text) or _has_project_ops(file)
            if may_link and (not are_programs or changes.touch(_loaded_with(file, options))):
                candidates.setdefault(key, file)
    return Selection(list(named.values()), list(candidates.values()), changes, excluded)


def _has_project_ops(path: str) -> bool:
    try:
        return bool(settings_for(os.path.dirname(path), Files()).opdefs)
    except Failure:
        return True


def _loaded_with(path: str, options: Options) -> tuple[str, ...]:
    files = Files()
    with contextlib.suppress(Exception):  # a run would end at the same file, and report it
        load_program(path, files, options)
    return looked_at(files)


def projects_of(files: Sequence[str]) -> list[str]:
    """The folders to search for dependents: each file's repository, else the working folder or its own."""
    working, folders = os.getcwd(), []
    for folder in dict.fromkeys(os.path.dirname(os.path.abspath(file)) for file in files):
        is_inside = os.path.join(folder, "").startswith(os.path.join(working, ""))
        root = repository_root(folder) or (working if is_inside else folder)
        is_ours = os.path.join(working, "").startswith(os.path.join(root, "")) or is_inside
        folders.append(os.path.relpath(root) if is_ours else root)
    return list(dict.fromkeys(folders))
