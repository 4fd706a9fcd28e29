"""A survey as one remark for each line."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from shapecli.editor.survey import Mark, Survey, statements_of
from shapecli.source import Snippet

_MOST_SHOWN = 4


class Stretch(NamedTuple):
    """Neighbouring statements that did not run."""

    lines: range
    is_inline: bool  # the first shares its line with one that did, as in `if done: return x`


def unreached_in(survey: Survey) -> list[Stretch]:
    snippet = Snippet(survey.source, survey.source.text)
    lines = {line for line, _ in survey.reached}

    def has_run(node: ast.stmt) -> bool:
        starts = ((inner.lineno, inner.col_offset) for inner in ast.walk(node) if isinstance(inner, ast.stmt))
        return any(snippet.span(*start, *start)[1:3] in survey.reached for start in starts)

    return [Stretch(own, own.start in lines) for own in _unreached(statements_of(survey.source), has_run)]


def remarks_of(survey: Survey, unreached: Sequence[Stretch]) -> dict[int, str]:
    marks = [mark for mark in survey.marks if mark.role != "expression"]
    remarks = {line: _remark(list(own)) for line, own in groupby(marks, lambda mark: mark.place.line)}
    for lines, is_inline in unreached:
        remark = "the rest " * is_inline + "not reached" + f", to line {lines[-1]}" * (len(lines) > 1)
        remarks[lines.start] = "; ".join(filter(None, (remarks.get(lines.start), remark)))
    return remarks


def _remark(marks: list[Mark]) -> str:
    """Neighbours of one shape share it, as in `q, k, v: f32[b, t, 64]`."""
    parts = []
    for (shapes, is_result), alike in groupby(
        marks, lambda m: (m.summary(_MOST_SHOWN), m.role == "returned")
    ):
        parts.append(f"-> {shapes}" if is_result else f"{', '.join(mark.text for mark in alike)}: {shapes}")
    return "; ".join(parts)


def _unreached(block: Sequence[ast.stmt], has_run: Callable[[ast.stmt], bool]) -> Iterator[range]:
    start = None
    for node, following in zip(block, [*block[1:], None]):
        if has_run(node):
            for part in (node, *getattr(node, "handlers", ()), *getattr(node, "cases", ())):
                for field in ("body", "orelse", "finalbody"):
                    yield from _unreached(getattr(part, field, ()), has_run)
            continue
        start = start or node.lineno
        if following is None or has_run(following):
            yield range(start, (node.end_lineno or start) + 1)
            start = None
