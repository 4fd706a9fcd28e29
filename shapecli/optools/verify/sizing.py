"""Choosing the sizes at which an example is tried."""

from __future__ import annotations

import random
from collections.abc import Iterable

from shapecli.optools.prediction import Prediction
from shapecli.symbolic import Cond, ge, holds, symbol
from shapecli.symbolic.solver.search import find_sizes
from shapecli.symbolic.terms.conditions import condition_key

Sizes = dict[str, int]
_RANDOM_STARTS = 4


def _conditions(prediction: Prediction) -> list[Cond]:
    guards = [guard.condition for guard in prediction.guards if guard.kind != "runtime"]
    return [*guards, *prediction.domain, *sorted(prediction.env.held.read, key=condition_key)]


def admits(prediction: Prediction, sizes: Sizes) -> bool:
    backed = (cond for cond in _conditions(prediction) if not prediction.env.has_unbacked(cond))
    return all(holds(condition, sizes) for condition in backed)


def _admitted_near(prediction: Prediction, sizes: Sizes, least: int) -> Sizes:
    if admits(prediction, sizes):
        return sizes
    wanted = [*_conditions(prediction), *(ge(symbol(name), least) for name in sizes)]
    found = find_sizes(prediction.env.declared, wanted, near=sizes) or {}
    return {name: found.get(name, size) for name, size in sizes.items()}


def typical_sizes(prediction: Prediction, first: int = 2) -> Sizes:
    """Small, distinct sizes of at least 2 that the guards admit, as far as they allow that."""
    return _admitted_near(
        prediction, {name: first + n for n, name in enumerate(prediction.example.symbols)}, 2
    )


def sizes_for_layouts(prediction: Prediction) -> list[Sizes]:
    """Strides show only in long dimensions, but kernels also treat those of size 1 specially."""
    return _distinct([typical_sizes(prediction, first=5), *_with_each_at(typical_sizes(prediction), 1)])


def _with_each_at(sizes: Sizes, value: int) -> list[Sizes]:
    """Sizes that are equal change together too, since guards may be what makes them equal."""
    alone = [sizes | {name: value} for name in sizes]
    together = [
        {name: value if size == old else size for name, size in sizes.items()} for old in sizes.values()
    ]
    return _distinct([*alone, *together])


def varied_sizes(prediction: Prediction) -> list[Sizes]:
    """Sizes on both sides of the guards, 0 and 1 among them."""
    typical, generator = typical_sizes(prediction), random.Random(0)
    starts = [{name: generator.randint(1, 9) for name in typical} for _ in range(_RANDOM_STARTS)]
    return _distinct(
        [
            *(typical, *_with_each_at(typical, 0), *_with_each_at(typical, 1)),
            *(dict.fromkeys(typical, size) for size in (0, 1, 2)),
            *(typical | {name: size + step} for name, size in typical.items() for step in (-1, 1)),
            *(_admitted_near(prediction, start, 1) for start in starts),
        ]
    )


def _distinct(candidates: Iterable[Sizes]) -> list[Sizes]:
    return list({tuple(sizes.items()): sizes for sizes in candidates}.values())
