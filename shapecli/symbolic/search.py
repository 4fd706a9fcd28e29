"""Finding sizes that meet given conditions."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count, islice

from shapecli.symbolic.conditions import Cond, SymBool, eq
from shapecli.symbolic.evaluation import UNDEFINED, evaluate, holds
from shapecli.symbolic.facts import Declarations, Facts
from shapecli.symbolic.intervals import Interval
from shapecli.symbolic.learning import learn
from shapecli.symbolic.sizes import SymInt, free_symbols, is_linear, leading_coefficient, symbol

MAX_ATTEMPTS = 600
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
    stack: list[tuple[int, int, Iterator[Cond]]] = []
    position = 0
    for _ in range(MAX_ATTEMPTS + 2 * len(names)):
        try:
            while position < len(names) and isinstance(facts.resolve(symbol(names[position])), int):
                position += 1
            if position < len(names):
                stack.append((position, facts.mark(), _choices(facts, names[position], near)))
            else:
                sizes = {name: evaluate(facts.resolve(symbol(name)), {}) for name in names}
                if all(holds(cond, sizes) for cond in conds):
                    return sizes
        except UNDEFINED:
            pass
        while stack:
            position, mark, choices = stack[-1]
            facts.undo(mark)
            choice = next(choices, None)
            if choice is None:
                stack.pop()
            elif learn(facts, choice):
                break
        if not stack:
            break
    return None


def _choices(facts: Facts, name: str, near: Mapping[str, int] | None) -> Iterator[Cond]:
    """Values to try for one of the symbols on which `name` still depends."""
    value = facts.resolve(symbol(name))
    assert isinstance(value, SymInt)
    free = min(free_symbols(value), key=facts.declared.rank)
    span = facts.range_of(free)
    if near is None:
        candidates = _small(span)
    elif len(value.atoms) == 1 and is_linear(value) and not value.depth:
        target = near.get(name, 0) - value.const
        candidates = _near(span, -(-target // leading_coefficient(value)), value is symbol(free))
    else:
        candidates = _near(span, near.get(free, 8), True)
    allowed = [n for n in dict.fromkeys(candidates) if span[0] <= n <= span[1]]
    return (eq(symbol(free), n) for n in allowed)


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
