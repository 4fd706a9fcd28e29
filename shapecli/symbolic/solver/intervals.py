"""The range of a size, from the ranges of its symbols."""

from __future__ import annotations

import math
from collections.abc import Callable
from itertools import groupby
from typing import TypeAlias

from shapecli.symbolic.algebra.factors import exact_quotient, factors
from shapecli.symbolic.algebra.kinds import DIV, FLOOR, MAX, MIN, SUM, SYMBOL
from shapecli.symbolic.algebra.polynomials import NO_SYMBOLS, Monomial, degree, is_linear, polynomial, split
from shapecli.symbolic.algebra.staircases import Staircase, as_staircase
from shapecli.symbolic.terms.floats import FUNCTIONS, OPERATORS, Number, SymFloat
from shapecli.symbolic.terms.sizes import Size, SymInt

Interval: TypeAlias = "tuple[float, float]"  # each end is an int, or infinite

INF = math.inf
ANY: Interval = (-INF, INF)
SHARPENED_TERMS = 24  # longer sums get the plain estimate only
RISING = ("float", "sqrt", "log", "log2", "log10", "log1p", "exp", "expm1", "sinh", "tanh", "atan")


class Intervals:
    """Ranges of sizes, memoised for as long as the symbols' ranges stay as they are.

    A division speaks only for the values at which its divisor is not 0.
    """

    __slots__ = ("_found", "_range_of")

    def __init__(self, range_of: Callable[[str], Interval]) -> None:
        self._range_of = range_of
        self._found: dict[SymInt, Interval] = {}

    def of(self, size: Size) -> Interval:
        if isinstance(size, int):
            return size, size
        found = self._found.get(size)
        if found is None:
            try:
                found = self._sum(size) if size.kind == SUM else self._atom(size)
            except OverflowError:  # an integer too large for a float met an infinite end
                found = ANY
            self._found[size] = found
        return found

    def is_defined(self, value: Number) -> bool:
        """Whether it surely has a value throughout the ranges, which a divisor of 0 would prevent."""
        if isinstance(value, SymInt):
            return all(self._has_value(factor.kind == DIV, factor.args) for factor in value.atoms)
        if not isinstance(value, SymFloat):
            return True
        needs_positive = value.op in ("**", "sqrt", "log", "log2", "log10", "log1p")
        if value.op in ("asin", "acos") or (needs_positive and self._float(value.args[0])[0] <= 0):
            return False
        return self._has_value(value.op in ("/", "//", "%"), value.args)

    def _has_value(self, divides: bool, args: tuple[Number, ...]) -> bool:
        low, high = self._float(args[1]) if divides else (1, 1)
        return (low > 0 or high < 0) and all(map(self.is_defined, args))

    def _atom(self, factor: SymInt) -> Interval:
        if factor.kind == SYMBOL:
            return self._range_of(factor.name)
        if factor.kind == DIV:
            return _quotient(self.of(factor.args[0]), self.of(factor.args[1]))
        if factor.kind in (MIN, MAX):
            pick = min if factor.kind == MIN else max
            lows, highs = zip(*map(self.of, factor.args))
            return pick(lows), pick(highs)
        low, high = self._float(factor.args[0])
        whole = math.floor if factor.kind == FLOOR else math.ceil
        return whole(low) if math.isfinite(low) else -INF, whole(high) if math.isfinite(high) else INF

    def _monomial(self, monomial: Monomial) -> Interval:
        if len(monomial) == 1:
            return self.of(monomial[0])
        result: Interval = (1, 1)
        for factor, repeats in groupby(monomial):
            result = times(result, _power(self.of(factor), len(list(repeats))))
        return result

    def _sum(self, size: SymInt) -> Interval:
        low: float = size.const
        high: float = size.const
        for monomial, n in size.terms.items():
            first, last = self._monomial(monomial)
            low += n * (first if n > 0 else last)
            high += n * (last if n > 0 else first)
        if low == high or not 1 < len(size.terms) <= SHARPENED_TERMS:
            return low, high
        # Terms that share a symbol move together, which the estimate above ignores.
        if size.depth and (stairs := as_staircase(size)) is not None and stairs.base.depth < size.depth:
            sharper = _over_stairs(stairs, *self.of(stairs.base))
            return max(low, sharper[0]), min(high, sharper[1])
        if size.depth and len(size.symbols) > 1 and (parts := _unrelated_parts(size)) is not None:
            lows, highs = zip(*map(self.of, parts))
            return sum(lows), sum(highs)
        for sharper in (self._by_remainder(size), self._by_factors(size)):
            low, high = max(low, sharper[0]), min(high, sharper[1])
        return low, high

    def _by_remainder(self, size: SymInt) -> Interval:
        """Write the outermost `x // m` as `(x - r) / m`, with `0 <= r < m`."""
        if not size.depth:
            return ANY
        for quotient in sorted(size.atoms, key=lambda factor: factor.depth, reverse=True):
            if quotient.kind != DIV:
                continue
            coefficient, rest = split(size, quotient)
            x, m = quotient.args
            if isinstance(rest, int) or rest.symbols.isdisjoint(quotient.symbols):
                continue
            if isinstance(m, int):
                low, high = self.of(coefficient * x + m * rest)
                least, most = times(self.of(coefficient), (0, m - 1))
                return -_divided(most - low, m), _divided(high - least, m)
            scale = exact_quotient(coefficient, m)
            if scale is not None and self.of(m)[0] >= 0:
                low, high = self.of(scale * x + rest)
                least, most = times(self.of(scale), (0, max(self.of(m)[1] - 1, 0)))
                return low - most, high - least
        return ANY

    def _by_factors(self, size: SymInt) -> Interval:
        if is_linear(size):
            return ANY
        scale, parts = factors(size)
        if len(parts) > 1:
            return times((scale, scale), self._monomial(parts))
        # Counting a symbol from its least value shows that `a * b - a - b + 1` is not negative.
        pivot = next(iter(size.terms))[0]
        start = self.of(pivot)[0]
        if not isinstance(start, int) or degree(size) > 6 or len(size.terms) > 12:
            return ANY
        coefficient, rest = split(size, pivot)
        least, most = times(self.of(coefficient), (0, self.of(pivot)[1] - start))
        low, high = self.of(coefficient * start + rest)
        return low + least, high + most

    def _float(self, value: Number) -> Interval:
        """Rounding never reverses an order, so the ends of a range map to the ends."""
        if isinstance(value, SymInt):
            return self.of(value)
        if not isinstance(value, SymFloat):
            return ANY if value != value else (value, value)
        args = [self._float(arg) for arg in value.args]
        try:
            ends = _float_ends(value.op, args)
        except (ArithmeticError, ValueError):
            return ANY
        return ANY if not ends or any(map(math.isnan, ends)) else (min(ends), max(ends))


def _unrelated_parts(size: SymInt) -> tuple[Size, Size] | None:
    """Two sizes with no symbol in common, of which it is the sum."""
    names = set(size.atoms[0].symbols)
    uses = {monomial: NO_SYMBOLS.union(*[f.symbols for f in monomial]) for monomial in size.terms}
    for _ in size.symbols:
        names.update(*[used for used in uses.values() if not used.isdisjoint(names)])
    if len(names) == len(size.symbols):
        return None
    first = polynomial({monomial: n for monomial, n in size.terms.items() if uses[monomial] <= names})
    return first, size - first


def _over_stairs(stairs: Staircase, low: float, high: float) -> Interval:
    """Each period lies above the one before it, or each below, so the extremes are in the first and last."""
    reach = stairs.period - 1
    values: list[float] = []
    if isinstance(low, int):
        values += stairs.values(low, int(min(high, low + reach)))
    if isinstance(high, int):
        values += stairs.values(int(max(low, high - reach)), high)
    values = values or [*stairs.values(0, reach)]
    if stairs.rise:
        values += [end if stairs.rise > 0 else -end for end in (low, high) if not isinstance(end, int)]
    return min(values), max(values)


def _float_ends(op: str, args: list[Interval]) -> list[float]:
    if op in ("min", "max"):
        return [float(FUNCTIONS[op](ends)) for ends in zip(*args)]
    if len(args) == 1:
        low, high = args[0]
        if op == "abs":
            return [float(abs(low)), float(abs(high)), *([0.0] if low < 0 < high else [])]
        return [float(FUNCTIONS[op](end)) for end in args[0]] if op in (*RISING, "neg") else []
    first, second = args
    if op == "log":
        fixed_base = second[0] == second[1]
        return [math.log(end, second[0]) for end in first] if fixed_base else []
    keeps_sign = second[0] > 0 or second[1] < 0
    if op in ("+", "-", "*") or (op == "/" and keeps_sign) or (op == "**" and first[0] > 0):
        corners = [(a, b) for a in first for b in second]
        return [0.0 if op == "*" and 0 in pair else float(OPERATORS[op](*pair)) for pair in corners]
    return []


def times(a: Interval, b: Interval) -> Interval:
    if a[0] > 0 and b[0] > 0:
        return a[0] * b[0], a[1] * b[1]
    corners = [x * y if x and y else 0 for x in a for y in b]
    return min(corners), max(corners)


def _power(base: Interval, exponent: int) -> Interval:
    if exponent == 1:
        return base
    low, high = sorted([base[0] ** exponent, base[1] ** exponent])
    return (0, high) if exponent % 2 == 0 and base[0] < 0 < base[1] else (low, high)


def _divided(a: float, b: float) -> float:
    """`a // b` for a positive `b`, as a limit where either is infinite."""
    if isinstance(a, float):
        return a
    return -(a < 0) if isinstance(b, float) else a // b


def _quotient(a: Interval, b: Interval) -> Interval:
    corners = []
    if b[1] >= 1:
        corners += [_divided(x, y) for x in a for y in (max(b[0], 1), b[1])]
    if b[0] <= -1:
        corners += [_divided(-x, y) for x in a for y in (max(-b[1], 1), -b[0])]
    return (min(corners), max(corners)) if corners else ANY


def finite(end: float) -> int | None:
    return end if isinstance(end, int) else None
