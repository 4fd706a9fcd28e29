"""Putting numbers or other sizes in the place of symbols."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from typing import Any, overload

from shapecli.symbolic.algebra.division import floor_div
from shapecli.symbolic.algebra.extrema import extremum
from shapecli.symbolic.algebra.kinds import AND, DIV, EQ, FLOOR, GE, MAX, MIN, SYMBOL
from shapecli.symbolic.algebra.polynomials import product, total
from shapecli.symbolic.terms.conditions import Cond, SymBool, compare, join
from shapecli.symbolic.terms.floats import (
    FUNCTIONS,
    OPERATORS,
    Number,
    SymFloat,
    float_binary,
    float_function,
    float_to_int,
)
from shapecli.symbolic.terms.sizes import Size, SymInt

# What evaluating raises where an expression has no value: `a // 0`, `math.log(0)`, an overflow.
UNDEFINED = (ArithmeticError, ValueError)


@overload
def evaluate(value: SymBool, sizes: Mapping[str, int]) -> bool: ...
@overload
def evaluate(value: Size | SymBool, sizes: Mapping[str, int]) -> int: ...
@overload
def evaluate(value: float | SymFloat, sizes: Mapping[str, int]) -> float: ...
def evaluate(value: Any, sizes: Mapping[str, int]) -> Any:
    """The value at these sizes. Raises KeyError for a missing one, and UNDEFINED as Python would."""
    if isinstance(value, SymBool):
        return _truth(value, sizes, {})
    return _number(value, sizes, {})


def holds(cond: Cond, sizes: Mapping[str, int]) -> bool:
    """Whether the condition is defined and true at these sizes."""
    try:
        return cond if isinstance(cond, bool) else _truth(cond, sizes, {})
    except UNDEFINED:
        return False


def _truth(cond: SymBool, sizes: Mapping[str, int], seen: dict[SymInt, int]) -> bool:
    if cond.parts:
        return (all if cond.kind == AND else any)(_truth(part, sizes, seen) for part in cond.parts)
    value = _integer(cond.size, sizes, seen)
    return value >= 0 if cond.kind == GE else (value == 0) == (cond.kind == EQ)


def _integer(size: Size, sizes: Mapping[str, int], seen: dict[SymInt, int]) -> int:
    if isinstance(size, int):
        return size
    result = size.const
    for monomial, n in size.terms.items():
        for factor in monomial:
            if factor.kind == SYMBOL:
                n *= sizes[factor.name]
            else:
                n *= seen[factor] if factor in seen else _atom_value(factor, sizes, seen)
        result += n
    return result


def _atom_value(factor: SymInt, sizes: Mapping[str, int], seen: dict[SymInt, int]) -> int:
    kind, args = factor.kind, factor.args
    if kind == DIV:
        value = _integer(args[0], sizes, seen) // _integer(args[1], sizes, seen)
    elif kind in (MIN, MAX):
        value = (min if kind == MIN else max)([_integer(arg, sizes, seen) for arg in args])
    else:
        value = (math.floor if kind == FLOOR else math.ceil)(_number(args[0], sizes, seen))
    seen[factor] = value
    return value


def _number(value: Number, sizes: Mapping[str, int], seen: dict[SymInt, int]) -> float:
    if isinstance(value, SymInt):
        return _integer(value, sizes, seen)
    if not isinstance(value, SymFloat):
        return value
    if not value.known:
        raise KeyError("a float that depends on data")
    function = OPERATORS.get(value.op) or FUNCTIONS[value.op]
    return float(function(*[_number(arg, sizes, seen) for arg in value.args]))


@overload
def substitute(value: SymBool, sizes: Mapping[str, Size]) -> Cond: ...
@overload
def substitute(value: bool, sizes: Mapping[str, Size]) -> bool: ...
@overload
def substitute(value: Size, sizes: Mapping[str, Size]) -> Size: ...
@overload
def substitute(value: SymFloat, sizes: Mapping[str, Size]) -> float | SymFloat: ...
def substitute(value: Any, sizes: Mapping[str, Size]) -> Any:
    """Replace symbols, all at once. A comparison that is left with no value counts as false."""
    seen: dict[SymInt, Size] = {}

    def replace(size: Size) -> Size:
        if isinstance(size, int) or sizes.keys().isdisjoint(size.symbols):
            return size
        return map_atoms(size, replace_atom)

    def replace_atom(factor: SymInt) -> Size:
        if factor.kind == SYMBOL:
            return sizes.get(factor.name, factor)
        if factor not in seen:
            seen[factor] = map_arguments(factor, replace)
        return seen[factor]

    if isinstance(value, SymBool):
        return map_sizes(value, replace)
    return replace(value) if isinstance(value, SymInt) else _map_float(value, replace)


def map_atoms(size: SymInt, change: Callable[[SymInt], Size]) -> Size:
    changed = {factor: new for factor in size.atoms if (new := change(factor)) is not factor}
    if not changed:
        return size
    terms = [product([n, *[changed.get(f, f) for f in monomial]]) for monomial, n in size.terms.items()]
    return terms[0] + size.const if len(terms) == 1 else total([*terms, size.const])


def map_arguments(factor: SymInt, change: Callable[[Size], Size]) -> Size:
    """Rebuild an atom other than a symbol from its changed arguments."""
    if factor.kind == DIV:
        return floor_div(change(factor.args[0]), change(factor.args[1]))
    if factor.kind in (MIN, MAX):
        return extremum(factor.kind, tuple([change(arg) for arg in factor.args]))
    rounded = float_to_int("floor" if factor.kind == FLOOR else "ceil", _map_float(factor.args[0], change))
    return factor if rounded is None else rounded


def _map_float(value: Number, change: Callable[[Size], Size]) -> Number:
    if isinstance(value, SymInt):
        return change(value)
    if not isinstance(value, SymFloat) or not value.known:
        return value
    args = [_map_float(arg, change) for arg in value.args]
    return float_binary(value.op, *args) if value.op in OPERATORS else float_function(value.op, *args)


def map_sizes(cond: SymBool, change: Callable[[SymInt], Size]) -> Cond:
    if cond.parts:
        return join(cond.kind, [map_sizes(part, change) for part in cond.parts])
    try:
        size = change(cond.size)
    except UNDEFINED:
        return False
    return cond if size is cond.size else compare(cond.kind, size)


def nested_atoms(size: SymInt, found: dict[SymInt, None]) -> dict[SymInt, None]:
    """Add to `found` the atoms other than symbols, at any depth, inner ones first."""
    for factor in size.atoms:
        if factor.kind != SYMBOL and factor not in found:
            for arg in factor.args:
                if isinstance(arg, SymInt):
                    nested_atoms(arg, found)
            found[factor] = None
    return found
