"""The one line that ends a run."""

from __future__ import annotations

from collections.abc import Sequence

from shapecli.program.report.data import Diagnostic, Report, Unchecked
from shapecli.render.escape import count


def tally(diagnostics: Sequence[Diagnostic]) -> str:
    errors = sum(diagnostic.severity == "error" for diagnostic in diagnostics)
    counts = ((errors, "error"), (len(diagnostics) - errors, "warning"))
    return ", ".join(count(number, noun) for number, noun in counts if number) or "no findings"


def unchecked_clause(unchecked: Sequence[Unchecked]) -> str:
    """How a verdict ends if it does not cover everything."""
    return f"; {count(len(unchecked), 'thing')} unchecked" if unchecked else ""


def requirement_line(report: Report) -> str:
    line = f"{report.program} requires {report.requirement}"
    for guard in report.required:
        if guard.failure:
            place = guard.failure.place
            where = f"line {place.line}" if place.file == report.program else f"{place.file}:{place.line}"
            return f"{line}; it fails at {guard.witness} ({where})"
    return line


def check_summary(
    programs: int,
    updated: int,
    excluded: int,
    diagnostics: Sequence[Diagnostic],
    unchecked: Sequence[Unchecked],
) -> str:
    skipped = f" Skipped {count(excluded, 'program')} that pyproject.toml excludes." if excluded else ""
    if not programs and not diagnostics:
        return f"No programs to check.{skipped}"
    changed = f", updated {updated:,}" if updated else ""
    verdict = tally(diagnostics) + unchecked_clause(unchecked)
    return f"Checked {count(programs, 'program')}{changed}: {verdict}.{skipped}"
