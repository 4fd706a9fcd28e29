"""The cost of one metered run: a case for each way that its branches on sizes can go."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from typing import TYPE_CHECKING, NamedTuple

from shapecli.cost.amounts import Probes, largest_of, upper_bound
from shapecli.cost.events import Block, Log, Turns, Ways
from shapecli.cost.lines import Choose, Line
from shapecli.cost.peaks import Levels, Summit, size_of
from shapecli.cost.pieces import Conditions, region_of, value_at
from shapecli.symbolic import Cond, Region, ShapeEnv, Size, SymBool, negate, size_max, total
from shapecli.symbolic.choices import turns_of
from shapecli.symbolic.terms.conditions import conjuncts

if TYPE_CHECKING:
    from shapecli.cost.meter import Meter
    from shapecli.ops.modules import ModuleCall

_MOST_CASES = 8  # beyond those, a branch on sizes counts like one on data
_LINES = ((0, 0), (1, 0), (2, 0), (0, 1), (0, 2))  # a field of `_Weight`, and a rank by it
_MOST_LATE = 0.05


class Case(NamedTuple):
    conditions: Conditions
    parameters: Size
    flops: Size
    saved_bytes: Size
    peak_bytes: Size
    summits: Sequence[Summit]


class Share(NamedTuple):
    """Of one call of a module, with the calls within it."""

    flops: Size
    saved_bytes: Size
    peak_bytes: Size


class _Weight(NamedTuple):
    """Of one arm of a branch, at the hints."""

    flops: int
    left_bytes: int
    peak_bytes: int


class Account:
    def __init__(self, meter: Meter, env: ShapeEnv) -> None:
        self.env = env
        self.gaps = list(meter.gaps)
        self.has_backward = meter.gradients.passes > 0
        self._log, self._calls = list(meter.log), meter.calls
        self._parameters = upper_bound(env, total(meter.memory.parameter_sizes))
        self._bounded = cache(lambda size: upper_bound(env, size))
        self._sizes: dict[object, Size] = {}
        self._splits = 0
        self.is_exact = True  # no block that dies late bears on a figure
        self._first: tuple[Line, Levels] | None = None
        own = self._on_sizes(*[turn.condition for turn in turns_of(env.choices.made)])
        self.cases = list(self._cases(own))

    @property
    def is_overstated(self) -> bool:
        """Whether blocks that die late are much of the peak at the hints."""
        summit, hints = self.cases[0].summits[0], self.env.hints_now().values
        late = size_of(life for life in summit.lives if life.block.is_late)
        return (value_at(late, hints) or 0) > _MOST_LATE * (value_at(summit.size, hints) or 0)

    def _on_sizes(self, *conditions: Cond) -> Conditions:
        parts = (part for whole in conditions if isinstance(whole, SymBool) for part in conjuncts(whole))
        return tuple(part for part in parts if isinstance(part, SymBool) and self.env.is_backed(part))

    def _total(self, sizes: Iterable[Size]) -> Size:
        return total([self._bounded(size) * count for size, count in Counter(sizes).items()])

    def _size(self, block: Block) -> Size:
        key = block.meta, block.earlier
        if key not in self._sizes:
            self._sizes[key] = self._bounded(block.size)
        return self._sizes[key]

    def _cases(self, known: Conditions) -> Iterator[Case]:
        """That of the hints comes first, and is never cut short."""
        region = region_of(self.env, known)
        condition = next(self._open_conditions(self._log, region), None)
        is_at_hints = self._first is None
        if condition is None or (self._splits >= _MOST_CASES - 1 and not is_at_hints):
            yield self._case(known, region)
            return
        self._splits += 1
        sides = [condition, negate(condition)]
        for side in sides if self.env.hinted(condition) is not False else reversed(sides):
            assert isinstance(side, SymBool)
            yield from self._cases((*known, side))

    def _possible(self, conditions: Sequence[Cond], region: Region) -> list[int]:
        possible = [
            way
            for way, condition in enumerate(conditions)
            if not any(region.proves(negate(part)) for part in self._on_sizes(condition))
        ]
        return possible or [0]

    def _open_conditions(self, log: Log, region: Region) -> Iterator[SymBool]:
        for event in log:
            if type(event) is Turns:
                for turn in (event.last, event.general):
                    yield from self._open_conditions(turn, region)
            elif type(event) is Ways:
                possible = self._possible(event.conditions, region)
                for way in possible if len(possible) > 1 else ():
                    parts = self._on_sizes(event.conditions[way])
                    yield from (p for p in parts if p not in region.conds and not region.proves(p))
                for way in possible:
                    yield from self._open_conditions(event.logs[way], region)

    def _lines(self, region: Region) -> list[Line]:
        """Where the data chooses: through the dearest arm of each branch by each measure, then the next."""
        weights: dict[int, dict[int, _Weight]] = {}  # of the possible ways, for each branch that has several
        possible = cache(lambda conditions: self._possible(conditions, region))

        def ranked(ways: Ways, measure: int) -> list[int]:
            choices = possible(ways.conditions)
            if len(choices) == 1:
                return choices
            if id(ways) not in weights:
                weights[id(ways)] = {way: self._weight(ways, way, partial(choose, 0, 0)) for way in choices}
            own = weights[id(ways)]
            return sorted(own, key=lambda way: (own[way][measure], own[way]), reverse=True)

        def choose(measure: int, rank: int, ways: Ways) -> int:
            order = ranked(ways, measure)
            return order[min(rank, len(order) - 1)]

        lines = {}
        for measure, rank in _LINES:
            line = Line(self._log, partial(choose, measure, rank))
            lines[tuple(moment.tick for moment in line.moments)] = line
            if not weights:
                break
        return list(lines.values())

    def _weight(self, ways: Ways, way: int, choose: Choose) -> _Weight:
        line = Line(ways.logs[way], choose)
        lives, heirs = line.lives(self._size), {parts[way] for _, parts in ways.stand_ins}
        flops = self._total(size for sizes in line.charges.values() for size in sizes)
        probes = Probes(self.env, {flops, *[life.size for life in lives]})
        left = [life for life in lives if life.is_saved or life.block in heirs]
        most = Levels(line.moments, lives, probes).summits()[0].size if line.moments else 0
        return _Weight(*[probes.values(size)[0] for size in (flops, size_of(left), most)])

    def _case(self, conditions: Conditions, region: Region) -> Case:
        flops, saved, summits = [], [], []
        for line in self._lines(region):
            lives = line.lives(self._size)
            levels = Levels(line.moments, lives, Probes(self.env, {life.size for life in lives}))
            self._first = self._first or (line, levels)
            flops.append(self._total(size for sizes in line.charges.values() for size in sizes))
            saved.append(size_of(life for life in lives if life.is_saved))
            summits += (own := levels.summits())
            counted = [[life for life in lives if life.is_saved], *[summit.lives for summit in own]]
            self.is_exact &= not any(
                life.block.is_late and life.size != 0 for some in counted for life in some
            )
        sizes = [summit.size for summit in summits]
        peak = size_max(*sizes) if len(flops) == 1 else largest_of(self.env, sizes)
        return Case(
            conditions,
            self._parameters,
            largest_of(self.env, flops),
            largest_of(self.env, saved),
            peak,
            summits,
        )

    def shares(self) -> list[tuple[ModuleCall, Share]]:
        """In the case of the hints, and in the order of the calls. A block is its maker's."""
        assert self._first is not None
        line, levels = self._first
        flops: dict[ModuleCall, list[Size]] = defaultdict(list)
        saved: dict[ModuleCall, list[Size]] = defaultdict(list)
        moments: dict[ModuleCall, list[int]] = defaultdict(list)
        for module, sizes in line.charges.items():
            for call in _with_callers(module):
                flops[call] += sizes
        for life in levels.lives:
            for call in _with_callers(life.maker.module) if life.is_saved else ():
                saved[call].append(life.size)
        for position, moment in enumerate(line.moments):
            for call in _with_callers(moment.module):
                moments[call].append(position)

        def peak(call: ModuleCall) -> Size:
            return (
                size_max(*[summit.size for summit in levels.summits(moments[call])]) if moments[call] else 0
            )

        return [
            (call, Share(self._total(flops[call]), total(saved[call]), peak(call))) for call in self._calls
        ]


def _with_callers(call: ModuleCall | None) -> Iterator[ModuleCall]:
    while call is not None:
        yield call
        call = call.caller
