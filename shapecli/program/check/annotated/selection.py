"""Which Python files a call of `check` is about."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from typing import NamedTuple

from shapecli.files import Files
from shapecli.program.check.discovery import Finder
from shapecli.program.check.selection import projects_of


class PythonFiles(NamedTuple):
    """Those with annotated functions, and how many each has."""

    named: dict[str, int]
    candidates: dict[str, int]  # they count only if a change turns out to touch them


def select_python(
    paths: Sequence[str], also_changed: Sequence[str], finder: Finder, new_files: Callable[[], Files]
) -> PythonFiles:
    folders = [path for path in paths if os.path.isdir(path)]
    changed = [path for path in (*paths, *also_changed) if path.endswith(".py") and path not in folders]
    named = [path for folder in folders for path in finder.python_files(folder)]
    named += [path for path in changed if os.path.isfile(path) and not finder.scopes.excludes(path)]
    # The aliases that a file uses may be defined anywhere in its project.
    projects = projects_of([*changed, *(os.path.join(folder, "_") for folder in folders if named)])
    around = [path for folder in projects for path in finder.python_files(folder)]
    everything = list({os.path.abspath(path): path for path in (*around, *named)}.values())
    naming = [path for path in everything if _names_package(path, new_files())]
    if not naming:
        return PythonFiles({}, {})
    from shapecli.program.check.annotated.functions import count_in_files

    counts, asked = count_in_files(everything if changed else named, naming, new_files()), set(named)
    return PythonFiles(
        {path: count for path, count in counts.items() if path in asked},
        {path: count for path, count in counts.items() if path not in asked},
    )


def _names_package(path: str, files: Files) -> bool:
    data = files.answer("read", path)
    return isinstance(data, bytes) and b"jaxtyping" in data
