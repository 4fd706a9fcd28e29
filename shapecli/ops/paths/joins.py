"""One state for all the arms of a branch. Sizes on which the data makes them differ become unbacked."""

from __future__ import annotations

from collections.abc import Sequence

from shapecli.ops.paths.ledger import Ledger
from shapecli.ops.paths.states import Apart, OldObjects, States
from shapecli.ops.paths.timeline import Outcome, Timeline
from shapecli.symbolic import (
    Cond,
    Size,
    SymBool,
    SymFloat,
    both,
    either,
    eq,
    free_symbols,
    negate,
    size_max,
    size_min,
    unknown_float,
)
from shapecli.symbolic.held import UNITS, Doubt, Doubts
from shapecli.tensor import FakeTensor, Metadata, Storage
from shapecli.tensor.layout import memory_order, strides_in_order


class Join(States):
    def __init__(
        self, timeline: Timeline, outcomes: Sequence[Outcome], old_objects: OldObjects, ledger: Ledger
    ) -> None:
        super().__init__(timeline, outcomes, old_objects)
        self._ledger = ledger
        self._turns = [[choice for choice in outcome.choices if choice.is_turn] for outcome in outcomes]
        counters = self.env.choices.counters
        self._parting = _parting_keys(outcomes)
        open_turns = [choice for turns in self._turns for choice in turns if choice.key in self._parting]
        self._is_on_data = all(c.on_data and not c.taken.symbols <= counters for c in open_turns)
        self._is_users = any(choice.asker.is_users for choice in open_turns)
        self._widened: dict[tuple[Size, ...], Size] = {}
        self.resizing: set[int] = set()  # the ways whose formula took the place of another's

    def condition_of(self, way: int) -> Cond:
        return both(*[choice.taken for choice in self._turns[way] if choice.key in self._parting])

    def forget(self) -> None:
        self.blur()
        super().forget()

    def forget_elements(self, storages: Sequence[Storage]) -> None:
        # As with plain integers: they may be positions, and those that are unknown pass every check.
        are_integers = any(storage.allocated.dtype.is_integer for storage in storages)
        if are_integers and self._is_users and not self._is_on_data:
            raise Apart
        self.forget()

    def blur(self) -> None:
        if self._ledger.is_exact:
            raise Apart

    def are_new(self, tensors: Sequence[FakeTensor]) -> bool:
        # Telling a new view from an old one takes a walk over the heap, which only an exact join is worth.
        return super().are_new(tensors) or (self._ledger.is_exact and not any(map(self._is_old, tensors)))

    def _holds(self, way: int, condition: Cond) -> bool:
        facts = [record.condition for record in self.outcomes[way].stretch.records]
        return condition is True or self.env.proves(facts, condition)

    def _common(self, sizes: Sequence[Size], unless: Sequence[Cond] = ()) -> Size | None:
        """One of the formulas, if it is right on every way. `s` stands for 1 where `s == 1`."""
        for candidate in dict.fromkeys(sizes):
            excuses = unless or [False] * len(sizes)
            claims = (either(eq(candidate, size), excuse) for size, excuse in zip(sizes, excuses))
            if self._is_shared(candidate) and all(
                self._holds(way, claim) for way, claim in enumerate(claims)
            ):
                return candidate
        return None

    def _is_shared(self, size: Size) -> bool:
        """A symbol that one arm made means nothing on the others."""
        made = [free_symbols(size) & outcome.stretch.symbols.keys() for outcome in self.outcomes]
        return all(names == made[0] for names in made)

    def size(self, sizes: Sequence[Size], role: str) -> Size:
        if all(size == sizes[0] for size in sizes):
            return sizes[0]
        key = tuple(sizes)
        if key not in self._widened:
            common = self._common(sizes)
            self.resizing.update(
                way for way, size in enumerate(sizes) if size == common and role != "an offset"
            )
            self._widened[key] = self._unbacked(sizes, role) if common is None else common
        return self._widened[key]

    def _unbacked(self, sizes: Sequence[Size], role: str) -> Size:
        env = self.env
        if not self._is_on_data and not all(map(env.has_unbacked, sizes)):
            raise Apart
        if (
            any(not env.choices.counters.isdisjoint(free_symbols(size)) for size in sizes)
            and not self._is_on_data
        ):
            raise Apart
        self.forget()
        lows, highs = zip(*map(env.range_without_data, sizes))
        low = None if None in lows else size_min(*lows)
        high = None if None in highs else size_max(*highs)
        if role != "a number" and (low is None or not env.decide(low >= 0)):
            low = 0
        shown = " or ".join(map(str, list(dict.fromkeys(sizes))[:3]))
        made = self.timeline.context.fates.make(low, high, f"{shown}, by the branch taken")
        made.maker = "a branch"
        made.stands_for_arms = self._is_users
        value: Size = made.value
        return value

    def truth(self, conditions: Sequence[Cond]) -> Cond:
        if self.timeline.context.dispatcher.tracer and bool in map(type, conditions):
            raise Apart  # a tracer tells a real bool from a symbolic one
        return either(*[both(self.condition_of(way), value) for way, value in enumerate(conditions)])

    def real(self, numbers: Sequence[float | SymFloat]) -> SymFloat:
        if not self._is_on_data:
            raise Apart
        self.forget()
        return unknown_float()

    def layout(self, metas: Sequence[Metadata]) -> Metadata:
        first = metas[0]
        shape = tuple(self.size(column, "a size") for column in zip(*(meta.shape for meta in metas)))
        offset = self.size([meta.offset for meta in metas], "an offset")
        strides = [
            self._common([meta.stride[dim] for meta in metas], [meta.shape[dim] <= 1 for meta in metas])
            for dim in range(len(shape))
        ]
        if None not in strides:
            stride = tuple(size for size in strides if size is not None)
        else:
            order = next(
                (o for meta in metas if self._are_packed(metas, o := memory_order(self.env, meta))), None
            )
            if order is None:
                raise Apart
            stride = strides_in_order(shape, order)
        doubts = self._doubts_of_units(metas, stride).union(*[meta.doubts for meta in metas])
        joined = first._replace(shape=shape, stride=stride, offset=offset, doubts=doubts)
        return first if joined == first else joined

    def _doubts_of_units(self, metas: Sequence[Metadata], stride: Sequence[Size]) -> Doubts:
        """The ways on which a dimension of 1 has another stride. They stay apart once that is read."""
        doubts = set()
        for way, meta in enumerate(metas):
            elsewhere = negate(self.condition_of(way))
            if not isinstance(elsewhere, SymBool) or self.env.has_unbacked(elsewhere):
                continue
            if not self._holds(way, both(*map(eq, meta.stride, stride))):
                if self.env.held.is_firm(elsewhere):
                    raise Apart
                doubts.add(Doubt(elsewhere, UNITS))
        return frozenset(doubts)


def _parting_keys(outcomes: Sequence[Outcome]) -> set[object]:
    """Of the choices on which the ways part."""
    ways = [{(choice.key, choice.answer) for choice in outcome.choices} for outcome in outcomes]
    return {key for key, _ in set.union(*ways) - set.intersection(*ways)}
