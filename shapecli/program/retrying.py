"""Running again with other default hints, where the first ones led a branch into an error."""

from __future__ import annotations

import re
from collections.abc import Callable

from shapecli import codes
from shapecli.findings import Finding
from shapecli.program.analysis import Analysis

_MOST_RUNS = 6
_ABOUT_SIZES = (codes.SHAPE_MISMATCH, codes.INVALID_ARGUMENT, codes.INVALID_VIEW)


def _errors(analysis: Analysis) -> list[Finding]:
    return [finding for finding in analysis.findings if finding.severity == "error"]


def _is_raise(error: Finding) -> bool:
    return error.span is not None and re.match(r"raise\b|assert\s+False\b", error.span.text) is not None


def with_better_defaults(first: Analysis, run: Callable[[dict[str, int]], Analysis]) -> Analysis:
    """A later run replaces the first only if it rests on what the first one lacked.

    It must also be free of errors, unless it only got past a `raise`, behind which may be another.
    """
    best, chosen, runs = first, dict[str, int](), 0
    passed: set[str] = set()
    while (errors := _errors(best)) and errors[0].code in _ABOUT_SIZES:
        error = errors[0]
        passed.add(str(error.span))
        numbers = sorted(map(int, re.findall(r"\b\d{1,9}\b", error.message)), reverse=True)
        for defaults, wish in best.env.other_defaults(numbers, error.span if _is_raise(error) else None):
            if (runs := runs + 1) > _MOST_RUNS:
                return best
            again = run(chosen | defaults)
            left = {str(finding.span) for finding in _errors(again)}
            if again.env.decide(wish) and (not left or (_is_raise(error) and passed.isdisjoint(left))):
                best, chosen = again, chosen | defaults
                break
        else:
            break
    return best
