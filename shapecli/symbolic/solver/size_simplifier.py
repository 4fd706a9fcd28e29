"""Simplifying a size with the facts, and writing it in the user's symbols again."""

from __future__ import annotations

from collections.abc import Callable
from math import gcd

from shapecli.symbolic.algebra.division import as_coarsening, as_congruence, floor_div, with_fewer_terms
from shapecli.symbolic.algebra.extrema import extremum, lone_extremum
from shapecli.symbolic.algebra.factors import divide_terms, exact_quotient
from shapecli.symbolic.algebra.kinds import DIV, EQ, MAX, MIN, SUM, SYMBOL
from shapecli.symbolic.algebra.polynomials import split, weight_of
from shapecli.symbolic.solver.facts import PRIME, Facts, Point
from shapecli.symbolic.solver.inequalities import is_nonnegative
from shapecli.symbolic.terms.evaluation import UNDEFINED, evaluate, map_arguments, map_atoms, substitute
from shapecli.symbolic.terms.sizes import Size, SymInt, free_symbols, symbol, symbol_name

MAX_REWRITES = 8
MAX_PIECEWISE_WEIGHT = 200
MAX_COMPARED_ARGUMENTS = 12


def solved(facts: Facts, size: Size) -> Size:
    """The size in solved form, with every quotient, minimum and maximum that the facts settle folded."""
    return fold(facts, facts.resolve(size))


def fold(facts: Facts, size: Size) -> Size:
    if isinstance(size, int) or (not size.depth and not facts.rules):
        return size
    folded = facts.memos.folded
    found = folded.get(size)
    if found is None:
        found = _rewritten(facts, _absorbed(facts, map_atoms(size, lambda factor: fold_atom(facts, factor))))
        if isinstance(found, SymInt) and found.depth and len(found.terms) > 1:
            shorter = with_fewer_terms(found)
            if shorter is not found and isinstance(shorter, SymInt):
                shorter = map_atoms(shorter, lambda factor: fold_atom(facts, factor))
            found = min(found, shorter, key=weight_of)
        folded[size] = found
    return found


def _absorbed(facts: Facts, size: Size) -> Size:
    """`s - max(0, s - 3)` is `min(3, s)`."""
    if (
        isinstance(size, int)
        or size.kind != SUM
        or not size.depth
        or len(size.terms) > MAX_COMPARED_ARGUMENTS
    ):
        return size
    for factor in size.atoms:
        if factor.kind in (MIN, MAX) and (scale := size.terms.get((factor,))) is not None:
            kind = factor.kind if scale > 0 else MIN + MAX - factor.kind
            rest = size - scale * factor
            if not factor.symbols.isdisjoint(free_symbols(rest)):
                joined = extremum(kind, tuple([scale * arg + rest for arg in factor.args]))
                if weight_of(joined) < size.weight:
                    return fold(facts, joined)
    return size


def fold_atom(facts: Facts, factor: SymInt) -> Size:
    if factor.kind == SYMBOL:
        return factor
    atoms = facts.memos.atoms
    if factor not in atoms:
        atoms[factor] = factor  # a rewrite that leads back here stops here
        try:
            found = _folded_atom(facts, factor)
        finally:
            del atoms[factor]
        atoms[factor] = found
    return atoms[factor]


def _folded_atom(facts: Facts, factor: SymInt) -> Size:
    rebuilt = map_arguments(factor, lambda arg: fold(facts, arg))
    if rebuilt is not factor:
        # The arguments are folded now; normalising may have made new atoms of them.
        return rebuilt if isinstance(rebuilt, int) else map_atoms(rebuilt, lambda new: _settled(facts, new))
    return _settled(facts, factor)


def _settled(facts: Facts, factor: SymInt) -> Size:
    if factor.kind == SYMBOL:
        return factor
    low, high = facts.interval(factor)
    if low == high and isinstance(low, int):
        return low
    if factor.kind == DIV:
        return _quotient(facts, factor)
    if factor.kind not in (MIN, MAX) or len(factor.args) > MAX_COMPARED_ARGUMENTS:
        return factor
    return _without_losers(facts, factor.kind, _unnested(factor), lambda size: size)


def _without_losers(facts: Facts, kind: int, args: list[Size], solve: Callable[[Size], Size]) -> Size:
    sign = 1 if kind == MIN else -1
    for arg in args[::-1]:
        if any(other is not arg and is_nonnegative(facts, solve(sign * (arg - other))) for other in args):
            args.remove(arg)
    return extremum(kind, tuple(args))


def _unnested(factor: SymInt) -> list[Size]:
    """The arguments. In `max(0, min(9, max(0, x)))` the inner 0 adds nothing, and goes."""
    bound = factor.args[0]
    if not isinstance(bound, int):
        return list(factor.args)
    sign = 1 if factor.kind == MAX else -1

    def pruned(size: Size) -> Size:
        found = lone_extremum(size) if isinstance(size, SymInt) and size.depth else None
        if found is None:
            return size
        kind, args = found
        is_idle = [
            kind == factor.kind and isinstance(arg, int) and sign * arg <= sign * bound for arg in args
        ]
        kept = [pruned(arg) for arg, idle in zip(args, is_idle) if not idle]
        return size if kept == args else min(size, extremum(kind, tuple(kept)), key=weight_of)

    return list(dict.fromkeys(map(pruned, factor.args)))


def _quotient(facts: Facts, factor: SymInt) -> Size:
    x, m = factor.args
    if facts.rules and (exact := _by_divisibility(facts, x, m)) is not None:
        return exact
    if isinstance(m, int):
        if facts.known and (coarser := _by_coarser_quotient(facts, factor)) is not factor:
            return fold(facts, coarser)
        # Division keeps the order, so it can move inside a minimum or maximum and may settle it.
        if x.depth and (found := lone_extremum(x)) is not None and len(found[1]) <= MAX_COMPARED_ARGUMENTS:
            inside = list(dict.fromkeys(floor_div(arg, m) for arg in found[1]))
            moved = _without_losers(facts, found[0], inside, lambda size: size)
            if weight_of(moved) < factor.weight:
                return fold(facts, moved)
        return _without_small_terms(facts, factor) if len(x.terms) > 1 else factor
    if is_nonnegative(facts, m - 1):
        for guess in _guesses(facts, factor):
            rest = x - guess * m
            if is_nonnegative(facts, rest) and is_nonnegative(facts, m - 1 - rest):
                return guess
    return factor


def _by_coarser_quotient(facts: Facts, factor: SymInt) -> Size:
    """After `h // 4 == 7 * (h // 28)`, `h // 8` is `7 * (h // 28) // 2`.

    For all integers, `(x + k * c) // (k * j) == (x // k + c) // j`.
    """
    x, m = factor.args
    for fact in facts.related(min(factor.symbols)):
        if fact.kind == EQ and (found := as_coarsening(fact.size)) is not None:
            (y, k), value = found[0].args, found[1]
            if m % k or not isinstance(shift := x - y, int) or shift % k:
                continue
            if (coarser := floor_div(value + shift // k, m // k)) is not factor:
                return coarser
    return factor


def _guesses(facts: Facts, factor: SymInt) -> list[int]:
    try:
        return [evaluate(factor, Point(facts))]
    except (KeyError, *UNDEFINED):
        return [0, 1, -1]


def _without_small_terms(facts: Facts, factor: SymInt) -> Size:
    """`(4 * a + b) // 8` is `a // 2` if `0 <= b < 4`."""
    x, m = factor.args
    for step in sorted({gcd(m, n) for n in x.terms.values()} - {1}, reverse=True):
        whole, rest = divide_terms(x, (), step)
        low, high = facts.interval(rest)
        if isinstance(low, int) and isinstance(high, int) and low // step == high // step:
            return floor_div(whole + low // step, m // step)
    return factor


def _by_divisibility(facts: Facts, x: Size, m: Size) -> Size | None:
    """After `a * b % 4 == 0`, `a * b * c // 2` is `2 * c * (a * b // 4)`."""
    for name in sorted(free_symbols(x))[:4]:
        for fact in facts.related(name):
            congruence = as_congruence(fact.size) if fact.kind == EQ else None
            if congruence is not None and congruence[2] == 0:
                multiple, modulus, _ = congruence
                times = exact_quotient(x, multiple)
                scale = None if times is None else exact_quotient(times * modulus, m)
                if scale is not None:
                    return scale * floor_div(multiple, modulus)
    return None


def _rewritten(facts: Facts, size: Size) -> Size:
    """Use equalities that replace no symbol, such as `a * b == c * d`, in one direction."""
    for _ in range(MAX_REWRITES if facts.rules else 0):
        if isinstance(size, int):
            break
        rules = [rule for factor in size.atoms for rule in facts.rules.get(factor, ())[-MAX_REWRITES:]]
        for fact, monomial in rules:
            if fact in facts.known:
                times, _ = divide_terms(size, monomial, fact.size.terms[monomial])
                if times != 0:
                    size = facts.resolve(size - times * fact.size)
                    break
        else:
            break
    return size


def internal_symbols(value: object) -> list[str]:
    return [name for name in free_symbols(value) if name.endswith(PRIME)]


def modulus_of(facts: Facts, name: str) -> Size:
    modulus = facts.quotients[name][0]
    current = facts.resolve(modulus)
    return modulus if internal_symbols(current) or current == 0 else current


def newest_internal(facts: Facts, value: object) -> str | None:
    """The internal symbol to remove first: a modulus can mention only older ones."""
    names = internal_symbols(value) if facts.quotients else []
    if len(names) <= 1:
        return names[0] if names else None
    return max(names, key=lambda name: (isinstance(facts.quotients[name][0], int), len(name), name))


def shown(facts: Facts, size: Size) -> Size:
    """A solved size in the user's symbols: `2 * s'` is `s` again, and `s'` alone is `s // 2`."""
    while (name := newest_internal(facts, size)) is not None:
        size = _without_internal(facts, size, name)
    return size


def _without_internal(facts: Facts, size: Size, name: str) -> Size:
    whole, internal = symbol(name[:-1]), symbol(name)
    modulus, residue = modulus_of(facts, name), facts.quotients[name][1]

    def absorbed(size: Size) -> Size:
        if isinstance(size, int) or name not in size.symbols:
            return size
        size = map_atoms(size, lambda f: f if f.kind == SYMBOL else map_arguments(f, absorbed))
        while isinstance(size, SymInt) and internal in size.atoms:
            coefficient, rest = split(size, internal)
            if isinstance(modulus, int):
                times, left = divide_terms(coefficient, (), modulus)
            else:
                times = _times(coefficient, modulus)
                left = coefficient - times * modulus
            if times == 0:
                break
            size = times * (whole - residue) + left * internal + rest
        return size

    return substitute(absorbed(size), {name: floor_div(whole, modulus)})


def _times(size: Size, modulus: SymInt) -> Size:
    if len(modulus.terms) == 1 and not modulus.const:
        return divide_terms(size, *next(iter(modulus.terms.items())))[0]
    exact = exact_quotient(size, modulus)
    return 0 if exact is None else exact


def simplified(facts: Facts, size: SymInt) -> Size:
    """The size as a report should show it."""
    try:
        result = shown(facts, solved(facts, size))
        if weight_of(result) <= size.weight:
            return result
        # Spelling `n` out as `h * w` helps nobody; only names for the same value are put in.
        renamed: dict[str, Size] = {}
        for name in size.symbols:
            if name in facts.replacements:
                value = shown(facts, facts.resolve(symbol(name)))
                if isinstance(value, int) or symbol_name(value) or facts.declared.is_unbacked(name):
                    renamed[name] = value
        return min(_piecewise(facts, substitute(size, renamed)), result, key=weight_of)
    except UNDEFINED:
        return size


def _piecewise(facts: Facts, size: Size) -> Size:
    """Keep the size as it is written, but for the atoms that become simpler."""

    def simpler(factor: SymInt) -> Size:
        if factor.kind == SYMBOL:
            return factor
        kept = map_arguments(factor, lambda arg: _piecewise(facts, arg))
        if isinstance(kept, SymInt) and kept.kind in (MIN, MAX) and len(kept.args) <= MAX_COMPARED_ARGUMENTS:
            kept = _without_losers(facts, kept.kind, list(kept.args), lambda arg: solved(facts, arg))
        return min(kept, shown(facts, solved(facts, factor)), key=weight_of)

    return size if isinstance(size, int) or size.weight > MAX_PIECEWISE_WEIGHT else map_atoms(size, simpler)
