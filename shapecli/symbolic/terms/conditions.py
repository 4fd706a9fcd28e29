"""Conditions on sizes: comparisons with 0, joined by `and` and `or`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from math import gcd
from typing import TYPE_CHECKING, Any, TypeAlias
from weakref import WeakValueDictionary

from shapecli.symbolic.algebra.kinds import AND, EQ, GE, NE, OR
from shapecli.symbolic.algebra.polynomials import (
    MAX_NESTING,
    MAX_WEIGHT,
    NO_SYMBOLS,
    leading_coefficient,
    order_key,
    remember,
    scaled_down,
    shortened,
    too_large,
    with_const,
)
from shapecli.symbolic.terms.condition_text import condition_text

if TYPE_CHECKING:
    from shapecli.symbolic.terms.sizes import Size, SymInt

Cond: TypeAlias = "bool | SymBool"


class SymBool:
    """A condition that is not a constant. Equal normal forms are one object, so `==` is identity."""

    __slots__ = ("__weakref__", "depth", "kind", "parts", "size", "symbols", "weight")

    kind: int
    size: SymInt  # what GE, EQ and NE compare with 0
    parts: tuple[SymBool, ...]  # what AND and OR join; empty for a comparison
    symbols: frozenset[str]
    depth: int  # of the nesting of AND and OR
    weight: int

    def __and__(self, other: Cond) -> Cond:
        return both(self, other) if isinstance(other, (bool, SymBool)) else NotImplemented

    def __or__(self, other: Cond) -> Cond:
        return either(self, other) if isinstance(other, (bool, SymBool)) else NotImplemented

    __rand__ = __and__
    __ror__ = __or__

    def __invert__(self) -> Cond:
        return negate(self)

    def __bool__(self) -> bool:
        raise TypeError(f"the condition `{self}` has no truth value; ask a ShapeEnv")

    def __repr__(self) -> str:
        return condition_text(self)

    def __copy__(self) -> SymBool:
        return self

    def __deepcopy__(self, memo: object) -> SymBool:
        return self


_interned: WeakValueDictionary[Any, SymBool] = WeakValueDictionary()
_comparisons: dict[tuple[int, Size, Size], Cond] = {}
_negations: dict[SymBool, Cond] = {}
_joins: dict[tuple[int, tuple[Cond, ...]], Cond] = {}


def compare(kind: int, size: Size) -> Cond:
    """`size >= 0`, `size == 0` or `size != 0`."""
    if isinstance(size, int):
        return size >= 0 if kind == GE else (size == 0) == (kind == EQ)
    common = gcd(*size.terms.values())
    if kind != GE:
        if size.const % common:
            return kind == NE
        if leading_coefficient(size) < 0:
            common = -common
    size = scaled_down(size, common)
    found = _interned.get((kind, size))
    if found is None:
        found = _interned[kind, size] = SymBool()
        found.kind, found.size, found.parts = kind, size, ()
        found.symbols, found.depth, found.weight = size.symbols, 0, size.weight
    return found


def _relation(kind: int, a: Size, b: Size) -> Cond:
    found = _comparisons.get((kind, a, b))
    return remember(_comparisons, (kind, a, b), compare(kind, a - b)) if found is None else found


def eq(a: Size, b: Size) -> Cond:
    if a is b or (isinstance(a, int) and isinstance(b, int)):
        return a == b
    return _relation(EQ, a, b)


def ne(a: Size, b: Size) -> Cond:
    if a is b or (isinstance(a, int) and isinstance(b, int)):
        return a != b
    return _relation(NE, a, b)


def ge(a: Size, b: Size) -> Cond:
    if isinstance(a, int) and isinstance(b, int):
        return a >= b
    return _relation(GE, a, b)


def le(a: Size, b: Size) -> Cond:
    return ge(b, a)


def lt(a: Size, b: Size) -> Cond:
    return ge(b, a + 1)


def gt(a: Size, b: Size) -> Cond:
    return ge(a, b + 1)


def negate(cond: Cond) -> Cond:
    if not isinstance(cond, SymBool):
        return not cond
    found = _negations.get(cond)
    if found is not None:
        return found
    if cond.kind == GE:
        found = compare(GE, -cond.size - 1)
    elif cond.parts:
        found = join(AND + OR - cond.kind, tuple(map(negate, cond.parts)))
    else:
        found = compare(EQ + NE - cond.kind, cond.size)
    return remember(_negations, cond, found)


def both(*conds: Cond) -> Cond:
    return join(AND, conds)


def either(*conds: Cond) -> Cond:
    return join(OR, conds)


def join(kind: int, conds: Iterable[Cond]) -> Cond:
    decisive = kind == OR
    open_parts = []
    for cond in conds:
        if isinstance(cond, SymBool):
            open_parts.append(cond)
        elif bool(cond) is decisive:
            return decisive
    if len(open_parts) <= 1:
        return open_parts[0] if open_parts else not decisive
    key = kind, tuple(open_parts)
    found = _joins.get(key)
    return remember(_joins, key, _join(kind, open_parts)) if found is None else found


def _join(kind: int, conds: list[SymBool]) -> Cond:
    # Of two bounds on one expression, `and` keeps the tighter and `or` the looser.
    kept: dict[object, SymBool] = {}
    for cond in conds:
        for part in cond.parts if cond.kind == kind else (cond,):
            slot = part.size.body if part.kind == GE else part
            rival = kept.setdefault(slot, part)
            if rival is not part and (part.size.const < rival.size.const) == (kind == AND):
                kept[slot] = part
    for part in list(kept.values()):
        if part.kind == EQ and negate(part) in kept:
            return kind == OR
        opposite = kept.get((-part.size).body) if part.kind == GE else None
        if opposite is None:
            continue
        slack = part.size.const + opposite.size.const
        if slack < 0 if kind == AND else slack >= -1:
            return kind == OR
        if slack == (0 if kind == AND else -2):
            point = with_const(part.size, part.size.const + (kind == OR))
            others = [other for other in kept.values() if other is not part and other is not opposite]
            return join(kind, [*others, compare(EQ if kind == AND else NE, point)])
    parts = tuple(sorted(kept.values(), key=condition_key))
    if len(parts) == 1:
        return parts[0]
    found = _interned.get((kind, parts))
    if found is None:
        found = SymBool()
        found.kind, found.parts = kind, parts
        found.symbols = NO_SYMBOLS.union(*[part.symbols for part in parts])
        found.depth = 1 + max(part.depth for part in parts)
        found.weight = sum(part.weight + 1 for part in parts)
        if found.depth > MAX_NESTING or found.weight > MAX_WEIGHT:
            raise too_large("a condition on sizes is too long to write out")
        _interned[kind, parts] = found
    return found


def condition_key(cond: SymBool) -> tuple[int, str]:
    """Plain comparisons sort first, so that `b == 0 or a % b == 0` can be run as it is printed."""
    depth = max(leaf.size.depth for leaf in comparisons(cond))
    if cond.parts:
        return depth, shortened("~" + ",".join(condition_key(part)[1] for part in cond.parts))
    return depth, f"{min(cond.symbols)} {order_key(cond.size)} {cond.kind}"


def comparisons(cond: SymBool) -> Iterator[SymBool]:
    if not cond.parts:
        yield cond
    for part in cond.parts:
        yield from comparisons(part)


def map_leaves(cond: SymBool, change: Callable[[SymBool], Cond]) -> Cond:
    return join(cond.kind, [map_leaves(part, change) for part in cond.parts]) if cond.parts else change(cond)


def conjuncts(cond: Cond) -> tuple[Cond, ...]:
    if isinstance(cond, SymBool):
        return cond.parts if cond.kind == AND else (cond,)
    return () if cond else (False,)


def is_plain(cond: SymBool) -> bool:
    """Whether it compares one symbol with a constant."""
    return not cond.parts and cond.size.weight - bool(cond.size.const) == 2
