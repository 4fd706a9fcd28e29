"""Sizes and conditions as the Python that a person would write."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import groupby

from shapecli.symbolic.algebra.division import floor_div, is_constant_division
from shapecli.symbolic.algebra.factors import exact_quotient, factors, offset_from_product
from shapecli.symbolic.algebra.polynomials import (
    CEIL,
    DIV,
    FLOOR,
    MAX,
    MIN,
    MOD,
    SYMBOL,
    Monomial,
    Size,
    SymInt,
    atom,
    is_linear,
    leading_coefficient,
    polynomial,
    split,
    weight_of,
    with_const,
)
from shapecli.symbolic.terms.conditions import AND, EQ, GE, SymBool
from shapecli.symbolic.terms.floats import OPERATORS, Number, SymFloat

CALLS = {MIN: "min", MAX: "max", FLOOR: "math.floor", CEIL: "math.ceil"}
TIDY_TERMS = 40  # a longer sum is printed as it is stored


def size_text(size: Size) -> str:
    if isinstance(size, int):
        return str(size)
    return _product_text(size) or _sum_text(_natural(size))


def _product_text(size: SymInt) -> str | None:
    """`(h - 2) * (w - 2)`, not its four terms."""
    if len(size.terms) + bool(size.const) == 1:
        return None
    offset = offset_from_product(size)
    if offset is None:
        return None
    scale, parts = factors(with_const(size, size.const - offset))
    pieces = [] if abs(scale) == 1 else [str(abs(scale))]
    for part, repeats in groupby(sorted(parts, key=lambda part: (part.kind != SYMBOL, str(part)))):
        pieces.append(_power_text(_operand(part), len(list(repeats))))
    text = "-" * (scale < 0) + " * ".join(pieces)
    return f"{text} {'+' if offset > 0 else '-'} {abs(offset)}" if offset else text


def _natural(size: Size) -> Size:
    """An equal size for display only: with `%` restored, and quotients put back together."""
    if isinstance(size, int) or not size.depth or len(size.terms) > TIDY_TERMS:
        return size
    for forms in (_remainder_forms, _quotient_forms):
        for factor in sorted(size.atoms, key=lambda factor: factor.depth, reverse=True):
            if factor.kind == DIV:
                best = min(forms(size, factor), key=_cost, default=size)
                if _cost(best) < _cost(size):
                    return _natural(best)
    return size


def _cost(size: Size) -> tuple[int, int]:
    if isinstance(size, int):
        return 0, 0
    remainders = [f.args[0] for f in size.atoms if f.kind == MOD and isinstance(f.args[0], SymInt)]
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
        if isinstance(numerator, SymInt):
            yield rest - moved + atom(DIV, (numerator, m))


def _sum_text(size: Size) -> str:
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
        return f"{CALLS[factor.kind]}({', '.join(map(float_text, factor.args))})"
    return f" {'//' if factor.kind == DIV else '%'} ".join(map(_operand, factor.args))


def _operand(value: Number) -> str:
    text = float_text(value)
    if isinstance(value, SymInt):
        bare = value.kind == SYMBOL or value.kind in CALLS
    elif isinstance(value, SymFloat):
        bare = value.op not in OPERATORS and value.op not in ("neg", "float")
    else:
        bare = not text.startswith("-")
    return text if bare else f"({text})"


def float_text(value: Number) -> str:
    if isinstance(value, float) and not math.isfinite(value):
        return "math.nan" if math.isnan(value) else "-math.inf" if value < 0 else "math.inf"
    if not isinstance(value, SymFloat):
        return repr(value)
    if not value.known:
        return "<a float that depends on data>"
    if value.op in OPERATORS:
        return f" {value.op} ".join(map(_operand, value.args))
    if value.op in ("neg", "float"):
        return ("-{}" if value.op == "neg" else "{} * 1.0").format(_operand(value.args[0]))
    name = value.op if value.op in ("abs", "min", "max") else f"math.{value.op}"
    return f"{name}({', '.join(map(float_text, value.args))})"


def condition_text(cond: SymBool) -> str:
    if not cond.parts:
        return _comparison_text(cond)
    pieces, parts = [], list(cond.parts)
    while parts:
        part = parts.pop(0)
        for other in parts[:8] if cond.kind == AND else ():
            if (text := range_text(part, other)) is not None:
                parts.remove(other)
                break
        else:
            text = f"({part})" if part.parts else str(part)
        pieces.append(text)
    return (" and " if cond.kind == AND else " or ").join(pieces)


def _sides(size: SymInt) -> tuple[Size, Size]:
    """The positive terms and the negated negative ones, without the constant."""
    positive = polynomial({monomial: n for monomial, n in size.terms.items() if n > 0})
    return positive, polynomial({monomial: -n for monomial, n in size.terms.items() if n < 0})


def _side_text(size: Size) -> str:
    return str(size) if isinstance(size, int) else _product_text(size) or _sum_text(size)


def _congruence_text(size: SymInt, sign: str) -> str | None:
    """`(x + 1) % 2 == 1` is `x % 2 == 0`."""
    remainder = size.atoms[0]
    if remainder.kind != MOD or size.terms.get((remainder,)) not in (1, -1) or len(size.terms) > 1:
        return None
    x, m = remainder.args
    residue = -size.const * leading_coefficient(size)
    if not isinstance(m, int) or not 0 <= residue < m:
        return None
    shift = (offset_from_product(x) or 0) if len(x.terms) > 1 and not is_linear(x) else x.const
    return f"{_operand(x - shift)} % {m} {sign} {(residue - shift) % m}"


def _comparison_text(cond: SymBool) -> str:
    size = _natural(cond.size)
    if isinstance(size, int):  # an identity, such as `a // 2 + (a + 1) // 2 == a`
        size = cond.size
    if cond.kind != GE and (text := _congruence_text(size, "==" if cond.kind == EQ else "!=")):
        return text
    large, small = _sides(size)
    const = size.const
    offset = offset_from_product(cond.size) if len(size.terms) > 2 else None
    if offset:
        whole = cond.size - offset
        const = offset
        large, small = (whole, 0) if leading_coefficient(cond.size) > 0 else (0, -whole)
    sign = ">=" if cond.kind == GE else "==" if cond.kind == EQ else "!="
    if small == 0:
        return f"{_side_text(large)} {sign} {-const}"
    if large == 0:
        return f"{_side_text(small)} {'<=' if cond.kind == GE else sign} {const}"
    if cond.kind != GE:
        return f"{_side_text(large + max(const, 0))} {sign} {_side_text(small + max(-const, 0))}"
    if const == -1:
        return f"{_side_text(small)} < {_side_text(large)}"
    return f"{_side_text(small + max(-const, 0))} <= {_side_text(large + max(const, 0))}"


def range_text(first: SymBool, second: SymBool) -> str | None:
    """Two bounds on one expression as a chain, such as `-n <= u0 < n`."""
    if first.kind != GE or second.kind != GE:
        return None
    for lower, upper in ((first.size, second.size), (second.size, first.size)):
        opposed = {m: n for m, n in lower.terms.items() if upper.terms.get(m) == -n}
        if opposed and next(iter(opposed.values())) > 0:
            subject = polynomial(opposed)
            low, high = subject - lower, subject + upper
            # A range ends at `< 64`, not at `<= 63`, and at `< n`, not at `<= n - 1`.
            strict = high % 2 == 1 if isinstance(high, int) else with_const(high, -1) is high
            return f"{low} <= {subject} {f'< {high + 1}' if strict else f'<= {high}'}"
    return None
