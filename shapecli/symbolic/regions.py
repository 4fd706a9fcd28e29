"""A fixed set of sizes, given by ranges and conditions, for questions that record no guard."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from shapecli.symbolic.solver.assumptions import learn
from shapecli.symbolic.solver.decisions import decide, is_impossible
from shapecli.symbolic.solver.facts import Declarations, Facts
from shapecli.symbolic.solver.intervals import INF
from shapecli.symbolic.solver.search import find_sizes
from shapecli.symbolic.solver.size_simplifier import simplified
from shapecli.symbolic.terms.conditions import Cond, ge
from shapecli.symbolic.terms.sizes import Size, SymInt, symbol


class Region:
    def __init__(self, ranges: Mapping[str, tuple[int | None, int | None]], conds: Iterable[Cond]) -> None:
        self.ranges = dict(ranges)
        self.conds = [cond for cond in conds if cond is not True]
        self._declared = Declarations()
        for name, (low, high) in ranges.items():
            self._declared.add(name, (-INF if low is None else low, INF if high is None else high))
        self._facts = Facts(self._declared)
        in_order = all(low <= high for low, high in self._declared.ranges.values())
        self._is_contradictory = not (in_order and all(learn(self._facts, cond) for cond in self.conds))

    def within(self, conds: Iterable[Cond]) -> Region:
        return Region(self.ranges, [*self.conds, *conds])

    def is_empty(self) -> bool:
        """True only with a proof."""
        if self._is_contradictory:
            return True
        if self.example() is not None:
            return False
        for cond in self.conds[:24]:
            others = Region(self.ranges, [other for other in self.conds if other is not cond])
            if others._is_contradictory or is_impossible(others._facts, cond):
                return True
        return False

    def proves(self, cond: Cond) -> bool:
        """Whether the condition is proved to hold throughout."""
        return self._is_contradictory or decide(self._facts, cond) is True

    def simplify(self, size: Size) -> Size:
        return (
            simplified(self._facts, size) if isinstance(size, SymInt) and not self._is_contradictory else size
        )

    def example(self, *conds: Cond, least: int = 1) -> dict[str, int] | None:
        """Small values of all symbols that also meet `conds`; at least `least` where that can be had."""
        if self._is_contradictory:
            return None
        wanted = [*self.conds, *conds]
        sizes = find_sizes(self._declared, wanted)
        if sizes is None:
            return None
        small = [name for name in sizes if sizes[name] < least <= self._declared.ranges[name][1]]
        everywhere = [ge(symbol(n), least) for n in sizes if least <= self._declared.ranges[n][1]]
        if small and (larger := find_sizes(self._declared, [*wanted, *everywhere])) is not None:
            sizes = larger
        else:
            for name in small[:8]:
                raised: list[Cond] = [*wanted, ge(symbol(name), least)]
                if (larger := find_sizes(self._declared, raised)) is not None:
                    wanted, sizes = raised, larger
        spans = self._declared.ranges.items()
        return {name: sizes.get(name, int(min(max(low, least), high))) for name, (low, high) in spans}
