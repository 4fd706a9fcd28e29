"""`check --hook`: the project as a fresh clone would have it after the commit."""

from __future__ import annotations

import errno
import os
import re
from collections.abc import Collection, Sequence

from shapecli import codes
from shapecli.files import Files
from shapecli.findings import Failure
from shapecli.git import worktree
from shapecli.git.commands import repository_root
from shapecli.program.check.discovery import is_yaml
from shapecli.program.check.results import Outcome
from shapecli.program.report.data import Diagnostic, Report
from shapecli.yamltree import Mapping, Node, Scalar, parse_yaml
from shapecli.yamltree import Sequence as Items

_PASSED_BY_NAME = re.compile(r"(?i)(\.ya?ml|\.py|(^|/)pyproject\.toml)$")  # as in .pre-commit-hooks.yaml


class Commit:
    """pre-commit sets unstaged edits aside. It leaves untracked files in place, and names no deleted ones."""

    def __init__(self, named: Sequence[str]) -> None:
        """Raises `Failure`."""
        root = repository_root(".")
        if root is None:
            raise Failure(codes.INVALID_PROGRAM, "--hook needs a git repository, and this folder is in none")
        self._root = root
        old, new = (os.environ.get(f"PRE_COMMIT_{end}_REF") for end in ("FROM", "TO"))
        changes = worktree.changes(root, (old, new) if old and new else None)
        self.unnamed = [
            os.path.relpath(os.path.join(root, change.path))
            for change in changes
            if change.is_deleted or not change.is_plain or not _PASSED_BY_NAME.search(change.path)
        ]
        self.added = [os.path.join(root, change.path) for change in changes if change.is_added]
        self.checks_all = not named and _passes_no_names(root)
        self._deleted = {change.path for change in changes if change.is_deleted}
        # `pre-commit run --files` may name a draft.
        self._named = {own for path in named for own in worktree.lineage(self._inside(path))}
        self._untracked = worktree.untracked(root)

    def _inside(self, path: str) -> str:
        return worktree.relative_to(self._root, os.path.abspath(path)) or ""

    def files(self) -> Files:
        return _CommitFiles(self) if self._untracked or self._deleted else Files()

    def omits(self, path: str) -> bool:
        """Whether the path, or what it links to, was never added. What is ignored or installed stays."""
        return any(
            worktree.is_among(own, self._untracked)
            and own not in self._named
            and not worktree.is_installed(self._root, own)
            for own in {self._inside(path), self._inside(os.path.realpath(path))}
        )

    def withholds(self, path: str) -> bool:
        return self._inside(path) in self._deleted or (os.path.isfile(path) and self.omits(path))

    def explained(self, outcome: Outcome) -> Report:
        """The report, with the files that the program missed because the commit lacks them."""
        report = outcome.report
        if report.ok and not report.unchecked:
            return report
        diagnostics = report.diagnostics
        for path, cause in self._missed(outcome.looked_at).items():
            module = os.path.basename(path.removesuffix(".py").removesuffix(f"{os.sep}__init__"))
            names_it = re.compile(rf"`([\w.]*\.)?{re.escape(module)}[`.]").search
            # A stub is not what mends a module that is missing from the commit.
            diagnostics = tuple(
                d._replace(notes=(*d.notes, cause), fix=None if names_it(d.message) else d.fix)
                if d.severity == "error"
                else d
                for d in diagnostics
            )
            if report.ok and (entry := next((e for e in report.unchecked if names_it(e.message)), None)):
                code = codes.INVALID_PROGRAM.name
                diagnostics += (Diagnostic("error", code, cause, entry.place, (entry.message,)),)
        return report._replace(diagnostics=diagnostics)

    def _missed(self, looked_at: Collection[str]) -> dict[str, str]:
        listed = [os.path.join(folder, name) for folder in looked_at for name in Files().list_dir(folder)]
        missed = {}
        for path in (*looked_at, *filter(is_yaml, listed)):
            if self._inside(path) in self._deleted:
                missed[path] = f"this commit deletes or moves {path}, which the program looks for"
            elif os.path.isfile(path) and self.omits(path):
                missed[path] = f"the commit lacks {path}, which was never added: run `git add {path}`"
        return missed


class _CommitFiles(Files):
    def __init__(self, commit: Commit) -> None:
        super().__init__()
        self._omits, self._withholds = commit.omits, commit.withholds

    def fetch_bytes(self, path: str) -> bytes:
        data = super().fetch_bytes(path)
        if self._omits(path):
            raise OSError(errno.ENOENT, "it is not in the commit")
        return data

    def fetch_is_file(self, path: str) -> bool:
        return super().fetch_is_file(path) and not self._omits(path)

    def fetch_is_withheld(self, path: str) -> bool:
        return self._withholds(path)

    def fetch_is_dir(self, path: str) -> bool:
        return super().fetch_is_dir(path) and not self._omits(path)

    def fetch_names(self, path: str) -> list[str]:
        return [name for name in super().fetch_names(path) if not self._omits(os.path.join(path, name))]


def _passes_no_names(root: str) -> bool:
    """With `pass_filenames: false` a user asks for all programs, and the call looks like one for none."""
    try:
        config = parse_yaml(Files().read_source(os.path.join(root, ".pre-commit-config.yaml")))
    except Failure:
        return False
    hooks = [hook for repo in _items(config, "repos") for hook in _items(repo, "hooks")]
    return any(
        "shapecli" in _text(hook, "id") + _text(hook, "entry")
        and _text(hook, "pass_filenames") in ("false", "no", "off")
        for hook in hooks
    )


def _items(node: Node, key: str) -> list[Node]:
    found = node.entries.get(key) if isinstance(node, Mapping) else None
    return found.items if isinstance(found, Items) else []


def _text(node: Node, key: str) -> str:
    found = node.entries.get(key) if isinstance(node, Mapping) else None
    return found.text.lower() if isinstance(found, Scalar) else ""
