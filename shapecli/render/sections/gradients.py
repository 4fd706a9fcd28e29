"""The parameters without a gradient, as rows of a table."""

from __future__ import annotations

import re
from itertools import groupby

from shapecli.program.report.data import Path, Report
from shapecli.render.sections.paths import with_chances
from shapecli.render.terminal import Piece


def parameter_rows(report: Report) -> list[list[Piece]]:
    """A row for each module. Modules that differ only in a number, as layers do, share one."""
    conditions = _conditions(report)
    folded: dict[tuple[str, str, bool], list[tuple[str, str]]] = {}
    for (module, when), own in groupby(conditions, key=lambda n: (n.rpartition(".")[0], conditions[n])):
        listed = ", ".join(name.rpartition(".")[2] for name in own)
        folded.setdefault((re.sub(r"\.\d+\b", ".*", module), listed, bool(when)), []).append((module, when))
    rows: list[list[Piece]] = []
    for (pattern, listed, _), ((first, when), *others) in folded.items():
        remarks = [f"if {with_chances(when, report)}"] if when else []
        if others:
            is_alike = all(other == when for _, other in others)
            remarks.append(
                f"and in {len(others)} more of {pattern}" + ("" if is_alike else " on other paths")
            )
        rows.append([first, (listed, "yellow"), (", ".join(remarks), "dim")])
    return rows


def _conditions(report: Report) -> dict[str, str]:
    """When each parameter has no gradient. That is empty if it never has one."""
    paths: list[Report | Path] = [report, *report.paths]
    trained = [path for path in paths if path.without_gradient is not None]
    conditions = {}
    for name in dict.fromkeys(name for path in trained for name in path.without_gradient or ()):
        missing = [path for path in trained if name in (path.without_gradient or ())]
        is_everywhere = len(missing) == len(trained)
        arms = [(path.without_gradient_when or {}).get(name, "") for path in missing]
        if is_everywhere and len(set(arms)) == 1:
            conditions[name] = arms[0]
        else:
            ways = [_both(path.when, arm) or "no other path is taken" for path, arm in zip(missing, arms)]
            conditions[name] = ", or ".join(dict.fromkeys(ways))
    return conditions


def _both(a: str, b: str) -> str:
    return " and ".join(f"({text})" if " or " in text else text for text in (a, b)) if a and b else a or b
