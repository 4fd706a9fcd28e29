"""Picking out the guards of an export that say something.

PyTorch records every question that it asked about sizes, and nearly all have the same answer
throughout the declared ranges. A guard is kept if we find sizes in range that break it.
"""

from __future__ import annotations

import random

from shapecli.importers.graph.model import Value, parts
from shapecli.importers.graph.sizes import evaluate, symbols_in
from shapecli.importers.writer.declarations import Declarations, SymbolRange

_SAMPLES = 300
_MOST_EXAMINED = 2000  # beyond this many, guards are kept unexamined


def telling_guards(declarations: Declarations) -> list[Value]:
    guards = [
        guard
        for guard in dict.fromkeys(declarations.guards)
        if declarations.symbols.keys() >= set(symbols_in(guard))
    ]
    chooser = random.Random(0)
    kept: dict[frozenset[str], list[Value]] = {}
    telling = set(guards[_MOST_EXAMINED:])
    for guard in guards[:_MOST_EXAMINED]:
        names = symbols_in(guard)
        numbers = [abs(part) for part in parts(guard) if isinstance(part, int)]
        choices = {name: _choices(declarations.symbols[name], numbers) for name in names}
        earlier = [other for over, others in kept.items() if over <= set(names) for other in others]
        for _ in range(_SAMPLES if names else 1):
            sizes = {name: chooser.choice(choices[name]) for name in names}
            if evaluate(guard, sizes) is False and all(evaluate(other, sizes) for other in earlier):
                kept.setdefault(frozenset(names), []).append(guard)
                telling.add(guard)
                break
    return [guard for guard in guards if guard in telling]


def _choices(symbol: SymbolRange, numbers: list[int]) -> list[int]:
    """Sizes at the ends of the range and near the guard's own numbers. PyTorch takes sizes to be over 1."""
    low = max(symbol.min, 2)
    high = 2**31 if symbol.max is None else symbol.max
    near = [n + step for n in (*numbers, symbol.hint or low) for step in (-1, 0, 1)]
    products = [a * b for a in numbers[:4] for b in numbers[:4]]
    sizes = {*range(low, low + 6), *near, *products, 64, 1000, high - 1, high}
    return sorted(n for n in sizes if low <= n <= high) or [symbol.min]
