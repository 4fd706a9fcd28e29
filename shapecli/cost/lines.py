"""One way through a log, laid out as a row of moments with the blocks that are alive at each."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from shapecli.cost.amounts import sum_below
from shapecli.cost.events import Bill, Block, Gate, Kind, Log, Moment, Turns, Ways
from shapecli.symbolic import Cond, Size, free_symbols, total

if TYPE_CHECKING:
    from shapecli.ops.modules import ModuleCall

Choose = Callable[[Ways], int]
Charges = dict["ModuleCall | None", list[Size]]  # FLOPs, by the innermost module


class Life(NamedTuple):
    block: Block
    maker: Moment
    start: int  # the first moment with it
    end: int  # and the first without
    size: Size
    kind: Kind
    is_saved: bool


class Line:
    def __init__(self, log: Log, choose: Choose, *, passes: Size = 1) -> None:
        """The backward pass goes through each call so many times."""
        self._choose = choose
        self.moments: list[Moment] = []
        self.charges: Charges = defaultdict(list)
        self._births: dict[Block, int] = {}
        self._ends: dict[Block, int] = {}  # of those that only the machinery of loops kept
        self._heirs: list[tuple[Block, Block]] = []
        self._taken: dict[tuple[Cond, ...], set[int]] = defaultdict(set)  # the ways at each kind of branch
        self._open: dict[Gate | None, bool] = {None: True}
        self._lay(log, passes)

    def _is_open(self, gate: Gate | None) -> bool:
        if gate is not None and gate not in self._open:
            is_taken = gate.arm is None or gate.arm[1] in self._taken.get(gate.arm[0], [gate.arm[1]])
            self._open[gate] = is_taken and sum(map(self._is_open, gate.sources)) >= gate.needed
        return self._open[gate]

    def _lay(self, log: Log, passes: Size) -> None:
        for event in log:
            if isinstance(event, Block | Moment | Bill) and not self._is_open(event.gate):
                continue
            if type(event) is Block:
                self._births[event] = len(self.moments)
            elif type(event) is Moment:
                self.moments.append(event)
                if event.flops != 0:
                    self.charges[event.module].append(event.flops)
            elif type(event) is Bill:
                self.charges[event.module].append(event.paid * passes)
            elif type(event) is Ways:
                way = self._choose(event)
                self._taken[event.conditions].add(way)
                self._lay(event.logs[way], passes)
                self._heirs += [(parts[way], stand_in) for stand_in, parts in event.stand_ins]
            elif type(event) is Turns:
                self._lay_turns(event, passes)

    def _lay_turns(self, turns: Turns, passes: Size) -> None:
        """The first turn holds the most if sizes shrink, and the last if they grow."""
        first = Line(turns.first, self._choose)
        for block, start in first._births.items():
            self._births[block] = len(self.moments) + start
            self._ends[block] = len(self.moments) + len(first.moments)
        self.moments += first.moments
        self._lay(turns.last, passes * (turns.before_last + 1))
        for module, flops in self._earlier_flops(turns).items():
            self.charges[module].append(flops)

    def _earlier_flops(self, turns: Turns) -> dict[ModuleCall | None, Size]:
        """Of the forward pass in all turns but the last. Without a closed form, each counts as the last."""
        sums = {}
        for module, charges in Line(turns.general, self._choose, passes=0).charges.items():
            found = sum_below(total(charges), turns.counter, turns.before_last)
            if found is None or not free_symbols(total(charges)).isdisjoint(
                {*turns.symbols} - {turns.counter}
            ):
                last = Line(turns.last, self._choose, passes=0).charges
                return {module: total(own) * turns.before_last for module, own in last.items()}
            sums[module] = found
        return sums

    def lives(self, size_of: Callable[[Block], Size]) -> list[Life]:
        """Of the blocks that any moment has. One lives on in what stands in for it after a join."""
        fates = {block: (block.died, block.is_saved) for block in self._births}
        for block, heir in reversed(self._heirs):
            own, later = (fates.get(one, (one.died, one.is_saved)) for one in (block, heir))
            fates[block] = max(own[0], later[0]), own[1] or later[1]
        ticks, lives = [moment.tick for moment in self.moments], []
        for block, start in self._births.items():
            died, is_saved = fates[block]
            end = min(bisect_left(ticks, died), self._ends.get(block, len(ticks)))
            if start < end:
                is_saved = is_saved and block.kind != "parameters" and block not in self._ends
                lives.append(
                    Life(block, self.moments[start], start, end, size_of(block), block.kind, is_saved)
                )
        return lives
