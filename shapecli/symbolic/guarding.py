"""Adding facts to what a run knows, each as a guard or by construction, with hints that still meet them."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from shapecli.symbolic.guards.narrowings import Narrowing, find_narrowings
from shapecli.symbolic.guards.readable_form import factored, in_user_symbols, readable
from shapecli.symbolic.guards.records import Guard, GuardKind, Origin, Record, reported, wording
from shapecli.symbolic.knowledge import Knowledge
from shapecli.symbolic.solver.assumptions import learn
from shapecli.symbolic.solver.decisions import decide, is_impossible
from shapecli.symbolic.solver.facts import PRIME
from shapecli.symbolic.stretches import HintsState
from shapecli.symbolic.terms.conditions import Cond, SymBool, both, conjuncts, eq
from shapecli.symbolic.terms.evaluation import substitute
from shapecli.symbolic.terms.sizes import symbol

if TYPE_CHECKING:
    from shapecli.symbolic.guards.explanations import Explanation


class Guarding(Knowledge):
    def __init__(self, origin: Callable[[], Origin]) -> None:
        super().__init__()
        self.origin = origin
        self.records: list[Record] = []
        self.lessons: list[bool] = []  # for each fact in force, whether it bears on backed symbols
        self.tidies_guards = True
        self._reported: list[Guard] | None = None

    def require(self, cond: Cond) -> bool:
        """Rest on the condition from here on. False, and nothing changes, if it cannot be met."""
        answer = self.decide(cond)
        if answer is not None:
            return answer
        assert isinstance(cond, SymBool)
        return self._guard(cond, "requires")

    def assume(self, cond: Cond) -> None:
        """Take as a fact, with no guard, what holds by construction."""
        if isinstance(cond, SymBool) and self.decide(cond) is None:
            self._add(cond, readable(self._facts, cond))

    def suppose(self, cond: Cond) -> None:
        """Take as a fact, with no guard, what will be taken back."""
        if isinstance(cond, SymBool) and self.hinted(cond) is False:
            self._hints.written = {}  # they take the other side, so they say nothing about this one
        self.assume(cond)

    def impose(self, record: Record) -> None:
        """Add a guard that was found on the side, whatever the hints say to it."""
        if self.decide(record.condition) is None:
            self._guard(record.condition, record.kind, at_any_hints=True, origin=record.origin)

    def guards(self) -> list[Guard]:
        if self._reported is None:
            self._reported = reported(self.declared, self.records, self._facts.sample, self.tidies_guards)
        return list(self._reported)

    def narrowings(self) -> list[Narrowing]:
        return find_narrowings(self.declared, self.symbols, self.guards())

    def explain(self, cond: Cond) -> Explanation:
        """After `require` said False: why, and which sizes would work."""
        from shapecli.symbolic.guards.explanations import explain

        guards = [Guard(cond, str(cond), kind, origin) for cond, kind, origin in self.records]
        return explain(self._facts, self._hints.written, guards, cond)

    def leave_hints(self) -> None:
        """From here on they move like default ones: the path is not the one that they were written for."""
        self._hints.written = {}

    def hints_now(self) -> HintsState:
        return HintsState(dict(self._hints.values), self._hints.written, self._facts.sample is not None)

    def restore_hints(self, state: HintsState) -> None:
        hints = self._hints
        hints.values.update(state.values)
        hints.written, self._facts.sample = state.written, hints.values if state.is_sample else None

    def _guard(
        self, cond: Cond, kind: GuardKind, at_any_hints: bool = False, origin: Origin | None = None
    ) -> bool:
        if not isinstance(cond, SymBool):
            return cond
        text = wording(self._facts, cond)
        if isinstance(text, SymBool) and (split := factored(text)) is not text:
            return (
                self._guard(split, kind, at_any_hints, origin)
                if self.decide(split) is None
                else bool(self.decide(split))
            )
        if not isinstance(text, SymBool):
            return text
        if not self._add(cond, text, at_any_hints):
            return False
        self.records.append(
            Record(text, "runtime" if self.has_unbacked(text) else kind, origin or self.origin())
        )
        return True

    def _add(self, cond: SymBool, text: Cond, at_any_hints: bool = False) -> bool:
        facts, hints = self._facts, self._hints
        mark = facts.mark()
        backed = both(*[part for part in conjuncts(text) if not self.has_unbacked(part)])
        is_met = self._move_hints(backed)
        if is_met is False and not at_any_hints:
            return False
        if (
            not at_any_hints
            and self.has_unbacked(text)
            and isinstance(text, SymBool)
            and self._fails_at_written_hints(text)
        ):
            return False
        added: list[SymBool] = []
        sample = facts.sample
        if self.has_unbacked(text) or not is_met:
            facts.sample = None
        try:
            is_consistent = learn(facts, cond, added)
        finally:
            facts.sample = sample
        if is_consistent and self.has_unbacked(text):
            # `u == n` hands the range of `u` on to `n`.
            handed = [piece for piece in added if not self.declared.any_unbacked(piece)]
            backed = both(backed, *[in_user_symbols(facts, piece) for piece in handed])
            is_met = is_met and (not isinstance(backed, SymBool) or hints.meet(backed))
        if not is_consistent:
            facts.undo(mark)
            return False
        if not is_met:
            facts.sample = None
        for part in conjuncts(backed):
            if isinstance(part, SymBool):
                hints.constrain(part)
        self.lessons.append(backed is not True or not self.has_unbacked(text))
        self._changed(only_unbacked=not self.lessons[-1])
        return True

    def _move_hints(self, cond: Cond) -> bool | None:
        """True if the hints now meet the condition; False if no allowed hints do; None if none were found."""
        if not isinstance(cond, SymBool):
            return cond
        if self._hints.meet(cond):
            return True
        if self.has_written_hints(cond) or is_impossible(self._facts, cond):
            return False
        return False if self._fails_at_written_hints(cond, thorough=True) else None

    def _fails_at_written_hints(self, cond: SymBool, thorough: bool = False) -> bool:
        facts, written = self._facts, self._hints.written
        names = set(cond.symbols)
        for name in cond.symbols:
            names.update(other.rstrip(PRIME) for fact in facts.related(name) for other in fact.symbols)
        pins = {name: written[name] for name in (written if thorough else sorted(names)) if name in written}
        if not pins:
            return False
        if (
            not thorough
            and pins.keys() <= cond.symbols
            and not any(map(facts.related, cond.symbols - pins.keys()))
        ):
            return decide(facts, substitute(cond, pins)) is False
        with facts.trial():
            pinned = learn(facts, both(*[eq(symbol(name), value) for name, value in pins.items()]))
            return pinned and (is_impossible(facts, cond) if thorough else decide(facts, cond) is False)

    def _changed(self, only_unbacked: bool = False) -> None:
        self._drop_answers(only_unbacked)
        self._reported = None
