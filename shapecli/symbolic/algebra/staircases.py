"""Sizes that come from one base by sums and by division by constants, however deeply nested.

Such a size repeats its steps: for some period `p`, `f(x + p) - f(x)` is the same for all integers `x`. So
its value at 0 and its steps within one period say all about it:

    f(x) == f(0) + sum((f(r) - f(r - 1)) * ((x + p - r) // p) for r in range(1, p + 1))
"""

from __future__ import annotations

from math import gcd, lcm
from typing import TYPE_CHECKING

from shapecli.symbolic.algebra.kinds import DIV
from shapecli.symbolic.algebra.polynomials import (
    Terms,
    content,
    leading_coefficient,
    polynomial,
    remember,
    scaled_down,
)
from shapecli.tuples import NamedTuple

if TYPE_CHECKING:
    from shapecli.symbolic.terms.sizes import SymInt

MAX_STEPS = 128


class Staircase(NamedTuple):
    base: SymInt
    period: int
    start: int  # the value where the base is 0
    steps: dict[int, int]  # `f(r) - f(r - 1)` for `r` from 1 to the period, in order, where it is not 0

    @property
    def rise(self) -> int:
        return sum(self.steps.values())

    def at(self, x: int) -> int:
        turns, rest = divmod(x, self.period)
        return self.start + sum(step * (turns + (r <= rest)) for r, step in self.steps.items())

    def steps_over(self, period: int) -> list[tuple[int, int]]:
        """The steps, in order, within a multiple of its own period."""
        return [(turn + r, step) for turn in range(0, period, self.period) for r, step in self.steps.items()]

    def values(self, low: int, high: int) -> list[int]:
        """Every value that it has from `low` to `high`, which is less than a period further."""
        found = [self.at(low)]
        for distance, step in sorted(((r - low - 1) % self.period, step) for r, step in self.steps.items()):
            if low + distance < high:
                found.append(found[-1] + step)
        return found


_found: dict[SymInt, Staircase | None] = {}


def as_staircase(size: SymInt) -> Staircase | None:
    """None if it has several bases, or too many steps."""
    if size in _found:
        return _found[size]
    return remember(_found, size, _quotient(size) if _is_quotient(size) else _sum(size))


def _is_quotient(size: SymInt) -> bool:
    return size.kind == DIV and isinstance(size.args[1], int)


def _quotient(size: SymInt) -> Staircase | None:
    x, m = size.args
    inner = as_staircase(x)
    if inner is None:
        return None
    turns = m // gcd(inner.rise, m)
    if turns * len(inner.steps) > MAX_STEPS:
        # A base with no division in it yet has a step at every integer, but `x // m` has just one.
        is_plain = inner.period == 1 and inner.rise == 1
        return Staircase(inner.base, m, inner.start // m, {m - inner.start % m: 1}) if is_plain else None
    steps, value = {}, inner.start
    for r, step in inner.steps_over(turns * inner.period):
        if change := (value + step) // m - value // m:
            steps[r] = change
        value += step
    return _shortest(Staircase(inner.base, turns * inner.period, inner.start // m, steps))


def _sum(size: SymInt) -> Staircase | None:
    parts: list[tuple[int, Staircase]] = []
    others: Terms = {}
    for monomial, n in size.terms.items():
        if len(monomial) > 1 or not _is_quotient(monomial[0]):
            others[monomial] = n
        elif (part := as_staircase(monomial[0])) is not None:
            parts.append((n, part))
        else:
            return None
    if not isinstance(rest := polynomial(others), int):
        scale = content(rest) * (1 if leading_coefficient(rest) > 0 else -1)
        parts.append((scale, Staircase(scaled_down(rest, scale), 1, 0, {1: 1})))
    base, period = parts[0][1].base, lcm(*[part.period for _, part in parts])
    if any(part.base is not base or period // part.period * len(part.steps) > MAX_STEPS for _, part in parts):
        return None
    steps: dict[int, int] = {}
    for n, part in parts:
        for r, step in part.steps_over(period):
            steps[r] = steps.get(r, 0) + n * step
    start = size.const + sum(n * part.start for n, part in parts)
    return _shortest(Staircase(base, period, start, {r: steps[r] for r in sorted(steps) if steps[r]}))


def _shortest(stairs: Staircase) -> Staircase:
    """The same with its least period."""
    base, period, start, steps = stairs
    if not steps:
        return Staircase(base, 1, start, steps)
    for turns in range(gcd(period, len(steps)), 1, -1):
        if period % turns == 0 and len(steps) % turns == 0:
            first = dict(list(steps.items())[: len(steps) // turns])
            shorter = Staircase(base, period // turns, start, first)
            if shorter.steps_over(period) == list(steps.items()):
                return shorter
    return stairs
