"""Finding the programs among a project's files."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from shapecli.files import Files, encoding_of
from shapecli.findings import Failure
from shapecli.program.loader.settings import Settings
from shapecli.source import Source
from shapecli.yamltree import Mapping, parse_yaml

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

YAML_SUFFIXES = (".yaml", ".yml")
_PROGRAM_SUFFIXES = (".shapes.yaml", ".shapes.yml")
_COMPANION_KEYS = ("inputs", "outputs", "symbols")
_TOP_LEVEL_KEY = re.compile(r"""\n["']?(body|inputs|outputs|symbols)["']?[ \t]*:""")
_NEVER_SEARCHED = (".git", ".hg", "node_modules", "__pycache__")


def program_text(path: str, files: Files | None = None) -> str | None:
    """The text of the file if it is a program, valid or not; None for any other file."""
    named = path.lower().endswith(_PROGRAM_SUFFIXES)
    try:
        data = (files or Files()).read_bytes(path)
    except Failure:
        return "" if named else None
    text = data.decode(encoding_of(data), "replace").removeprefix("\ufeff").replace("\r", "\n")
    return text if named or _has_program_keys(path, text) else None


def _has_program_keys(path: str, text: str) -> bool:
    if "body" not in text or not any(key in text for key in _COMPANION_KEYS):
        return False
    # Keys at the start of a line settle it without parsing, also for a program whose YAML is broken.
    for document in text.split("\n---"):
        keys = set(_TOP_LEVEL_KEY.findall("\n" + document))
        if "body" in keys and len(keys) > 1:
            return True
    try:
        tree = parse_yaml(Source(path, text))
    except Failure:
        return False
    return (
        isinstance(tree, Mapping)
        and "body" in tree.entries
        and any(k in tree.entries for k in _COMPANION_KEYS)
    )


class _Patterns(NamedTuple):
    """Patterns in the syntax of `.gitignore`, relative to an absolute folder."""

    folder: str
    spec: GitIgnoreSpec

    def verdict(self, absolute: str) -> bool | None:
        """True to leave the path out, False to take it back, None if no pattern speaks of it."""
        prefix = os.path.join(self.folder, "")
        return self.spec.check_file(absolute[len(prefix) :]).include if absolute.startswith(prefix) else None


def _patterns(folder: str, lines: Sequence[str]) -> list[_Patterns]:
    if not lines:
        return []
    from pathspec import GitIgnoreSpec

    def is_valid(line: str) -> bool:
        try:
            GitIgnoreSpec.from_lines([line])
        except (ValueError, re.error):
            return False  # git skips such a line too
        return True

    return [_Patterns(folder, GitIgnoreSpec.from_lines(filter(is_valid, lines)))]


def _ignore_file(folder: str, name: str = ".gitignore") -> list[_Patterns]:
    try:
        data = Files().read_bytes(os.path.join(folder, name))
    except Failure:
        return []
    return _patterns(folder, data.decode("utf-8-sig", "replace").splitlines())


def repository_root(folder: str) -> str | None:
    current = os.path.abspath(folder)
    while not os.path.exists(os.path.join(current, ".git")):
        if current == (current := os.path.dirname(current)):
            return None
    return current


class Finder:
    """Lists YAML files, without those that `.gitignore` files or the setting `exclude` rule out."""

    def __init__(self, settings: Settings) -> None:
        self._excluded = _patterns(os.path.abspath(settings.folder), settings.exclude)

    def is_excluded(self, path: str) -> bool:
        return any(patterns.verdict(os.path.abspath(path)) for patterns in self._excluded)

    def yaml_files(self, folder: str) -> Iterator[str]:
        absolute = os.path.abspath(folder)
        working = os.getcwd()
        root = repository_root(folder) or (working if absolute.startswith(working + os.sep) else absolute)
        inherited: list[_Patterns] = []
        current = absolute
        while current != root:
            current = os.path.dirname(current)
            inherited += _ignore_file(current)
        inherited += _ignore_file(root, ".git/info/exclude")
        # A folder that was asked for by name is searched even if it is ignored.
        inherited = [patterns for patterns in inherited if not patterns.verdict(absolute + os.sep)]
        pending = [(os.path.normpath(folder), absolute, inherited)]
        while pending:
            shown, absolute, rules = pending.pop()
            entries = _entries(absolute)
            if ".gitignore" in entries:
                rules = _ignore_file(absolute) + rules
            below = []
            for name, is_folder in entries.items():
                path, full = name if shown == "." else os.path.join(shown, name), os.path.join(absolute, name)
                if not is_folder:
                    if name.lower().endswith(YAML_SUFFIXES) and not self._is_left_out(full, rules):
                        yield path
                elif not self._is_left_out(full + os.sep, rules) and not _is_foreign(full):
                    below.append((path, full, rules))
            pending += reversed(below)

    def _is_left_out(self, absolute: str, rules: list[_Patterns]) -> bool:
        if any(patterns.verdict(absolute) for patterns in self._excluded):
            return True
        verdicts = (patterns.verdict(absolute) for patterns in rules)  # the innermost file decides
        return next((verdict for verdict in verdicts if verdict is not None), False)


def _entries(folder: str) -> dict[str, bool]:
    """Each name in the folder, and whether it is a folder. Links to folders are not followed."""
    try:
        with os.scandir(folder) as listing:
            return dict(sorted((entry.name, entry.is_dir(follow_symlinks=False)) for entry in listing))
    except OSError:
        return {}


def _is_foreign(folder: str) -> bool:
    return os.path.basename(folder) in _NEVER_SEARCHED or os.path.exists(os.path.join(folder, "pyvenv.cfg"))


def find_programs(folder: str, settings: Settings) -> list[str]:
    return [path for path in Finder(settings).yaml_files(folder) if program_text(path) is not None]
