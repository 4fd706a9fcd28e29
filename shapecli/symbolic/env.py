"""The shape environment: symbols, what is known about them, and the guards that it rests on."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import TYPE_CHECKING, Any, overload

from shapecli.source import Span
from shapecli.symbolic.choices import Checkpoint, Choice, ChoiceKind, Choices, Forced, Infeasible
from shapecli.symbolic.guards.narrowings import Narrowing, SymbolInfo, find_narrowings
from shapecli.symbolic.guards.readable_form import factored, in_user_symbols, readable
from shapecli.symbolic.guards.records import Guard, GuardKind, Origin, Record, reported, wording
from shapecli.symbolic.held import HeldChoices, Readings
from shapecli.symbolic.hints import Hints
from shapecli.symbolic.solver.assumptions import learn
from shapecli.symbolic.solver.condition_simplifier import reduce
from shapecli.symbolic.solver.decisions import decide, is_impossible
from shapecli.symbolic.solver.facts import PRIME, Declarations, Facts
from shapecli.symbolic.solver.intervals import ANY, INF, finite
from shapecli.symbolic.solver.size_simplifier import simplified, solved
from shapecli.symbolic.stretches import Declaration, HintsState, Stretch
from shapecli.symbolic.terms.conditions import Cond, SymBool, both, conjuncts, either, eq, ge, le, negate
from shapecli.symbolic.terms.evaluation import UNDEFINED, evaluate, holds, substitute
from shapecli.symbolic.terms.sizes import Size, SymInt, free_symbols, symbol, symbol_name

MOST_SIDES = 8  # a count with no more values than this is a branch

if TYPE_CHECKING:
    from shapecli.symbolic.guards.explanations import Explanation

LENGTHENINGS = (4, 36, 292, 2340, 18724)


class DataDependent(Exception):
    """A choice that turns on the data. `symbols` are the unbacked symbols in the way."""

    instead: str | None = None  # a rule's template of a call that needs no such choice

    def __init__(self, condition: Cond | Size, symbols: Iterable[str] | None = None) -> None:
        super().__init__(condition)
        self.condition = condition
        self.symbols = tuple(sorted(free_symbols(condition)) if symbols is None else symbols)


class ShapeEnv:
    def __init__(
        self,
        origin: Callable[[], Origin] = Origin,
        forced: Forced | None = None,
        readings: Readings | None = None,
    ) -> None:
        self.held = HeldChoices(readings, self.decide)
        self.origin = origin
        self.choices = Choices(forced)
        self.symbols: dict[str, SymbolInfo] = {}
        self.declared = Declarations()
        self._facts = Facts(self.declared)
        self._hints = Hints(self.declared, self._facts)
        self._facts.sample = self._hints.values
        self.records: list[Record] = []
        self._unbacked_count = 0
        self._answers: dict[SymBool, bool] = {}  # more facts never change these
        self.lessons: list[bool] = []  # for each fact in force, whether it bears on backed symbols
        # The fewest lessons and symbols that there have been since the memo of calls last looked.
        self.low_water: tuple[int, int] | None = None
        self.has_lost_backed = False  # since then
        self._open: dict[SymBool, None] = {}
        self._layouts: dict[SymBool, bool | None] = {}
        self._simplified: dict[SymInt, Size] = {}
        self._about_unbacked: list[tuple[dict[Any, Any], object]] = []  # entries of the three above
        self._reported: list[Guard] | None = None
        self.tidies_guards = True

    def declare(
        self,
        name: str,
        min: int | None = 1,
        max: int | None = None,
        hint: int | None = None,
        span: Span | None = None,
        written: tuple[bool, bool] = (False, False),
    ) -> SymInt:
        """A backed symbol. The caller has checked that `min <= hint <= max`."""
        if name in self.symbols:
            raise ValueError(f"the symbol `{name}` is already declared")
        self.symbols[name] = SymbolInfo(name, True, min, max, hint, span, written)
        self.declared.add(name, (-INF if min is None else min, INF if max is None else max))
        self._hints.add(name, min, max, hint)
        if min is not None and min == max:
            self._facts.replacements[name] = min
        return symbol(name)

    def new_unbacked(self, min: Size | None = None, max: Size | None = None) -> SymInt:
        while (name := f"u{self._unbacked_count}") in self.symbols:
            self._unbacked_count += 1
        made = symbol(name)
        min, max = (None if end is None else self.simplify(end) for end in (min, max))
        self.symbols[name] = SymbolInfo(name, False, min, max)
        low = -INF if min is None else self._interval(min)[0]
        high = INF if max is None else self._interval(max)[1]
        self.declared.add(name, (low, high), unbacked=True)
        bounds = [isinstance(min, SymInt) and ge(made, min), isinstance(max, SymInt) and le(made, max)]
        if symbolic := [bound for bound in bounds if isinstance(bound, SymBool)]:
            self.declared.bounds[name] = symbolic
        return made

    def is_unbacked(self, name: str) -> bool:
        return name in self.declared.unbacked

    def has_unbacked(self, value: object) -> bool:
        unbacked = self.declared.unbacked
        return bool(unbacked) and not unbacked.isdisjoint(free_symbols(value))

    def is_backed(self, cond: Cond) -> bool:
        """Whether it names only backed symbols. It may come from another run, with other unbacked ones."""
        return self.declared.is_backed(cond)

    def has_written_hints(self, value: object) -> bool:
        """Whether the user wrote a hint for every symbol in it."""
        return all(name in self._hints.written for name in free_symbols(value))

    def decide(self, cond: Cond) -> bool | None:
        """True or False for all sizes that the guards so far allow; None if that is not proved."""
        if not isinstance(cond, SymBool):
            return cond
        answer = self._answers.get(cond)
        if answer is None and cond not in self._open:
            answer = decide(self._facts, cond)
            if answer is None:
                self._note(self._open, cond, None)
            else:
                self._answers[cond] = answer
        return answer

    def simplify(self, size: Size) -> Size:
        if not isinstance(size, SymInt):
            return size
        found = self._simplified.get(size)
        if found is None:
            found = simplified(self._facts, size)
            self._note(self._simplified, size, found)
        return found

    def _interval(self, size: Size) -> tuple[float, float]:
        try:
            return self._facts.interval(solved(self._facts, size))
        except UNDEFINED:
            return ANY

    def bounds(self, size: Size) -> tuple[int | None, int | None]:
        """Values that the size never goes beyond. It need not reach them."""
        if not isinstance(size, SymInt):
            return size, size
        low, high = self._interval(size)
        if low < 1 and (size.depth or len(size.terms) > 1) and (low, high) != (0, 0):
            low = next((n for n in (1, 0) if n > low and self.decide(ge(size, n))), low)
        return finite(low), finite(high)

    @overload
    def hinted(self, value: SymBool) -> bool | None: ...
    @overload
    def hinted(self, value: Size | SymBool) -> int | None: ...
    def hinted(self, value: Size | SymBool) -> int | None:
        """The value at the hints, with no guard; None if it depends on the data or is undefined there."""
        if self.has_unbacked(value):
            value = readable(self._facts, value) if isinstance(value, SymBool) else self.simplify(value)
        try:
            return evaluate(value, self._hints.values)
        except (KeyError, *UNDEFINED):
            return None

    def require(self, cond: Cond) -> bool:
        """Rest on the condition from here on. False, and nothing changes, if it cannot be met."""
        answer = self.decide(cond)
        if answer is not None:
            return answer
        assert isinstance(cond, SymBool)
        return self._guard(cond, "requires")

    def require_unless(self, cond: Cond, escape: Cond) -> bool:
        """As `require`. Where the condition is false and `escape` holds is another path, which gets False."""
        if not isinstance(cond, SymBool) or self.decide(cond) is not None or self.has_unbacked(cond):
            return self.require(cond)
        if self.decide(other := both(negate(cond), escape)) is False:
            return self.require(cond)
        return bool(self._choose(cond, {True: cond, False: other}, True, "broadcast"))

    def assume(self, cond: Cond) -> None:
        """Take as a fact, with no guard, what holds by construction."""
        if isinstance(cond, SymBool) and self.decide(cond) is None:
            self._add(cond, readable(self._facts, cond))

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
        first = low or 0
        last = first + MOST_SIDES - 1 if high is None else min(high, first + MOST_SIDES - 1)
        others = [n for n in range(first, last + 1) if self.decide(eq(size, n)) is not False]
        sides = {n: eq(size, n) for n in (value, *others)}
        return self._choose(size, sides, value, "branch" if is_short else "count")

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

    def range_without_data(self, size: Size) -> tuple[Size | None, Size | None]:
        """Bounds in terms of backed symbols."""
        if not self.has_unbacked(size):
            return size, size
        info = self.symbols.get(symbol_name(size) or "")
        ends = zip((info.min, info.max) if info else (None, None), self.bounds(size))
        low, high = (known if end is None or self.has_unbacked(end) else end for end, known in ends)
        return low, high

    def hinted_when_long(self, cond: SymBool, sizes: Iterable[Size]) -> bool | None:
        """As `hinted`, with the hints raised until the condition's symbols and the sizes are at least 2."""
        answer, values = self.hinted(cond), self._hints.values
        if answer is None or self.has_unbacked(cond):
            return answer
        wanted = [*map(symbol, cond.symbols), *[size for size in sizes if isinstance(size, SymInt)]]
        short = [size for size in wanted if self.hinted(size) in (0, 1) and self._interval(size)[1] >= 2]
        tops = {name: self._interval(symbol(name))[1] for size in short for name in size.symbols}
        for extra in LENGTHENINGS if short and not any(map(self.is_unbacked, tops)) else ():
            raised = values | {name: int(min(values[name] + extra, top)) for name, top in tops.items()}
            if all(holds(ge(size, 2), raised) for size in short):
                return holds(cond, raised)
        return answer

    def decide_layout(self, cond: Cond) -> bool | None:
        """As `decide`, for sizes at which every symbol that can be 2 or more is."""
        answer = self.decide(cond)
        if answer is not None:
            return answer
        assert isinstance(cond, SymBool)
        if cond not in self._layouts:
            facts = self._facts
            names = cond.symbols | free_symbols(in_user_symbols(facts, reduce(facts, cond)))
            spans = {symbol(name): self._interval(symbol(name)) for name in sorted(names)}
            small = [size for size, (low, high) in spans.items() if 0 <= low < 2 <= high]
            if small:
                sample = facts.sample
                with facts.trial():
                    if sample is not None and all(sample.get(size.name, 2) >= 2 for size in small):
                        facts.sample = sample
                    if learn(facts, both(*[ge(size, 2) for size in small])):
                        answer = decide(facts, cond)
            self._note(self._layouts, cond, answer)
        return self._layouts[cond]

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

    def _note(self, memo: dict[Any, Any], question: object, answer: object) -> None:
        memo[question] = answer
        if self.has_unbacked(question):
            self._about_unbacked.append((memo, question))

    def _changed(self, only_unbacked: bool = False) -> None:
        if only_unbacked:
            for memo, question in self._about_unbacked:
                memo.pop(question, None)
        else:
            self._open, self._layouts, self._simplified = {}, {}, {}
        self._about_unbacked, self._reported = [], None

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

    def symbols_after(self, count: int) -> list[SymbolInfo]:
        return list(islice(reversed(self.symbols.values()), len(self.symbols) - count))[::-1]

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

    def leave_hints(self) -> None:
        """From here on they move like default ones: the path is not the one that they were written for."""
        self._hints.written = {}

    def hints_now(self) -> HintsState:
        return HintsState(dict(self._hints.values), self._hints.written, self._facts.sample is not None)

    def restore_hints(self, state: HintsState) -> None:
        hints = self._hints
        hints.values.update(state.values)
        hints.written, self._facts.sample = state.written, hints.values if state.is_sample else None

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

    def suppose(self, cond: Cond) -> None:
        """Take as a fact, with no guard, what will be taken back."""
        if isinstance(cond, SymBool) and self.hinted(cond) is False:
            self._hints.written = {}  # they take the other side, so they say nothing about this one
        self.assume(cond)

    def proves(self, given: Iterable[Cond], cond: Cond) -> bool:
        """Whether the condition follows from the facts and what is given."""
        with self._facts.trial():
            return not all(learn(self._facts, fact) for fact in given) or decide(self._facts, cond) is True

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

    def impose(self, record: Record) -> None:
        """Add a guard that was found on the side, whatever the hints say to it."""
        if self.decide(record.condition) is None:
            self._guard(record.condition, record.kind, at_any_hints=True, origin=record.origin)

    def without_guards(self) -> ShapeEnv:
        """A new environment with the same symbols."""
        env = ShapeEnv()
        for name, info in self.symbols.items():
            if info.backed:
                assert not isinstance(info.min, SymInt) and not isinstance(info.max, SymInt)
                env.declare(name, info.min, info.max, None, info.span, info.written)
            else:
                env.symbols[name] = info
                env.declared.add(name, self.declared.ranges[name], unbacked=True)
        env.declared.bounds = self.declared.bounds
        return env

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

    def implies(self, conds: Iterable[Cond], cond: Cond) -> bool:
        """Whether the declared ranges and `conds` alone prove `cond`."""
        facts = Facts(self.declared)
        return not all(learn(facts, given) for given in conds) or decide(facts, cond) is True

    def show(self, cond: Cond) -> str:
        """The condition as a guard would read; as it was asked, if it is already settled."""
        for facts in (self._facts, Facts(self.declared)):
            text = readable(facts, cond)
            if isinstance(text, SymBool):
                return str(text)
        return str(cond)
