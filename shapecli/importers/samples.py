"""Sizes that a report's ranges and guards admit."""

from __future__ import annotations

import random

from shapecli.importers.graph import Operation, Value, parts
from shapecli.importers.sizes import evaluate, parse_size, solve_linear, symbols_in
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
    found: list[dict[str, int]] = []
    for attempt in range(_ATTEMPTS):
        sizes: dict[str, int] = {}
        for name, symbol in report.symbols.items():
            first = [symbol.hint] if symbol.hint and attempt == 0 else []
            candidates = first + _candidates(symbol, chooser) + _solutions(due[name], sizes)
            for sizes[name] in candidates:
                if _in_range(symbol, sizes[name]) and all(evaluate(each, sizes) for each in due[name]):
                    break
            else:
                break
        else:
            found.append(sizes)
            if len(found) == _WANTED:
                break
    return found


def _lowest(symbol: Symbol) -> int:
    low = 0 if symbol.min is None else symbol.min
    return max(low, 2) if symbol.kind == "backed" and (symbol.max is None or symbol.max > 1) else low


def _in_range(symbol: Symbol, size: int) -> bool:
    if symbol.min is None and symbol.kind == "unbacked":
        return symbol.max is None or size <= symbol.max
    return _lowest(symbol) <= size and (symbol.max is None or size <= symbol.max)


def _candidates(symbol: Symbol, chooser: random.Random) -> list[int]:
    low = _lowest(symbol)
    high = low + 300 if symbol.max is None else min(symbol.max, low + 5000)
    drawn = [chooser.randint(min(low, high), high) for _ in range(20)]
    return [*drawn, *(size - size % step for size in drawn[:4] for step in (8, 32)), *range(low, low + 8)]


def _solutions(conditions: list[Value], sizes: dict[str, int]) -> list[int]:
    """The values that make one side of a comparison equal the other, which chance would rarely hit."""
    solutions: list[int] = []
    for part in parts(conditions):
        if isinstance(part, Operation) and part.operator in ("==", "<=", ">="):
            solutions += solve_linear(Operation("-", part.operands), 0, sizes).values()
    return solutions
