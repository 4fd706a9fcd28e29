"""Arithmetic on amounts: their upper bounds, their sums over a loop, and which of several are largest."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import pairwise
from math import factorial
from random import Random
from typing import TypeVar

from shapecli.symbolic import (
    ShapeEnv,
    Size,
    SymInt,
    evaluate,
    free_symbols,
    product,
    size_max,
    size_min,
    substitute,
    symbol_name,
    total,
)
from shapecli.symbolic.algebra.kinds import DIV, MAX, MIN
from shapecli.symbolic.terms.evaluation import UNDEFINED

_K = TypeVar("_K", bound=Hashable)
Values = Sequence[int]  # of one amount, at each probe

TOLERANCE = 0.005
_TYPICAL = 8  # for a symbol that has neither a hint nor a bound
_DOUBLINGS = (-16, -4, -3, -2, -1, 1, 2, 3, 4, 5, 6, 7, 8, 10, 12)
_FAR_DOUBLINGS = (14, 16, 20, 24, 32)  # of one symbol alone, as far as `--fit` may take it
_MIXED_PROBES = 24


def upper_bound(env: ShapeEnv, size: Size) -> Size:
    """In terms of backed symbols. An unbacked one without a bound stays as it is."""
    return _bound(env, env.simplify(size), is_upper=True)


def _bound(env: ShapeEnv, size: Size, *, is_upper: bool) -> Size:
    """The factors of a count of elements are never negative, so each term is bounded on its own."""
    if not isinstance(size, SymInt) or not env.has_unbacked(size):
        return size
    terms = [
        product([n, *[_atom_bound(env, atom, is_upper=is_upper == (n > 0)) for atom in monomial]])
        for monomial, n in size.terms.items()
    ]
    return total([*terms, size.const])


def _atom_bound(env: ShapeEnv, atom: SymInt, *, is_upper: bool) -> Size:
    if not env.has_unbacked(atom):
        return atom
    if atom.kind in (MIN, MAX):
        bounds = [_bound(env, argument, is_upper=is_upper) for argument in atom.args]
        if (atom.kind == MIN) == is_upper:
            bounds = [bound for bound in bounds if not env.has_unbacked(bound)] or bounds
        return (size_min if atom.kind == MIN else size_max)(*bounds)
    if atom.kind == DIV and not env.has_unbacked(atom.args[1]):
        quotient: Size = _bound(env, atom.args[0], is_upper=is_upper) // atom.args[1]
        return quotient
    known, info = env.bounds(atom)[is_upper], env.symbols.get(symbol_name(atom) or "")
    declared = info and (info.max if is_upper else info.min)
    if not isinstance(declared, SymInt):
        return atom if known is None else known
    formula = _bound(env, declared, is_upper=is_upper)
    if not is_upper or known is None or env.bounds(formula)[1] == known:
        return formula
    return known if env.has_unbacked(formula) else size_min(formula, known)


def sum_below(size: Size, counter: str, count: Size) -> Size | None:
    """The sum of `size` as the counter goes from 0 to `count - 1`; None if it is no polynomial of that."""
    if not isinstance(size, SymInt) or counter not in size.symbols:
        return size * count
    if any(counter in atom.symbols and not symbol_name(atom) for atom in size.atoms):
        return None
    # Newton's series: the sum is that of the k-th difference at 0 times binomial(count, k + 1).
    degree = max(sum(atom.name == counter for atom in monomial) for monomial in size.terms)
    row = [substitute(size, {counter: n}) for n in range(degree + 1)]
    scale, terms = factorial(degree + 1), []
    for k in range(degree + 1):
        terms.append(product([row[0], scale // factorial(k + 1), *[count - n for n in range(k + 1)]]))
        row = [after - before for before, after in pairwise(row)]
    return total(terms) // scale


class Probes:
    """Sizes from far below the hints to far above: which polynomial is largest can rarely be proved."""

    def __init__(self, env: ShapeEnv, sizes: Iterable[Size]) -> None:
        sizes = list(sizes)
        names = sorted({name for size in sizes for name in free_symbols(size)})
        hints = env.hints_now().values
        centre = {
            name: hints.get(name, _TYPICAL) if not env.is_unbacked(name) else _TYPICAL for name in names
        }
        ladders = {name: _ladder(env, name, value, _DOUBLINGS) for name, value in centre.items()}
        random = Random(0)
        points = [centre | {name: value} for name in names for value in ladders[name]]
        for name, value in centre.items():
            points += [centre | {name: far} for far in _ladder(env, name, value, _FAR_DOUBLINGS)]
        for _ in range(_MIXED_PROBES if len(names) > 1 else 0):
            points.append({name: random.choice(ladders[name]) for name in names})
        self._points = [centre, *points]
        self._values: dict[Size, Values] = {}
        # Where a size is negative, no run gets as far as that tensor.
        rows = [self.values(size) for size in set(sizes)]
        self._points = [p for n, p in enumerate(self._points) if n == 0 or all(row[n] >= 0 for row in rows)]
        self._values = {}

    def values(self, size: Size) -> Values:
        """The first is that at the hints."""
        found = self._values.get(size)
        if found is None:
            found = self._values[size] = [_value(size, point) for point in self._points]
        return found


def _ladder(env: ShapeEnv, name: str, centre: int, doublings: Sequence[int]) -> list[int]:
    info = env.symbols.get(name)
    low = info.min if info and isinstance(info.min, int) else 1
    high = info.max if info and isinstance(info.max, int) else None
    steps = (max(round(max(centre, 1) * 2.0**times), low, 1) for times in doublings)
    return sorted({step if high is None else min(step, high) for step in steps})


def _value(size: Size, point: Mapping[str, int]) -> int:
    try:
        return evaluate(size, point)
    except (KeyError, *UNDEFINED):
        return -1


def largest(candidates: Mapping[_K, Values]) -> list[_K]:
    """The largest at the hints, and then those that exceed the chosen by more than `TOLERANCE` somewhere."""
    keys = list(candidates)
    columns = list(zip(*candidates.values()))
    tops = list(map(max, columns))
    chosen, reached = [], [0] * len(tops)
    worst = 0
    while True:
        winners = [key for key, value in zip(keys, columns[worst]) if value == tops[worst]]
        chosen.append(max(winners, key=lambda key: sum(candidates[key])))
        reached = list(map(max, reached, candidates[chosen[-1]]))
        shortfalls = [1 - value / top if top > 0 else 0 for value, top in zip(reached, tops)]
        if max(shortfalls) <= TOLERANCE:
            return chosen
        worst = shortfalls.index(max(shortfalls))


def largest_of(env: ShapeEnv, sizes: Iterable[Size]) -> Size:
    distinct = list(dict.fromkeys(sizes))
    if len(distinct) == 1:
        return distinct[0]
    probes = Probes(env, distinct)
    return size_max(*largest({size: probes.values(size) for size in distinct}))
