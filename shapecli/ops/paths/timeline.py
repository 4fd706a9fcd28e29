"""Winding a run back to the start of a region, and forward again to where one way through it ended."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from shapecli.findings import Failure, Finding
from shapecli.lang import Abandon, Value
from shapecli.lang.journal import WHOLE, Entry, Journal, copy_of, restore
from shapecli.lang.values import Class
from shapecli.ops.calls.interceptors import Interceptor
from shapecli.ops.paths.ledger import DeadEnd, dead_end_of, stops
from shapecli.ops.record import Call
from shapecli.ops.unbacked.fates import UnbackedSymbol
from shapecli.symbolic import Checkpoint
from shapecli.symbolic.choices import Choice, Forced
from shapecli.symbolic.stretches import Stretch

if TYPE_CHECKING:
    from shapecli.ops.host.primitives import RuleContext


class Mark(NamedTuple):
    """The start of a region: how long each log was, and copies of what has none."""

    journal: int
    serial: int  # of the first iterator made within
    env: Checkpoint
    symbols: int
    calls: int
    events: int  # of the meter
    findings: int
    variables: dict[str, Value]
    mode: dict[str, Any]
    interceptors: tuple[Interceptor, ...]


class Change(NamedTuple):
    target: Any
    state: Any  # a copy of it at the end
    keys: set[Any] | None  # of a dict in which nothing else changed


class Outcome:
    """One way through a region, taken out of the run."""

    result: Value = None
    raised: Failure | Abandon | None = None
    dead_end: DeadEnd | None = None
    variables: dict[str, Value]
    mode: dict[str, Any]
    interceptors: tuple[Interceptor, ...]
    changes: dict[int, Change]
    undone: list[Entry]
    stretch: Stretch
    unbacked: dict[str, UnbackedSymbol]
    calls: list[Call]
    events: Sequence[Any] = ()
    findings: list[Finding]

    @property
    def choices(self) -> Sequence[Choice]:
        return self.stretch.choices

    def view(self, target: Any) -> Any:
        """An object as this way left it, while the run stands at the region's start."""
        change = self.changes.get(id(target))
        return target if change is None else change.state


class Timeline:
    def __init__(
        self, context: RuleContext, journal: Journal, mark: Mark, variables: dict[str, Value]
    ) -> None:
        self.context = context
        self.journal = journal
        self.mark = mark
        self.variables = variables
        self._hints = context.env.hints_now()

    def can_rewind(self) -> bool:
        env, mark = self.context.env, self.mark
        is_backed = (info.backed for info in env.symbols_after(mark.symbols))
        return not any(is_backed) and self.journal.can_undo(mark.journal, mark.serial)

    def dead_end(self, raised: Failure | Abandon | None) -> DeadEnd | None:
        """Whether the way that has just been run does not get through."""
        it = self.context.interpreter
        for position in range(self.mark.findings, len(it.findings)):
            if stops(it.findings[position]):
                return dead_end_of(self.context.env, it.findings[position], position)
        if not isinstance(raised, Failure):
            return None
        it.mark(raised)
        return dead_end_of(self.context.env, it.locate(raised), len(it.findings))

    def rewind(self, result: Value = None, raised: Failure | Abandon | None = None) -> Outcome:
        context, mark, outcome = self.context, self.mark, Outcome()
        outcome.result, outcome.raised, outcome.dead_end = result, raised, self.dead_end(raised)
        outcome.changes = self._changes()
        outcome.undone = self.journal.undo(mark.journal)
        outcome.variables, outcome.mode = dict(self.variables), dict(vars(context.mode))
        outcome.interceptors = context.dispatcher.interceptors.stack
        self._restore(mark)
        outcome.stretch = context.env.rewind(mark.env, mark.symbols)
        context.env.restore_hints(self._hints)
        made = context.fates.symbols
        context.fates.pending = []
        outcome.unbacked = {name: made.pop(name) for name in outcome.stretch.symbols if name in made}
        record = context.dispatcher.record
        outcome.calls = record[mark.calls :]
        del record[mark.calls :]
        if meter := context.mode.meter:
            outcome.events, meter.log[mark.events :] = meter.log[mark.events :], []
        outcome.findings = context.interpreter.retract(mark.findings)
        return outcome

    def replay(self, outcome: Outcome) -> None:
        self.replay_objects(outcome)
        self.context.env.replay(outcome.stretch)
        self.context.fates.symbols.update(outcome.unbacked)

    def replay_objects(self, outcome: Outcome) -> None:
        """All of it but the symbols and the facts."""
        self.journal.redo(outcome.undone)
        self._restore(outcome)
        self.context.dispatcher.record += outcome.calls
        if meter := self.context.mode.meter:
            meter.log.extend(outcome.events)
        self.context.interpreter.reinstate(outcome.findings)

    def _restore(self, state: Mark | Outcome) -> None:
        restore(self.variables, state.variables)
        vars(self.context.mode).update(state.mode)
        self.context.dispatcher.interceptors.stack = state.interceptors

    def _changes(self) -> dict[int, Change]:
        changes: dict[int, Change] = {}
        for target, key in self.journal.changes(self.mark.journal):
            table = target.attrs if type(target) is Class and key is not WHOLE else target
            change = changes.get(id(table))
            if change is None:
                keys: set[Any] | None = set() if isinstance(table, dict) else None
                change = changes[id(table)] = Change(target, copy_of(table), keys)
            if key is WHOLE:
                changes[id(table)] = change._replace(keys=None)
            elif change.keys is not None:
                change.keys.add(key)
        return changes

    def trial(self, work: Callable[[], Value], forced: Forced | None = None) -> Outcome:
        """Runs `work` on the side. It may raise `Infeasible` or `Irreversible`, and is undone even so."""
        context, journal = self.context, self.journal
        it, choices, modules = context.interpreter, context.env.choices, context.modules
        outer = it.handlers, it.rescuing, it.handling, it.observer
        trial, was_forced, traced = journal.trial, choices.forced, modules.traced
        it.rescuing = list(it.rescuing)
        it.handlers += 1  # so that a failing op ends the trial at once
        it.observer, journal.trial, modules.traced = None, self.mark.serial, None
        choices.forced = {**choices.forced, **(forced or {})}
        try:
            return self.rewind(work())
        except (Failure, Abandon) as error:
            return self.rewind(raised=error)
        except BaseException:
            self.rewind()
            raise
        finally:
            it.handlers, it.rescuing, it.handling, it.observer = outer
            journal.trial, choices.forced, modules.traced = trial, was_forced, traced
