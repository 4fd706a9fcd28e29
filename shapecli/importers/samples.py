"""Sizes that a report's ranges and guards admit."""

from __future__ import annotations

import random
from itertools import islice

from shapecli.importers.graph.model import Operation, Value, parts
from shapecli.importers.graph.sizes import evaluate, parse_size, solve_linear, symbols_in
from shapecli.program import Report, Symbol

_WANTED = 12
_ATTEMPTS = 200


def admitted_sizes(report: Report) -> list[dict[str, int]]:
    """A few values for all the symbols, the hints first. Backed ones are over 1, as PyTorch assumes."""
    position = {name: index for index, name in enumerate(report.symbols)}
    due: dict[str, list[Value]] = {name: [] for name in report.symbols}
    for guard in report.guards:
        condition = parse_size(guard.expr)
        if names := symbols_in(condition):
            due[max(names, key=position.__getitem__)].append(condition)
    chooser = random.Random(0)
    attempts = (_attempt(report, due, chooser, at_hints=number == 0) for number in range(_ATTEMPTS))
    return list(islice((sizes for sizes in attempts if sizes is not None), _WANTED))


def _attempt(
    report: Report, due: dict[str, list[Value]], chooser: random.Random, at_hints: bool
) -> dict[str, int] | None:
    """Choose the symbols in turn. `due` has each guard under the last symbol that it mentions."""
    sizes: dict[str, int] = {}
    for name, symbol in report.symbols.items():
        low, high = _bounds(symbol, sizes)
        hinted = [symbol.hint] if at_hints and symbol.hint else []
        for size in hinted + _candidates(low, high, chooser) + _solutions(due[name], sizes):
            sizes[name] = size
            in_range = (low is None or low <= size) and (high is None or size <= high)
            if in_range and all(evaluate(condition, sizes) for condition in due[name]):
                break
        else:
            return None
    return sizes


def _bounds(symbol: Symbol, sizes: dict[str, int]) -> tuple[int | None, int | None]:
    low, high = (
        evaluate(parse_size(b), sizes) if isinstance(b, str) else b for b in (symbol.min, symbol.max)
    )
    if symbol.kind == "backed" and (high is None or high > 1):
        low = max(low or 0, 2)
    return low, high


def _candidates(low: int | None, high: int | None, chooser: random.Random) -> list[int]:
    start = low if low is not None else min(0, high or 0)
    stop = start + 300 if high is None else max(start, min(high, start + 5000))
    drawn = [chooser.randint(start, stop) for _ in range(20)]
    return [*drawn, *(size - size % step for size in drawn[:4] for step in (8, 32)), *range(start, start + 8)]


def _solutions(conditions: list[Value], sizes: dict[str, int]) -> list[int]:
    """The values that make one side of a comparison equal the other, which chance would rarely hit."""
    solutions: list[int] = []
    for part in parts(conditions):
        if isinstance(part, Operation) and part.operator in ("==", "<=", ">="):
            solutions += solve_linear(Operation("-", part.operands), 0, sizes).values()
    return solutions
