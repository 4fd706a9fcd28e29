"""The normal form of floor division. Every rewrite holds for all integers with a divisor other than 0."""

from __future__ import annotations

from math import gcd
from typing import TYPE_CHECKING

from shapecli.symbolic.algebra.extrema import extremum, lone_extremum
from shapecli.symbolic.algebra.factors import divide_terms, exact_quotient, factors
from shapecli.symbolic.algebra.kinds import DIV
from shapecli.symbolic.algebra.polynomials import (
    atom,
    content,
    leading_coefficient,
    polynomial,
    remember,
    scaled_down,
    split,
    total,
    weight_of,
)
from shapecli.symbolic.algebra.staircases import Staircase, as_staircase

if TYPE_CHECKING:
    from shapecli.symbolic.terms.sizes import Size, SymInt

KEPT_NESTING = 3  # up to this depth, a size reads best as it was written
MAX_FLAT_STEPS = 16
_quotients: dict[tuple[Size, Size], Size] = {}


def floor_div(a: Size, b: Size) -> Size:
    found = _quotients.get((a, b))
    if found is not None:
        return found
    if not isinstance(b, int):
        return remember(_quotients, (a, b), _by_size(a, b))
    if isinstance(a, int):
        return a // b
    if b == 0:
        raise ZeroDivisionError("integer division or modulo by zero")
    return remember(_quotients, (a, b), _by_constant(a, int(b)) if b > 0 else _by_constant(-a, -b))


def modulo(a: Size, b: Size) -> Size:
    return a - b * floor_div(a, b)


def ceil_div(a: Size, b: Size) -> Size:
    return -floor_div(-a, b)


def is_constant_division(size: SymInt) -> bool:
    return size.kind == DIV and isinstance(size.args[1], int)


def _by_constant(a: SymInt, m: int) -> Size:
    # (g * x + c) // (g * m) == (x + c // g) // m
    common = gcd(m, *a.terms.values())
    a, m = scaled_down(a, common), m // common
    if m == 1:
        return a

    # (x // k + y) // m == (x + k * y) // (k * m), and -(x // k) == (k - 1 - x) // k
    inner = [factor for factor in a.atoms if is_constant_division(factor)]
    if len(inner) == 1:
        sign, rest = split(a, inner[0])
        if sign in (1, -1):
            x, k = inner[0].args
            return floor_div((x if sign == 1 else k - 1 - x) + k * rest, k * m)

    # (m * x + y) // m == x + y // m. Splitting `3 * a // 2` as well would double a size at each nesting.
    remainder = polynomial({monomial: n for monomial, n in a.terms.items() if n % m}, a.const % m)
    if remainder is not a:
        whole = {monomial: n // m for monomial, n in a.terms.items() if not n % m}
        return polynomial(whole, a.const // m) + floor_div(remainder, m)

    # -x // m == -((x + m - 1) // m)
    if leading_coefficient(a) < 0:
        return -floor_div(m - 1 - a, m)
    quotient = atom(DIV, (a, m))
    return _flattened(quotient) if quotient.depth > KEPT_NESTING or len(inner) > 1 else quotient


def _flattened(quotient: SymInt) -> Size:
    """Rounding again and again, as layers that pad and crop do, gives a size that stays short."""
    stairs = as_staircase(quotient)
    if stairs is None or len(stairs.steps) > MAX_FLAT_STEPS:
        return quotient
    is_rising = all(step > 0 for step in stairs.steps.values())
    if is_rising and quotient.depth > KEPT_NESTING and _as_clamp(stairs.base) is not None:
        return _climbed(stairs, stairs.base)
    return _shorter(quotient)


def _shorter(size: Size) -> Size:
    """The sum of its steps, if it nests quotients and that sum is shorter."""
    stairs = None if isinstance(size, int) else as_staircase(size)
    if isinstance(size, int) or stairs is None or stairs.base.depth + 1 >= size.depth:
        return size
    return min(size, _sum_of_steps(stairs, stairs.base), key=weight_of)


def with_fewer_terms(size: SymInt) -> Size:
    """`h // 4 - h // 8` is `(h + 4) // 8`."""
    stairs = as_staircase(size)
    if stairs is None or stairs.base.depth >= size.depth or len(stairs.steps) >= len(size.terms):
        return size
    return min(size, _sum_of_steps(stairs, stairs.base), key=weight_of)


def as_coarsening(size: SymInt) -> tuple[SymInt, Size] | None:
    """`(h // 4, 7 * (h // 28))` if `size == 0` says that these are equal: a quotient, by a coarser one."""
    if len(size.terms) != 2 or len(size.atoms) != 2 or not all(map(is_constant_division, size.atoms)):
        return None
    fine, coarse = sorted(size.atoms, key=lambda quotient: quotient.args[1])
    sign, rest = split(size, fine)
    if sign not in (1, -1) or fine.args[0].body != coarse.args[0].body or fine.args[1] == coarse.args[1]:
        return None
    return fine, -sign * rest


def _as_clamp(size: Size) -> tuple[int, list[Size]] | None:
    """The size as a `min` or `max` of constants and one other size."""
    found = None if isinstance(size, int) else lone_extremum(size)
    return found if found and sum(not isinstance(arg, int) for arg in found[1]) == 1 else None


def _climbed(stairs: Staircase, x: Size) -> Size:
    """f(max(c, x)) == max(f(c), f(x)) if f never falls, and so for min. Outside, the constants meet."""
    clamp = _as_clamp(x)
    if clamp is None:
        return _shorter(_sum_of_steps(stairs, x))
    return extremum(clamp[0], tuple([_climbed(stairs, arg) for arg in clamp[1]]))


def _sum_of_steps(stairs: Staircase, x: Size) -> Size:
    _, period, start, steps = stairs
    return total([start, *[step * floor_div(x + period - r, period) for r, step in steps.items()]])


def _by_size(a: Size, b: SymInt) -> Size:
    quotient = exact_quotient(a, b)
    if quotient is not None:
        return quotient
    if leading_coefficient(b) < 0:
        return floor_div(-a, -b)

    # (g * x) // (g * y) == x // y
    candidates: list[Size] = [gcd(content(a), content(b)), *factors(b)[1]]
    for common in candidates:
        x = None if common == 1 else exact_quotient(a, common)
        y = None if x is None else exact_quotient(b, common)
        if x is not None and y is not None:
            return floor_div(x, y)

    # (b * x + y) // b == x + y // b
    whole, _ = divide_terms(a, *next(iter(b.terms.items())))
    if whole != 0:
        rest = a - whole * b
        if isinstance(rest, int) or (not isinstance(a, int) and len(rest.terms) < len(a.terms)):
            return whole + floor_div(rest, b)
    return atom(DIV, (a, b))


def as_congruence(size: SymInt) -> tuple[Size, Size, int] | None:
    """`(x, m, r)` if `size == 0` says that `x % m == r`."""
    for factor in size.atoms:
        if factor.kind == DIV:
            x, m = factor.args
            coefficient, rest = split(size, factor)
            sign = exact_quotient(coefficient, m)
            if isinstance(sign, int) and sign in (1, -1):
                residue = x + sign * rest
                if isinstance(residue, int):
                    return x, m, residue
    return None
