"""Guards as they are reported: without those that others imply, and with what they cost the user."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Literal

from shapecli.source import Span
from shapecli.symbolic.algebra.division import as_congruence
from shapecli.symbolic.algebra.kinds import EQ
from shapecli.symbolic.algebra.polynomials import leading_coefficient
from shapecli.symbolic.guards.readable_form import readable
from shapecli.symbolic.solver.assumptions import learn
from shapecli.symbolic.solver.decisions import decide
from shapecli.symbolic.solver.facts import Declarations, Facts
from shapecli.symbolic.solver.intervals import ANY, Intervals
from shapecli.symbolic.solver.remainders import are_independent_remainders
from shapecli.symbolic.solver.search import components
from shapecli.symbolic.solver.univariate import solve
from shapecli.symbolic.terms.condition_text import range_text
from shapecli.symbolic.terms.conditions import Cond, SymBool, both, comparisons, conjuncts, eq
from shapecli.symbolic.terms.sizes import SymInt, symbol
from shapecli.tuples import NamedTuple

GuardKind = Literal["requires", "branch", "runtime"]

SMALL_GROUP = 10  # so few guards can each be tested against all the others


class Origin(NamedTuple):
    """What caused a guard."""

    span: Span | None = None
    op: str | None = None


class Guard(NamedTuple):
    condition: SymBool
    text: str
    kind: GuardKind
    origin: Origin


class Record(NamedTuple):
    """A guard as it was made. Its condition is equivalent to the one asked, given the earlier ones."""

    condition: SymBool
    kind: GuardKind
    origin: Origin


def reported(
    declared: Declarations, records: Sequence[Record], sample: Mapping[str, int] | None, tidy: bool = True
) -> list[Guard]:
    """`sample` meets every guard on backed symbols. Unless `tidy`, more may stay that others imply."""
    pieces: dict[SymBool, tuple[int, Record]] = {}
    for number, record in enumerate(records):
        for piece in conjuncts(record.condition):
            if isinstance(piece, SymBool):
                pieces.setdefault(piece, (number, record))

    _join_remainders(declared, pieces)

    # A runtime guard never stands in for one that can be checked before the program runs.
    backed = [piece for piece in pieces if not declared.any_unbacked(piece)]
    kept = {cond: None for group in components(backed) for cond in _needed(declared, sample, group, tidy)}
    if len(backed) < len(pieces):
        facts = Facts(declared, sample)
        for cond in kept:
            _learn_if_defined(facts, cond)
        unbacked = [piece for piece in pieces if declared.any_unbacked(piece)]
        kept |= dict.fromkeys(_not_implied_by_later(facts, unbacked))

    order = {piece: (pieces[piece][0], at) for at, piece in enumerate(pieces)}
    guards = []
    for _, run in groupby(sorted(kept, key=order.__getitem__), key=lambda piece: _cause(*pieces[piece])):
        conds = list(run)
        record = pieces[conds[0]][1]
        for cond in _with_ranges_joined(conds):
            kind = record.kind
            if kind == "runtime" and not declared.any_unbacked(cond):
                kind = "requires"
            guards.append(Guard(cond, str(cond), kind, record.origin))
    return _evaluable(declared, guards)


def _evaluable(declared: Declarations, guards: list[Guard]) -> list[Guard]:
    """An order in which no guard divides by zero where those before it hold.

    The guard that a divisor is not 0 may have given way to a later and stronger one. So a guard that can be
    undefined waits for all that cannot and that share symbols with it, directly or not.
    """
    partial = {guard.condition for guard in guards if not _is_defined(declared, guard.condition)}
    if not partial:
        return guards
    places = {guard.condition: (at, 0) for at, guard in enumerate(guards)}
    for group in components(places):
        last = max([places[cond][0] for cond in group if cond not in partial], default=0)
        for cond in partial.intersection(group):
            places[cond] = max(places[cond][0], last), places[cond][0] + 1
    return sorted(guards, key=lambda guard: places[guard.condition])


def _cause(number: int, record: Record) -> object:
    """A line that runs several times, as the test of a loop does, is one cause and gives one range."""
    return (record.kind, record.origin) if record.origin.span else number


def _join_remainders(declared: Declarations, pieces: dict[SymBool, tuple[int, Record]]) -> None:
    """Five halvings that must each be undone come to `h % 32 == 0`, which replaces them at the last one."""
    groups: dict[str, list[SymBool]] = {}
    for piece in pieces:
        if len(piece.symbols) == 1 and piece.kind == EQ and piece.size.depth:
            groups.setdefault(min(piece.symbols), []).append(piece)
    for name, group in groups.items():
        if len(group) == 1 or all(_is_remainder_of(name, piece) for piece in group):
            continue
        joined: Cond | None = group[0]
        for piece in group[1:SMALL_GROUP]:
            joined = _as_one(both(joined, piece)) if isinstance(joined, SymBool) else None
        if len(group) > SMALL_GROUP or not isinstance(joined, SymBool):
            joined = _as_remainder(declared, name, group)
        if isinstance(joined, SymBool) and not joined.parts:
            pieces[joined] = pieces.pop(joined, pieces[group[-1]])
            for piece in group:
                if (
                    piece is not joined
                    and len(group) <= SMALL_GROUP
                    and _as_one(both(joined, piece)) is joined
                ):
                    del pieces[piece]


def _as_one(cond: Cond) -> Cond | None:
    if not isinstance(cond, SymBool):
        return None
    solution = solve(cond, ANY)
    return solution.cond if solution.exact else solution.window


def _as_remainder(declared: Declarations, name: str, group: list[SymBool]) -> Cond | None:
    facts = Facts(declared)
    form = facts.resolve(symbol(name)) if all(learn(facts, piece) for piece in group) else 0
    if not isinstance(form, SymInt):
        return None
    step = leading_coefficient(form)
    return eq(symbol(name) % step, form.const % step)


def _is_remainder_of(name: str, cond: SymBool) -> bool:
    congruence = as_congruence(cond.size)
    return congruence is not None and congruence[0] is symbol(name)


def _is_defined(declared: Declarations, cond: SymBool) -> bool:
    ranges = Intervals(lambda name: declared.ranges.get(name, ANY))
    return all(ranges.is_defined(leaf.size) for leaf in comparisons(cond))


def _learn_if_defined(facts: Facts, cond: SymBool) -> bool:
    """`h % n == 0` speaks only for `n != 0`, so it must not pass for a proof of the guard that says so."""
    return not _is_defined(facts.declared, cond) or learn(facts, cond)


def _not_implied_by_later(facts: Facts, conds: list[SymBool]) -> list[SymBool]:
    kept: list[SymBool] = []
    for cond in reversed(conds):
        if not kept or decide(facts, cond) is not True:
            kept.append(cond)
            mark = facts.mark()
            if not _learn_if_defined(facts, cond):
                facts.undo(mark)
    return kept[::-1]


def _needed(
    declared: Declarations, sample: Mapping[str, int] | None, conds: list[SymBool], tidy: bool
) -> list[SymBool]:
    if len(conds) == 1 or are_independent_remainders(conds):
        return conds
    kept = _not_implied_by_later(Facts(declared, sample), conds)
    for cond in kept[1:] if tidy and 2 < len(kept) <= SMALL_GROUP else ():
        facts = Facts(declared, sample)
        others = [other for other in kept if other is not cond]
        if all(_learn_if_defined(facts, other) for other in others) and decide(facts, cond) is True:
            kept.remove(cond)
    return kept


def _with_ranges_joined(conds: list[SymBool]) -> list[SymBool]:
    joined = []
    while conds:
        cond: Cond = conds.pop(0)
        assert isinstance(cond, SymBool)
        partner = next((other for other in conds[:8] if range_text(cond, other) is not None), None)
        if partner is not None:
            conds.remove(partner)
            cond = both(cond, partner)
        if isinstance(cond, SymBool):
            joined.append(cond)
    return joined


def wording(facts: Facts, cond: SymBool) -> Cond:
    """The condition to record: simplified by the earlier guards, unless they only disguise it."""
    in_context = readable(facts, cond)
    if not isinstance(in_context, SymBool) or not facts.quotients:
        return in_context
    alone = readable(Facts(facts.declared), cond)
    if isinstance(alone, SymBool) and alone.weight <= in_context.weight:
        return alone if alone.symbols == in_context.symbols else in_context
    return in_context
