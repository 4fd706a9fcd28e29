"""Running again with other default hints, where the first ones led a branch into an error."""

from __future__ import annotations

import re
from collections.abc import Callable
from itertools import islice

from shapecli.findings import Finding
from shapecli.program.analysis import Analysis

_MOST_RUNS = 4
_ABOUT_SIZES = ("shape-mismatch", "invalid-argument", "invalid-view")


def _errors(analysis: Analysis) -> list[Finding]:
    return [finding for finding in analysis.findings if finding.severity == "error"]


def with_better_defaults(first: Analysis, run: Callable[[dict[str, int]], Analysis]) -> Analysis:
    """A later run replaces the first only if it has no error, and rests on what the first one lacked."""
    errors = _errors(first)
    if not errors or any(error.code not in _ABOUT_SIZES for error in errors):
        return first
    numbers = [int(number) for number in re.findall(r"\b\d{1,9}\b", errors[0].message)]
    for defaults, wish in islice(first.env.other_defaults(sorted(numbers, reverse=True)), _MOST_RUNS):
        again = run(defaults)
        if not _errors(again) and again.env.decide(wish):
            return again
    return first
