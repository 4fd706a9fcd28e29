"""One way through a log, laid out as a row of moments with the blocks that are alive at each."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from shapecli.cost.events import Bill, Block, Gate, Kind, Log, Moment, Turns, Ways
from shapecli.cost.turns import in_earlier_turns
from shapecli.symbolic import Cond, Size, total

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
    def __init__(self, log: Log, choose: Choose, outer: Line | None = None) -> None:
        """The log may be that of one turn on an `outer` line."""
        self._choose = choose
        self.moments: list[Moment] = []
        self.charges: Charges = defaultdict(list)
        self._births: dict[Block, int] = {}
        self._ends: dict[Block, int] = {}  # of those that only the machinery of loops kept
        self._heirs: list[tuple[Block, Block]] = []
        self._taken: dict[tuple[Cond, ...], set[int]] = defaultdict(set)  # the ways at each kind of branch
        self._open: dict[Gate | None, bool] = {None: True}
        self._bills: set[Bill] = set()  # a pass also goes through calls of other arms, and of trials
        self._outer = outer
        if outer is not None:
            self._taken.update({conditions: set(ways) for conditions, ways in outer._taken.items()})
        self._lay(log)

    def _is_open(self, gate: Gate | None) -> bool:
        if gate is not None and gate not in self._open:
            is_taken = gate.arm is None or gate.arm[1] in self._taken.get(gate.arm[0], [gate.arm[1]])
            self._open[gate] = is_taken and sum(map(self._is_open, gate.sources)) >= gate.needed
        return self._open[gate]

    def _has(self, bill: Bill) -> bool:
        return bill in self._bills or (self._outer is not None and self._outer._has(bill))

    def _lay(self, log: Log) -> None:
        for event in log:
            if type(event) is Block and self._is_open(event.gate):
                self._births[event] = len(self.moments)
            elif type(event) is Moment and self._is_open(event.gate):
                self.moments.append(event)
                if event.flops != 0 and (event.bill is None or self._has(event.bill)):
                    self.charges[(event.bill or event).module].append(event.flops)
            elif type(event) is Bill:
                self._bills.add(event)
            elif type(event) is Ways:
                self._lay_way(event)
            elif type(event) is Turns:
                self._lay_turns(event)

    def _lay_way(self, ways: Ways) -> None:
        way = self._choose(ways)
        self._taken[ways.conditions].add(way)
        self._lay(ways.logs[way])
        self._heirs += [(parts[way], stand_in) for stand_in, parts in ways.stand_ins]

    def _lay_turns(self, turns: Turns) -> None:
        """The first turn holds the most if sizes shrink, and the last if they grow."""
        first, general, last = (
            Line(log, self._choose, self) for log in (turns.first, turns.general, turns.last)
        )
        for block, start in first._births.items():
            self._births[block] = len(self.moments) + start
            self._ends[block] = len(self.moments) + len(first.moments)
        self.moments += first.moments
        self._lay(turns.last)
        for module, flops in _by_path(general, last):
            self.charges[module].append(in_earlier_turns(turns, *flops))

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


def _by_path(general: Line, last: Line) -> list[tuple[ModuleCall | None, tuple[Size, Size]]]:
    """The FLOPs of each module in the two turns. Each turn has calls of its own, and the last names them."""
    calls: dict[str | None, ModuleCall | None] = {}
    flops: dict[str | None, tuple[list[Size], list[Size]]] = defaultdict(lambda: ([], []))
    for turn, line in enumerate((general, last)):
        for call, charges in line.charges.items():
            path = call.path if call else None
            calls[path] = call
            flops[path][turn].extend(charges)
    return [(calls[path], (total(own), total(other))) for path, (own, other) in flops.items()]
