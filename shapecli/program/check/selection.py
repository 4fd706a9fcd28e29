"""Which programs a call of `check` is about."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import NamedTuple

from shapecli.files import Files
from shapecli.findings import Failure
from shapecli.program.check.discovery import YAML_SUFFIXES, Finder, program_text, repository_root
from shapecli.program.loader.settings import Settings, settings_for

# A program reads another file only if it has one of these words, or its project names op files.
_LINKING_WORDS = ("from", "import", "opdefs")


class Selection(NamedTuple):
    named: list[str]  # programs that were named, or found in a named folder
    candidates: list[str]  # programs that count only if they turn out to read one of `changed`
    changed: frozenset[str]  # the real paths of the named files
    excluded: int  # how many of the named programs the settings exclude


def select(paths: Sequence[str], settings: Settings, opdefs: Sequence[str] = ()) -> Selection:
    finder = Finder(settings)
    named: dict[str, str] = {}
    files, excluded = [], 0
    for path in paths or ["."]:
        if os.path.isdir(path):
            found = [file for file in finder.yaml_files(path) if program_text(file) is not None]
        else:
            files.append(path)
            is_missing = not os.path.exists(path)  # checking it is what reports it
            may_be_program = not is_missing and path.lower().endswith((*YAML_SUFFIXES, ".json"))
            is_program = may_be_program and program_text(path) is not None
            is_excluded = is_program and finder.is_excluded(path)
            excluded += is_excluded
            found = [path] if is_missing or (is_program and not is_excluded) else []
        for file in found:
            named.setdefault(os.path.abspath(file), file)
    everything = bool(opdefs) or any(file.endswith("pyproject.toml") for file in files)
    candidates: dict[str, str] = {}
    for folder in _projects_of(files):
        for file in finder.yaml_files(folder):
            if (key := os.path.abspath(file)) not in named:
                text = program_text(file)
                if text is not None and (everything or _may_link(file, text)):
                    candidates.setdefault(key, file)
    changed = frozenset(map(os.path.realpath, files))
    return Selection(list(named.values()), list(candidates.values()), changed, excluded)


def _may_link(path: str, text: str) -> bool:
    if any(word in text for word in _LINKING_WORDS):
        return True
    try:
        return bool(settings_for(os.path.dirname(path), Files()).opdefs)
    except Failure:
        return True


def _projects_of(files: Sequence[str]) -> list[str]:
    """The folders to search for dependents: each file's repository, else the working folder or its own."""
    working, folders = os.getcwd(), []
    for folder in dict.fromkeys(os.path.dirname(os.path.abspath(file)) for file in files):
        is_inside = os.path.join(folder, "").startswith(os.path.join(working, ""))
        root = repository_root(folder) or (working if is_inside else folder)
        is_ours = os.path.join(working, "").startswith(os.path.join(root, "")) or is_inside
        folders.append(os.path.relpath(root) if is_ours else root)
    return list(dict.fromkeys(folders))
