"""The paths of a report in words: where the shapes differ, and what the program requires."""

from __future__ import annotations

from shapecli.program.report.data import Report, Value, leaves_of
from shapecli.render.terminal import Piece

_MOST_PATHS = 12


def path_rows(report: Report) -> list[list[Piece]]:
    """A row for each condition and each output that differs there. Paths that differ in layout are one."""
    own, conditions = _shapes(report.outputs), {path.when: path for path in reversed(report.paths)}
    listed = [
        conditions[when] for when in dict.fromkeys(path.when for path in report.paths) if when != report.when
    ]
    if not listed:
        return []
    rows: list[list[Piece]] = []
    if report.when:
        rows.append([(report.when, "yellow"), ("as above", "dim")])
    for path in listed[:_MOST_PATHS]:
        shapes = _shapes(path.outputs)
        if shapes.keys() != own.keys():
            shapes = {name: str(value) for name, value in path.outputs.items()}
        differing = [f"{name}: {shape}" for name, shape in shapes.items() if own.get(name) != shape]
        cell = (", ".join(differing), "cyan") if differing else ("as above", "dim")
        rows.append([(path.when or "otherwise", "yellow"), cell])
    if len(listed) > _MOST_PATHS:
        rows.append([(f"and {len(listed) - _MOST_PATHS} more, which --format json lists", "dim")])
    return rows


def _shapes(outputs: dict[str, Value]) -> dict[str, str]:
    leaves = (leaf for name, value in outputs.items() for leaf in leaves_of(name, value))
    return {
        name: str(value) + f" on {value.device}" * (value.device not in (None, "cpu"))
        for name, value in leaves
    }
