"""A condition in solved form, made fit to be read."""

from __future__ import annotations

from shapecli.symbolic.conditions import (
    EQ,
    GE,
    NE,
    OR,
    Cond,
    SymBool,
    both,
    compare,
    eq,
    is_plain,
    join,
    map_leaves,
)
from shapecli.symbolic.division import as_congruence
from shapecli.symbolic.evaluation import UNDEFINED
from shapecli.symbolic.facts import Facts
from shapecli.symbolic.folding import modulus_of, newest_internal, shown
from shapecli.symbolic.reduction import reduce
from shapecli.symbolic.sizes import Size, SymInt, symbol, weight_of
from shapecli.symbolic.univariate import solve


def readable(facts: Facts, cond: Cond) -> Cond:
    """An equivalent condition under the facts: reduced, solved where it can be, in the user's symbols."""
    cond = reduce(facts, cond)
    if not isinstance(cond, SymBool):
        return cond
    return in_user_symbols(facts, _solved(facts, cond))


def in_user_symbols(facts: Facts, cond: Cond) -> Cond:
    if not isinstance(cond, SymBool) or newest_internal(facts, cond) is None:
        return cond
    return map_leaves(cond, lambda leaf: _unscaled(facts, leaf))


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
        for part in [join(cond.kind, group)] if len(names) == 1 else group:
            parts.append(_solved(facts, part) if isinstance(part, SymBool) else part)
    return join(cond.kind, parts)


def _solved_for_symbol(facts: Facts, cond: SymBool) -> Cond:
    (name,) = cond.symbols
    span = facts.range_of(name)
    if is_plain(cond):
        value = -cond.size.const * next(iter(cond.size.terms.values()))
        pins = cond.kind == GE and facts.interval(cond.size)[1] == 0
        if cond.kind == NE and value in span:
            return compare(GE, (cond.size if value == span[0] else -cond.size) - 1)
        return eq(symbol(name), value) if pins else cond
    congruence = as_congruence(cond.size) if cond.kind == EQ else None
    if congruence is not None and congruence[0] is symbol(name) and isinstance(congruence[1], int):
        if span[1] - span[0] >= 2 * congruence[1]:
            return cond
    if cond.kind != OR and cond.parts and all(part.kind == GE and is_plain(part) for part in cond.parts):
        return both(*[_solved_for_symbol(facts, part) for part in cond.parts])
    solution = solve(cond, span)
    return solution.cond if solution.exact else cond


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
