"""A symbolic size: its fields, and Python's operators on it. `algebra/` keeps it in normal form."""

from __future__ import annotations

from typing import Any, TypeAlias

from shapecli.symbolic.algebra.division import floor_div, modulo
from shapecli.symbolic.algebra.extrema import size_max
from shapecli.symbolic.algebra.kinds import SYMBOL
from shapecli.symbolic.algebra.polynomials import (
    MAX_DEGREE,
    NO_SYMBOLS,
    Monomial,
    Terms,
    add,
    multiply,
    product,
    symbol_atom,
    too_large,
)
from shapecli.symbolic.terms.conditions import Cond, ge, lt
from shapecli.symbolic.terms.size_text import size_text

Size: TypeAlias = "int | SymInt"


class SymInt:
    """A size that is not a constant. Equal normal forms are one object, so `==` is identity."""

    __slots__ = (
        "__weakref__",
        "args",
        "atoms",
        "body",
        "const",
        "depth",
        "key",
        "kind",
        "name",
        "symbols",
        "terms",
        "text",
        "weight",
    )

    kind: int
    name: str  # of a symbol
    args: tuple[Any, ...]  # of any other atom
    key: str  # orders atoms by structure, never by age or address
    terms: Terms  # the leading term first
    const: int
    body: frozenset[tuple[Monomial, int]]  # the terms, hashable
    atoms: tuple[SymInt, ...]
    symbols: frozenset[str]
    depth: int  # 0 for a polynomial over plain symbols
    weight: int  # about how long it is when written out
    text: str | None

    def __add__(self, other: Size) -> Size:
        return add(self, other) if isinstance(other, _OPERANDS) else NotImplemented

    def __sub__(self, other: Size) -> Size:
        return add(self, -other) if isinstance(other, _OPERANDS) else NotImplemented

    def __rsub__(self, other: int) -> Size:
        return add(-self, other) if isinstance(other, int) else NotImplemented

    def __mul__(self, other: Size) -> Size:
        return multiply(self, other) if isinstance(other, _OPERANDS) else NotImplemented

    def __radd__(self, other: int) -> Size:
        return add(self, other) if isinstance(other, int) else NotImplemented

    def __rmul__(self, other: int) -> Size:
        return multiply(self, other) if isinstance(other, int) else NotImplemented

    def __neg__(self) -> SymInt:
        return multiply(self, -1)  # type: ignore[return-value]

    def __pos__(self) -> SymInt:
        return self

    def __abs__(self) -> Size:
        return size_max(self, -self)

    def __floordiv__(self, other: Size) -> Size:
        return floor_div(self, other) if isinstance(other, _OPERANDS) else NotImplemented

    def __rfloordiv__(self, other: int) -> Size:
        return floor_div(other, self) if isinstance(other, int) else NotImplemented

    def __mod__(self, other: Size) -> Size:
        return modulo(self, other) if isinstance(other, _OPERANDS) else NotImplemented

    def __rmod__(self, other: int) -> Size:
        return modulo(other, self) if isinstance(other, int) else NotImplemented

    def __pow__(self, exponent: int) -> Size:
        if not isinstance(exponent, int) or exponent < 0:
            return NotImplemented
        if exponent > MAX_DEGREE:
            raise too_large(f"a size has a power above {MAX_DEGREE}")
        return product([self] * exponent)

    def __lt__(self, other: Size) -> Cond:
        return lt(self, other) if isinstance(other, _OPERANDS) else NotImplemented

    def __le__(self, other: Size) -> Cond:
        return ge(other, self) if isinstance(other, _OPERANDS) else NotImplemented

    def __gt__(self, other: Size) -> Cond:
        return lt(other, self) if isinstance(other, _OPERANDS) else NotImplemented

    def __ge__(self, other: Size) -> Cond:
        return ge(self, other) if isinstance(other, _OPERANDS) else NotImplemented

    def __bool__(self) -> bool:
        raise TypeError(f"the size `{self}` has no truth value; ask a ShapeEnv")

    def __repr__(self) -> str:
        if self.text is None:
            self.text = size_text(self)
        return self.text

    def __copy__(self) -> SymInt:
        return self

    def __deepcopy__(self, memo: object) -> SymInt:
        return self


_OPERANDS = (int, SymInt)


def symbol(name: str) -> SymInt:
    return symbol_atom(name, SymInt)


def free_symbols(value: object) -> frozenset[str]:
    """The names in a size, a condition or a symbolic float."""
    return getattr(value, "symbols", NO_SYMBOLS)


def symbol_name(size: object) -> str | None:
    return size.name if isinstance(size, SymInt) and size.kind == SYMBOL else None
