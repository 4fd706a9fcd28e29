"""Which blocks of memory are alive, and whose they are.

The invariant: every tensor holds the lease of its storage's block, and nothing else holds one. So a block
dies when Python drops the last tensor on it, which is when PyTorch frees it.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any
from weakref import WeakSet, ref

from shapecli.cost.events import NEVER, Bill, Block, Event, Gate, Kind, Moment
from shapecli.lang import Instance
from shapecli.ops.modules import ModuleCall, named_modules
from shapecli.ops.operands import TENSORS, leaves
from shapecli.symbolic import Size
from shapecli.tensor import FakeTensor, Metadata, Storage

if TYPE_CHECKING:
    from shapecli.autograd.functions import FunctionNode
    from shapecli.autograd.graph import Saved
    from shapecli.lang.positions import Position

_MARKS: dict[str, Kind] = {"_is_parameter": "parameters", "_is_buffer": "buffers"}
_TABLES: dict[str, Kind] = {"_parameters": "parameters", "_buffers": "buffers"}


class _Lease:
    __slots__ = ("__weakref__", "block", "memory")

    def __init__(self, memory: Memory, block: Block) -> None:
        self.memory = memory
        self.block = block

    def __del__(self) -> None:
        self.block.died, self.block.is_late = self.memory.clock, self.memory.is_releasing


def blocks_of(values: Iterable[Any]) -> list[Block]:
    """Of the tensors among the values, at any depth of lists."""
    return [value.storage.block for value in leaves(values) if type(value) in TENSORS and value.storage.block]


class Memory:
    def __init__(self) -> None:
        self.log: list[Event] = []
        self.clock = 0  # the tick of the next moment
        self.gate: Gate | None = None  # of what happens now
        self.repeats: Size = 1  # it happens so many times, in the backward pass through a loop
        self.is_releasing = False  # what dies now was held by shapecli alone
        self.saved: WeakSet[Saved] = WeakSet()
        self.functions: WeakSet[FunctionNode] = WeakSet()
        self.parameter_sizes: list[Size] = []
        self._counted: WeakSet[FakeTensor] = WeakSet()

    def lease(self, storage: Storage) -> object:
        block: Block | None = storage.block
        if block is None:
            block = storage.block = Block(storage.allocated, self.gate)
            self.log.append(block)
        lease = block.lease and block.lease()
        if lease is None:
            lease = _Lease(self, block)
            block.lease, block.died = ref(lease), NEVER
        return lease

    def moment(
        self,
        op: str,
        position: Position,
        module: ModuleCall | None,
        flops: Size = 0,
        temporaries: Iterable[Metadata] = (),
        *,
        is_backward: bool = False,
        bill: Bill | None = None,
    ) -> list[Event]:
        """The next one, after the blocks that only it has."""
        self.clock += 1
        blocks = [Block(meta, self.gate, died=self.clock) for meta in temporaries]
        return [*blocks, Moment(self.clock - 1, op, position, module, flops, is_backward, self.gate, bill)]

    def saved_blocks(self) -> list[Block]:
        """Those that autograd holds now. A hook may have put another tensor in the place of one."""
        return blocks_of([saved.packed[0] if saved.packed else saved.tensor for saved in self.saved])

    def graph_blocks(self) -> list[Block]:
        """Those, and what custom Functions keep in attributes of their contexts."""
        kept = [value for node in self.functions for value in node.context.attrs.values()]
        return self.saved_blocks() + blocks_of(kept)

    def note_operands(self, tensors: Iterable[FakeTensor]) -> None:
        """A parameter need not belong to a module."""
        for tensor in tensors:
            for mark in _MARKS.keys() & (tensor.attributes or ()):
                tensor.storage.block.kind = _MARKS[mark]

    def note_model(self, model: Instance) -> None:
        for path, module in named_modules(model):
            for attribute, kind in _TABLES.items():
                table = module.attrs.get(attribute)
                for name, tensor in table.items() if type(table) is dict else ():
                    if type(tensor) is FakeTensor:
                        self._note_member(tensor, kind, f"{path}.{name}" if path else str(name))

    def _note_member(self, tensor: FakeTensor, kind: Kind, name: str) -> None:
        block: Block = tensor.storage.block
        block.kind, block.name = kind, block.name or name
        if kind == "parameters" and tensor not in self._counted:
            self._counted.add(tensor)
            self.parameter_sizes.append(tensor.numel())
