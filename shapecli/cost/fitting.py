"""The largest value of one symbol at which a run stays within so much memory."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from shapecli.cost.pieces import Amount, pieces_of, value_at
from shapecli.symbolic import Cond, ShapeEnv, Size, SymBool, both, holds, substitute, symbol

LARGEST = 2**40  # what fits here fits at any size
_MOST_TRIED = 100_000


class Way(NamedTuple):
    """A path, or one formula of it, with the other symbols put in."""

    condition: Cond
    peak: Size
    low: int
    high: int


class Fitting:
    """`paths` has the guards and the peak of each. Where several admit a size, the data chooses."""

    def __init__(
        self,
        name: str,
        limits: tuple[int | None, int | None],
        sizes: Mapping[str, int],
        paths: Sequence[tuple[Sequence[Cond], Amount]],
    ) -> None:
        self._name = name
        others = {other: value for other, value in sizes.items() if other != name}
        self._ways = [
            way
            for guards, amount in paths
            for conditions, peak in pieces_of(amount)
            if (
                way := self._way(
                    substitute(both(*guards, *conditions), others), substitute(peak, others), limits
                )
            )
        ]

    def _way(self, condition: Cond, peak: Size, limits: tuple[int | None, int | None]) -> Way | None:
        env = ShapeEnv()
        env.declare(self._name, *limits)
        if env.decide(condition) is False:
            return None
        if isinstance(condition, SymBool):
            env.assume(condition)
        low, high = env.bounds(symbol(self._name))
        return Way(condition, peak, low or 0, LARGEST if high is None else high)

    def peak_at(self, size: int) -> int | None:
        """None if no path runs at that size, or if the data decides the peak."""
        at = {self._name: size}
        peaks = [
            value_at(way.peak, at)
            for way in self._ways
            if way.low <= size <= way.high and holds(way.condition, at)
        ]
        return None if not peaks or None in peaks else max(peak or 0 for peak in peaks)

    def _peak_of(self, way: Way, size: int) -> int:
        return value_at(way.peak, {self._name: size}) or 0

    def _admitted(self, way: Way, sizes: range) -> Iterator[int]:
        return (size for size in sizes[:_MOST_TRIED] if holds(way.condition, {self._name: size}))

    def smallest(self) -> int | None:
        firsts = [next(self._admitted(way, range(way.low, way.high + 1)), None) for way in self._ways]
        return min((size for size in firsts if size is not None), default=None)

    def next_above(self, size: int) -> int | None:
        above = [range(max(way.low, size + 1), way.high + 1) for way in self._ways]
        firsts = [next(self._admitted(way, sizes), None) for way, sizes in zip(self._ways, above)]
        return min((size for size in firsts if size is not None), default=None)

    def largest(self, memory: int) -> int | None:
        """Within one formula, the peak is taken to grow with the size."""
        found = []
        for way in self._ways:
            sizes = range(way.low, way.high + 1)
            count = bisect_right(sizes, memory, key=partial(self._peak_of, way))
            for size in self._admitted(way, sizes[:count][::-1]):
                if (peak := self.peak_at(size)) is not None and peak <= memory:
                    found.append(size)
                    break
        return max(found, default=None)
