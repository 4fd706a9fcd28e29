"""Patterns in the syntax of `.gitignore`: for `exclude`, and for ignore files where git cannot be asked."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable

from shapecli.files import Files
from shapecli.findings import Failure
from shapecli.git.worktree import relative_to


class Patterns:
    def __init__(self, folder: str, lines: Iterable[str]) -> None:
        from pathspec import GitIgnoreSpec

        def is_valid(line: str) -> bool:
            try:
                GitIgnoreSpec.from_lines([line])
            except (ValueError, re.error):
                return False  # git skips such a line too
            return True

        lines = list(filter(is_valid, lines))
        self._folder = os.path.abspath(folder)
        self._of_files = GitIgnoreSpec.from_lines(lines)
        # pathspec ranks `*` above a later `!*/`, so a folder is put to it as a file, without the slashes.
        unslashed = (re.sub(r"(?<=[^!])/ *$", "", line) for line in lines)
        self._of_folders = GitIgnoreSpec.from_lines(filter(is_valid, unslashed))

    def verdict(self, absolute: str, is_folder: bool = False) -> bool | None:
        """True to leave the path out, False to take it back, None if no pattern speaks of it."""
        relative = relative_to(self._folder, absolute)
        spec = self._of_folders if is_folder else self._of_files
        return spec.check_file(relative).include if relative else None


def ignore_file(folder: str, name: str = ".gitignore") -> list[Patterns]:
    try:
        data = Files().read_bytes(os.path.join(folder, name))
    except Failure:
        return []
    return [Patterns(folder, data.decode("utf-8-sig", "replace").splitlines())]
