"""What a change did to the cost, at one set of inputs: those of the right side's hints."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from shapecli.compare.matching import View
from shapecli.compare.model import Change
from shapecli.compare.sides import Side
from shapecli.cost.pieces import as_data, from_data, renamed, value_at
from shapecli.cost.units import show_figure, show_sizes
from shapecli.program.report.costs import FIGURES, NAMES, Cost
from shapecli.symbolic import Size, free_symbols, holds, parse_condition, symbol

_LONGEST_FORMULAS = 100


def cost_changes(left: Side, right: Side) -> Iterator[Change]:
    if lacking := [side for side in (left, right) if side.report.cost is None]:
        side = lacking[0]
        reason = "it has an error" if not side.report.ok else "it was saved without --cost"
        if side.program is None or not side.report.ok:
            yield Change("cost", f"not compared: {side.label} has none, since {reason}", differs=False)
        return
    assert left.report.cost is not None and right.report.cost is not None
    sizes, view = right.report.cost.sizes or {}, View(right, left)
    translation: dict[str, Size] = view.best[0] if view.has_common_ground else {}
    translation = {name: size for name, size in translation.items() if free_symbols(size) <= sizes.keys()}
    theirs = {name: value_at(size, sizes) or 0 for name, size in translation.items()}
    left_sizes = (left.report.cost.sizes or {}) | theirs
    before = _cost_at(left, left_sizes)
    if before is None:  # the left side refuses these inputs, so each side counts at its own hints
        before, left_sizes = left.report.cost, left.report.cost.sizes or {}
    is_alike = all(left_sizes[name] == size for name, size in theirs.items())
    at = show_sizes(sizes) + ("" if is_alike else f", against{show_sizes(left_sizes).removeprefix(' at')}")
    for figure in FIGURES:
        old, new = (from_data(cost.formulas[figure]) for cost in (before, right.report.cost))
        formulas = as_data(renamed(old, translation)), as_data(new)
        if formulas[0] != formulas[1]:
            amounts = _amounts(figure, value_at(old, left_sizes), value_at(new, sizes))
            message = f"{NAMES[figure]}: {amounts}"
            if any(isinstance(formula, str) for formula in formulas):
                message += at
                if sum(len(str(formula)) for formula in formulas) <= _LONGEST_FORMULAS:
                    message += f"; the formula was {formulas[0]}, and is {formulas[1]}"
            yield Change("cost", message)


def _cost_at(side: Side, sizes: Mapping[str, int]) -> Cost | None:
    """That of the first path which admits the sizes."""
    for path in side.report.on_each_path():
        conditions = [parse_condition(guard.expr, symbol) for guard in path.guards]
        if path.cost and all(holds(c, sizes) for c in conditions if free_symbols(c) <= sizes.keys()):
            return path.cost
    return None


def _amounts(figure: str, old: int | None, new: int | None) -> str:
    before, after = ("by the data" if n is None else show_figure(figure, n) for n in (old, new))
    if old is None or new is None or old == 0:
        return f"{before} -> {after}"
    if old == new:
        return f"another formula, but still {after}"
    growth = new / old - 1
    return f"{before} -> {after} ({f'{growth:+.1%}' if abs(growth) >= 0.001 else f'{new - old:+,}'})"
