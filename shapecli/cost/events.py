"""The log of a metered run. It is wound back with the run, and refers to no tensor.

A backward pass goes through all arms of a joined branch. So its events stand behind gates.
"""

from __future__ import annotations

import sys
from collections.abc import Collection, Iterator, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias
from weakref import ref

from shapecli.symbolic import Cond, Size, free_symbols, holds, product
from shapecli.tensor import Metadata
from shapecli.tensor.layout import span_of

if TYPE_CHECKING:
    from shapecli.lang.positions import Position
    from shapecli.ops.modules import ModuleCall

Kind = Literal["parameters", "buffers", "gradients", "optimizer", "activations"]
KINDS: tuple[Kind, ...] = ("parameters", "buffers", "gradients", "optimizer", "activations")
NEVER = sys.maxsize
_LONG = 1024  # a size at which a dense layout has no stride of a special case
Arm = tuple[tuple[Cond, ...], int]  # the conditions of all ways of a branch, and one of those ways


class Gate:
    """It is open on a line where so many of its sources are, and that takes its arm. None is always open."""

    __slots__ = ("arm", "needed", "sources")

    def __init__(self, sources: Sequence[Gate | None], needed: int = 1, arm: Arm | None = None) -> None:
        self.sources = sources
        self.needed = needed
        self.arm = arm


class Block:
    """The memory of one storage. Its place in the log is its birth."""

    __slots__ = ("copies", "died", "earlier", "gate", "is_late", "is_saved", "kind", "lease", "meta", "name")

    def __init__(self, meta: Metadata, gate: Gate | None = None, died: int = NEVER) -> None:
        self.meta = meta
        self.gate = gate
        self.died = died  # the tick of the first moment without it
        self.is_late = False  # in PyTorch it may die earlier
        self.lease: ref[object] | None = None  # what the tensors on it hold
        self.copies: Size = 1  # in a loop whose turns were not all run, it stands for one from each
        self.earlier: Size = 0  # the bytes of those from the other turns
        self.kind: Kind = "activations"
        self.name = ""
        self.is_saved = False  # autograd held it when the first backward pass began

    @property
    def is_alive(self) -> bool:
        return self.died == NEVER

    @property
    def size(self) -> Size:
        """In bytes."""
        meta = self.meta
        return 0 if meta.device.type == "meta" else meta.dtype.itemsize * _elements(meta) + self.earlier


def _elements(meta: Metadata) -> Size:
    """Of its storage. A tensor may have been made with gaps, or as an expanded one."""
    dense = product([size for size, stride in zip(meta.shape, meta.stride) if stride != 0 or size == 0])
    span = span_of(meta)
    gaps = span - dense
    has_gaps = dense != 0 and holds(gaps > 0, dict.fromkeys(free_symbols(gaps), _LONG))
    return span if has_gaps else dense


class Moment(NamedTuple):
    """An op has made its results, and its operands are still there."""

    tick: int
    op: str
    position: Position
    module: ModuleCall | None
    flops: Size = 0
    is_backward: bool = False
    gate: Gate | None = None
    bill: Bill | None = None  # its FLOPs pay that


class Bill:
    """What the backward pass through one call costs. It stands where the call does, and is paid later."""

    __slots__ = ("by_operand", "module", "passing", "temporaries", "whole")

    def __init__(self, module: ModuleCall | None) -> None:
        self.module = module
        self.by_operand: dict[int, Size] = {}  # FLOPs for the gradient of each
        self.whole: Size = 0  # and those that any gradient takes
        self.temporaries: Sequence[Metadata] = ()
        self.passing: Collection[int] = ()  # the operands whose gradients are views of the result's


class Ways(NamedTuple):
    """The arms of a branch that were joined."""

    conditions: tuple[Cond, ...]
    logs: Sequence[Log]
    stand_ins: Sequence[tuple[Block, Sequence[Block]]]  # each with the block that it is on each way


class Turns(NamedTuple):
    """A loop with a symbolic count, of which three turns were run."""

    first: Log
    general: Log  # the turn whose number is the symbol `counter`
    last: Log
    counter: str
    symbols: Collection[str]  # all that the general turn made
    before_last: Size


Event: TypeAlias = Block | Moment | Bill | Ways | Turns
Log: TypeAlias = Sequence[Event]


def flattened(log: Log) -> Iterator[Block | Moment | Bill]:
    """The events of every way, and of the last turn of each loop."""
    for event in log:
        if isinstance(event, Ways):
            for way in event.logs:
                yield from flattened(way)
        elif isinstance(event, Turns):
            yield from flattened(event.last)
        else:
            yield event


def blocks_in(log: Log) -> list[Block]:
    return [event for event in flattened(log) if type(event) is Block]
