"""A survey as one remark for each line."""

from __future__ import annotations

from itertools import groupby

from shapecli.editor.survey import Mark, Survey

_MOST_SHOWN = 4


def remarks_of(survey: Survey) -> dict[int, str]:
    marks = [mark for mark in survey.marks if mark.role != "expression"]
    remarks = {line: _remark(list(own)) for line, own in groupby(marks, lambda mark: mark.place.line)}
    for lines in survey.unreached:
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
