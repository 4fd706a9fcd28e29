"""The attributes of tensors, dtypes and devices that only read metadata. All others are ops."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from operator import attrgetter
from typing import Any

from shapecli import codes
from shapecli.findings import Failure
from shapecli.lang import Interpreter, Native, plain
from shapecli.lang.values import Iterator
from shapecli.ops.host.gradient_attributes import GETTERS, requires_grad_
from shapecli.symbolic import Size, SymInt, product
from shapecli.tensor import Device, DType, FakeTensor, JaggedTensor, Storage
from shapecli.tensor.devices import DEVICE_TYPES, LAYOUTS
from shapecli.tensor.doubts import looked_at
from shapecli.tensor.dtypes import to_complex, to_real


def wrap_dim(it: Interpreter, dim: Any, rank: int) -> int:
    """A dimension's position from the front. A 0-d tensor accepts 0 and -1."""
    if type(dim) is not int:
        if type(plain(dim)) not in (int, SymInt, FakeTensor):
            raise Failure(
                codes.INVALID_ARGUMENT,
                f"a dimension must be an integer, not {it.describe(dim)}",
                raises="TypeError",
            )
        dim = it.host.index(plain(dim))
    count = max(rank, 1)
    if not -count <= dim < count:
        message = f"dimension {dim} is out of range: it must be from {-count} to {count - 1}"
        raise Failure(codes.INVALID_ARGUMENT, message, raises="IndexError")
    return int(dim % count)


def _entry(it: Interpreter, entries: tuple[Size, ...], dim: Any) -> Any:
    if dim is None:
        return entries
    if not entries:
        raise Failure(codes.INVALID_ARGUMENT, f"a 0-d tensor has no dimension {dim}", raises="IndexError")
    return entries[wrap_dim(it, dim, len(entries))]


def _is_alias_of(it: Interpreter, tensor: FakeTensor, other: Any) -> bool:
    if type(other) not in (FakeTensor, JaggedTensor):
        raise Failure(codes.INVALID_ARGUMENT, f"is_alias_of takes a tensor, not {it.describe(other)}")
    return tensor.storage is other.storage


def store(tensor: FakeTensor, name: str, value: Any) -> None:
    tensor.mode.before_change(tensor)
    tensor.attributes = {**(tensor.attributes or {}), name: value}


def _deep_copy(it: Interpreter, tensor: FakeTensor, memo: Any = None) -> FakeTensor:
    if tensor.mode.history is not None:
        tensor.mode.history.check_copy(tensor)
    copy = FakeTensor(tensor.mode, tensor.meta, Storage(tensor.storage.allocated, tensor.storage.contents))
    copy.origin, copy.attributes = tensor.origin, tensor.attributes and dict(tensor.attributes)
    if tensor.variable is not None:
        copy.own_variable().flag = tensor.requires_grad
        if type(grad := tensor.variable.grad) is FakeTensor and "_is_parameter" not in (
            tensor.attributes or ()
        ):
            copy.own_variable().grad = _deep_copy(it, grad)
    return copy


def _is_on(kind: str, tensor: FakeTensor) -> bool:
    return tensor.device.type == kind


TENSOR_PROPERTIES: dict[str, Callable[[Any], Any]] = {
    **{name: attrgetter(name) for name in ("ndim", "dtype", "device")},
    **{f"is_{kind}": partial(_is_on, kind) for kind in DEVICE_TYPES},
    **dict.fromkeys(("is_quantized", "is_mkldnn"), lambda tensor: False),
    **GETTERS,
    "layout": lambda tensor: LAYOUTS["jagged" if type(tensor) is JaggedTensor else "strided"],
    "is_nested": lambda tensor: type(tensor) is JaggedTensor,
    "itemsize": attrgetter("dtype.itemsize"),
    "nbytes": lambda tensor: product(tensor.shape) * tensor.dtype.itemsize,
}
TENSOR_METHODS: dict[str, Callable[..., Any]] = {
    **dict.fromkeys(("dim", "ndimension"), lambda it, tensor: tensor.ndim),
    **dict.fromkeys(
        ("numel", "nelement"), lambda it, t: (t.values if type(t) is JaggedTensor else t).numel()
    ),
    "size": lambda it, tensor, dim=None: _entry(it, it.host.attribute(tensor, "shape"), dim),
    "stride": lambda it, tensor, dim=None: _entry(it, looked_at(tensor, dim).stride, dim),
    "storage_offset": lambda it, tensor: looked_at(tensor).offset,
    "element_size": lambda it, tensor: tensor.dtype.itemsize,
    "is_floating_point": lambda it, tensor: tensor.dtype.is_floating_point,
    "is_complex": lambda it, tensor: tensor.dtype.is_complex,
    "is_alias_of": _is_alias_of,
    "requires_grad_": requires_grad_,
    "is_inference": lambda it, tensor: tensor.storage.is_inference,
    "__deepcopy__": _deep_copy,
    "__len__": lambda it, tensor: it.host.builtin("len", [tensor]),
    "__iter__": lambda it, tensor: Iterator(iter(it.host.iterate(tensor)), "iterator"),
}
PROPERTIES: dict[type, dict[str, Callable[[Any], Any]]] = {
    DType: {
        **{name: attrgetter(name) for name in ("is_floating_point", "is_complex", "is_signed", "itemsize")},
        "abbr": lambda dtype: "b8" if dtype.name == "bool" else dtype.short,
        "is_integer": attrgetter("is_integer"),
        "integer_limits": attrgetter("integer_limits"),
        "to_real": lambda dtype: Native(lambda: to_real(dtype), "to_real"),
        "to_complex": lambda dtype: Native(lambda: to_complex(dtype), "to_complex"),
    },
    Device: {name: attrgetter(name) for name in ("type", "index")},
}
