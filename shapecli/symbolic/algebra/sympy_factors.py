"""Full factoring by sympy, which is slow to import and is loaded only from here.

sympy's own `floor` and `Mod` rewrite some integer expressions wrongly, so it sees each atom as a variable.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import sympy

from shapecli.symbolic.algebra.polynomials import product, total

if TYPE_CHECKING:
    from shapecli.symbolic.terms.sizes import Size, SymInt


def irreducible_factors(size: SymInt) -> list[Size]:
    """The distinct factors over the integers."""
    variables = sympy.symbols(f"x:{len(size.atoms)}")
    variable_of = dict(zip(size.atoms, variables))
    terms = [
        sympy.Mul(n, *[variable_of[factor] for factor in monomial]) for monomial, n in size.terms.items()
    ]
    _, found = sympy.Poly(sympy.Add(size.const, *terms), *variables).factor_list()
    return [
        total(
            product([int(n), *[factor**power for factor, power in zip(size.atoms, powers)]])
            for powers, n in part.terms()
        )
        for part, _ in found
    ]
