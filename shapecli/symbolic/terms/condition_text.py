"""A condition as the Python that a person would write."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shapecli.symbolic.algebra.factors import offset_from_product
from shapecli.symbolic.algebra.kinds import AND, EQ, GE, MOD
from shapecli.symbolic.algebra.polynomials import is_linear, leading_coefficient, polynomial, with_const
from shapecli.symbolic.terms.size_text import natural_form, operand_text, product_text, sum_text

if TYPE_CHECKING:
    from shapecli.symbolic.terms.conditions import SymBool
    from shapecli.symbolic.terms.sizes import Size, SymInt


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
    return str(size) if isinstance(size, int) else product_text(size) or sum_text(size)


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
    return f"{operand_text(x - shift)} % {m} {sign} {(residue - shift) % m}"


def _comparison_text(cond: SymBool) -> str:
    size = natural_form(cond.size)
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
