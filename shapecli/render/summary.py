"""The one line that ends a run."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from shapecli.program.check.annotated import UNCHECKED_FUNCTION
from shapecli.program.report.data import Diagnostic, Report, Unchecked, line_of
from shapecli.render.escape import count

if TYPE_CHECKING:
    from shapecli.program.check.project import Checked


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
            return f"{line}; it fails at {guard.witness} ({line_of(guard.failure.place, report)})"
    return line


def function_lines(report: Report) -> list[str]:
    """What the annotated functions of a file require, and those that were not checked."""
    lines = [(guard.place, f"requires {guard.expr}") for guard in report.guards]
    lines += [
        (entry.place, entry.message) for entry in report.unchecked if entry.reason == UNCHECKED_FUNCTION
    ]
    return list(dict.fromkeys(f"{place.file}:{place.line}: {text}" for place, text in sorted(lines)))


def check_summary(checked: Checked) -> str:
    excluded, diagnostics, unchecked = checked.excluded, checked.diagnostics, checked.unchecked
    skipped = f" Skipped {count(excluded, 'program')} that pyproject.toml excludes." if excluded else ""
    if not checked.programs and not diagnostics:
        return f"No programs to check.{skipped}"
    programs = len(checked.programs) - len(checked.functions)
    subjects = [count(programs, "program")] if programs or not checked.functions else []
    if total := sum(checked.functions.values()):
        whole = total - sum(entry.reason == UNCHECKED_FUNCTION for entry in unchecked)
        subjects.append(f"{whole:,} of " * (whole < total) + count(total, "annotated function"))
    changed = f", updated {len(checked.updated):,}" if checked.updated else ""
    verdict = tally(diagnostics) + unchecked_clause(unchecked)
    return f"Checked {' and '.join(subjects)}{changed}: {verdict}.{skipped}"
