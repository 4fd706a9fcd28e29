"""Questions about the remainder of a symbol. Most are open, and two examples show that sooner than proofs."""

from __future__ import annotations

from collections.abc import Sequence
from math import lcm, prod

from shapecli.symbolic.algebra.division import as_congruence
from shapecli.symbolic.algebra.kinds import EQ, NE
from shapecli.symbolic.solver.facts import Facts
from shapecli.symbolic.terms.conditions import SymBool
from shapecli.symbolic.terms.evaluation import holds
from shapecli.symbolic.terms.sizes import SymInt, symbol_name

_MOST_TRIES = 24


def is_open_remainder(facts: Facts, size: SymInt) -> bool:
    """Whether `size == 0` is `x % m == r`, and the facts allow an `x` that meets it and one that does not."""
    if (remainder := _as_remainder(size)) is None:
        return False
    name, modulus, residue = remainder
    (low, high), related = facts.range_of(name), facts.related(name)
    if not isinstance(low, int) or any(fact.symbols != size.symbols for fact in related):
        return False
    first = low + (residue - low) % modulus
    meeting = range(first, first + modulus * _MOST_TRIES, modulus)
    others = [value for value in range(low, low + _MOST_TRIES) if value % modulus != residue]
    return all(
        any(value <= high and all(holds(fact, {name: value}) for fact in related) for value in values)
        for values in (meeting, others)
    )


def are_independent_remainders(conds: Sequence[SymBool]) -> bool:
    """Remainders by numbers with no common factor say nothing of each other."""
    found = [_as_remainder(cond.size) if cond.kind in (EQ, NE) else None for cond in conds]
    moduli = [remainder[1] for remainder in found if remainder]
    return len(moduli) == len(conds) and lcm(*moduli) == prod(moduli)


def _as_remainder(size: SymInt) -> tuple[str, int, int] | None:
    x, modulus, residue = (as_congruence(size) if size.depth == 1 else None) or (0, None, 0)
    name = symbol_name(x)
    return (name, modulus, residue) if name and isinstance(modulus, int) and 0 <= residue < modulus else None
