"""Doing without the environment where its packages cannot be followed.

Installing a package must not turn a program that passes into one that does not, unless it shows a real fault.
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
    if not errors or not all(kind.undecided or kind.aborts for kind in kinds):
        return first
    second = run_without()
    if not report_of(second).ok:
        return first
    message = f"the installed packages were left unread, because {errors[0].message}"
    second.gaps.append(Gap("unread-package", message, first.findings[0].span if first.findings else None))
    return second
