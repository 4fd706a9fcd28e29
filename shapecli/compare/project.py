"""Every program below the working folder, against itself at a revision."""

from __future__ import annotations

import os
from collections.abc import Iterator

from shapecli import limits
from shapecli.compare.comparing import compare
from shapecli.compare.model import Comparison
from shapecli.compare.revisions import RevisionFiles
from shapecli.compare.sides import Side, Trouble
from shapecli.files import Files
from shapecli.findings import Failure
from shapecli.git.revision import Revision
from shapecli.git.worktree import not_checked_out
from shapecli.program import Options, failed_report, load_program
from shapecli.program.check.discovery import Finder, is_yaml, program_text
from shapecli.program.check.scopes import Scopes

_SIMILAR = 0.5  # the share of lines that a moved program has kept, at least


def compare_with_base(base: str, options: Options) -> Iterator[Comparison | Trouble]:
    """A program in trouble does not stop the others. Raises `Trouble` if none can be compared."""
    try:
        revision = Revision(base)
        finder = Finder(Scopes(Files()))
        paths = finder.programs(".")
        old_texts = _programs_at(revision, finder)
    except Failure as failure:
        raise Trouble(failed_report(base, failure).diagnostics) from None
    present = set(paths)
    gone = {
        path: text for path, text in old_texts.items() if path not in present and not os.path.exists(path)
    }
    moves = _moves([path for path in paths if path not in old_texts], gone)
    for path in paths:
        try:
            right = _side(path, path, Files(), options).checked()
        except Trouble as trouble:
            yield trouble
            continue
        old_path = moves.get(path, path)
        label = f"{base}:{old_path}"
        if old_path not in old_texts:
            yield Comparison(label, path, "new", unchecked=right.report.unchecked)
        elif old_path == path and _is_untouched(right, RevisionFiles(revision)):
            yield Comparison(
                label,
                path,
                "same",
                kept=tuple((name, name) for name in right.ranges),
                unchecked=right.report.unchecked,
            )
        else:
            yield compare(_side(label, old_path, RevisionFiles(revision), options), right)
    for path in gone:
        if path not in moves.values():
            yield Comparison(f"{base}:{path}", path, "removed")


def _side(label: str, path: str, files: Files, options: Options) -> Side:
    try:
        return Side.of_program(label, load_program(path, files, options), options)
    except Exception as error:
        return Side(label, failed_report(path, error))


def _programs_at(revision: Revision, finder: Finder) -> dict[str, str]:
    """The text of each program below the working folder."""
    here = revision.inside(".") or ""
    absent = not_checked_out(revision.root)
    entries = [
        entry
        for entry in revision.files_below(here)
        if is_yaml(entry) and revision.entries[entry].size <= limits.FILE_BYTES and entry not in absent
    ]
    revision.preload(entries)
    paths = [os.path.relpath(entry, here or ".") for entry in entries]
    texts = {path: program_text(path, RevisionFiles(revision)) for path in paths if not finder.skips(path)}
    return {path: text for path, text in texts.items() if text is not None}


def _moves(arrived: list[str], gone: dict[str, str]) -> dict[str, str]:
    """For each program that was moved or renamed, its old path."""
    old_lines = {path: set(text.splitlines()) for path, text in gone.items()}
    scored = []
    for path in arrived if gone else ():
        lines = set((program_text(path) or "").splitlines())
        for old_path, old in old_lines.items():
            share = len(lines & old) / max(len(lines), len(old), 1)
            if share >= _SIMILAR:
                scored.append((-share, os.path.basename(path) != os.path.basename(old_path), path, old_path))
    moves: dict[str, str] = {}
    for _, _, path, old_path in sorted(scored):
        if path not in moves and old_lines.pop(old_path, None) is not None:
            moves[path] = old_path
    return moves


def _is_untouched(side: Side, old: RevisionFiles) -> bool:
    """Whether every file that the run looked at was the same at the revision."""
    assert side.program is not None
    return all(old.answer(*question) == answer for question, answer in side.program.files.seen.items())
