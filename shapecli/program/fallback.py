"""Doing without the environment where its packages cannot be followed.

Installing a package must not turn a program that passes into one that does not, unless it shows a real fault.
"""

from __future__ import annotations

from collections.abc import Callable

from shapecli.findings import Gap
from shapecli.program.analysis import Analysis


def without_environment_if_better(first: Analysis, run_without: Callable[[], Analysis]) -> Analysis:
    errors = [finding for finding in first.findings if finding.severity == "error"]
    if not errors or not all(error.code.undecided or error.code.aborts for error in errors):
        return first
    second = run_without()
    if any(finding.severity == "error" for finding in second.findings):
        return first
    message = f"the installed packages were left unread, because {errors[0].message}"
    second.gaps.append(Gap("unread-package", message, errors[0].span))
    return second
