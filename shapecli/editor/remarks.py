"""A survey as one remark for each line."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence
from itertools import groupby

from shapecli.editor.survey import Mark, Survey, statements_of

_MOST_SHOWN = 4


def unreached_in(survey: Survey) -> list[range]:
    return list(_unreached(statements_of(survey.source), survey.reached))


def remarks_of(survey: Survey, unreached: Sequence[range]) -> dict[int, str]:
    marks = [mark for mark in survey.marks if mark.role != "expression"]
    remarks = {line: _remark(list(own)) for line, own in groupby(marks, lambda mark: mark.place.line)}
    for lines in unreached:
        remarks[lines.start] = "not reached" + f", to line {lines[-1]}" * (len(lines) > 1)
    return remarks


def _remark(marks: list[Mark]) -> str:
    """Neighbours of one shape share it, as in `q, k, v: f32[b, t, 64]`."""
    parts = []
    for (shapes, is_result), alike in groupby(
        marks, lambda m: (m.summary(_MOST_SHOWN), m.role == "returned")
    ):
        parts.append(f"-> {shapes}" if is_result else f"{', '.join(mark.text for mark in alike)}: {shapes}")
    return "; ".join(parts)


def _unreached(block: Sequence[ast.stmt], reached: frozenset[int]) -> Iterator[range]:
    """Neighbouring statements that did not run make one stretch."""
    start = None
    for node, following in zip(block, [*block[1:], None]):
        if _has_run(node, reached):
            for part in (node, *getattr(node, "handlers", ()), *getattr(node, "cases", ())):
                for field in ("body", "orelse", "finalbody"):
                    yield from _unreached(getattr(part, field, ()), reached)
            continue
        start = start or node.lineno
        if following is None or _has_run(following, reached):
            yield range(start, (node.end_lineno or start) + 1)
            start = None


def _has_run(node: ast.stmt, reached: frozenset[int]) -> bool:
    return not reached.isdisjoint(range(node.lineno, (node.end_lineno or 0) + 1))
