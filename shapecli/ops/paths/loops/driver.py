"""Running a loop whose count is symbolic: all turns at once where that can be proved, else one by one."""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence
from itertools import count as upwards
from typing import TYPE_CHECKING

from shapecli import codes
from shapecli.findings import Failure
from shapecli.lang import Value
from shapecli.lang.frames import BREAK, Evaluate, Frame
from shapecli.lang.journal import Irreversible
from shapecli.lang.regions import Extent
from shapecli.lang.runtime.comparisons import as_condition
from shapecli.ops.paths.loops.induction import Induction
from shapecli.ops.paths.loops.joining import expect_series
from shapecli.ops.paths.loops.series import Counted, choose, new_series, single
from shapecli.symbolic import Size, SymBool, both, evaluate
from shapecli.symbolic.algebra.kinds import GE
from shapecli.symbolic.choices import Choice, Infeasible

if TYPE_CHECKING:
    from shapecli.ops.paths.explorer import Explorer

_PEELED = 3  # the first turns often differ from the rest: `total = 0`, or `if t == 0`
_MOST_TURNS_ON_DATA = 6
_MOST_TURNS_ON_SIZES = 14  # unless the hints take more


class Loop:
    def __init__(self, explorer: Explorer, frame: Frame, extent: Extent, *, gathers: bool = False) -> None:
        explorer.note_loop(frame, extent)
        self._explorer = explorer
        self._context = explorer.context
        self._env = explorer.context.env
        self._frame = frame
        self._extent = extent
        self._of_turn = extent.as_kind("value" if gathers else "turn")
        self._gathers = gathers
        self._gathered: list[Counted] = []
        self._may_break = False

    def gather(self, items: Counted, element: Callable[[Value], Value]) -> Value:
        self.over(items, element)
        if all(part.length == 1 for part in self._gathered):
            return [part.item(0) for part in self._gathered]
        expect_series(self._context)
        return new_series(self._context, list, self._gathered)

    def over(self, items: Counted, turn: Callable[[Value], Value]) -> Value:
        env, count = self._env, items.length
        for done in upwards():
            if not choose(env, count > done):
                return None
            if type(count := env.simplify(count)) is not int:
                if done < _PEELED:
                    is_proved, signal = self._all_turns(count - done, lambda n: turn(items.item(n + done)))  # noqa: B023
                    if is_proved:
                        return signal
                else:
                    count = env.specialize(count)
            result = self._one_turn(lambda: turn(items.item(done)))  # noqa: B023
            if self._gathers:
                self._gathered.append(single(result))
            elif result is not None:
                return result
        raise AssertionError

    def _one_turn(self, work: Callable[[], Value]) -> Value:
        return self._explorer.run(self._frame, lambda frame: work(), self._of_turn)

    def _is_by_data(self, choices: Sequence[Choice]) -> bool:
        counters = self._env.choices.counters
        return any(c.is_turn and c.on_data and not c.taken.symbols <= counters for c in choices)

    def _all_turns(
        self, count: Size, turn: Callable[[Size], Value], *, is_open: bool = False
    ) -> tuple[bool, Value]:
        """Whether they could be checked at once, and if so, the signal of the last."""
        explorer, made = self._explorer, self._env.choices.made
        if explorer.ledger.unrolls:
            return False, None
        can_break = not getattr(self._extent.node, "orelse", None)

        def unbroken(number: Size) -> Value:
            """A turn that the data ends the loop with is one more way to get through the last turn."""
            before = len(made)
            signal = turn(number)
            if signal is BREAK and can_break and self._is_by_data(made[before:]):
                self._may_break = True
                return None
            return signal

        self._may_break = False
        induction = Induction(
            lambda: explorer.timeline(self._frame, self._extent),
            explorer.ledger,
            lambda: explorer.old_objects(self._frame),
            self._extent.node,
            self._extent.liveness(explorer.outputs),
            lambda number: self._one_turn(lambda: unbroken(number)),
            count,
            gathers=self._gathers,
        )
        if not induction.prove() or (is_open and not self._may_break):
            return False, None
        before_last: Size = count - 1
        if self._may_break and not is_open:
            before_last = self._unbacked(0, before_last, "the turns before the one that ends the loop")
        result = induction.run_last_turn(before_last)
        if induction.items is not None:
            self._gathered += [induction.items.counted(before_last), single(result)]
        return True, None if self._gathers else result

    def _unbacked(self, low: int, high: Size | None, role: str) -> Size:
        made = self._context.fates.make(low, high, role)
        made.maker = "a loop"
        value: Size = made.value
        return value

    def while_(self, test: Evaluate, body: Evaluate) -> Value:
        """From the start of a turn whose test has been found true."""
        frame, it, made = self._frame, self._context.interpreter, self._env.choices.made
        node = self._extent.node
        assert isinstance(node, ast.While)

        def holds() -> bool:
            value = test(frame)
            frame.at = node.test
            return it.truth(value)

        def turn(number: Size) -> Value:
            return body(frame) if holds() else BREAK

        on_data = on_sizes = 0
        for done in upwards():
            before = len(made)
            if (signal := self._one_turn(lambda: body(frame))) is not None:
                return signal
            is_by_data = self._is_by_data(made[before:])
            if done < _PEELED:
                count = None if is_by_data else self._turns_left(test, body)
                if count is None and (is_by_data or self._tests_data(test)):
                    timeline = self._explorer.timeline(frame, self._extent)
                    count = self._unbacked(1, None, "the number of turns")
                    if self._all_turns(count, turn, is_open=True)[0]:
                        return BREAK
                    if timeline.can_rewind() and not self._env.choices.made[timeline.mark.env.choices :]:
                        timeline.rewind()
                elif count is not None and choose(self._env, count > 0):
                    is_proved, signal = self._all_turns(count, turn)
                    if is_proved and (signal is not None or self._may_break):
                        return BREAK if signal is None else signal
            before, hints = len(made), self._env.hints_now().values
            if not holds():
                return None
            chosen = [choice.taken for choice in made[before:] if self._env.is_backed(choice.taken)]
            on_sizes += bool(chosen)
            if on_sizes >= _MOST_TURNS_ON_SIZES and not evaluate(both(*chosen), hints):
                message = f"this loop changes its sizes irregularly for over {_MOST_TURNS_ON_SIZES} turns"
                raise Failure(codes.UNSUPPORTED, message)
            on_data += is_by_data or self._is_by_data(made[before:])
            if on_data > _MOST_TURNS_ON_DATA:
                message = f"the data may keep this loop changing shapes for over {_MOST_TURNS_ON_DATA} turns"
                raise Failure(codes.UNSUPPORTED, message)
        raise AssertionError

    def _peek(self, work: Callable[[], Value]) -> Value:
        """What `work` would give, without its effects."""
        timeline = self._explorer.timeline(self._frame, self._extent)
        try:
            with self._explorer.ledger.on_the_side(self._context.interpreter, self._env):
                outcome = timeline.trial(work)
        except (Infeasible, Irreversible):
            return None
        return None if outcome.raised or outcome.dead_end else outcome.result

    def _condition(self, test: Evaluate) -> Value:
        return as_condition(self._context.interpreter, test(self._frame))

    def _tests_data(self, test: Evaluate) -> bool:
        env = self._env
        return (
            self._peek(lambda: env.has_unbacked(self._condition(test))) is True
            and env.choices.asker().follows_data
        )

    def _turns_left(self, test: Evaluate, body: Evaluate) -> Size | None:
        """Where the test says that a gap is not negative, and each turn takes the same from it."""
        env = self._env

        def gaps() -> Value:
            first = self._condition(test)
            if not isinstance(first, SymBool) or first.kind != GE or env.has_unbacked(first):
                return None
            env.suppose(first)
            return body(self._frame) is None and (first, self._condition(test))

        found = self._peek(gaps)
        if not isinstance(found, tuple) or not isinstance(found[1], SymBool) or found[1].kind != GE:
            return None
        step = found[0].size - found[1].size
        return env.simplify(found[0].size // step + 1) if isinstance(step, int) and step > 0 else None
