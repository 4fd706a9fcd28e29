"""Proving `size >= 0` by eliminating one atom at a time.

If `size` is `c * t + r` and a known `d * t + e >= 0` has `d` of the same sign as `c`, it is enough to
prove `|d| * size - |c| * (d * t + e) > -|d|`, in which `t` has cancelled.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from math import gcd

from shapecli.symbolic.algebra.division import is_constant_division
from shapecli.symbolic.algebra.factors import exact_quotient
from shapecli.symbolic.algebra.kinds import DIV, EQ, GE, MAX, MIN, NE, SYMBOL
from shapecli.symbolic.algebra.polynomials import degree, is_linear, scaled_down, split
from shapecli.symbolic.solver.facts import Facts, Point
from shapecli.symbolic.terms.conditions import compare
from shapecli.symbolic.terms.evaluation import UNDEFINED, evaluate
from shapecli.symbolic.terms.sizes import Size, SymInt

MAX_STEPS = 64
WEIGHT_OF_A_STEP = 16  # a long size counts as several steps
MAX_DEPTH = 12
MAX_PIVOTS = 6
MAX_TERMS = 60
FAR = 1009


def is_nonnegative(facts: Facts, size: Size) -> bool:
    """True only with a proof. The size must be in solved form."""
    if isinstance(size, int):
        return size >= 0
    low, high = facts.interval(size)
    if low >= 0 or high < 0:
        return low >= 0
    proofs = facts.memos.proofs
    found = proofs.get(size)
    if found is None:
        if facts.declared.work > facts.declared.deadline:
            return False
        found = proofs[size] = _is_worth_trying(facts, size) and _Proof(facts, size).of(size, ())
    return found


def _is_worth_trying(facts: Facts, size: SymInt) -> bool:
    """The range of a plain sum of unrelated symbols is exact."""
    if len(size.terms) > MAX_TERMS:
        return False
    return size.depth > 0 or not is_linear(size) or any(map(facts.related, size.symbols))


def _examples(facts: Facts, size: SymInt) -> list[Point]:
    """Points that the facts allow. What is negative at one of them needs no attempt at proof."""
    related = dict.fromkeys(fact for name in size.symbols for fact in facts.related(name))
    names = size.symbols.union(*[fact.symbols for fact in related if facts.sample is None])
    if not facts.replacements.keys().isdisjoint(names):
        return [] if facts.sample is None else [Point(facts)]
    falling = {name for monomial, n in size.terms.items() if n < 0 for f in monomial for name in f.symbols}
    lowest, highest, adverse = Point(facts), Point(facts), Point(facts)
    for name in names:
        low, high = facts.range_of(name)
        lowest[name] = least = int(low if isinstance(low, int) else min(high, 0) - FAR)
        highest[name] = most = int(high if isinstance(high, int) else max(least, 0) + FAR)
        adverse[name] = most if name in falling else least
    found = [] if facts.sample is None else [Point(facts)]
    for corner in (adverse, lowest, highest):
        with suppress(KeyError, *UNDEFINED):
            if all(evaluate(fact, corner) for fact in related):
                if evaluate(size, corner) < 0:
                    return [corner]
                found.append(corner)
    return found


class _Proof:
    def __init__(self, facts: Facts, goal: SymInt) -> None:
        self.facts = facts
        self.steps = 0
        self.examples = _examples(facts, goal)
        self.max_degree = degree(goal) + 1

    def of(self, size: Size, used: tuple[SymInt, ...]) -> bool:
        if isinstance(size, int):
            return size >= 0
        facts = self.facts
        low, high = facts.interval(size)
        if low >= 0 or high < 0:
            return low >= 0
        if degree(size) > self.max_degree or not _is_worth_trying(facts, size):
            return False
        size = scaled_down(size, gcd(*size.terms.values()))
        if facts.known and compare(GE, size) in facts.known:
            return True
        self.steps += 1 + size.weight // WEIGHT_OF_A_STEP
        facts.declared.work += 1 + size.weight // WEIGHT_OF_A_STEP
        if self.steps > MAX_STEPS or len(used) > MAX_DEPTH or self._fails_at_example(size):
            return False
        if facts.known and compare(NE, size + 1) in facts.known and self.of(size + 1, (*used, size)):
            return True
        pivots = sorted(size.atoms, key=self._urgency, reverse=True)[:MAX_PIVOTS]
        return any(self._without(size, pivot, used) for pivot in pivots)

    def _urgency(self, factor: SymInt) -> tuple[int, bool]:
        return factor.depth, self.facts.declared.any_unbacked(factor)

    def _fails_at_example(self, size: SymInt) -> bool:
        for example in self.examples:
            try:
                if evaluate(size, example) < 0:
                    return True
            except (KeyError, *UNDEFINED):
                continue
        return False

    def _sign(self, size: Size, least: int, used: tuple[SymInt, ...]) -> int:
        """1 if `size >= least`, -1 if `size <= -least`, else 0."""
        return 1 if self.of(size - least, used) else -1 if self.of(-size - least, used) else 0

    def _without(self, size: SymInt, pivot: SymInt, used: tuple[SymInt, ...]) -> bool:
        coefficient, rest = split(size, pivot)
        deeper = (*used, size)
        sign = self._sign(coefficient, 0, deeper)
        for bound, is_equality in self._bounds(pivot, isinstance(coefficient, int)):
            if not isinstance(bound, SymInt) or bound in used or pivot not in bound.atoms:
                continue
            if self.steps > MAX_STEPS:
                return False
            self.facts.declared.work += 1 + (size.weight + bound.weight) // WEIGHT_OF_A_STEP
            slope, _ = split(bound, pivot)
            ratio = exact_quotient(coefficient, slope)
            if ratio is not None and is_equality:
                remaining = size - ratio * bound
            else:
                direction = self._sign(slope, 1, deeper)
                if not direction or (direction != sign and not is_equality):
                    continue
                if ratio is not None:
                    remaining = size - ratio * bound
                else:
                    remaining = direction * (slope * (size + 1) - coefficient * bound) - 1
            if self.of(remaining, (*used, bound)):
                return True
        # A minimum or maximum is one of its arguments.
        if pivot.kind in (MIN, MAX) and sign != (-1 if pivot.kind == MIN else 1):
            return all(self.of(coefficient * arg + rest, deeper) for arg in pivot.args)
        return False

    def _bounds(self, pivot: SymInt, is_lone: bool) -> Iterator[tuple[Size, bool]]:
        """Sizes known to be at least 0, and whether each is known to be 0."""
        facts = self.facts
        for name in sorted(pivot.symbols)[:MAX_PIVOTS]:
            for fact in reversed(facts.related(name)):
                if fact.kind in (GE, EQ):
                    size = facts.resolve(fact.size)
                    yield size, fact.kind == EQ
                    if pivot.kind == SYMBOL and isinstance(size, SymInt):
                        yield from self._inner_bounds(size, pivot)
        if pivot.kind == DIV:
            x, m = pivot.args
            if self.of(m - 1, (pivot,) * (MAX_DEPTH - 2)):
                yield x - m * pivot, False
                yield m * pivot + m - 1 - x, False
        elif pivot.kind in (MIN, MAX):
            for arg in pivot.args:
                yield (arg - pivot if pivot.kind == MIN else pivot - arg), False
        if not is_lone or pivot.kind != SYMBOL:
            low, high = facts.interval(pivot)
            if isinstance(low, int):
                yield pivot - low, False
            if isinstance(high, int):
                yield high - pivot, False

    @staticmethod
    def _inner_bounds(size: SymInt, pivot: SymInt) -> Iterator[tuple[Size, bool]]:
        """A fact about `h // 2` also bears on `h`."""
        for factor in size.atoms:
            if is_constant_division(factor) and pivot.name in factor.symbols and pivot not in size.atoms:
                x, m = factor.args
                yield x - m * factor, False
                yield m * factor + m - 1 - x, False
