"""Finding sizes that meet given conditions."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count, islice

from shapecli.symbolic.algebra.polynomials import is_linear, leading_coefficient
from shapecli.symbolic.solver.assumptions import learn, pin
from shapecli.symbolic.solver.facts import Declarations, Facts
from shapecli.symbolic.solver.intervals import Interval
from shapecli.symbolic.terms.conditions import Cond, SymBool
from shapecli.symbolic.terms.evaluation import UNDEFINED, evaluate, holds
from shapecli.symbolic.terms.sizes import Size, free_symbols, symbol

MAX_WORK = 2000
SCANNED = 64
CANDIDATES = 24


def components(conds: Iterable[SymBool]) -> list[list[SymBool]]:
    """The conditions in groups that share no symbol, each in the given order."""
    conds = list(conds)
    leaders: dict[str, str] = {}

    def leader(name: str) -> str:
        while (above := leaders.setdefault(name, name)) != name:
            leaders[name] = leaders[above]
            name = leaders[name]
        return name

    for cond in conds:
        first = leader(min(cond.symbols))
        for name in cond.symbols:
            leaders[leader(name)] = first
    groups: dict[str, list[SymBool]] = {}
    for cond in conds:
        groups.setdefault(leader(min(cond.symbols)), []).append(cond)
    return list(groups.values())


def find_sizes(
    declared: Declarations, conds: Iterable[Cond], near: Mapping[str, int] | None = None
) -> dict[str, int] | None:
    """Values in range for the conditions' symbols: round ones close to `near`, or else small ones.

    None means that none were found, not that there are none.
    """
    open_conds = []
    for cond in conds:
        if cond is False:
            return None
        if isinstance(cond, SymBool):
            open_conds.append(cond)
    sizes: dict[str, int] = {}
    for group in components(open_conds):
        found = _search(declared, group, near)
        if found is None:
            return None
        sizes |= found
    return sizes


def _search(
    declared: Declarations, conds: Sequence[SymBool], near: Mapping[str, int] | None
) -> dict[str, int] | None:
    facts = Facts(declared)
    if not all(learn(facts, cond) for cond in conds):
        return None
    names = sorted({name for cond in conds for name in cond.symbols}, key=declared.rank)
    return _Search(facts, conds, names, near).run()


class _Search:
    """Fixes one symbol after another, learning what follows from each, and backs up at a contradiction."""

    def __init__(
        self, facts: Facts, conds: Sequence[SymBool], names: list[str], near: Mapping[str, int] | None
    ) -> None:
        self.facts, self.conds, self.names, self.near = facts, conds, names, near

    def run(self) -> dict[str, int] | None:
        facts = self.facts
        stack: list[tuple[int, int, str, Iterator[int]]] = []
        position, is_consistent = 0, True
        deadline = facts.declared.work + MAX_WORK + 50 * (len(self.names) + len(self.conds))
        while facts.declared.work < deadline:
            facts.declared.work += 5
            if is_consistent:
                try:
                    position = self._next_open(position)
                    free, values = self._choices(position)
                    if self._is_last(position, free):
                        found = self._scan(free, values)
                        if found is not None:
                            return found
                    else:
                        stack.append((position, facts.mark(), free, iter(values)))
                except UNDEFINED:
                    pass
            while stack and (value := next(stack[-1][3], None)) is None:
                stack.pop()
            if not stack or value is None:
                break
            position, mark, free, _ = stack[-1]
            facts.undo(mark)
            is_consistent = pin(facts, free, value)
        return None

    def _value(self, position: int) -> Size:
        return self.facts.resolve(symbol(self.names[position]))

    def _next_open(self, position: int) -> int:
        while position < len(self.names) - 1 and isinstance(self._value(position), int):
            position += 1
        return position

    def _is_last(self, position: int, free: str) -> bool:
        return all(free_symbols(self._value(at)) <= {free} for at in range(position, len(self.names)))

    def _choices(self, position: int) -> tuple[str, list[int]]:
        """One of the symbols on which a name still depends, and values to try for it."""
        value, near = self._value(position), self.near
        if isinstance(value, int):
            return "", [0]
        free = min(value.symbols, key=self.facts.declared.rank)
        span = self.facts.range_of(free)
        if near is None:
            values = _small(span)
        elif len(value.atoms) == 1 and is_linear(value) and not value.depth:
            target = near.get(self.names[position], 0) - value.const
            values = _near(span, -(-target // leading_coefficient(value)), value is symbol(free))
        else:
            values = _near(span, near.get(free, 8), True)
        return free, [n for n in dict.fromkeys(values) if span[0] <= n <= span[1]]

    def _scan(self, free: str, values: list[int]) -> dict[str, int] | None:
        """With one symbol left, trying a value costs only an evaluation."""
        forms = {name: self._value(at) for at, name in enumerate(self.names)}
        low, high = self.facts.range_of(free) if free else (0, 0)
        start = int(min(max(low, 0), high))
        for value in (*values, *range(start, int(min(high, start + SCANNED)) + 1)):
            try:
                sizes = {name: evaluate(form, {free: value}) for name, form in forms.items()}
            except UNDEFINED:
                continue
            in_range = all(_within(size, self.facts.declared.ranges.get(n)) for n, size in sizes.items())
            if in_range and all(holds(cond, sizes) for cond in self.conds):
                return sizes
        return None


def _within(value: int, span: Interval | None) -> bool:
    return span is None or span[0] <= value <= span[1]


def _small(span: Interval) -> list[int]:
    low, high = span
    start = int(min(max(low, 0), high))
    steps = [*range(CANDIDATES // 2), *[4**n for n in range(2, 9)]]
    values = [start + sign * step for step in steps for sign in (1, -1)]
    return values + [end for end in span if isinstance(end, int)]


def _near(span: Interval, target: int, is_round: bool) -> list[int]:
    """The target, then values with room to spare: at the edge of a range, derived sizes are often 1."""
    low, high = span
    values = [target]
    if target < low:
        target = int(min(high, 2 * low))
    elif target > high:
        target = int(high)
    for unit in (32, 8, 2) if is_round else ():
        below = target // unit * unit
        values += [n for n in (below, below + unit) if n > 1]
    nearby = (target + sign * step for step in count() for sign in (1, -1))
    values += [n for n in islice(nearby, CANDIDATES // 2) if n > 1]
    return [*values, 2 * target, 16 * target, *[n for n in _small(span) if n > 1], *_small(span)]
