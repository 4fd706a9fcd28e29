"""Logging a backward pass: the gradients that it makes, adds up and hands on."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple
from weakref import WeakKeyDictionary

from shapecli.autograd.graph import Edge, Either, Leaf, Node, Tensor
from shapecli.cost.events import Bill, Block, Gate
from shapecli.cost.memory import Memory
from shapecli.ops.modules import ModuleCalls
from shapecli.symbolic import Size, product, total
from shapecli.tensor import FakeTensor


class Repeated(NamedTuple):
    """The nodes of a turn that stands for all of its loop."""

    numbers: range
    times: Size
    blocks: Sequence[Block]  # that stand for one of each turn
    on_reaching: Callable[[], None] | None = None


@dataclass
class _Earlier:
    """What a loop's earlier turns saved. It is still there when the pass goes through the next turn."""

    leases: list[object]
    nodes: int = 0  # that the pass has yet to visit until then


class Gradients:
    """Implements `metering.GradientMeter`."""

    def __init__(self, memory: Memory, modules: ModuleCalls, leave_out: Callable[[str], None]) -> None:
        self._memory = memory
        self._modules = modules
        self._leave_out = leave_out
        self.passes = 0
        self.repeated: list[Repeated] = []
        self._repeats: Size = 1  # of the whole pass
        self._gates: WeakKeyDictionary[Node, Gate | None] = WeakKeyDictionary()  # of nodes still to come
        self._of_arms: dict[int, Gate] = {}  # at the node that is passed now
        self._earlier: dict[range, _Earlier] = {}

    @contextmanager
    def backward(self, creates: bool) -> Iterator[None]:
        """A pass may run within another, as that of a checkpoint does."""
        for block in () if self.passes else self._memory.saved_blocks():
            block.is_saved = True
        self.passes += 1
        if creates:
            self._leave_out("some of what this backward pass saves for another, and of what that computes")
        memory = self._memory
        outer = memory.gate, memory.repeats, self._gates, self._repeats, self._earlier
        self._gates, self._repeats, self._earlier = WeakKeyDictionary(), memory.repeats, {}
        try:
            yield
        finally:
            memory.gate, memory.repeats, self._gates, self._repeats, self._earlier = outer

    def reach(self, node: Node) -> None:
        self._memory.gate, self._memory.repeats = self._gates.pop(node, None), self._repeats
        for loop in self.repeated:
            if node.number in loop.numbers:
                self._memory.repeats *= loop.times
                if loop.on_reaching:
                    loop.on_reaching()
                if loop.numbers not in self._earlier:
                    self._earlier[loop.numbers] = _Earlier([one.lease and one.lease() for one in loop.blocks])
        for numbers, earlier in self._earlier.items():
            earlier.nodes += 1 if node.number in numbers else -1
            if earlier.nodes < 0:
                earlier.leases.clear()

    def _add_moment(self, node: Node, bill: Bill | None = None, flops: Size = 0) -> None:
        """It stands at the call that the pass goes back through."""
        site, module, held = node.site, self._modules.innermost, bill.temporaries if bill else ()
        self._memory.log += self._memory.moment(
            site.name, site.position, module, flops * self._repeats, held, is_backward=True, bill=bill
        )

    def note_made(self, node: Node, arrived: Sequence[Tensor], given: Sequence[Tensor | None]) -> None:
        """A node has made the gradients of its operands from those of its results."""
        made = {n: gradient for n, gradient in enumerate(given) if gradient is not None}
        if type(node) is Either:
            self._split(node, made)
            return
        bill: Bill | None = node.bill
        passing = bill.passing if bill else made if _only_rearranges(node, arrived, made.values()) else ()
        for position, gradient in list(made.items()):
            if position in passing and arrived and _share_memory(gradient, arrived[0]):
                del made[position]
        if not (made and arrived):
            return
        for position, gradient in made.items():
            if (edge := node.edges[position]) and type(edge[0]) is Leaf:
                self.note_leaf(edge[0].tensor, gradient)
        flops = total([bill.whole, *[bill.by_operand.get(position, 0) for position in made]]) if bill else 0
        self._add_moment(node, bill, flops)

    def _split(self, node: Either, made: dict[int, Tensor]) -> None:
        """Each arm has a gradient of its own, of which a line has one."""
        conditions = tuple(node.conditions)
        self._of_arms = {way: Gate([self._memory.gate], arm=(conditions, way)) for way in made}
        for way, gradient in made.items():
            gradient.storage.block.gate = self._of_arms[way]

    def note_sent(self, sender: Edge | None, receiver: Node, added: Tensor | None) -> None:
        """`added` is the sum of it and an earlier one. On a line with only one, that takes its place."""
        usual = self._memory.gate
        gate = self._of_arms[sender[1]] if sender and type(sender[0]) is Either else usual
        earlier = self._gates.get(receiver, gate)
        if earlier is gate:
            self._gates[receiver] = gate
        else:
            self._gates[receiver] = earlier and gate and Gate([earlier, gate])
        if added is None or sender is None:
            return
        if type(receiver) is Leaf:
            self.note_leaf(receiver.tensor, added)
        added.storage.block.gate = self._gates[receiver]
        self._memory.gate = gate if earlier is gate else Gate([earlier, gate], needed=2)
        self._add_moment(sender[0])
        self._memory.gate = usual

    def note_leaf(self, leaf: Tensor, gradient: Tensor) -> None:
        block, name = gradient.storage.block, leaf.storage.block.name
        block.kind, block.name = "gradients", name and f"{name}.grad"


def _share_memory(view: Tensor, base: Tensor) -> bool:
    """Unless it takes a conversion."""
    if type(view) is FakeTensor and type(base) is FakeTensor and view.dtype is base.dtype:
        view.lease = base.lease
        return True
    return False


def _only_rearranges(node: Node, arrived: Sequence[Tensor], made: Iterable[Tensor]) -> bool:
    """Views and copies save nothing, and hand on the gradient that they get."""
    if node.saved or len(arrived) != 1:
        return False
    size = product(arrived[0].shape)
    return all(product(one.shape) == size for one in made)
