"""Making the last turn of a loop stand for all, in what it leaves behind and in its backward pass."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Hashable

from shapecli.cost.amounts import Probes, sum_below
from shapecli.cost.events import Bill, Block, Log, Moment, Turns, flattened
from shapecli.symbolic import ShapeEnv, Size, free_symbols, size_max, substitute, total


def in_earlier_turns(turns: Turns, general: Size, last: Size) -> Size:
    """The sum of an amount over all turns but the last. Without a closed form, each is as the larger end."""
    if not _is_by_counter(turns, general):
        return last * turns.before_last
    found = sum_below(general, turns.counter, turns.before_last)
    return size_max(_in_first_turn(turns, general), last) * turns.before_last if found is None else found


def _is_by_counter(turns: Turns, general: Size) -> bool:
    """The other symbols that the general turn made were wound back with it."""
    return free_symbols(general).isdisjoint({*turns.symbols} - {turns.counter})


def _in_first_turn(turns: Turns, general: Size) -> Size:
    return substitute(general, {turns.counter: 0})


class Folding:
    """Each block and bill of the last turn has a twin in the general one, or else stands for itself."""

    def __init__(self, turns: Turns) -> None:
        self._turns = turns
        general, last = _by_call(turns.general), _by_call(turns.last)
        pairs = [(event, general.get(key, event)) for key, event in last.items()]
        self._blocks = {own: twin for own, twin in pairs if type(own) is Block and type(twin) is Block}
        self._bills = {own: twin for own, twin in pairs if type(own) is Bill and type(twin) is Bill}

    def can_shrink(self, env: ShapeEnv) -> bool:
        """Whether the last turn makes less than the first at some sizes."""
        pairs = [
            (own.size, twin.size)
            for own, twin in self._blocks.items()
            if _is_by_counter(self._turns, twin.size)
        ]
        last = total([own for own, _ in pairs])
        first = _in_first_turn(self._turns, total([twin for _, twin in pairs]))
        if first == last:
            return False
        probes = Probes(env, (first, last))
        return any(before > after for before, after in zip(probes.values(first), probes.values(last)))

    def fold(self, staying: Collection[Block]) -> None:
        """Each turn left a block like each of those that are `staying`."""
        turns = self._turns
        for block, twin in self._blocks.items():
            if block in staying:
                block.earlier += in_earlier_turns(turns, twin.size, block.size)
                block.copies *= turns.before_last + 1
        for bill, other in self._bills.items():
            bill.whole += in_earlier_turns(turns, other.whole, bill.whole)
            bill.by_operand = {
                n: flops + in_earlier_turns(turns, other.by_operand.get(n, flops), flops)
                for n, flops in bill.by_operand.items()
            }


def _by_call(log: Log) -> dict[Hashable, Block | Bill]:
    """Under keys that are the same in every turn: the call that made each, and how many like it follow."""
    found: dict[Hashable, Block | Bill] = {}
    counts: Counter[Hashable] = Counter()
    call = None
    for event in reversed(list(flattened(log))):
        if isinstance(event, Moment):
            call = event.op, id(event.position[1]), event.is_backward
        else:
            kind = call, event.meta.dtype if isinstance(event, Block) else None
            counts[kind] += 1
            found[kind, counts[kind]] = event
    return found
