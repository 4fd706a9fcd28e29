"""The shape environment: it answers what the facts leave open by a choice, and can take all that back."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from shapecli.symbolic.choices import Checkpoint, Choice, ChoiceKind, Choices, Forced, Infeasible, Plain
from shapecli.symbolic.guarding import Guarding
from shapecli.symbolic.guards.readable_form import readable
from shapecli.symbolic.guards.records import GuardKind, Origin, Record
from shapecli.symbolic.held import HeldChoices, Readings
from shapecli.symbolic.stretches import Declaration, Stretch
from shapecli.symbolic.terms.conditions import Cond, SymBool, both, either, eq, negate
from shapecli.symbolic.terms.evaluation import UNDEFINED, evaluate, holds
from shapecli.symbolic.terms.floats import SymFloat
from shapecli.symbolic.terms.sizes import Size, SymInt, free_symbols, symbol

MOST_SIDES = 8  # a count with no more values than this is a branch


class DataDependent(Exception):
    """A choice that turns on the data. `symbols` are the unbacked symbols in the way."""

    instead: str | None = None  # a rule's template of a call that needs no such choice

    def __init__(self, condition: Cond | Size, symbols: Iterable[str] | None = None) -> None:
        super().__init__(condition)
        self.condition = condition
        self.symbols = tuple(sorted(free_symbols(condition)) if symbols is None else symbols)


class ShapeEnv(Guarding):
    def __init__(
        self,
        origin: Callable[[], Origin] = Origin,
        forced: Forced | None = None,
        readings: Readings | None = None,
    ) -> None:
        super().__init__(origin)
        self.held = HeldChoices(readings, self.decide)
        self.choices = Choices(forced)
        # The fewest lessons and symbols that there have been since the memo of calls last looked.
        self.low_water: tuple[int, int] | None = None
        self.has_lost_backed = False  # since then

    def require_unless(self, cond: Cond, escape: Cond) -> bool:
        """As `require`. Where the condition is false and `escape` holds is another path, which gets False."""
        if not isinstance(cond, SymBool) or self.decide(cond) is not None or self.has_unbacked(cond):
            return self.require(cond)
        if self.decide(other := both(negate(cond), escape)) is False:
            return self.require(cond)
        return bool(self._choose(cond, {True: cond, False: other}, True, "broadcast"))

    def branch(self, cond: Cond) -> bool:
        """The answer for all sizes. Else it is a choice: the forced answer, or the one at the hints."""
        answer = self.decide(cond)
        if answer is not None:
            return answer
        assert isinstance(cond, SymBool)
        answer = self.hinted(cond)
        # Where it is undefined at the hints, whatever divides there reports that itself.
        if answer is None and self.has_unbacked(open_cond := readable(self._facts, cond)):
            assert isinstance(open_cond, SymBool)
            # `u > 0 and n > 4` is false without a look at the data, if `n` is 2.
            decisive = either(*open_cond.parts) is open_cond
            for part in open_cond.parts:
                if not self.has_unbacked(part) and self.hinted(part) is decisive is self.branch(part):
                    return decisive
            answer = holds(open_cond, self._usual_data(open_cond)) and not self._is_about_flags(open_cond)
        return bool(self._choose(cond, {True: cond, False: negate(cond)}, bool(answer), "branch"))

    def specialize(self, size: Size) -> int:
        """One value of the size, by a choice as in `branch`."""
        size = self.simplify(size)
        if isinstance(size, int):
            return size
        value, (low, high) = self.hinted(size), self.bounds(size)
        if low is not None and low == high and self.branch(eq(size, low)):
            return low
        if value is None:
            try:
                value = evaluate(size, self._usual_data(size))
            except (KeyError, *UNDEFINED):
                raise DataDependent(size, self._unbacked_in(size)) from None
        is_short = low is not None and high is not None and high - low < MOST_SIDES
        if not is_short and (few := self._none_or_one(size)) is not None:
            return few
        first = low or 0
        last = first + MOST_SIDES - 1 if high is None else min(high, first + MOST_SIDES - 1)
        others = [n for n in range(first, last + 1) if self.decide(eq(size, n)) is not False]
        sides = {n: eq(size, n) for n in (value, *others)}
        return self._choose(size, sides, value, "branch" if is_short else "count")

    def _none_or_one(self, count: SymInt) -> int | None:
        """Data often holds none of a thing, or one, so in the project's code each of these is a path."""
        choices = self.choices
        data = set(self._unbacked_in(count)) - choices.counters - choices.random
        if not data or self.hinted(count) is not None or not choices.asker().is_in_project:
            return None
        return choices.unwritten(lambda: next((n for n in (0, 1) if self.branch(eq(count, n))), None))

    def may_follow(self, value: SymBool | SymInt) -> bool:
        """Whether the running code may choose by the value."""
        choices = self.choices
        data = set(self._unbacked_in(value)) - choices.counters - choices.random
        return not data or choices.asker().follows_data

    def _usual_data(self, value: SymBool | SymInt) -> dict[str, int]:
        """The hints, and values of the unbacked symbols that are no special case. Only some code may ask."""
        unbacked = self._unbacked_in(value)
        if not self.may_follow(value):
            raise DataDependent(value, unbacked)
        spans = {name: self._interval(symbol(name)) for name in unbacked}
        return self._hints.values | {name: int(min(max(low, 2), high)) for name, (low, high) in spans.items()}

    def _is_about_flags(self, cond: SymBool) -> bool:
        """What a test of the data finds, such as NaNs or a full mask, is usually not there."""
        return all(self._interval(symbol(name))[1] <= 1 for name in self._unbacked_in(cond))

    def _unbacked_in(self, value: object) -> list[str]:
        return sorted(filter(self.is_unbacked, free_symbols(value)), key=self.declared.rank)

    def _choose(
        self, question: SymBool | SymInt, sides: dict[int, Cond], usual: int, kind: ChoiceKind
    ) -> int:
        """Guards one of the sides, and notes the choice."""
        asker, before, hints = self.choices.asker(), self.checkpoint(), self._hints
        key = asker.site, question
        forced = self.choices.forced.get(key)
        answer = forced if forced is not None and forced in sides else usual
        side = sides[answer]
        on_data, by_hints = (
            self.hinted(question) is None,
            answer == usual and self.has_written_hints(question),
        )
        guard_kind: GuardKind = "requires" if kind == "broadcast" and answer else "branch"
        if answer != usual and not on_data:
            hints.written = {}  # they take another side, so they say nothing about this one
        if not self._guard(side, guard_kind):
            if forced is not None:
                hints.written = {}
                if not self._guard(side, guard_kind):
                    raise Infeasible
            elif kind == "broadcast":
                return False
            else:
                # The hints break a fact that only the data brings, so another side is the one that can run.
                answer = next((n for n in sides if n != usual), usual)
                self._guard(sides[answer], guard_kind, at_any_hints=True)
        if names := self.choices.reserved.get(key):
            self._unbacked_count = max(
                self._unbacked_count, *(int(name[1:]) + 1 for name in names if name[1:].isdigit())
            )
        taken = both(*[record.condition for record in self.records[before.records :]])
        if isinstance(taken, SymBool):
            others = {n: cond for n, cond in sides.items() if n != answer}
            if isinstance(question, SymBool) and kind == "branch":
                others = {not answer: negate(taken)}
            on_data = self.has_unbacked(taken)
            place = self.records[-1].origin, asker, before, len(self.records)
            self.choices.made.append(
                Choice(key, answer, kind, taken, others, *place, on_data, by_hints, forced is not None)
            )
        return answer

    def choose_again(self, choices: Iterable[Choice], within: Cond = True) -> None:
        """After a rollback, keep what was chosen, since the run went that way. It holds only `within`."""
        for choice in choices:
            before, taken = self.checkpoint(), either(negate(within), choice.taken)
            is_known = isinstance(taken, SymBool) and taken.symbols <= self.symbols.keys()
            if is_known and self.decide(taken) is None:
                assert isinstance(taken, SymBool)
                if self.hinted(taken) is False:
                    self._hints.written = {}
                kind: GuardKind = "requires" if choice.kind == "broadcast" and choice.answer else "branch"
                self._guard(taken, kind, at_any_hints=True, origin=choice.origin)
                others = {n: both(within, cond) for n, cond in choice.others.items()}
                again = choice._replace(taken=taken, others=others, before=before, end=len(self.records))
                self.choices.made.append(again)

    def note_again(self, choices: Iterable[Choice]) -> None:
        """For choices whose guards have been imposed in another form."""
        now = self.checkpoint()
        self.choices.made += [choice._replace(before=now, end=now.records) for choice in choices]

    def checkpoint(self) -> Checkpoint:
        return Checkpoint(self._facts.mark(), len(self.lessons), len(self.records), len(self.choices.made))

    def rollback(self, mark: Checkpoint) -> None:
        """Forget the guards and facts since the checkpoint. Symbols stay."""
        if mark != self.checkpoint():
            self._facts.undo(mark.facts)
            self._cut(mark)

    def _cut(self, mark: Checkpoint) -> None:
        only_unbacked = not any(self.lessons[mark.lessons :])
        del self.lessons[mark.lessons :], self.records[mark.records :], self.choices.made[mark.choices :]
        self._retracted(only_unbacked)

    def end_trial(self, mark: Checkpoint) -> None:
        """As `rollback`, where nobody kept a conclusion since the checkpoint, so nothing is retracted."""
        before = self.low_water, self.has_lost_backed
        self.rollback(mark)
        self.low_water, self.has_lost_backed = before

    def rewind(self, mark: Checkpoint, symbols: int) -> Stretch:
        """As `rollback`, and only so many symbols stay. `replay` brings it all back."""
        declared, random, made = self.declared, self.choices.random, {}
        for info in self.symbols_after(symbols):
            name = info.name
            made[name] = Declaration(info, declared.ranges[name], declared.bounds.get(name), name in random)
            del self.symbols[name]
            declared.remove(name)
            random.discard(name)
        self._unbacked_count = min(
            [self._unbacked_count, *(int(n[1:]) for n in made if not made[n].info.backed)]
        )
        since = self.lessons[mark.lessons :], self.records[mark.records :], self.choices.made[mark.choices :]
        stretch = Stretch(self._facts.take_back(mark.facts), *since, made)
        self._cut(mark)
        return stretch

    def replay(self, stretch: Stretch) -> None:
        self.adopt(stretch)
        self._facts.redo(stretch.facts)
        self.lessons += stretch.lessons
        self.records += stretch.records
        self.choices.made += stretch.choices
        self._changed(only_unbacked=not any(stretch.lessons))

    def adopt(self, stretch: Stretch) -> None:
        """Only its symbols."""
        for name, (info, span, bounds, is_random) in stretch.symbols.items():
            self.symbols[name] = info
            self.declared.add(name, span, unbacked=not info.backed)
            if bounds:
                self.declared.bounds[name] = bounds
            if is_random:
                self.choices.random.add(name)

    def discard(self, names: Iterable[str]) -> None:
        """Remove unbacked symbols that no fact mentions any more, and let their names be used again."""
        for name in list(names):
            if self.is_unbacked(name):
                del self.symbols[name]
                self.declared.remove(name)
                self._unbacked_count = min(self._unbacked_count, int(name[1:]))
                self._facts.undo(self._facts.mark())
                self._retracted()

    def _retracted(self, only_unbacked: bool = False) -> None:
        lessons, symbols = self.low_water or (len(self.lessons), len(self.symbols))
        self.low_water = min(lessons, len(self.lessons)), min(symbols, len(self.symbols))
        self.has_lost_backed |= not only_unbacked
        self._answers = (
            {} if not only_unbacked else {c: a for c, a in self._answers.items() if self.is_backed(c)}
        )
        self._changed(only_unbacked)

    @contextmanager
    def supposing(self, cond: Cond) -> Iterator[None]:
        """One side of a two-sided choice: `cond` is a fact inside, and guards made there hold only under it.

        A guard on backed symbols stays unconditional if the choice turns on the data.
        """
        mark, hints, on_data = self.checkpoint(), self.hints_now(), self.has_unbacked(cond)
        try:
            self.suppose(cond)
            yield
        finally:
            chosen, inside = self.choices.made[mark.choices :], self.records[mark.records :]
            self.rollback(mark)
            self.restore_hints(hints)
            for choice in chosen:
                self.choose_again([choice], True if on_data and not choice.on_data else cond)
            for guard, kind, origin in inside:
                kept = guard if on_data and not self.has_unbacked(guard) else either(negate(cond), guard)
                if isinstance(kept, SymBool):
                    self.impose(Record(kept, kind, origin))

    def with_guards(self, records: Iterable[Record]) -> ShapeEnv:
        """A new environment with the same symbols, and only these guards."""
        env = ShapeEnv()
        for name, info in self.symbols.items():
            if info.backed:
                assert not isinstance(info.min, SymInt) and not isinstance(info.max, SymInt)
                env.declare(name, info.min, info.max, None, info.span, info.written)
            else:
                env.symbols[name] = info
                env.declared.add(name, self.declared.ranges[name], unbacked=True)
        env.declared.bounds = self.declared.bounds
        for record in records:
            env.impose(record)
        return env

    def note_plain(self, size: object, cause: str) -> None:
        """Where a tracer would fix a size that this run keeps symbolic."""
        if isinstance(size, SymInt | SymFloat) and not self.choices.forced and not self.has_unbacked(size):
            self.choices.plain.setdefault(size, Plain(size, self.origin(), cause))

    def as_traced(self) -> ShapeEnv:
        """With the guards that a tracer has: it follows one path, so it keeps the turns that a join drops."""
        if not self.choices.joined:
            return self
        turns = [Record(choice.taken, "branch", choice.origin) for choice in self.choices.joined]
        return self.with_guards([*turns, *self.records])
