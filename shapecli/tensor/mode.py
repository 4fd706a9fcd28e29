"""A mode owns tensors. Several modes can share one shape environment."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import count
from typing import TYPE_CHECKING, overload

from shapecli import codes, limits
from shapecli.findings import Failure
from shapecli.symbolic import ShapeEnv, Size, SymInt, eq, free_symbols
from shapecli.tensor.devices import CPU, Device
from shapecli.tensor.dtypes import FLOAT32, INT64, DType
from shapecli.tensor.fake import FakeTensor, JaggedTensor, Metadata, Storage, show_shape
from shapecli.tensor.layout import memory_order, strides_for, with_doubts
from shapecli.tensor.variable import History

if TYPE_CHECKING:
    from shapecli.tensor.metering import Meter


class FakeMode:
    def __init__(self, env: ShapeEnv) -> None:
        self.env = env
        self.default_dtype = FLOAT32
        self.default_device = CPU
        self.grad_enabled = self.inferring = False
        self.starts_with_gradients = False
        self.history: History | None = None  # it is there from a run's start, or not at all
        self.meter: Meter | None = None  # so is this
        # It is told before a tensor changes in place. `by_op` says that an op is about to write to it.
        self.before_change: Callable[..., None] = lambda tensor, by_op=False: None
        self._ragged_sizes: dict[FakeTensor, Size] = {}  # by the offsets that they belong to
        self._declared_jagged: dict[str, JaggedTensor] = {}  # the first input with each ragged name
        self._adopted_storages: dict[Storage, Storage] = {}
        self._adopted_jagged: dict[FakeTensor, JaggedTensor] = {}  # by their offsets before adoption

    def new_tensor(
        self,
        shape: Sequence[Size],
        dtype: DType,
        device: Device = CPU,
        stride: Sequence[Size] | None = None,
        offset: Size = 0,
        storage: Storage | None = None,
    ) -> FakeTensor:
        if len(shape) > limits.RANK:
            raise Failure(
                codes.LIMIT, f"a tensor can have at most {limits.RANK} dimensions, not {len(shape)}"
            )
        if self._ragged_sizes and any(map(self.mentions_ragged, shape)):
            raise Failure(
                codes.SHAPE_MISMATCH, f"a dense tensor cannot have the ragged size in {show_shape(shape)}"
            )
        stride = strides_for(tuple(shape)) if stride is None else tuple(stride)
        meta = Metadata(dtype, device, tuple(shape), stride, offset)
        if pending := self.env.held.pending:
            meta = with_doubts(meta, pending, is_view=storage is not None)
        return FakeTensor(self, meta, storage or Storage(meta))

    @property
    def records(self) -> bool:
        """Whether ops now build a graph."""
        return self.grad_enabled and not self.inferring

    @property
    def has_jagged(self) -> bool:
        return bool(self._ragged_sizes)

    def mentions_ragged(self, size: Size) -> bool:
        return any(free_symbols(ragged) & free_symbols(size) for ragged in self._ragged_sizes.values())

    def new_symbol(self, name: str, low: int = 1, high: int | None = None, hint: int | None = None) -> Size:
        """A backed symbol called `name`, or as near to that as is free."""
        while name in self.env.symbols:
            name += "_"
        return self.env.declare(name, low, high, hint)

    def jagged_from(self, values: FakeTensor, offsets: FakeTensor, ragged_dim: int = 1) -> JaggedTensor:
        """The ragged size is that of every jagged tensor built on this very `offsets` object."""
        if offsets not in self._ragged_sizes:
            free = next(name for n in count() if (name := f"j{n}") not in self.env.symbols)
            self._ragged_sizes[offsets] = self.new_symbol(free)
        return JaggedTensor(values, offsets, self._ragged_sizes[offsets], ragged_dim)

    def share_ragged_size(self, offsets: FakeTensor, copy: FakeTensor) -> None:
        """Offsets that moved to another device still cut the same rows."""
        self._ragged_sizes[copy] = self._ragged_sizes[offsets]

    def new_jagged(
        self, shape: Sequence[Size | None], dtype: DType, device: Device, ragged: str
    ) -> JaggedTensor:
        """A jagged input, with None for its ragged size. Inputs with one ragged name share offsets."""
        batch, *inner = shape
        if batch is None or inner.count(None) != 1:
            raise Failure(
                codes.INVALID_PROGRAM, "a jagged shape has a batch size, and one ragged size after it"
            )
        twin = self._declared_jagged.get(ragged)
        if twin is None:
            size = self.new_symbol(ragged)
            offsets, rows = self.new_tensor([batch + 1], INT64, device), self.new_symbol(f"{ragged}_total")
            self._ragged_sizes[offsets] = size
        elif twin.shape[0] == batch and twin.device is device:
            offsets, rows = twin.offsets, twin.values.shape[twin.ragged_dim - 1]
        else:
            message = f"`{ragged}` is already the ragged size of a batch of {twin.shape[0]} on {twin.device}"
            raise Failure(codes.INVALID_PROGRAM, message)
        values = self.new_tensor([rows if size is None else size for size in inner], dtype, device)
        jagged = self.jagged_from(values, offsets, 1 + inner.index(None))
        self._declared_jagged.setdefault(ragged, jagged)
        return jagged

    @overload
    def refakeify(self, tensor: FakeTensor, name: str = "") -> FakeTensor: ...
    @overload
    def refakeify(self, tensor: JaggedTensor, name: str = "") -> JaggedTensor: ...
    def refakeify(self, tensor: FakeTensor | JaggedTensor, name: str = "") -> FakeTensor | JaggedTensor:
        """This mode's copy of another mode's tensor. Tensors that aliased before alias after.

        Within one environment it keeps its symbols. Otherwise it gets new ones, called after `name`.
        """
        if isinstance(tensor, JaggedTensor):
            return self._refakeify_jagged(tensor, name or "x")
        source = tensor.mode.env
        if source is self.env:
            return self._adopt(tensor, tensor.meta)
        shape = [self._renew(source, size, f"{name or 'x'}_{dim}") for dim, size in enumerate(tensor.shape)]
        return self._adopt(tensor, self._relaid(tensor, shape, name or "x"))

    def _adopt(self, tensor: FakeTensor, meta: Metadata) -> FakeTensor:
        old = tensor.storage
        if old not in self._adopted_storages:
            same_env = tensor.mode.env is self.env
            self._adopted_storages[old] = Storage(old.allocated, old.contents) if same_env else Storage(meta)
            self._adopted_storages[old].name = old.name
        return FakeTensor(self, meta, self._adopted_storages[old])

    def _renew(self, source: ShapeEnv, size: Size, name: str) -> Size:
        """A new symbol for a symbolic size, with its hint and the range that the declarations give."""
        size = source.simplify(size)
        if isinstance(size, int):
            return size
        declared = ShapeEnv()
        for info in (source.symbols[symbol] for symbol in sorted(free_symbols(size))):
            if not isinstance(info.min, SymInt) and not isinstance(info.max, SymInt):
                declared.declare(info.name, info.min, info.max)
        low, high = (0, None) if source.has_unbacked(size) else declared.bounds(size)
        hint = source.hinted(size) if source.has_written_hints(size) else None
        return self.new_symbol(name, max(low or 0, 0), high, hint)

    def _relaid(self, tensor: FakeTensor, shape: Sequence[Size], name: str) -> Metadata:
        """The tensor's layout over new sizes: a stride that spanned an inner dimension still does."""
        source, old = tensor.mode.env, tensor.meta
        strides: dict[int, Size] = {}
        spans: list[tuple[Size, Size]] = []  # a distance in the old layout, and in the new one
        for dim in memory_order(source, old):
            stride = old.stride[dim]
            same = next((new for span, new in reversed(spans) if source.decide(eq(stride, span))), None)
            strides[dim] = self._renew(source, stride, f"{name}_stride_{dim}") if same is None else same
            spans += [(stride, strides[dim]), (stride * old.shape[dim], strides[dim] * shape[dim])]
        offset = self._renew(source, old.offset, f"{name}_offset")
        return Metadata(
            old.dtype, old.device, tuple(shape), tuple(strides[d] for d in range(tensor.ndim)), offset
        )

    def _refakeify_jagged(self, tensor: JaggedTensor, name: str) -> JaggedTensor:
        source, packed = tensor.mode.env, tensor.ragged_dim - 1
        twin = self._adopted_jagged.get(tensor.offsets)
        if source is self.env:
            values = self.refakeify(tensor.values)
            offsets = twin.offsets if twin else self.refakeify(tensor.offsets)
            self._ragged_sizes[offsets] = tensor.ragged
        else:
            if twin is None:
                batch = self._renew(source, tensor.shape[0], f"{name}_0")
                offsets = self._adopt(
                    tensor.offsets, self._relaid(tensor.offsets, [batch + 1], f"{name}_offsets")
                )
                self._ragged_sizes[offsets] = self.new_symbol(f"{name}_{tensor.ragged_dim}")
                rows = self._renew(source, tensor.values.shape[packed], f"{name}_total")
            else:
                offsets, rows = twin.offsets, twin.values.shape[twin.ragged_dim - 1]
            shape = [
                rows if dim == packed else self._renew(source, size, f"{name}_{dim + 1}")
                for dim, size in enumerate(tensor.values.shape)
            ]
            values = self._adopt(tensor.values, self._relaid(tensor.values, shape, name))
        adopted = self.jagged_from(values, offsets, tensor.ragged_dim)
        self._adopted_jagged.setdefault(tensor.offsets, adopted)
        return adopted
