"""One call of `check`, from its paths to its reports."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from shapecli import codes
from shapecli.files import Files
from shapecli.findings import Failure
from shapecli.program.api import failed_report
from shapecli.program.check.annotated.selection import select_python
from shapecli.program.check.batch import check_programs
from shapecli.program.check.discovery import Finder
from shapecli.program.check.results import Outcome
from shapecli.program.check.scopes import Scopes
from shapecli.program.check.selection import select
from shapecli.program.model import Options
from shapecli.program.report.data import Diagnostic, Report, Unchecked, exit_status

if TYPE_CHECKING:
    from shapecli.program.check.commit import Commit

Watcher = Callable[[Iterable[Outcome], int], Iterable[Outcome]]


class Checked(NamedTuple):
    programs: list[Report]
    faults: list[Report]  # of the call and the settings
    updated: Sequence[str] = ()
    excluded: int = 0
    strict: frozenset[str] = frozenset()  # the programs whose settings refuse warnings
    git_failure: str | None = None
    functions: Mapping[str, int] = {}  # those of the `programs` that are Python files, and their functions

    @property
    def reports(self) -> list[Report]:
        return self.faults + self.programs

    def status(self, strict: bool | None) -> int:
        """`strict` overrides the settings."""
        statuses = (
            exit_status(r.diagnostics, r.program in self.strict if strict is None else strict)
            for r in self.reports
        )
        return max(statuses, default=0)

    @property
    def diagnostics(self) -> tuple[Diagnostic, ...]:
        """Each finding once, though several programs may share the file that it is in."""
        return tuple(dict.fromkeys(d for report in self.reports for d in report.diagnostics))

    @property
    def unchecked(self) -> tuple[Unchecked, ...]:
        return tuple(dict.fromkeys(entry for report in self.reports for entry in report.unchecked))


def check_paths(
    paths: Sequence[str], options: Options, *, hook: bool, use_cache: bool, update: bool, watch: Watcher
) -> Checked:
    """`watch` passes the outcomes through, given their number; it may show progress."""
    try:
        commit = _commit(paths) if hook else None
        new_files = commit.files if commit else Files
        finder = Finder(scopes := Scopes(new_files()))
    except Failure as failure:
        return Checked([], [failed_report("." if hook else "pyproject.toml", failure)])
    if not paths and (commit is None or commit.checks_all):
        paths = ["."]
    unnamed, added = (commit.unnamed, commit.added) if commit else ([], [])
    selection = select(paths, unnamed, finder, options, added)
    check = partial(check_programs, options=options, new_files=new_files, use_cache=use_cache)
    python = select_python(paths, unnamed, finder, new_files)
    named, candidates = [*selection.named, *python.named], [*selection.candidates, *python.candidates]
    programs = named + candidates
    outcomes = {outcome.report.program: outcome for outcome in watch(check(programs), len(programs))}
    chosen = named + [p for p in candidates if selection.changes.touch(outcomes[p].looked_at)]
    counts = python.named | python.candidates
    functions = {path: counts[path] for path in chosen if path in counts}
    updated, refusals = (
        _update([outcomes[p].report for p in chosen if p not in functions], options, new_files)
        if update
        else ([], {})
    )
    outcomes |= {outcome.report.program: outcome for outcome in check(chosen if updated else [])}
    reports = [commit.explained(outcomes[path]) if commit else outcomes[path].report for path in chosen]
    reports = [r._replace(diagnostics=r.diagnostics + refusals.get(r.program, ())) for r in reports]
    strict = frozenset(
        report.program for report in reports if report.diagnostics and scopes.is_strict(report.program)
    )
    faults = [failed_report("pyproject.toml", fault) for fault in scopes.faults]
    reported = {diagnostic for report in reports for diagnostic in report.diagnostics}
    faults = [fault for fault in faults if not reported.issuperset(fault.diagnostics)]
    return Checked(reports, faults, updated, selection.excluded, strict, finder.git_failure, functions)


def _commit(paths: Sequence[str]) -> Commit:
    from shapecli.program.check.commit import Commit

    return Commit(paths)


def _update(
    reports: list[Report], options: Options, new_files: Callable[[], Files]
) -> tuple[list[str], dict[str, tuple[Diagnostic, ...]]]:
    """Rewrites contracts. Gives the programs that changed, and why others could not be."""
    from shapecli.program.check.update import update_file

    updated, refusals = [], {}
    for report in reports:
        path = report.program
        if all(d.severity != "error" or d.code == codes.CONTRACT.name for d in report.diagnostics):
            try:
                if update_file(path, options, new_files()):
                    updated.append(path)
            except Exception as error:
                refusals[path] = failed_report(path, error).diagnostics
    return updated, refusals
