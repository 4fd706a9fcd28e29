"""A condition in solved form, made fit to be read."""

from __future__ import annotations

from shapecli.symbolic.algebra.division import as_congruence
from shapecli.symbolic.algebra.factors import factors
from shapecli.symbolic.algebra.kinds import AND, EQ, GE, NE, OR
from shapecli.symbolic.algebra.polynomials import degree, is_linear, leading_coefficient, weight_of
from shapecli.symbolic.solver.assumptions import learn
from shapecli.symbolic.solver.condition_simplifier import reduce
from shapecli.symbolic.solver.facts import Facts
from shapecli.symbolic.solver.intervals import Interval
from shapecli.symbolic.solver.size_simplifier import modulus_of, newest_internal, shown
from shapecli.symbolic.solver.univariate import solve
from shapecli.symbolic.terms.conditions import Cond, SymBool, compare, is_plain, join, map_leaves, negate
from shapecli.symbolic.terms.evaluation import UNDEFINED
from shapecli.symbolic.terms.sizes import Size, SymInt, symbol

MAX_TIDIED_WEIGHT = 80
MAX_TIDYING_WORK = 300
MAX_FACTORED_TERMS = 24
MAX_FACTORED_DEGREE = 6


def readable(facts: Facts, cond: Cond) -> Cond:
    """An equivalent condition under the facts: reduced, solved where it can be, in the user's symbols."""
    cond = reduce(facts, cond)
    if not isinstance(cond, SymBool):
        return cond
    cond = _solved(facts, cond)
    if isinstance(cond, SymBool) and len(cond.symbols) > 1 and (cond.kind == OR or cond.depth > 1):
        cond = _without_plain_repeats(facts, cond)
    if isinstance(cond, SymBool) and len(cond.symbols) > 1 and (cond.kind == OR or cond.depth > 1):
        cond = _without_repeats(facts, cond, facts.declared.work + MAX_TIDYING_WORK)
    return in_user_symbols(facts, cond)


def _without_plain_repeats(facts: Facts, cond: SymBool) -> Cond:
    """The part of `_without_repeats` that needs only ranges, and so is done however long the condition."""
    plain = [part for part in cond.parts if is_plain(part)]
    if cond.kind != OR or not plain:
        return cond
    ranges = Facts(facts.declared)
    ranges.ranges = {name: facts.range_of(name) for name in cond.symbols}
    if not learn(ranges, negate(join(OR, plain))):
        return cond

    def settled(leaf: SymBool) -> Cond:
        return answer if is_plain(leaf) and isinstance(answer := reduce(ranges, leaf), bool) else leaf

    return join(OR, [map_leaves(part, settled) if part.parts else part for part in cond.parts])


def _without_repeats(facts: Facts, cond: SymBool, deadline: int) -> Cond:
    """`b == 0 or (b >= 1 and d >= 2)` is `b == 0 or d >= 2`: a part matters only where the others do not."""
    if not cond.parts:
        answer = reduce(facts, cond)
        return answer if isinstance(answer, bool) else cond
    if cond.weight > MAX_TIDIED_WEIGHT:
        return cond
    parts: list[Cond] = list(cond.parts)
    for at in reversed(range(len(parts))):
        if facts.declared.work > deadline:
            break
        others = join(cond.kind, parts[:at] + parts[at + 1 :])
        with facts.trial():
            if learn(facts, others if cond.kind == AND else negate(others)):
                parts[at] = _without_repeats(facts, cond.parts[at], deadline)
    return join(cond.kind, parts)


def in_user_symbols(facts: Facts, cond: Cond) -> Cond:
    if not isinstance(cond, SymBool) or newest_internal(facts, cond) is None:
        return cond
    return map_leaves(cond, lambda leaf: _unscaled(facts, leaf))


def factored(cond: SymBool) -> Cond:
    """Split equalities in which every atom is squared, as in `a ** 2 == b ** 2`. Only sympy factors those."""
    return map_leaves(cond, _factored_equality)


def _factored_equality(leaf: SymBool) -> Cond:
    size = leaf.size
    if leaf.kind == GE or len(size.symbols) < 2 or is_linear(size) or len(size.terms) > MAX_FACTORED_TERMS:
        return leaf
    if degree(size) > MAX_FACTORED_DEGREE or len(factors(size)[1]) > 1:
        return leaf
    if not all(any(monomial.count(factor) > 1 for monomial in size.terms) for factor in size.atoms):
        return leaf
    from shapecli.symbolic.algebra.sympy_factors import irreducible_factors

    return join(OR if leaf.kind == EQ else AND, [compare(leaf.kind, f) for f in irreducible_factors(size)])


def _solved(facts: Facts, cond: SymBool) -> Cond:
    if len(cond.symbols) == 1:
        return _solved_for_symbol(facts, cond)
    if not cond.parts:
        return cond
    groups: dict[frozenset[str], list[Cond]] = {}
    for part in cond.parts:
        groups.setdefault(part.symbols, []).append(part)
    parts: list[Cond] = []
    for names, group in groups.items():
        for piece in [join(cond.kind, group)] if len(names) == 1 else group:
            parts.append(_solved(facts, piece) if isinstance(piece, SymBool) else piece)
    return join(cond.kind, parts)


def _solved_for_symbol(facts: Facts, cond: SymBool) -> Cond:
    (name,) = cond.symbols
    span = facts.range_of(name)
    x, modulus, _ = (cond.kind == EQ and as_congruence(cond.size)) or (0, 0, 0)
    if x is symbol(name) and isinstance(modulus, int) and span[1] - span[0] >= 2 * modulus:
        return cond
    is_range = cond.kind == AND and all(part.kind == GE and is_plain(part) for part in cond.parts)
    if not is_plain(cond) and not is_range:
        solution = solve(cond, span)
        if not solution.exact:
            return cond if solution.window is None else min(cond, solution.window, key=weight_of)
        if not isinstance(solution.cond, SymBool):
            return solution.cond
        cond = solution.cond
    return map_leaves(cond, lambda leaf: _at_edge(leaf, span))


def _at_edge(leaf: SymBool, span: Interval) -> Cond:
    """For a size of at least 1, `s <= 1` is `s == 1`, and `s != 1` is `s >= 2`."""
    if not is_plain(leaf):
        return leaf
    size, sign = leaf.size, leading_coefficient(leaf.size)
    value = -size.const * sign
    if leaf.kind == NE and value in span:
        return compare(GE, (size if value == span[0] else -size) - 1)
    return compare(EQ, size) if leaf.kind == GE and value == span[sign > 0] else leaf


def _unscaled(facts: Facts, leaf: SymBool) -> Cond:
    """`s' <= 32` reads better as `s <= 64` than as `s // 2 <= 32`."""
    size: Size = leaf.size
    try:
        best = compare(leaf.kind, shown(facts, size))
        name = newest_internal(facts, size)
        while name in facts.quotients and name is not None and isinstance(size, SymInt):
            size = size * modulus_of(facts, name)
            scaled = compare(leaf.kind, shown(facts, size))
            if weight_of(scaled) < weight_of(best):
                best = scaled
            name = name[:-1]
    except UNDEFINED:
        return False
    return best
