"""The settings `strict` and `exclude`, which differ from folder to folder."""

from __future__ import annotations

import os
from functools import cache

from shapecli.files import Files
from shapecli.findings import Failure
from shapecli.git.worktree import relative_to
from shapecli.program.check.patterns import Patterns
from shapecli.program.loader.settings import Settings, settings_for, settings_in


class Scopes:
    """A file is under the working folder's table, and under each that lies between the two."""

    def __init__(self, files: Files) -> None:
        """Raises `Failure` if the working folder's settings are invalid."""
        self.files = files
        self.faults: list[Failure] = []  # of the other tables that were needed
        self._own = settings_for("", files)
        self._working = os.getcwd()
        self._tables: dict[str, list[Settings]] = {}
        self._excluding: dict[str, list[Settings]] = {}

    def _tables_of(self, folder: str) -> list[Settings]:
        """The nearest first."""
        if folder not in self._tables:
            parent = os.path.dirname(folder)
            is_top = parent == folder or relative_to(folder, self._working) is not None
            self._tables[folder] = [self._own] if is_top else self._table_in(folder) + self._tables_of(parent)
        return self._tables[folder]

    def _table_in(self, folder: str) -> list[Settings]:
        try:
            settings = settings_in(os.path.relpath(os.path.join(folder, "pyproject.toml")), self.files)
        except Failure as failure:
            self.faults.append(failure)
            return []
        return [settings] if settings else []

    def is_strict(self, path: str) -> bool:
        tables = self._tables_of(os.path.dirname(os.path.abspath(path)))
        return next((table.strict for table in tables if table.strict is not None), False)

    def excludes(self, path: str, is_folder: bool = False) -> bool:
        # The tables in a folder that ours excludes are not even read.
        if self._own.exclude and _matches(self._own, path, is_folder):
            return True
        folder = os.path.dirname(path)
        if folder not in self._excluding:
            self._excluding[folder] = [t for t in self._tables_of(os.path.abspath(folder))[:-1] if t.exclude]
        return any(_matches(table, path, is_folder) for table in self._excluding[folder])


def _matches(table: Settings, path: str, is_folder: bool) -> bool:
    patterns = _patterns(os.path.abspath(table.folder), table.exclude)
    return bool(patterns.verdict(os.path.abspath(path), is_folder))


_patterns = cache(Patterns)
