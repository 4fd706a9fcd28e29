"""Exact division and the factoring that is cheap enough for every question about sizes."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shapecli.symbolic.algebra.polynomials import (
    Monomial,
    Terms,
    all_terms,
    content,
    degree,
    is_linear,
    leading_coefficient,
    monomial_product,
    polynomial,
    remember,
    scaled_down,
    split,
    term_order,
    with_const,
)

if TYPE_CHECKING:
    from shapecli.symbolic.terms.sizes import Size, SymInt

MAX_TERMS = 200  # larger polynomials are left whole
MAX_OFFSET_TERMS = 40
MAX_ROOT = 256
_factored: dict[SymInt, tuple[int, tuple[SymInt, ...]]] = {}


def monomial_quotient(monomial: Monomial, divisor: Monomial) -> Monomial | None:
    rest = list(monomial)
    for factor in divisor:
        if factor not in rest:
            return None
        rest.remove(factor)
    return tuple(rest)


def divide_terms(size: Size, monomial: Monomial, coefficient: int) -> tuple[Size, Size]:
    """`(q, r)` with `size == q * coefficient * monomial + r`, where `q` takes every term that divides."""
    quotient: Terms = {}
    rest: Terms = {}
    for term, n in all_terms(size).items():
        left = None if n % coefficient else monomial_quotient(term, monomial)
        if left is None:
            rest[term] = n
        else:
            quotient[left] = n // coefficient
    return polynomial(quotient), polynomial(rest)


def exact_quotient(a: Size, b: Size) -> Size | None:
    """The polynomial `q` with `a == q * b`, if there is one."""
    if isinstance(b, int):
        if b == 0 or content(a) % b:
            return None
        return a // b if isinstance(a, int) else scaled_down(a, b)
    if isinstance(a, int):
        return 0 if a == 0 else None
    if a is b:
        return 1
    if not b.symbols <= a.symbols:
        return None
    lead, lead_coefficient = next(iter(b.terms.items()))
    if len(b.terms) == 1 and not b.const:
        whole, left_over = divide_terms(a, lead, lead_coefficient)
        return whole if left_over == 0 else None
    rest, divisor = all_terms(a), all_terms(b)
    quotient: Terms = {}
    while rest:
        top, n = min(rest.items(), key=term_order)
        monomial = monomial_quotient(top, lead)
        if monomial is None or n % lead_coefficient or len(quotient) > MAX_TERMS:
            return None
        times = quotient[monomial] = n // lead_coefficient
        for term, m in divisor.items():
            term = monomial_product(term, monomial)
            rest[term] = rest.get(term, 0) - times * m
            if not rest[term]:
                del rest[term]
    return polynomial(quotient)


def factors(size: SymInt) -> tuple[int, tuple[SymInt, ...]]:
    """An integer and polynomials whose product is `size`. Squares of sums of several atoms are left whole."""
    found = _factored.get(size)
    if found is None:
        scale = content(size) * (1 if leading_coefficient(size) > 0 else -1)
        found = remember(_factored, size, (scale, _primitive_factors(scaled_down(size, scale))))
    return found


def offset_from_product(size: SymInt) -> int | None:
    """The constant by which a sum of several terms exceeds a product, if it does."""
    if len(size.terms) > MAX_OFFSET_TERMS or is_linear(size):
        return None
    if len(factors(size)[1]) > 1:
        return 0
    if len(size.terms) == 1:
        return None
    if len(factors(with_const(size, 0))[1]) > 1:
        return size.const
    # Where a factor `x + k` is 0, the size is the offset.
    coefficient, _ = split(size, size.atoms[0])
    for part in () if isinstance(coefficient, int) else factors(coefficient)[1]:
        if part.body == part.atoms[0].body:
            slope, rest = split(size, part.atoms[0])
            offset = rest - slope * part.const
            if isinstance(offset, int):
                return offset
    return None


def _primitive_factors(size: SymInt) -> tuple[SymInt, ...]:
    if is_linear(size):
        return (size,)
    if len(size.terms) == 1 and not size.const:
        return next(iter(size.terms))
    if len(size.terms) > MAX_TERMS or degree(size) > 16:
        return (size,)
    for candidate in _candidates(size):
        quotient = exact_quotient(size, candidate)
        if quotient is not None and not isinstance(quotient, int):
            return (candidate, *factors(quotient)[1])
    return (size,)


def _linear_factors(size: SymInt) -> list[SymInt]:
    """`x - 2` for `x ** 2 - 4 * x + 4`: a root's numerator divides the constant."""
    powers = [(len(monomial), n) for monomial, n in all_terms(size).items()]
    top, lead = powers[0]
    for numerator in (n for n in range(1, min(abs(size.const), MAX_ROOT) + 1) if size.const % n == 0):
        for denominator in (n for n in range(1, min(lead, MAX_ROOT) + 1) if lead % n == 0):
            for root in (numerator, -numerator):
                if not sum(n * root**power * denominator ** (top - power) for power, n in powers):
                    factor = polynomial({size.atoms: denominator}, -root)
                    return [] if isinstance(factor, int) else [factor]
    return []


def _candidates(size: SymInt) -> list[SymInt]:
    """A factor either is an atom, or lacks some atom and so divides that atom's coefficient."""
    found = [] if size.const else list(next(reversed(size.terms)))
    if len(size.atoms) == 1 and size.const:
        return _linear_factors(size)
    for pivot in size.atoms[:2]:
        coefficient, _ = split(size, pivot)
        if not isinstance(coefficient, int):
            found += factors(coefficient)[1]
    return list(dict.fromkeys(found))
