"""Doing without the environment and the project's data files, where they cannot be followed.

Installing a package or adding a file must not turn a program that passes into one that does not,
unless it shows a real fault.
"""

from __future__ import annotations

from collections.abc import Callable

from shapecli import codes
from shapecli.findings import Gap
from shapecli.program.analysis import Analysis, report_of


def without_environment_if_better(first: Analysis, run_without: Callable[[], Analysis]) -> Analysis:
    # An output that is opaque is an error too, which only the report has.
    errors = [found for found in report_of(first).diagnostics if found.severity == "error"]
    kinds = [codes.named(error.code) for error in errors]
    if not errors or not (all(kind.undecided or kind.aborts for kind in kinds) or _rests_on_a_guess(first)):
        return first
    second = run_without()
    if not report_of(second).ok:
        return first
    reason, what = "unread-package", "the installed packages"
    if not first.runtime.interpreter.modules.used_environment or _rests_on_a_guess(first):
        reason, what = "unread-file", "files and command-line options"
    message = f"{what} were left unread, because {errors[0].message}"
    second.gaps.append(Gap(reason, message, first.findings[0].span if first.findings else None))
    return second


def _rests_on_a_guess(analysis: Analysis) -> bool:
    """Whether the code only complains in Python's terms, having missed a file or a command line."""
    disk = analysis.runtime.interpreter.disk
    errors = [found for found in analysis.findings if found.severity == "error"]
    return bool(disk and disk.has_guessed and errors) and all(
        found.code == codes.INVALID_ARGUMENT and (found.is_deliberate or found.exceptions != ["RuntimeError"])
        for found in errors
    )
