"""Checking all the turns of a loop at once.

A first turn shows how the state grows. A turn with a symbol for its number must then keep to that growth,
and the last turn is run for real, from the state that the growth gives.
"""

from __future__ import annotations

import ast
from collections.abc import Callable
from typing import Any

from shapecli.lang import Value
from shapecli.lang.compiler.liveness import Liveness, shows_last_item
from shapecli.lang.journal import Irreversible
from shapecli.ops.paths.ledger import Ledger
from shapecli.ops.paths.loops.growth import Check, Growth
from shapecli.ops.paths.loops.joining import expect_series
from shapecli.ops.paths.loops.series import Counted, new_series, parts_of
from shapecli.ops.paths.loops.templates import Template
from shapecli.ops.paths.states import Apart, OldObjects
from shapecli.ops.paths.timeline import Outcome, Timeline
from shapecli.ops.record import Aside
from shapecli.symbolic import Cond, Size, SymBool, both, either, substitute, symbol_name
from shapecli.symbolic.choices import Infeasible
from shapecli.symbolic.guards.records import Record
from shapecli.tensor import FakeTensor, Storage
from shapecli.tensor.metering import EarlierTurns


class Induction:
    """`turn` takes the number of a turn, from 0, and gives a signal, or an item if the loop `gathers`."""

    def __init__(
        self,
        begin: Callable[[], Timeline],
        ledger: Ledger,
        old_objects: OldObjects,
        loop: ast.AST | None,
        liveness: Liveness,
        turn: Callable[[Size], Value],
        count: Size,
        *,
        gathers: bool,
    ) -> None:
        self._begin = begin
        self._timeline = begin()
        self._context = self._timeline.context
        self._env = self._context.env
        self._ledger = ledger
        self._old_objects = old_objects
        self._loop = loop
        self._liveness = liveness
        self._turn = turn
        self._count = count
        self._gathers = gathers
        self._live = liveness.before_turn(loop) if loop and not gathers else None
        self._lists: dict[str, Any] = {}  # the variables that gain an item each turn, as they were at first
        self._templates: dict[str, Template] = {}
        self._needs: list[Record] = []
        self.items: Template | None = None  # what it gathers

    def prove(self) -> bool:
        """Whether all turns but the last are now checked. Nothing has changed but for choices on sizes."""
        ledger = self._ledger
        known, joined = len(ledger.dead_ends), ledger.joined
        try:
            with ledger.on_the_side(self._context.interpreter, self._env):
                self._probe()
                self._check_any_turn()
                # The growth must not rest on there being further turns.
                self._timeline.trial(lambda: self._advance(self._count - 1))
        except (Apart, Infeasible, Irreversible):
            return False
        finally:
            # What fails at some turn shows as a need on its number, and again in the last turn.
            del ledger.dead_ends[known:]
            ledger.joined = joined
        return True

    def _trial(self, work: Callable[[], Value]) -> Outcome:
        def with_further_turns() -> Value:
            self._env.suppose(self._count >= 2)
            return work()

        outcome = self._timeline.trial(with_further_turns)
        is_cut_short = outcome.result is not None and not self._gathers
        if outcome.raised or outcome.dead_end or is_cut_short:
            raise Apart
        return outcome

    def _probe(self) -> None:
        first = self._trial(lambda: self._turn(0))
        if any(not first.stretch.symbols.keys().isdisjoint(choice.taken.symbols) for choice in first.choices):
            raise Apart
        if first.choices:  # they go the same way in every turn
            self._env.choose_again(first.choices)
            self._timeline = self._begin()
        self._before, self._first = self._timeline.rewind(), first
        for name, old in self._before.variables.items():
            new = first.view(first.variables.get(name))
            has_grown = isinstance(old, (list, tuple)) and type(new) is type(old) and len(new) != len(old)
            # The walk refuses any other that is read again.
            if has_grown and self._loop and self._liveness.is_only_extended(name, self._loop):
                self._lists[name] = old
        for outcome in (self._before, first):
            self._set_lists_aside(outcome)

    def _set_lists_aside(self, outcome: Outcome, skipped: int = 0) -> dict[str, Value]:
        """Leaves of each growing list only its last item, where the loop reads that. Gives the new items."""
        gained = {}
        for name, old in self._lists.items():
            items = outcome.view(outcome.variables.pop(name))
            outcome.changes.pop(id(old), None)
            if outcome is not self._before and skipped >= 0:
                if len(items) != len(old) + 1 + skipped * self._reads_last(name):
                    raise Apart
                gained[name] = items[-1]
            if self._reads_last(name):
                if not items:
                    raise Apart
                outcome.variables[name] = items[-1]
        return gained

    def _reads_last(self, name: str) -> bool:
        return self._loop is not None and shows_last_item(name, self._loop)

    def _advance(self, turns: Size) -> Growth:
        """Puts the run in the state after so many turns."""
        timeline = self._timeline
        growth = Growth(timeline, self._before, self._first, self._old_objects, turns)
        growth.walk(self._live)
        if growth.has_forgotten and self._ledger.is_exact:
            raise Apart
        growth.apply()
        for name, old in self._lists.items():
            last = [growth.variables.get(name, old[-1])] if self._reads_last(name) else []
            timeline.variables[name] = type(old)([*old, *last])
        return growth

    def _check_any_turn(self) -> None:
        env, timeline = self._env, self._timeline
        counter, arbitrary = "", set[str]()

        def at(offset: int, work: Callable[[Size], Value]) -> Value:
            nonlocal counter, arbitrary
            number = env.new_unbacked(0, self._count - 2)
            counter = symbol_name(number) or ""
            env.choices.counters.add(counter)
            try:
                arbitrary = self._advance(number + offset).arbitrary
                return work(number)
            finally:
                env.choices.counters.discard(counter)

        guess = self._trial(lambda: at(1, lambda number: None))
        found = self._trial(lambda: at(0, self._turn))
        self._set_lists_aside(guess, -1)
        gained = self._set_lists_aside(found, 1)
        if any(choice.kind != "broadcast" for choice in found.choices):
            raise Apart
        env.replay(found.stretch)
        try:
            Check(timeline, guess, found, self._old_objects, arbitrary).walk(self._live)
            own = found.stretch.symbols.keys() - {counter}
            records = [r for r in found.stretch.records if own.isdisjoint(r.condition.symbols)]
        finally:
            timeline.rewind()
        if any(not arbitrary.isdisjoint(record.condition.symbols) for record in found.stretch.records):
            raise Apart
        self._needs = [need for record in records if (need := self._for_every_turn(record, counter))]
        self._templates = {name: Template(self._context, found, counter, v) for name, v in gained.items()}
        self.items = Template(self._context, found, counter, found.result) if self._gathers else None
        self._found, self._counter = found, counter

    def _for_every_turn(self, record: Record, counter: str) -> Record | None:
        """What holds at both ends of a range nearly always holds throughout, but that is proved."""
        env, count = self._env, self._count
        need: Cond = record.condition
        if counter in record.condition.symbols:
            need = both(
                substitute(record.condition, {counter: 0}), substitute(record.condition, {counter: count - 2})
            )
            number = env.new_unbacked(0, count - 2)
            holds = env.proves([count >= 2, need], substitute(record.condition, {counter: number}))
            self._timeline.rewind()
            if not holds:
                raise Apart
        clause = need if env.has_unbacked(count) and not env.has_unbacked(need) else either(count <= 1, need)
        if clause is False or (env.has_written_hints(clause) and env.hinted(clause) is False):
            raise Apart  # a plain run at the hints will show the error
        kind = "requires" if record.kind == "runtime" else record.kind
        return Record(clause, kind, record.origin) if isinstance(clause, SymBool) else None

    def run_last_turn(self, before_it: Size) -> Value:
        """After `prove`. The turn may come earlier than the count says, if the data can end the loop."""
        context, variables = self._context, self._timeline.variables
        meter = context.mode.meter
        start = meter.begin_turn() if meter else None
        growth = self._advance(before_it)
        self._ledger.has_forgotten |= growth.has_forgotten
        calls = len(context.dispatcher.record)
        context.dispatcher.asides.append(Aside(calls, True, before_it, self._found.calls))
        before = _storages(variables)
        try:
            result = self._turn(before_it)
            if meter and start:
                found, after = self._found, _storages(variables)
                symbols = set(found.stretch.symbols)
                earlier = EarlierTurns(self._first.events, found.events, self._counter, symbols, before_it)
                carried = [(old, after[n]) for n, old in before.items() if after.get(n, old) is not old]
                meter.end_turns(start, earlier, carried, [result, *map(variables.get, self._lists)])
            return result
        finally:
            for need in self._needs:
                self._env.impose(need)
            for name, old in self._lists.items():
                now: Any = variables.get(name)
                if type(now) is type(old):
                    last = now[len(old) + self._reads_last(name) :]
                    parts: list[Counted] = [
                        *parts_of(old),
                        self._templates[name].counted(before_it),
                        *parts_of(last),
                    ]
                    expect_series(context)
                    variables[name] = new_series(context, type(old), parts)


def _storages(variables: dict[str, Value]) -> dict[str, Storage]:
    return {name: value.storage for name, value in variables.items() if type(value) is FakeTensor}
