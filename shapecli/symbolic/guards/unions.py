"""The guards under which one of several paths is taken, and runs.

Paths divide all sizes among them. So their union is: none of the other paths is taken, and each path's
needs hold where it is taken. A clause keeps only the conditions without which some member would break it.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

from shapecli.symbolic.choices import Choice, Turn, turns_of
from shapecli.symbolic.guards.records import GuardKind, Record
from shapecli.symbolic.solver.assumptions import learn
from shapecli.symbolic.solver.decisions import decide
from shapecli.symbolic.solver.facts import Declarations, Facts
from shapecli.symbolic.terms.conditions import Cond, SymBool, either, negate
from shapecli.tuples import NamedTuple

MOST_PROOFS = 1500  # past these, clauses are shortened only where no proof is needed


class Route(NamedTuple):
    """A path that runs: its turns, and what it needs after so many of them."""

    turns: tuple[Turn, ...]
    needs: Sequence[tuple[Record, int]]


class Exit(NamedTuple):
    """A path that the union leaves out."""

    turns: tuple[Turn, ...]
    kind: GuardKind


def route_of(choices: Sequence[Choice], records: Sequence[Record], first: int = 0) -> Route:
    """`records` are those from number `first` on."""
    needs: list[tuple[Record, int]] = []
    at = count = 0
    for choice in choices:
        if choice.is_turn:
            needs += [(record, count) for record in records[at : choice.before.records - first]]
            at, count = choice.end - first, count + 1
    return Route(turns_of(choices), needs + [(record, count) for record in records[at:]])


class _Member:
    def __init__(self, declared: Declarations, route: Route) -> None:
        self._declared = declared
        conds = [*(turn.condition for turn in route.turns), *(need.condition for need, _ in route.needs)]
        self.known = dict.fromkeys(conds)

    @cached_property
    def facts(self) -> Facts:
        facts = Facts(self._declared)
        for cond in self.known:
            mark = facts.mark()
            if self._declared.is_backed(cond) and not learn(facts, cond):
                facts.undo(mark)
        return facts


class _Union:
    def __init__(self, declared: Declarations, routes: Sequence[Route]) -> None:
        self._declared = declared
        self._members = [_Member(declared, route) for route in routes]
        self._proofs_left = MOST_PROOFS
        self._verdicts: dict[tuple[Cond, ...], bool] = {}

    def shortened(self, turns: Sequence[Turn], need: Cond) -> list[Turn]:
        """Those of the turns that the clause "one of them is not taken, or `need` holds" cannot lose."""
        kept = list(turns)
        if need is not False and self._is_met([], need):
            return []
        for turn in reversed(turns):
            fewer = [other for other in kept if other is not turn]
            if self._is_met(fewer, need):
                kept = fewer
        return kept

    def _is_met(self, turns: Sequence[Turn], need: Cond) -> bool:
        parts = (*(negate(turn.condition) for turn in turns), need)
        if parts not in self._verdicts:
            doubters = [m for m in self._members if m.known.keys().isdisjoint(parts)]
            self._verdicts[parts] = all(self._proves(member, parts) for member in doubters)
        return self._verdicts[parts]

    def _proves(self, member: _Member, parts: Sequence[Cond]) -> bool:
        self._proofs_left -= 1
        if self._proofs_left < 0:
            return False
        clause = either(*[part for part in parts if self._declared.is_backed(part)])
        return decide(member.facts, clause) is True


def union_of(declared: Declarations, routes: Sequence[Route], exits: Sequence[Exit]) -> list[Record]:
    """The routes and the exits together must be all paths. The data may take any, so no need waits on it."""
    union = _Union(declared, routes)
    clauses: dict[Cond, tuple[int, Record]] = {}

    def add(rank: int, turns: Sequence[Turn], need: Cond, like: Record) -> None:
        clause = either(*(negate(turn.condition) for turn in turns), need)
        if isinstance(clause, SymBool) and (clause not in clauses or like.kind == "branch"):
            clauses[clause] = rank, like._replace(condition=clause)

    for route in routes:
        for need, count in route.needs:
            turns = route.turns[:count]
            if declared.is_backed(need.condition):
                turns = tuple(turn for turn in turns if declared.is_backed(turn.condition))
            add(2 * count, union.shortened(turns, need.condition), need.condition, need)
    for turns, kind in exits:
        if kept := union.shortened(turns, False):
            last = kept[-1]
            add(2 * turns.index(last) + 1, kept, False, Record(last.condition, kind, last.origin))
    return [record for _, record in sorted(clauses.values(), key=lambda item: item[0])]
