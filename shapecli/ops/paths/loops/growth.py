"""The state after any number of turns, guessed from one, and the check that a further turn keeps to it."""

from __future__ import annotations

from collections.abc import Sequence

from shapecli.ops.paths.states import Apart, OldObjects, States
from shapecli.ops.paths.timeline import Outcome, Timeline
from shapecli.symbolic import (
    Cond,
    Size,
    SymFloat,
    either,
    eq,
    free_symbols,
    substitute,
    symbol_name,
    unknown_float,
)
from shapecli.tensor import Metadata
from shapecli.tensor.doubts import about_long_strides
from shapecli.tensor.dtypes import BOOL
from shapecli.tensor.layout import memory_order, strides_in_order


class _OfTurns(States):
    first_may_be_old = True  # it is what a turn replaces


class Growth(_OfTurns):
    """Each size grows as it did in the first turn. One that took a value from the data may be anything."""

    def __init__(
        self, timeline: Timeline, before: Outcome, after: Outcome, old_objects: OldObjects, turns: Size
    ) -> None:
        super().__init__(timeline, [before, after], old_objects)
        self._turns = turns
        self._made_in_turn = after.stretch.symbols.keys()
        self._sizes: dict[tuple[Size, ...], Size] = {}
        self.arbitrary: set[str] = set()

    def condition_of(self, way: int) -> Cond:
        return self._turns > 0 if way else self._turns <= 0

    def size(self, sizes: Sequence[Size], role: str) -> Size:
        before, after = key = tuple(sizes)
        if self._made_in_turn.isdisjoint(free_symbols(after)):
            return self.env.simplify(before + (after - before) * self._turns)
        if key not in self._sizes:
            self.forget()
            low = None if role == "a number" else 0
            made = self.timeline.context.fates.make(low, None, f"{role} after some turns of a loop")
            made.maker, made.stands_for_arms = "a loop", self.env.choices.asker().is_in_project
            self.arbitrary.add(made.name)
            self._sizes[key] = made.value
        return self._sizes[key]

    def truth(self, conditions: Sequence[Cond]) -> Cond:
        if self._made_in_turn.isdisjoint(free_symbols(conditions[1])):
            raise Apart
        flag: Cond = self.timeline.context.fates.make_number(BOOL, "a flag after some turns of a loop")
        self.arbitrary |= free_symbols(flag)
        return flag

    def real(self, numbers: Sequence[float | SymFloat]) -> SymFloat:
        self.forget()
        return unknown_float()

    def layout(self, metas: Sequence[Metadata]) -> Metadata:
        before, after = metas
        shape = tuple(self.size(pair, "a size") for pair in zip(before.shape, after.shape))
        offset = self.size((before.offset, after.offset), "an offset")
        typical = dict.fromkeys(self._made_in_turn, 2)
        order = memory_order(
            self.env, after._replace(stride=tuple(substitute(n, typical) for n in after.stride))
        )
        if self._are_packed([before], order) and after.stride == strides_in_order(after.shape, order):
            stride = strides_in_order(shape, order)
        elif before.stride == after.stride:
            stride = before.stride
        else:
            raise Apart
        return after._replace(shape=shape, stride=stride, offset=offset, doubts=before.doubts | after.doubts)


class Check(_OfTurns):
    """Whether the guess for one more turn covers what a turn makes of the guess. Its facts are in force."""

    def __init__(
        self, timeline: Timeline, guess: Outcome, found: Outcome, old_objects: OldObjects, arbitrary: set[str]
    ) -> None:
        super().__init__(timeline, [guess, found], old_objects)
        self._arbitrary = arbitrary
        self._values: dict[str, Size] = {}

    def condition_of(self, way: int) -> Cond:
        return not way

    def size(self, sizes: Sequence[Size], role: str) -> Size:
        guess, found = sizes
        if (name := symbol_name(guess)) in self._arbitrary:
            # Sizes that share a symbol must go on being equal.
            guess = self._values.setdefault(name or "", found)
        if guess != found and not self.env.decide(eq(guess, found)):
            raise Apart
        return sizes[0]

    def truth(self, conditions: Sequence[Cond]) -> Cond:
        if self._arbitrary.isdisjoint(free_symbols(conditions[0])):
            raise Apart
        return conditions[0]

    def real(self, numbers: Sequence[float | SymFloat]) -> SymFloat:
        if not isinstance(numbers[0], SymFloat) or numbers[0].known:
            raise Apart
        return numbers[0]

    def layout(self, metas: Sequence[Metadata]) -> Metadata:
        guess, found = metas
        for pair in (*zip(guess.shape, found.shape), (guess.offset, found.offset)):
            self.size(pair, "a size")
        rows = zip(found.shape, guess.stride, found.stride)
        are_equal = all(self.env.decide(either(size <= 1, eq(a, b))) for size, a, b in rows)
        if not are_equal and not self._are_packed(metas, memory_order(self.env, guess)):
            raise Apart
        self.env.held.mark_read(about_long_strides(found) - guess.doubts)
        return guess
