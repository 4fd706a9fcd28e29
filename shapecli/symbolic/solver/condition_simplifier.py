"""Rewriting a condition into the simplest one that is equivalent under the facts."""

from __future__ import annotations

from collections import Counter
from math import gcd, prod

from shapecli.symbolic.algebra.division import as_congruence, modulo
from shapecli.symbolic.algebra.extrema import lone_extremum
from shapecli.symbolic.algebra.factors import exact_quotient, factors, offset_from_product
from shapecli.symbolic.algebra.kinds import AND, DIV, EQ, GE, MAX, MIN, OR, SYMBOL
from shapecli.symbolic.algebra.polynomials import (
    Monomial,
    is_linear,
    leading_coefficient,
    polynomial,
    product,
    scaled_down,
    split,
    with_const,
)
from shapecli.symbolic.solver.facts import Facts
from shapecli.symbolic.solver.inequalities import is_nonnegative
from shapecli.symbolic.solver.remainders import is_open_remainder
from shapecli.symbolic.solver.size_simplifier import solved
from shapecli.symbolic.terms.conditions import (
    Cond,
    SymBool,
    both,
    compare,
    either,
    eq,
    ge,
    is_plain,
    join,
    le,
    negate,
)
from shapecli.symbolic.terms.evaluation import UNDEFINED
from shapecli.symbolic.terms.sizes import Size, SymInt

MAX_ALTERNATIVES = 8
MAX_FACTORED_MODULUS = 4096


def reduce(facts: Facts, cond: Cond) -> Cond:
    """True or False if that is quickly proved, else an equivalent condition in solved form."""
    if not isinstance(cond, SymBool):
        return cond
    reduced = facts.memos.reduced
    found = reduced.get(cond)
    if found is None:
        reduced[cond] = cond  # a rewrite that leads back here stops here
        try:
            found = _looked_up(facts, _reduce(facts, cond))
        finally:
            del reduced[cond]
        reduced[cond] = found
    return found


def _looked_up(facts: Facts, cond: Cond) -> Cond:
    if facts.known and isinstance(cond, SymBool):
        if cond in facts.known:
            return True
        if negate(cond) in facts.known:
            return False
    return cond


def _reduce(facts: Facts, cond: SymBool) -> Cond:
    if isinstance(known := _looked_up(facts, cond), bool):
        return known
    if cond.parts:
        parts = []
        for part in cond.parts:
            parts.append(reduce(facts, part))
            if parts[-1] is (cond.kind == OR):
                break
        return join(cond.kind, parts)
    try:
        size = solved(facts, cond.size)
    except UNDEFINED:
        return False
    if size is not cond.size:
        normal = compare(cond.kind, size)
        if isinstance(normal, bool) or isinstance(normal := _looked_up(facts, normal), bool):
            return normal
        cond = normal
    if cond.kind == GE:
        return _inequality(facts, cond)
    if cond.kind == EQ:
        return _equality(facts, cond)
    equal = negate(cond)
    assert isinstance(equal, SymBool)
    return negate(_looked_up(facts, _equality(facts, equal)))


def _inequality(facts: Facts, cond: SymBool) -> Cond:
    size = cond.size
    if is_nonnegative(facts, size):
        return True
    if is_nonnegative(facts, -size - 1):
        return False
    if not size.depth and is_linear(size):
        return cond
    for rewrite in (_without_extremum, _without_division, _without_factors, _at_corner):
        rewritten = rewrite(facts, size)
        if rewritten is not None:
            return reduce(facts, rewritten)
    return cond


def _without_extremum(facts: Facts, size: SymInt) -> Cond | None:
    """`min(a, b) >= 0` is `a >= 0 and b >= 0`."""
    found = lone_extremum(size)
    if found is None or len(found[1]) > MAX_ALTERNATIVES:
        return None
    return join(AND if found[0] == MIN else OR, [ge(arg, 0) for arg in found[1]])


def _without_division(facts: Facts, size: SymInt) -> Cond | None:
    """`x // m >= y` is `x >= m * y`, for a positive `m`."""
    inner = [factor for factor in size.atoms if factor.kind != SYMBOL]
    if len(inner) != 1 or inner[0].kind != DIV:
        return None
    sign, rest = split(size, inner[0])
    x, m = inner[0].args
    if sign not in (1, -1) or not (isinstance(m, int) or isinstance(rest, int)):
        return None
    if not is_nonnegative(facts, m - 1):
        return None
    return ge(x + m * rest, 0) if sign == 1 else le(x, m * rest + m - 1)


def _without_factors(facts: Facts, size: SymInt) -> Cond | None:
    """Cancel the factors of known sign from `p >= 0` or from `p > 0`."""
    for is_strict in (False, True):
        whole = size + is_strict
        assert isinstance(whole, SymInt)
        scale, parts = factors(whole)
        if len(parts) == 1:
            continue
        open_parts, nonzero = [], []
        for part in parts:
            sign = 1 if is_nonnegative(facts, part) else -1 if is_nonnegative(facts, -part) else 0
            if sign:
                scale *= sign
                nonzero.append(ge(sign * part, 1))
            else:
                open_parts.append(part)
        if nonzero:
            rest = product([scale, *open_parts])
            if is_strict:
                return both(*nonzero, ge(rest, 1))
            return either(*map(negate, nonzero), ge(rest, 0))
    return None


def _at_corner(facts: Facts, size: SymInt) -> Cond | None:
    """`a * b <= 1` for positive sizes holds only with both at their least."""
    sign = -1 if all(n < 0 for n in size.terms.values()) else 1
    if len(size.atoms) < 2 or len(size.atoms) > MAX_ALTERNATIVES:
        return None
    if any(n * sign < 0 for n in size.terms.values()):
        return None
    lows = {factor: facts.interval(factor)[0] for factor in size.atoms}
    least = {factor: low for factor, low in lows.items() if isinstance(low, int) and low >= 1}
    if len(least) < len(lows):
        return None
    value = size.const + sum(n * prod(least[f] for f in m) for m, n in size.terms.items())
    if value != (0 if sign < 0 else -1):
        return None
    corner = both(*[le(factor, low) for factor, low in least.items()])
    return corner if sign < 0 else negate(corner)


def _equality(facts: Facts, cond: SymBool) -> Cond:
    size = cond.size
    low, high = facts.interval(size)
    if low > 0 or high < 0 or low == high:
        return low == 0 == high
    if not is_linear(size):
        _, parts = factors(size)
        if len(parts) > 1:
            return reduce(facts, either(*[eq(part, 0) for part in parts]))
        if (ones := _all_ones(facts, size)) is not None:
            return reduce(facts, ones)
        if size.depth and len(size.symbols) > 1:
            from shapecli.symbolic.solver.products import factor_by_factor

            if (pairs := factor_by_factor(facts, size)) is not None:
                return reduce(facts, pairs)
    if size.depth and (divisor := _idle_divisor(facts, size)) is not None:
        return reduce(facts, eq(divisor, 1))
    if size.depth and (congruence := _canonical_congruence(size)) is not None and congruence is not cond:
        return reduce(facts, congruence)
    if size.depth and is_open_remainder(facts, size):
        return cond
    above, below = is_nonnegative(facts, size), is_nonnegative(facts, -size)
    if above and below:
        return True
    if is_nonnegative(facts, size - 1) or is_nonnegative(facts, -size - 1):
        return False
    if is_plain(cond) or (size.depth and as_congruence(size) is not None):
        return cond
    if size.depth and (cases := _by_cases(facts, size)) is not None:
        return cases
    if (above or below) and (each := _by_remainders(facts, size if above else -size)) is not None:
        return each
    if above or below or len(size.terms) == 1:
        # Each half may be simple where the equality is not: `s // 2 == 3` is `6 <= s < 8`.
        halves = [reduce(facts, ge(size, 0)), reduce(facts, le(size, 0))]
        sides = {size.body, (-size).body}
        if not any(isinstance(h, SymBool) and h.kind == GE and h.size.body in sides for h in halves):
            return both(*halves)
    return cond


def _idle_divisor(facts: Facts, size: SymInt) -> Size | None:
    """`m`, if `size == 0` says that `x // m` is a positive `x`. Only 1 leaves that as it is."""
    for quotient in size.atoms:
        if quotient.kind == DIV and isinstance(m := quotient.args[1], SymInt):
            x = quotient.args[0]
            if size in (x - quotient, quotient - x) and is_nonnegative(facts, x - 1):
                return m
    return None


def _all_ones(facts: Facts, size: SymInt) -> Cond | None:
    """A product of sizes is 1 only if each of them is."""
    offset = offset_from_product(size) if size.const else None
    if not offset:
        return None
    scale, parts = factors(with_const(size, size.const - offset))
    if scale != -offset or not all(is_nonnegative(facts, part) for part in parts):
        return None
    return both(*[eq(part, 1) for part in parts])


def _canonical_congruence(size: SymInt) -> Cond | None:
    """`(3 * x + 1) % 4 == 0` is `x % 4 == 1`."""
    congruence = as_congruence(size)
    if congruence is None:
        return None
    x, m, residue = congruence
    if not isinstance(m, int) or not isinstance(x, SymInt):
        return None
    if not 0 <= residue < m:
        return False
    residue -= x.const
    half = (m - 1) // 2
    x = polynomial({monomial: (n + half) % m - half for monomial, n in x.terms.items()})
    if isinstance(x, int):
        return residue % m == 0
    if leading_coefficient(x) < 0:
        x, residue = -x, -residue
    common = gcd(*x.terms.values())
    if gcd(common, m) == 1:
        x, residue = scaled_down(x, common), residue * pow(common, -1, m)
    if residue % m == 0 and len(x.terms) == 1 and leading_coefficient(x) == 1 and m <= MAX_FACTORED_MODULUS:
        return eq(modulo(*_without_powers(next(iter(x.terms)), m)), 0)
    return eq(modulo(x, m), residue % m)


def _without_powers(monomial: Monomial, m: int) -> tuple[Size, int]:
    """`a ** 2 * b` is even if `a * b` is, and 4 divides `a ** 2` if 2 divides `a`."""
    powers = Counter(monomial)
    root = gcd(*powers.values())
    if max(powers.values()) == 1:
        return product(monomial), m
    primes: Counter[int] = Counter()
    for prime in range(2, m + 1):
        while m % prime == 0:
            primes[prime] += 1
            m //= prime
    needed = {prime: -(-times // root) for prime, times in primes.items()}
    most = max(needed.values(), default=1)
    smaller = product(factor ** min(power // root, most) for factor, power in powers.items())
    return smaller, prod(prime**times for prime, times in needed.items())


def _by_remainders(facts: Facts, size: SymInt) -> Cond | None:
    """`h * w == 4 * (h // 2) * (w // 2)` leaves no room for a remainder of `h` or of `w`."""
    quotients = [factor for factor in size.atoms if factor.kind == DIV]
    for quotient in quotients[-2:] if len(quotients) > 1 and not is_linear(size) else ():
        x, m = quotient.args
        scale = exact_quotient(split(size, quotient)[0], m)
        if scale is None or not is_nonnegative(facts, m - 1):
            continue
        for part in (-scale * (x - m * quotient), scale * (m * quotient + m - 1 - x)):
            if size - part != 0 and is_nonnegative(facts, part) and is_nonnegative(facts, size - part):
                return reduce(facts, both(eq(part, 0), eq(size - part, 0)))
    return None


def _by_cases(facts: Facts, size: SymInt) -> Cond | None:
    """`min(a, b) == 0` is `a >= 0 and b >= 0 and (a == 0 or b == 0)`; taken if the `or` then goes."""
    found = lone_extremum(size)
    if found is None or len(found[1]) > MAX_ALTERNATIVES:
        return None
    kind, args = found
    args = [-arg for arg in args] if kind == MAX else args
    attained = reduce(facts, either(*[eq(arg, 0) for arg in args]))
    if isinstance(attained, SymBool) and attained.kind == OR:
        return None
    return both(attained, *[reduce(facts, ge(arg, 0)) for arg in args])
