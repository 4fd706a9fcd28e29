"""A size as the Python that a person would write."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby
from typing import TYPE_CHECKING

from shapecli.symbolic.algebra.division import floor_div, is_constant_division
from shapecli.symbolic.algebra.factors import exact_quotient, factors, offset_from_product
from shapecli.symbolic.algebra.kinds import CEIL, DIV, FLOOR, MAX, MIN, MOD, SYMBOL
from shapecli.symbolic.algebra.polynomials import (
    Monomial,
    atom,
    leading_coefficient,
    polynomial,
    split,
    weight_of,
    with_const,
)

if TYPE_CHECKING:
    from shapecli.symbolic.terms.sizes import Size, SymInt

CALLS = {MIN: "min", MAX: "max", FLOOR: "math.floor", CEIL: "math.ceil"}
TIDY_TERMS = 40  # a longer sum is printed as it is stored


def size_text(size: Size) -> str:
    if isinstance(size, int):
        return str(size)
    return product_text(size) or sum_text(natural_form(size))


def product_text(size: SymInt) -> str | None:
    """`(h - 2) * (w - 2)`, not its four terms."""
    if len(size.terms) + bool(size.const) == 1:
        return None
    offset = offset_from_product(size)
    if offset is None:
        return None
    scale, parts = factors(with_const(size, size.const - offset))
    pieces = [] if abs(scale) == 1 else [str(abs(scale))]
    for part, repeats in groupby(sorted(parts, key=lambda part: (part.kind != SYMBOL, str(part)))):
        pieces.append(_power_text(operand_text(part), len(list(repeats))))
    text = "-" * (scale < 0) + " * ".join(pieces)
    return f"{text} {'+' if offset > 0 else '-'} {abs(offset)}" if offset else text


def natural_form(size: Size) -> Size:
    """An equal size for display only: with `%` restored, and quotients put back together."""
    if isinstance(size, int) or not size.depth or len(size.terms) > TIDY_TERMS:
        return size
    for forms in (_remainder_forms, _quotient_forms):
        for factor in sorted(size.atoms, key=lambda factor: factor.depth, reverse=True):
            if factor.kind == DIV:
                best = min(forms(size, factor), key=_cost, default=size)
                if _cost(best) < _cost(size):
                    return natural_form(best)
    return size


def _cost(size: Size) -> tuple[int, int]:
    if isinstance(size, int):
        return 0, 0
    remainders = [f.args[0] for f in size.atoms if f.kind == MOD and not isinstance(f.args[0], int)]
    minus_signs = sum(n < 0 for n in size.terms.values()) + 2 * sum(
        leading_coefficient(x) < 0 for x in remainders
    )
    return len(size.terms), size.weight + minus_signs


def _remainder_forms(size: SymInt, quotient: SymInt) -> Iterator[Size]:
    coefficient, rest = split(size, quotient)
    x, m = quotient.args
    readings: list[tuple[Size, Size, int]] = [(x, m, 1)]  # quotient == sign * (x // m)
    if isinstance(m, int):
        readings.append((m - 1 - x, m, -1))
        for inner in size.atoms:
            if is_constant_division(inner) and inner.args[1] < m and m % inner.args[1] == 0:
                shift = x - inner.args[0]
                if isinstance(shift, int):
                    outer, step = inner + shift // inner.args[1], m // inner.args[1]
                    if floor_div(outer, step) is quotient:
                        readings += [(outer, step, 1), (step - 1 - outer, step, -1)]
    for x, m, sign in readings:
        times = exact_quotient(sign * coefficient, m)
        if times is not None:
            others = rest + times * x
            if others == 0 or weight_of(others) < weight_of(rest):
                yield others - times * atom(MOD, (x, m))


def _quotient_forms(size: SymInt, quotient: SymInt) -> Iterator[Size]:
    """`s - (s + 3) // 4` is `3 * s // 4`."""
    sign, rest = split(size, quotient)
    x, m = quotient.args
    if not isinstance(m, int) or sign not in (1, -1) or isinstance(rest, int):
        return
    alike = polynomial({monomial: n for monomial, n in rest.terms.items() if monomial in x.terms})
    for moved in () if alike == 0 else (alike, alike + rest.const):
        numerator = (x if sign == 1 else m - 1 - x) + m * moved
        if not isinstance(numerator, int):
            yield rest - moved + atom(DIV, (numerator, m))


def sum_text(size: Size) -> str:
    if isinstance(size, int):
        return str(size)
    terms = [*size.terms.items(), *([((), size.const)] if size.const else [])]
    terms.sort(key=lambda term: (term[1] < 0, not term[0]))
    if terms[0][0] == () and terms[-1][1] > 0:
        terms.append(terms.pop(0))
    (monomial, n), *others = terms
    pieces = [_term_text(monomial, n)]
    pieces += [f"{'+' if n > 0 else '-'} {_term_text(monomial, abs(n))}" for monomial, n in others]
    return " ".join(pieces)


def _term_text(monomial: Monomial, n: int) -> str:
    if not monomial:
        return str(n)
    if n == 1 and len(monomial) == 1:
        return _atom_text(monomial[0])
    pieces = [] if abs(n) == 1 else [str(abs(n))]
    for factor, repeats in groupby(monomial):
        text = f"({_atom_text(factor)})" if factor.kind in (DIV, MOD) else _atom_text(factor)
        pieces.append(_power_text(text, len(list(repeats))))
    return "-" * (n < 0) + " * ".join(pieces)


def _power_text(base: str, exponent: int) -> str:
    return base if exponent == 1 else f"{base} ** {exponent}"


def _atom_text(factor: SymInt) -> str:
    if factor.kind == SYMBOL:
        return factor.name
    if factor.kind in CALLS:
        return f"{CALLS[factor.kind]}({', '.join(map(repr, factor.args))})"
    return f" {'//' if factor.kind == DIV else '%'} ".join(map(operand_text, factor.args))


def operand_text(size: Size) -> str:
    """The text, in brackets unless it can stand beside any operator."""
    bare = size >= 0 if isinstance(size, int) else size.kind == SYMBOL or size.kind in CALLS
    return repr(size) if bare else f"({size!r})"
