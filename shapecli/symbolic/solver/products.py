"""An equality of two products, as one equality for each pair of factors.

If `0 <= a[i] <= b[i]` for each `i`, the products are equal just where `b`'s is 0 or each pair is equal. So
`49 * (h // 7) * (w // 7) == h * w` says that 7 divides `h` and `w`.
"""

from __future__ import annotations

from math import prod

from shapecli.symbolic.algebra.factors import factors, offset_from_product
from shapecli.symbolic.algebra.polynomials import Terms, polynomial, product
from shapecli.symbolic.algebra.staircases import as_staircase
from shapecli.symbolic.solver.facts import Facts
from shapecli.symbolic.solver.inequalities import is_nonnegative
from shapecli.symbolic.terms.conditions import Cond, both, either, eq
from shapecli.symbolic.terms.sizes import Size, SymInt

MAX_TERMS = 40


def factor_by_factor(facts: Facts, size: SymInt) -> Cond | None:
    """A condition equivalent to `size == 0`, if that is such an equality."""
    sides = _as_two_products(size) if len(size.terms) <= MAX_TERMS else None
    pairs = sides and _paired(*sides)
    if not pairs:
        return None
    for ordered in (pairs, [(b, a) for a, b in pairs]):
        if all(is_nonnegative(facts, b - a) and is_nonnegative(facts, a) for a, b in ordered):
            return either(*[eq(b, 0) for _, b in ordered], both(*[eq(a, b) for a, b in ordered]))
    return None


def _as_two_products(size: SymInt) -> tuple[SymInt, SymInt] | None:
    """Products with no atom in common, of which `size` is the difference."""
    atoms = {size.atoms[0]}
    for _ in size.atoms:
        atoms.update(*[monomial for monomial in size.terms if not atoms.isdisjoint(monomial)])
    first: Terms = {monomial: n for monomial, n in size.terms.items() if monomial[0] in atoms}
    left = polynomial(first)
    offset = offset_from_product(left) if isinstance(left, SymInt) else None
    if offset is None:
        return None
    left, right = left - offset, left - offset - size
    return (left, right) if isinstance(left, SymInt) and isinstance(right, SymInt) else None


def _paired(left: SymInt, right: SymInt) -> list[tuple[Size, Size]] | None:
    """The factors that have one base, scaled so that both grow at one rate. The scales must come out even."""
    (left_scale, ours), (right_scale, theirs) = _by_base(left), _by_base(right)
    if not ours or ours.keys() != theirs.keys():
        return None
    pairs: list[tuple[Size, Size]] = []
    for base, (a, a_rise, a_period) in ours.items():
        b, b_rise, b_period = theirs[base]
        pairs.append((a * (b_rise * a_period), b * (a_rise * b_period)))
        left_scale, right_scale = left_scale * a_rise * b_period, right_scale * b_rise * a_period
    return pairs if left_scale == right_scale != 0 else None


def _by_base(size: SymInt) -> tuple[int, dict[SymInt, tuple[Size, int, int]]]:
    """Its integer factor, and for each base the product of its factors, with their rise and period."""
    scale, parts = factors(size)
    stairs = [found for part in parts if (found := as_staircase(part)) is not None]
    if len(stairs) < len(parts):
        return scale, {}
    groups = {}
    for base in dict.fromkeys(found.base for found in stairs):
        members = [(part, found) for part, found in zip(parts, stairs) if found.base is base]
        rise, period = prod(found.rise for _, found in members), prod(found.period for _, found in members)
        groups[base] = product(part for part, _ in members), rise, period
    return scale, groups
