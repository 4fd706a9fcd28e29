"""The record: one entry for each step that succeeds, whether its rule ran or its result was remembered.

It holds snapshots and never tensors, so a tensor lives only as long as the program refers to it.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from shapecli.ops.operands import tensors_in
from shapecli.symbolic.choices import Choice
from shapecli.tensor import FakeTensor, JaggedTensor
from shapecli.tuples import NamedTuple

if TYPE_CHECKING:
    from shapecli.lang.positions import Position
    from shapecli.ops.definitions.entries import Op
    from shapecli.ops.modules import ModuleCall
    from shapecli.source import Span
    from shapecli.symbolic import Cond, Size


class Snapshot:
    """What a tensor was at some time. Its `origin` is its latest snapshot."""

    __slots__ = ("declared_at", "made_by", "meta", "storage_id")

    def __init__(
        self, tensor: FakeTensor | JaggedTensor, made_by: Call | None, declared_at: Span | None = None
    ) -> None:
        self.meta = tensor.meta
        self.storage_id = id(tensor.storage)  # comparable among the operands and results of one call
        self.made_by = made_by
        self.declared_at = declared_at  # of an input


class Call:
    __slots__ = ("module", "op", "operands", "position", "results")

    def __init__(
        self, op: Op, operands: Sequence[Snapshot], result: Any, position: Position, module: ModuleCall | None
    ) -> None:
        self.op = op
        self.operands = operands  # the tensors among the arguments, in order, as they were before it
        self.position = position
        self.module = module  # the innermost that was being called
        self.results: Sequence[Snapshot]
        if type(result) is FakeTensor and result.origin is None:  # nearly always, so it is spelt out
            result.origin = Snapshot(result, self)
            self.results = (result.origin,)
        else:
            self.results = [snapshot_of(tensor, self) for tensor in tensors_in(result)]


class Aside(NamedTuple):
    """Calls that the record leaves out: those of an arm joined to its own, or of a loop's other turns."""

    position: int  # in the record, of the first call of the region that they belong to
    condition: Cond
    times: Size
    calls: Sequence[Call]
    choices: Sequence[Choice] = ()  # those that the arm made


def snapshot_of(tensor: FakeTensor | JaggedTensor, maker: Call | None = None) -> Snapshot:
    """The same snapshot stands for a tensor until its metadata changes in place."""
    latest: Snapshot | None = tensor.origin
    if latest is None:
        latest = tensor.origin = Snapshot(tensor, maker)
    elif latest.meta is not tensor.meta and latest.meta != tensor.meta:
        latest = tensor.origin = Snapshot(tensor, maker or latest.made_by, latest.declared_at)
    return latest


def declare_input(tensor: FakeTensor | JaggedTensor, span: Span) -> None:
    """Messages point at `span` for what comes from this tensor."""
    tensor.origin = Snapshot(tensor, None, span)


def is_input(tensor: FakeTensor) -> bool:
    return snapshot_of(tensor).declared_at is not None
