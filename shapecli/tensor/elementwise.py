"""The dtype, device and layout of an elementwise result."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from shapecli import codes
from shapecli.findings import Failure
from shapecli.symbolic import SymBool, SymFloat, SymInt
from shapecli.tensor.broadcast import broadcast_shapes
from shapecli.tensor.devices import CPU, Device
from shapecli.tensor.dtypes import BOOL, INT64, DType, promote_across_tiers, promote_types, to_complex
from shapecli.tensor.fake import FakeTensor, JaggedTensor, Metadata
from shapecli.tensor.mode import FakeMode
from shapecli.tensor.propagation import elementwise_strides, preserved_copy


def number_dtype(number: Any, default: DType) -> DType:
    if isinstance(number, bool | SymBool):
        return BOOL
    if isinstance(number, int | SymInt):
        return INT64
    if isinstance(number, float | SymFloat):
        return default
    if isinstance(number, complex):
        return to_complex(default)
    raise Failure(codes.INVALID_ARGUMENT, f"expected a tensor or a number, not {number!r}")


def result_type(operands: Sequence[Any], default: DType) -> DType:
    """Tensors outrank 0-d tensors, which outrank numbers. None is skipped."""
    tiers: list[DType | None] = [None, None, None]
    for operand in operands:
        if isinstance(operand, FakeTensor | JaggedTensor):
            tier, dtype = (0 if operand.ndim else 1), operand.dtype
        elif operand is not None:
            tier, dtype = 2, number_dtype(operand, default)
        else:
            continue
        so_far = tiers[tier]
        tiers[tier] = dtype if so_far is None else promote_types(so_far, dtype)
    return promote_across_tiers(tiers[0], promote_across_tiers(tiers[1], tiers[2])) or default


def common_device(tensors: Sequence[FakeTensor]) -> Device:
    """The device that the tensors share. A 0-d tensor on the CPU goes with any."""
    first = None
    for tensor in tensors:
        if tensor.meta.device.type == "cpu" and not tensor.meta.shape:
            continue
        if first is None:
            first = tensor
        elif not first.device.holds_same_memory(tensor.device):
            places = f"{first} is on {first.device} and {tensor} on {tensor.device}"
            raise Failure(codes.DEVICE_MISMATCH, f"tensors must be on one device, but {places}")
    return CPU if first is None else first.device


def elementwise(
    mode: FakeMode, operands: Sequence[Any], dtype: DType, compute: DType | None = None
) -> FakeTensor:
    """A new tensor of the operands' broadcast shape. `compute` is the dtype that they are cast to first."""
    env = mode.env
    tensors = [operand for operand in operands if isinstance(operand, FakeTensor)]
    shape = broadcast_shapes(env, [tensor.shape for tensor in tensors])
    device = common_device(tensors)
    metas = [tensor.meta for tensor in tensors]
    if compute is not None and device.type == "cpu":  # the CPU casts into a copy, whose strides then count
        metas = [m if m.dtype is compute else preserved_copy(env, m) for m in metas]
    if any(operand is not None and not isinstance(operand, FakeTensor) for operand in operands) and metas:
        metas.append(Metadata(dtype, device, (), (), 0))
    return mode.new_tensor(shape, dtype, device, elementwise_strides(env, shape, metas))
