"""Finding the programs among a project's files."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Iterator

from shapecli.files import Files, encoding_of
from shapecli.findings import Failure
from shapecli.git.commands import is_repository, repository_root
from shapecli.git.worktree import is_environment, is_ignored, project_files, relative_to
from shapecli.program.check.patterns import Patterns, ignore_file
from shapecli.program.check.scopes import Scopes
from shapecli.program.model import PROGRAM_SUFFIXES
from shapecli.source import Source
from shapecli.yamltree import Mapping, parse_yaml

_COMPANION_KEYS = ("inputs", "outputs", "symbols")
_TOP_LEVEL_KEY = re.compile(r"""\n["']?(body|inputs|outputs|symbols)["']?[ \t]*:""")
_TEXT_SUFFIXES = (".yaml", ".yml", ".py", ".json", ".conf", ".ini", ".cfg", ".toml", ".md", ".rst", ".sh")
_NEVER_SEARCHED = (".git", ".hg", "node_modules", "__pycache__")


def is_yaml(path: str) -> bool:
    return path.lower().endswith((".yaml", ".yml"))


def is_python(path: str) -> bool:
    return path.endswith(".py")


def program_text(path: str, files: Files | None = None) -> str | None:
    """The text of the file if it is a program, valid or not; None for any other file."""
    named = path.lower().endswith(PROGRAM_SUFFIXES)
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


class Finder:
    """Lists a project's text files, without those that git ignores or the setting `exclude` rules out."""

    def __init__(self, scopes: Scopes) -> None:
        self.scopes = scopes
        self.git_failure: str | None = None  # why a repository was searched without git
        self._listings: dict[str, set[str]] = {}
        self._skipped: dict[tuple[str, str], bool] = {}

    def programs(self, folder: str) -> list[str]:
        return [path for path in self.yaml_files(folder) if program_text(path) is not None]

    def yaml_files(self, folder: str) -> list[str]:
        return self.files(folder, is_yaml)

    def python_files(self, folder: str) -> list[str]:
        return self.files(folder, is_python)

    def files(self, folder: str, is_wanted: Callable[[str], bool]) -> list[str]:
        """Each folder's files come before its subfolders."""
        if folder not in self._listings:
            self._listings[folder] = set(self._listed(folder))
        names: dict[str, list[str]] = {}
        for path in filter(is_wanted, self._listings[folder]):
            inner, _, name = path.rpartition("/")
            names.setdefault(inner, []).append(name)
        found = []
        for inner in sorted(names, key=lambda inner: inner.split("/")):
            shown = os.path.normpath(os.path.join(folder, inner))
            prefix = "" if shown == "." else os.path.join(shown, "")
            if not self._skips_folder(shown, folder):
                found += [prefix + name for name in sorted(names[inner])]
        return [path for path in found if self._is_present(path) and not self.scopes.excludes(path)]

    def skips(self, path: str) -> bool:
        return self._skips_folder(os.path.dirname(path), ".") or self.scopes.excludes(path)

    def _skips_folder(self, folder: str, searched: str) -> bool:
        if (folder, searched) not in self._skipped:
            self._skipped[folder, searched] = os.path.abspath(folder) != os.path.abspath(searched) and (
                self._skips_folder(os.path.dirname(folder), searched)
                or os.path.basename(folder) in _NEVER_SEARCHED
                or is_environment(folder)
                or self.scopes.excludes(folder, is_folder=True)
            )
        return self._skipped[folder, searched]

    def _is_present(self, path: str) -> bool:
        """Git also lists what was deleted. A link that leads nowhere is present, to be reported."""
        return self.scopes.files.fetch_is_file(path) or (os.path.islink(path) and not os.path.exists(path))

    def _listed(self, folder: str) -> Iterable[str]:
        """The files below a folder, relative to it."""
        real = os.path.realpath(folder)
        root = repository_root(real)
        if root is None:
            return self._walked(folder)
        try:
            return self._from_git(folder, root, relative_to(root, real) or "")
        except Failure as failure:
            self.git_failure = failure.finding.message
            return self._walked(folder)

    def _from_git(self, folder: str, root: str, inner: str) -> list[str]:
        files, repositories = project_files(root, inner or ".")
        prefix = inner and f"{inner}/"
        found = [path.removeprefix(prefix) for path in files]
        for name in (path.removeprefix(prefix) for path in repositories if path != inner):
            nested = os.path.normpath(os.path.join(folder, name))
            if is_repository(nested) and not self._skips_folder(nested, folder):
                found += [f"{name}/{path}" for path in self._listed(nested)]
        if inner and is_ignored(root, inner):  # a folder that was asked for by name is searched all the same
            found += self._walked(folder)
        return found

    def _walked(self, folder: str) -> Iterator[str]:
        absolute = os.path.abspath(folder)
        pending = [("", _inherited_rules(absolute))]
        while pending:
            inner, rules = pending.pop()
            entries = _entries(os.path.join(absolute, inner))
            if ".gitignore" in entries:
                rules = ignore_file(os.path.join(absolute, inner)) + rules
            for name, is_folder in entries.items():
                path = inner + name
                if not (is_folder or name.lower().endswith(_TEXT_SUFFIXES) or "." not in name):  # a script
                    continue
                if rules and _is_ruled_out(os.path.join(absolute, path), is_folder, rules):
                    continue
                if not is_folder:
                    yield path
                elif not self._skips_folder(os.path.normpath(os.path.join(folder, path)), folder):
                    pending.append((f"{path}/", rules))


def _inherited_rules(folder: str) -> list[Patterns]:
    """The ignore files above a folder, the innermost first, but for those that rule out the folder itself."""
    working = os.getcwd()
    root = repository_root(folder) or (folder if relative_to(working, folder) is None else working)
    rules, current = [], folder
    while current != root:
        current = os.path.dirname(current)
        rules += ignore_file(current)
    rules += ignore_file(root, ".git/info/exclude")
    return [patterns for patterns in rules if not patterns.verdict(folder, is_folder=True)]


def _is_ruled_out(absolute: str, is_folder: bool, rules: list[Patterns]) -> bool:
    verdicts = (patterns.verdict(absolute, is_folder) for patterns in rules)  # the innermost file decides
    return next((verdict for verdict in verdicts if verdict is not None), False)


def _entries(folder: str) -> dict[str, bool]:
    """Each name in the folder, and whether it is a folder. Links to folders are not followed."""
    try:
        with os.scandir(folder) as listing:
            return {entry.name: entry.is_dir(follow_symlinks=False) for entry in listing}
    except OSError:
        return {}
