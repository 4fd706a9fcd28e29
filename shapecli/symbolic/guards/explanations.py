"""Why a requirement cannot be met, and what would meet it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from shapecli.symbolic.guards.readable_form import readable
from shapecli.symbolic.guards.records import Guard
from shapecli.symbolic.solver.assumptions import learn
from shapecli.symbolic.solver.decisions import is_impossible
from shapecli.symbolic.solver.facts import Declarations, Facts
from shapecli.symbolic.solver.search import find_sizes
from shapecli.symbolic.terms.conditions import Cond, SymBool, comparisons
from shapecli.symbolic.terms.evaluation import substitute
from shapecli.symbolic.terms.sizes import free_symbols

MAX_SUSPECTS = 24


class Explanation(NamedTuple):
    hints: dict[str, int]  # the written hints that make it false; empty if it is never true
    works: str | None  # which sizes would work
    conflicts: list[Guard]  # earlier guards that contradict it


def explain(facts: Facts, written: Mapping[str, int], guards: Sequence[Guard], cond: Cond) -> Explanation:
    if not isinstance(cond, SymBool):
        return Explanation({}, None, [])
    declared = facts.declared
    nearby = _nearby(guards, cond)
    if not is_impossible(facts, cond):
        wanted = readable(facts, cond)
        names = written.keys() & free_symbols(wanted) or written.keys() & cond.symbols
        names = names or {name for guard in nearby for name in guard.condition.symbols} & written.keys()
        hints = {name: written[name] for name in sorted(names, key=declared.rank)}
        return Explanation(hints, _with_example(declared, wanted, nearby, hints), [])
    bare = Facts(declared)
    if is_impossible(bare, cond):
        return Explanation({}, _outside_ranges(declared, cond), [])
    suspects = list(nearby)
    for guard in reversed(nearby):
        others = [other for other in suspects if other is not guard]
        with bare.trial():
            if not all(learn(bare, other.condition) for other in others) or is_impossible(bare, cond):
                suspects = others
    return Explanation({}, str(readable(bare, cond)), suspects)


def _nearby(guards: Sequence[Guard], cond: SymBool) -> list[Guard]:
    """The guards that share symbols with the condition, directly or through a few others."""
    names, chosen = set(cond.symbols), set[int]()
    for _ in range(4):
        for at in reversed(range(len(guards))):
            if len(chosen) < MAX_SUSPECTS and not names.isdisjoint(guards[at].condition.symbols):
                chosen.add(at)
        names = names.union(*[guards[at].condition.symbols for at in chosen])
    return [guards[at] for at in sorted(chosen)]


def _with_example(declared: Declarations, cond: Cond, guards: list[Guard], hints: dict[str, int]) -> str:
    """The condition, and where it does not speak for itself, sizes near the hints that meet it."""
    if not isinstance(cond, SymBool) or declared.any_unbacked(cond):
        return str(cond)
    if all(not leaf.size.depth and leaf.size.weight <= 5 for leaf in comparisons(cond)):
        return str(cond)
    conds = [cond, *[guard.condition for guard in guards if guard.kind != "runtime"]]
    for name in reversed(hints):
        fixed = {other: value for other, value in hints.items() if other != name}
        found = find_sizes(declared, [substitute(other, fixed) for other in conds], hints)
        if found is not None and name in found:
            return f"{cond} (for example {name} = {found[name]})"
    return str(cond)


def _outside_ranges(declared: Declarations, cond: SymBool) -> str | None:
    """What would work if the declared ranges were not in the way; an empty tensor is no advice."""
    wide = Declarations()
    for name in sorted(cond.symbols, key=declared.rank):
        if declared.is_unbacked(name):
            wide.add(name, declared.ranges[name], unbacked=True)
        else:
            wide.add(name, (1, float("inf")))
    facts = Facts(wide)
    wanted = readable(facts, cond)
    if not isinstance(wanted, SymBool) or find_sizes(wide, [cond]) is None or declared.any_unbacked(cond):
        return None
    return f"{wanted}, which is outside the declared range"
