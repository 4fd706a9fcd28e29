"""Amounts that take another formula on other sizes, and their text as one Python expression."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice
from random import Random
from typing import NamedTuple, TypeAlias

from shapecli.cost.amounts import largest_of
from shapecli.symbolic import (
    Cond,
    Region,
    ShapeEnv,
    Size,
    SymBool,
    SymInt,
    evaluate,
    free_symbols,
    holds,
    negate,
    parse_condition,
    parse_size,
    size_max,
    substitute,
    symbol,
)
from shapecli.symbolic.algebra.kinds import MAX
from shapecli.symbolic.terms.evaluation import UNDEFINED
from shapecli.symbolic.terms.size_text import natural_form, sum_text

Conditions: TypeAlias = tuple[SymBool, ...]

_MOST_SPLITS = 64
_MOST_DRAWN, _MOST_SAMPLES = 400, 40
_SPANS, _MULTIPLES = (4, 40, 1000), (1, 1, 32)


class Split(NamedTuple):
    condition: SymBool
    then: Amount
    otherwise: Amount

    def __str__(self) -> str:
        then = f"({self.then})" if isinstance(self.then, Split) else as_data(self.then)
        return f"{then} if {self.condition} else {as_data(self.otherwise)}"


Amount: TypeAlias = "Size | Split"


class _Sampled(Region):
    """A proof that fails is slow, and nearly always some small sizes show that it must."""

    @cached_property
    def _samples(self) -> list[dict[str, int]]:
        random = Random(0)

        def draw(low: int | None, high: int | None) -> int:
            size = max(low or 0, random.randrange(random.choice(_SPANS)) * random.choice(_MULTIPLES))
            return size if high is None else min(size, high)

        drawn = ({name: draw(*ends) for name, ends in self.ranges.items()} for _ in range(_MOST_DRAWN))
        inside = (sizes for sizes in drawn if all(_is_met(cond, sizes) for cond in self.conds))
        return list(islice(inside, _MOST_SAMPLES))

    @cached_property
    def _proved(self) -> dict[Cond, bool]:
        return {}

    def proves(self, cond: Cond) -> bool:
        if cond not in self._proved:
            is_refuted = any(_is_met(negate(cond), sizes) for sizes in self._samples)
            self._proved[cond] = not is_refuted and super().proves(cond)
        return self._proved[cond]


def _is_met(condition: Cond, sizes: Mapping[str, int]) -> bool:
    return free_symbols(condition) <= sizes.keys() and holds(condition, sizes)


def region_of(env: ShapeEnv, conditions: Sequence[SymBool]) -> Region:
    ranges = {
        name: (info.min, info.max)
        for name, info in env.symbols.items()
        if info.backed and isinstance(info.min, int | None) and isinstance(info.max, int | None)
    }
    return _Sampled(ranges, conditions)


def pieced(env: ShapeEnv, pieces: Sequence[tuple[Conditions, Size]]) -> Amount:
    """Each size holds under its conditions. Where several do, the data chooses, so the largest counts."""
    splits = 0

    def piece(pieces: Sequence[tuple[Conditions, Size]], known: Conditions) -> Amount:
        nonlocal splits
        condition = next((c for conditions, _ in pieces for c in conditions if c not in known), None)
        if condition is None or splits >= _MOST_SPLITS or len({size for _, size in pieces}) == 1:
            return largest_of(env, [size for _, size in pieces])
        splits += 1
        opposite = negate(condition)
        assert isinstance(opposite, SymBool)
        sides = [
            (possible, (*known, side))
            for side in (condition, opposite)
            if (possible := _possible(env, pieces, (*known, side)))
        ]
        if len(sides) < 2:
            return piece(*sides[0]) if sides else largest_of(env, [size for _, size in pieces])
        then, otherwise = (piece(*side) for side in sides)
        if _is_same_where(env, then, otherwise, sides[1][1]):
            return then
        return (
            otherwise
            if _is_same_where(env, then, otherwise, sides[0][1])
            else Split(condition, then, otherwise)
        )

    return piece(pieces, ())


def _possible(
    env: ShapeEnv, pieces: Sequence[tuple[Conditions, Size]], known: Conditions
) -> list[tuple[Conditions, Size]]:
    region = region_of(env, known)
    return [piece for piece in pieces if not any(region.proves(negate(c)) for c in piece[0])]


def _is_same_where(env: ShapeEnv, a: Amount, b: Amount, conditions: Conditions) -> bool:
    """Only by the symbols that the conditions fix: proofs about long sums take minutes."""
    region = region_of(env, conditions)
    sizes = {name: region.simplify(symbol(name)) for condition in conditions for name in condition.symbols}
    fixed = {name: size for name, size in sizes.items() if isinstance(size, int)}
    return a == b or (bool(fixed) and renamed(a, fixed) == renamed(b, fixed))


def pieces_of(amount: Amount, conditions: Conditions = ()) -> Iterator[tuple[Conditions, Size]]:
    if isinstance(amount, Split):
        opposite = negate(amount.condition)
        assert isinstance(opposite, SymBool)
        yield from pieces_of(amount.then, (*conditions, amount.condition))
        yield from pieces_of(amount.otherwise, (*conditions, opposite))
    else:
        yield conditions, amount


def value_at(amount: Amount, sizes: Mapping[str, int]) -> int | None:
    """None if the data decides it, and has no bound."""
    try:
        while isinstance(amount, Split):
            amount = amount.then if holds(amount.condition, sizes) else amount.otherwise
        return evaluate(amount, sizes)
    except (KeyError, *UNDEFINED):
        return None


def as_data(amount: Amount) -> int | str:
    """A sum of terms, which shows what grows how. Sizes elsewhere are shown as products where they can be."""
    if not isinstance(amount, SymInt):
        return amount if isinstance(amount, int) else str(amount)
    if amount.kind == MAX:
        return f"max({', '.join(str(as_data(argument)) for argument in amount.args)})"
    return sum_text(natural_form(amount))


def renamed(amount: Amount, sizes: Mapping[str, Size]) -> Amount:
    if not isinstance(amount, Split):
        return _pruned(substitute(amount, sizes))
    condition = substitute(amount.condition, sizes)
    then, otherwise = renamed(amount.then, sizes), renamed(amount.otherwise, sizes)
    if isinstance(condition, SymBool) and then != otherwise:
        return Split(condition, then, otherwise)
    return otherwise if condition is False else then


def _pruned(size: Size) -> Size:
    """Without those arguments of a `max` that another one exceeds in every term."""
    if not isinstance(size, SymInt) or size.kind != MAX:
        return size
    return size_max(*[a for a in size.args if not any(b != a and _is_positive(b - a) for b in size.args)])


def _is_positive(size: Size) -> bool:
    return size > 0 if isinstance(size, int) else min(size.const, *size.terms.values()) >= 0


def from_data(data: int | str) -> Amount:
    def read(node: ast.expr) -> Amount:
        if not isinstance(node, ast.IfExp):
            return parse_size(ast.unparse(node), symbol)
        condition = parse_condition(ast.unparse(node.test), symbol)
        if isinstance(condition, SymBool):
            return Split(condition, read(node.body), read(node.orelse))
        return read(node.body if condition else node.orelse)

    return data if isinstance(data, int) else read(ast.parse(data, mode="eval").body)
