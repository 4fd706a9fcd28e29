"""Nodes, what they save, and the versions of tensors.

References run one way, from a tensor to its node and on to earlier nodes. A node holds what it saved as bare
tensors, which have no node. So there is no cycle, and a saved storage lives as long as it does in PyTorch.
"""

from __future__ import annotations

import weakref
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import count
from typing import Any, NamedTuple

from shapecli.findings import Finding
from shapecli.lang.positions import Position
from shapecli.symbolic import Cond
from shapecli.tensor import FakeMode, FakeTensor, JaggedTensor, Metadata, Storage
from shapecli.tensor.layout import strides_for
from shapecli.tensor.propagation import preserved_strides
from shapecli.tensor.variable import Variable

Tensor = FakeTensor | JaggedTensor
Edge = tuple["Node", int]  # a node, and which of its results

_numbers = count()


def next_number() -> int:
    """It is above that of every node so far, and below those to come."""
    return next(_numbers)


class Site(NamedTuple):
    """A call by the user's code, under the name that messages give it."""

    name: str
    position: Position


class Write(NamedTuple):
    site: Site
    place: Finding  # an empty one, with the stack and the module of that moment
    was_recorded: bool  # gradients were on


class Watch:
    """Shared by all that saved a tensor between two writes. It learns of the next."""

    __slots__ = ("__weakref__", "write")

    def __init__(self) -> None:
        self.write: Write | None = None


class Version:
    """Counts the writes to a tensor and to its views.

    A tensor that stands for those of several arms has theirs as `parts`. A write to it may be one to any of
    them, and the reverse, so it counts for all.
    """

    __slots__ = ("__weakref__", "_parts", "_watch", "_wholes", "count", "has_fragile_views", "latest")

    def __init__(self, parts: Sequence[Version] = ()) -> None:
        self.count = 0
        self.latest: Site | None = None
        self.has_fragile_views = False  # some view of it cannot follow a write
        self._watch: weakref.ref[Watch] | None = None
        self._parts = parts
        self._wholes: weakref.WeakSet[Version] | None = None
        for part in parts:
            part._wholes = part._wholes or weakref.WeakSet()
            part._wholes.add(self)

    def watch(self) -> Watch:
        watch = self._watch() if self._watch else None
        if watch is None:
            watch = Watch()
            self._watch = weakref.ref(watch)
        return watch

    @property
    def minds_writes(self) -> bool:
        return self.has_fragile_views or (self._watch is not None and self._watch() is not None)

    def kin(self) -> Collection[Version]:
        """All that count the same writes on some path, itself included."""
        if not (self._parts or self._wholes):
            return (self,)
        return _closure(self, lambda one: one._parts) | _closure(self, lambda one: one._wholes or ())

    def advance(self, site: Site) -> Watch | None:
        """Gives the watch to tell of the write, if a live graph has saved the tensor."""
        self.count, self.latest = self.count + 1, site
        watch, self._watch = self._watch() if self._watch else None, None
        return watch


def _closure(start: Version, neighbours: Callable[[Version], Iterable[Version]]) -> set[Version]:
    seen, pending = {start}, [start]
    while pending:
        pending += (new := set(neighbours(pending.pop())) - seen)
        seen |= new
    return seen


def version_of(tensor: Tensor) -> Version:
    variable = tensor.own_variable()
    if variable.version is None:
        variable.version = Version()
    version: Version = variable.version
    return version


def bare(tensor: Tensor) -> Tensor:
    """The same memory, without a history."""
    if isinstance(tensor, JaggedTensor):
        return JaggedTensor(tensor.values, tensor.offsets, tensor.ragged, tensor.ragged_dim)
    return FakeTensor(tensor.mode, tensor.meta, tensor.storage)


class Saved:
    """What a node keeps for the backward pass. Within `saved_tensors_hooks` that is `packed` alone."""

    __slots__ = (
        "__weakref__",
        "edge",
        "is_own",
        "needed_by",
        "packed",
        "result",
        "tensor",
        "version",
        "watch",
    )

    def __init__(
        self,
        tensor: Tensor | None,
        edge: Edge | None = None,
        result: int | None = None,
        *,
        is_own: bool = False,
    ) -> None:
        self.tensor = tensor and bare(tensor)  # None for a number, and for what an entry does not spell out
        self.version = tensor and version_of(tensor)
        self.watch = self.version and self.version.watch()
        self.is_own = is_own  # neither an operand nor a result; without a tensor, of sizes that are not known
        self.edge = edge  # of an operand
        self.result = result  # which result of its own node it is; an edge to that would be a cycle
        self.needed_by: int | None = None  # the one operand whose gradient takes it, if not all do
        self.packed: tuple[Any, Any] | None = (
            None  # what the hook made of it, and the function that undoes that
        )
        if tensor and tensor.mode.meter:
            tensor.mode.meter.note_saved(self)


class Node:
    """One differentiable op. `edges` lead to its tensor operands, with None where no gradient is needed."""

    __slots__ = (
        "__weakref__", "bill", "edges", "freed_by", "hooks", "is_sparse", "lack", "lacks_derivative",
        "number", "once_differentiable", "op", "operands", "results", "retainers", "saved",
        "site",
    )  # fmt: skip

    def __init__(self, site: Site, edges: Sequence[Edge | None], results: Sequence[Metadata | None]) -> None:
        self.number = next(_numbers)  # edges lead to lower numbers
        self.site = site
        self.edges = edges
        self.results = results
        self.op: str | None = None  # the overload; for a composite call, that of the part
        self.operands: Sequence[Metadata] = ()
        self.saved: Sequence[Saved] = ()
        self.bill: Any = None  # in a metered run, what its backward costs
        self.freed_by: Site | None = None  # the backward pass that dropped what it had saved
        self.lacks_derivative: Sequence[int] = ()  # for these operands
        self.lack = ""  # when that is, in words
        self.once_differentiable = False
        self.is_sparse = False  # the gradient of its first operand
        self.hooks: dict[int, dict[object, Any]] | None = None  # by result
        self.retainers: dict[int, weakref.ref[Variable]] | None = None  # by result

    def __repr__(self) -> str:
        return f"<backward of {self.site.name}>"


class Either(Node):
    """Where the arms of a branch were joined. In any one run, only one of its edges is there."""

    __slots__ = ("conditions",)
    conditions: Sequence[Cond]  # under which each edge is


class Leaf(Node):
    """Where the gradient of a tensor that no op made ends up."""

    __slots__ = ("tensor",)

    def __init__(self, site: Site, tensor: Tensor) -> None:
        super().__init__(site, (), (tensor.meta,))
        self.tensor = tensor


def new_gradient(edge: Edge, mode: FakeMode) -> Tensor:
    """That of a leaf lies in memory as the leaf does. Others are taken to be contiguous."""
    node = edge[0]
    meta = node.results[edge[1]]
    assert meta is not None
    if type(node) is Leaf and isinstance(leaf := node.tensor, JaggedTensor):
        values = mode.new_tensor(leaf.values.shape, leaf.dtype, leaf.device)
        return JaggedTensor(values, leaf.offsets, leaf.ragged, leaf.ragged_dim)
    stride = strides_for(meta.shape)
    if type(node) is Leaf and stride != meta.stride:
        stride = tuple(preserved_strides(mode.env, meta))
    meta = Metadata(meta.dtype, meta.device, meta.shape, stride, 0)
    return FakeTensor(mode, meta, Storage(meta))


def reachable(roots: Sequence[Edge]) -> list[Node]:
    """The nodes that these edges lead to, each before those that it leads to."""
    seen = {node for node, _ in roots}
    pending = list(seen)
    while pending:
        for edge in pending.pop().edges:
            if edge is not None and edge[0] not in seen:
                seen.add(edge[0])
                pending.append(edge[0])
    return sorted(seen, key=lambda node: -node.number)
