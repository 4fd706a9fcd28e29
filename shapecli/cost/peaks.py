"""How much memory a line holds at each of its moments."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from shapecli.cost.amounts import Probes, Values, largest
from shapecli.cost.events import Moment
from shapecli.cost.lines import Life
from shapecli.symbolic import Size, total


class Summit(NamedTuple):
    """A moment that holds the most at some sizes."""

    moment: Moment
    lives: Sequence[Life]  # those that it has
    size: Size


def size_of(lives: Iterable[Life]) -> Size:
    return total([size * count for size, count in Counter(life.size for life in lives).items()])


class Levels:
    def __init__(self, moments: Sequence[Moment], lives: Sequence[Life], probes: Probes) -> None:
        self.moments = moments
        self.lives = lives
        changes: list[dict[Size, int]] = [{} for _ in range(len(moments) + 1)]
        for life in lives:
            for position, count in ((life.start, 1), (life.end, -1)):
                changes[position][life.size] = changes[position].get(life.size, 0) + count
        self._levels: list[Values] = []
        level = probes.values(0)
        for change in changes[:-1]:
            for size, count in change.items():
                if count:
                    level = [held + count * more for held, more in zip(level, probes.values(size))]
            self._levels.append(level)

    def summits(self, among: Iterable[int] | None = None) -> list[Summit]:
        """The one at the hints comes first. `among` are positions of moments."""
        positions = range(len(self.moments)) if among is None else among
        return [self._summit(top) for top in largest({n: self._levels[n] for n in positions})]

    def _summit(self, position: int) -> Summit:
        lives = [life for life in self.lives if life.start <= position < life.end]
        return Summit(self.moments[position], lives, size_of(lives))
