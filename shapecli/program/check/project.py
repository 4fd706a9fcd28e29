"""One call of `check`, from its paths to its reports."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import NamedTuple

from shapecli import codes
from shapecli.program.check.batch import check_programs
from shapecli.program.check.results import Outcome
from shapecli.program.check.selection import select
from shapecli.program.loader.settings import Settings
from shapecli.program.model import Options
from shapecli.program.report.data import Diagnostic, Report, Unchecked

Watcher = Callable[[Iterable[Outcome], int], Iterable[Outcome]]


class Checked(NamedTuple):
    reports: list[Report]
    updated: list[str]
    excluded: int = 0

    @property
    def diagnostics(self) -> tuple[Diagnostic, ...]:
        """Each finding once, though several programs may share the file that it is in."""
        return tuple(dict.fromkeys(d for report in self.reports for d in report.diagnostics))

    @property
    def unchecked(self) -> tuple[Unchecked, ...]:
        return tuple(dict.fromkeys(entry for report in self.reports for entry in report.unchecked))


def check_paths(
    paths: Sequence[str],
    options: Options,
    settings: Settings,
    *,
    use_cache: bool,
    update: bool,
    watch: Watcher,
) -> Checked:
    """`watch` passes the outcomes through, given their number; it may show progress."""
    selection = select(paths, settings, options.opdefs)
    programs = selection.named + selection.candidates
    outcomes = {
        o.report.program: o for o in watch(check_programs(programs, options, use_cache), len(programs))
    }
    real_path = cache(os.path.realpath)
    dependents = [
        path
        for path in selection.candidates
        if not selection.changed.isdisjoint(map(real_path, outcomes[path].looked_at))
    ]
    reports = {path: outcomes[path].report for path in selection.named + dependents}
    updated = _update(reports, options, use_cache) if update else []
    return Checked(list(reports.values()), updated, selection.excluded)


def _update(reports: dict[str, Report], options: Options, use_cache: bool) -> list[str]:
    """Rewrites contracts, and replaces the reports that this makes stale."""
    from shapecli.program.api import failed_report
    from shapecli.program.check.update import update_file

    updated, refusals = [], {}
    for path, report in reports.items():
        if all(d.severity != "error" or d.code == codes.CONTRACT.name for d in report.diagnostics):
            try:
                if update_file(path, options):
                    updated.append(path)
            except Exception as error:
                refusals[path] = failed_report(path, error).diagnostics
    for outcome in check_programs(list(reports) if updated else [], options, use_cache):
        reports[outcome.report.program] = outcome.report
    for path, diagnostics in refusals.items():
        reports[path] = reports[path]._replace(diagnostics=reports[path].diagnostics + diagnostics)
    return updated
