"""Tensors that have everything but data."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, SupportsIndex

from shapecli import codes
from shapecli.findings import Failure
from shapecli.symbolic import Size, product
from shapecli.symbolic.held import NO_DOUBTS, Doubts, HeldChoices
from shapecli.tensor.devices import Device
from shapecli.tensor.dtypes import DType
from shapecli.tensor.variable import Variable
from shapecli.tuples import NamedTuple

if TYPE_CHECKING:
    from shapecli.tensor.contents import Contents
    from shapecli.tensor.mode import FakeMode

Shape = tuple[Size, ...]


class TorchSize(tuple[Size, ...]):
    """`torch.Size`. The old constructors read one as sizes, but a plain tuple as values."""

    __slots__ = ()
    shown_as = "Size"

    def __getitem__(self, key: Any) -> Any:
        found = super().__getitem__(key)
        return TorchSize(found) if type(key) is slice else found

    def __add__(self, other: tuple[Any, ...]) -> Any:
        return TorchSize((*self, *other))

    def __radd__(self, other: tuple[Any, ...]) -> Any:
        return TorchSize((*other, *self))

    def __mul__(self, count: SupportsIndex) -> Any:
        return TorchSize(tuple(self) * count)


def show_shape(shape: Iterable[object]) -> str:
    return f"[{', '.join(map(str, shape))}]"


class Metadata(NamedTuple):
    """All that an op's result can depend on, besides aliasing and known values."""

    dtype: DType
    device: Device
    shape: Shape
    stride: Shape
    offset: Size
    doubts: Doubts = NO_DOUBTS  # the held choices on which the layout rests


class Twins:
    """Shared by storages that may be one block, since a held choice made a view or a copy."""

    __slots__ = ("_held", "doubts", "is_shifted", "minds_writes", "writes")

    def __init__(self, held: HeldChoices) -> None:
        self._held = held
        self.doubts = NO_DOUBTS
        self.is_shifted = False  # whether a view would have another offset than a copy
        self.minds_writes = False
        self.writes = 0

    def mark_written(self) -> None:
        self.writes += 1
        if self.minds_writes:
            self._held.mark_read(self.doubts)


class Storage:
    """Stands for a block of memory: tensors alias exactly if they hold the same token."""

    __slots__ = ("allocated", "block", "contents", "is_inference", "name", "next_contents", "twins", "writes")

    def __init__(self, allocated: Metadata, contents: Contents | None = None) -> None:
        self.allocated = allocated  # the tensor that the block was made for
        self.contents = contents
        self.next_contents: Contents | None = None  # what the running op's write will leave
        self.name: str | None = None
        self.twins: Twins | None = None
        self.writes = 0
        self.is_inference = False
        self.block: Any = None  # what a meter knows of it

    def mark_written(self) -> None:
        self.writes += 1
        self.contents, self.next_contents = self.next_contents, None
        if self.twins is not None:
            self.twins.mark_written()


class AnyTensor:
    """What dense and jagged tensors have in common for autograd."""

    __slots__ = ("variable",)
    variable: Variable | None

    @property
    def requires_grad(self) -> bool:
        return self.variable is not None and self.variable.requires_grad

    def own_variable(self) -> Variable:
        if self.variable is None:
            self.variable = Variable()
        return self.variable

    def want_gradient(self: Any, flag: bool) -> None:
        if flag and not self.meta.dtype.is_differentiable:
            raise Failure(codes.AUTOGRAD, f"{self} cannot require a gradient, since it holds no floats")
        if flag and self.storage.is_inference and not self.mode.inferring:
            raise Failure(
                codes.AUTOGRAD, f"{self} was made in inference mode, so it cannot require a gradient"
            )
        variable = self.own_variable()
        self.mode.before_change(self)
        variable.flag = flag


class FakeTensor(AnyTensor):
    __slots__ = (
        "__weakref__", "attributes", "has_double", "lease", "meta", "mode", "origin", "remembered", "storage",
    )  # fmt: skip
    shown_as = "Tensor"

    def __init__(self, mode: FakeMode, meta: Metadata, storage: Storage) -> None:
        self.mode = mode
        self.meta = meta
        self.storage = storage
        self.lease = mode.meter and mode.meter.lease(storage)
        self.origin: Any = None  # its latest snapshot in the record of calls
        self.attributes: dict[str, Any] | None = None  # what Python code stored on it
        self.remembered: dict[str, Any] | None = None  # symbols read from its data
        self.variable = None
        self.has_double = False  # on some path or turn, another object here is this very tensor

    def move_to(self, storage: Storage) -> None:
        self.storage, self.lease = storage, self.mode.meter and self.mode.meter.lease(storage)

    @property
    def dtype(self) -> DType:
        return self.meta.dtype

    @property
    def device(self) -> Device:
        return self.meta.device

    @property
    def shape(self) -> Shape:
        return self.meta.shape

    @property
    def stride(self) -> Shape:
        return self.meta.stride

    @property
    def offset(self) -> Size:
        return self.meta.offset

    @property
    def ndim(self) -> int:
        return len(self.meta.shape)

    def numel(self) -> Size:
        return product(self.meta.shape)

    def __repr__(self) -> str:
        return self.dtype.short + show_shape(self.shape)


class JaggedTensor(AnyTensor):
    """Rows of unequal length: `values` holds them end to end, and `offsets` says where each starts.

    `ragged` is the symbol that stands in `shape` for their length, at position `ragged_dim`. It belongs
    to the offsets, so it is equal only among tensors that share them.
    """

    __slots__ = ("offsets", "origin", "ragged", "ragged_dim", "values")

    def __init__(self, values: FakeTensor, offsets: FakeTensor, ragged: Size, ragged_dim: int = 1) -> None:
        self.values = values
        self.offsets = offsets
        self.ragged = ragged
        self.ragged_dim = ragged_dim
        self.origin: Any = None
        self.variable = None

    @property
    def mode(self) -> FakeMode:
        return self.values.mode

    @property
    def dtype(self) -> DType:
        return self.values.dtype

    @property
    def device(self) -> Device:
        return self.values.device

    @property
    def storage(self) -> Storage:
        return self.values.storage

    @property
    def shape(self) -> Shape:
        packed = self.values.shape
        return (
            self.offsets.shape[0] - 1,
            *packed[: self.ragged_dim - 1],
            self.ragged,
            *packed[self.ragged_dim :],
        )

    @property
    def stride(self) -> Shape:
        return (self.ragged * self.values.stride[self.ragged_dim - 1], *self.values.stride)

    @property
    def offset(self) -> Size:
        return self.values.offset

    @property
    def ndim(self) -> int:
        return self.values.ndim + 1

    @property
    def meta(self) -> Metadata:
        return Metadata(
            self.dtype, self.device, self.shape, self.stride, self.offset, self.values.meta.doubts
        )

    def __repr__(self) -> str:
        return f"jagged {self.dtype.short}{show_shape(self.shape)}"
