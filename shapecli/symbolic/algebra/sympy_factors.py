"""The bridge to sympy, which is slow to import and is loaded only from here.

sympy's own `floor` and `Mod` rewrite some integer expressions wrongly, so a floor division crosses
the bridge as an uninterpreted function.
"""

from __future__ import annotations

from typing import Any

import sympy

from shapecli.symbolic.algebra.polynomials import DIV, MAX, MIN, SYMBOL, Size, SymInt, product, total
from shapecli.symbolic.terms.conditions import AND, EQ, GE, NE, SymBool


def to_sympy(value: Size | SymBool) -> Any:
    """The sympy expression, with `FloorDiv(a, b)` for `a // b` and one symbol for each rounded float."""
    if isinstance(value, SymBool):
        if value.parts:
            return (sympy.And if value.kind == AND else sympy.Or)(*map(to_sympy, value.parts))
        return {GE: sympy.Ge, EQ: sympy.Eq, NE: sympy.Ne}[value.kind](to_sympy(value.size), 0)
    if isinstance(value, int):
        return sympy.Integer(value)
    return _polynomial(value, {factor: _atom(factor) for factor in value.atoms})


def _polynomial(size: SymInt, atoms: dict[SymInt, Any]) -> Any:
    terms = [sympy.Mul(n, *[atoms[factor] for factor in monomial]) for monomial, n in size.terms.items()]
    return sympy.Add(size.const, *terms)


def _atom(factor: SymInt) -> Any:
    if factor.kind == DIV:
        return sympy.Function("FloorDiv", integer=True)(*map(to_sympy, factor.args))
    if factor.kind in (MIN, MAX):
        return (sympy.Min if factor.kind == MIN else sympy.Max)(*map(to_sympy, factor.args))
    return sympy.Symbol(factor.name if factor.kind == SYMBOL else str(factor), integer=True)


def irreducible_factors(size: SymInt) -> list[Size]:
    """The distinct factors over the integers, with each atom taken as a variable of its own."""
    variables = sympy.symbols(f"x:{len(size.atoms)}")
    _, found = sympy.Poly(_polynomial(size, dict(zip(size.atoms, variables))), *variables).factor_list()
    return [
        total(
            product([int(n), *[factor**power for factor, power in zip(size.atoms, powers)]])
            for powers, n in part.terms()
        )
        for part, _ in found
    ]
