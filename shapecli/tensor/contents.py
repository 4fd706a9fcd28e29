"""What is known of the values in a storage. Views need no bookkeeping: they read it through their strides.

Every range here is attained, not merely a bound, so that an index outside a table is a certain error.
"""

from __future__ import annotations

import struct
from collections.abc import Sequence
from typing import Any, NamedTuple

from shapecli.symbolic import (
    ShapeEnv,
    Size,
    SymBool,
    SymInt,
    eq,
    exact_quotient,
    ne,
    product,
    size_max,
    size_min,
)
from shapecli.tensor.dtypes import BOOL, FLOAT32, FLOAT64, DType
from shapecli.tensor.fake import FakeTensor

MOST_CONSTANTS = 1024


class Progression(NamedTuple):
    """Element `k` of the storage is `start + k * step`. Only integers have a step other than 0."""

    start: Any
    step: Size


class Constants(NamedTuple):
    values: tuple[Any, ...]


class Spread(NamedTuple):
    """The least and greatest of the storage's `count` integers."""

    low: Size
    high: Size
    elements: Size


Contents = Progression | Constants | Spread


def _contents(tensor: FakeTensor) -> Contents | None:
    return tensor.storage.contents if tensor.storage.allocated.dtype is tensor.dtype else None


def _positions(tensor: FakeTensor, most: int = MOST_CONSTANTS) -> list[Size] | None:
    """Where in the storage each element of a small tensor lies, in row-major order."""
    count = tensor.numel()
    if not isinstance(count, int) or count > most:
        return None
    if count == 0:
        return []
    positions = [tensor.offset]
    for size, step in zip(tensor.shape, tensor.stride):
        if isinstance(size, int) and size > 1:
            positions = [start + i * step for start in positions for i in range(size)]
    return positions


def known_values(tensor: FakeTensor, most: int = MOST_CONSTANTS) -> list[Any] | None:
    """The elements of a small constant tensor, in row-major order."""
    contents = _contents(tensor)
    if contents is None or isinstance(contents, Spread) or (positions := _positions(tensor, most)) is None:
        return None
    if isinstance(contents, Progression):
        return [
            contents.start if contents.step == 0 else contents.start + at * contents.step for at in positions
        ]
    values = [contents.values[at] for at in positions if isinstance(at, int) and at < len(contents.values)]
    return values if len(values) == len(positions) else None


def _as_stored(value: Any, dtype: DType) -> Any:
    """The value after a trip through `dtype`, or None where that is not known."""
    if isinstance(value, SymInt):
        return ne(value, 0) if dtype is BOOL else value if dtype.is_integer and dtype.itemsize >= 4 else None
    if isinstance(value, SymBool):
        return value if dtype is BOOL else None
    if not isinstance(value, int | float):
        return None
    try:
        if dtype is BOOL:
            return bool(value)
        if dtype.is_integer:
            low, high = dtype.integer_limits
            return int(value) if low <= value <= high else None
        if dtype is FLOAT32:
            return struct.unpack("f", struct.pack("f", value))[0]
        return float(value) if dtype is FLOAT64 or (dtype.is_floating_point and value in (0, 1)) else None
    except OverflowError:
        return None


def set_values(tensor: FakeTensor, values: Sequence[Any] | None) -> FakeTensor:
    """Record the elements of a new tensor, given in row-major order."""
    positions = _positions(tensor)
    if values is not None and positions is not None and len(positions) == len(values):
        stored = {at: _as_stored(value, tensor.dtype) for at, value in zip(positions, values)}
        laid_out = tuple(stored.get(at) for at in range(len(positions)))
        if not any(value is None for value in laid_out):
            tensor.storage.contents = Constants(laid_out)
    return tensor


def set_progression(tensor: FakeTensor, start: Any, step: Size = 0) -> FakeTensor:
    """Record that a new tensor counts from `start` by `step`, or is filled with `start`."""
    first = _as_stored(start, tensor.dtype)
    if first is not None and (step == 0 or (tensor.dtype.is_integer and tensor.dtype.itemsize >= 4)):
        tensor.storage.contents = Progression(first, step)
    return tensor


def set_range(tensor: FakeTensor, bounds: Sequence[Size] | None) -> FakeTensor:
    """Record the least and greatest element of a new integer tensor, unless more is known already."""
    dtype = tensor.dtype
    if bounds is not None and tensor.storage.contents is None and dtype.is_integer and dtype.itemsize >= 4:
        tensor.storage.contents = Spread(bounds[0], bounds[1], tensor.numel())
    return tensor


def _extremes(env: ShapeEnv, first: Size, steps: Sequence[Size], shape: Sequence[Size]) -> tuple[Size, Size]:
    low = high = first
    for step, size in zip(steps, shape):
        low = low + env.simplify(size_min(step, 0)) * (size - 1)
        high = high + env.simplify(size_max(step, 0)) * (size - 1)
    return low, high


def value_range(env: ShapeEnv, tensor: FakeTensor) -> tuple[Size, Size] | None:
    """The least and greatest element of an integer tensor, wherever it has elements."""
    contents = _contents(tensor)
    if contents is None or not tensor.dtype.is_integer or 0 in tensor.shape:
        return None
    if isinstance(contents, Progression):
        steps = [contents.step * stride for stride in tensor.stride]
        return _extremes(env, contents.start + contents.step * tensor.offset, steps, tensor.shape)
    if values := known_values(tensor):
        return size_min(*values), size_max(*values)
    elements = len(contents.values) if isinstance(contents, Constants) else contents.elements
    distinct = product(size for size, stride in zip(tensor.shape, tensor.stride) if stride != 0)
    if tensor.offset != 0 or not env.decide(eq(distinct, elements)):
        return None
    if isinstance(contents, Constants):
        return size_min(*contents.values), size_max(*contents.values)
    return contents.low, contents.high


def set_linear(env: ShapeEnv, result: FakeTensor, terms: Sequence[tuple[Any, Any]]) -> FakeTensor:
    """Record that a new integer tensor is the sum of `factor * operand` over the terms, broadcast."""
    if result.storage.contents is not None or not result.dtype.is_integer:
        return result
    first: Size = 0
    steps: list[Size] = [0] * result.ndim
    spreads = []
    for factor, operand in terms:
        if not isinstance(factor, int | SymInt):
            return result
        if isinstance(operand, int | SymInt):
            first = first + factor * operand
        elif not isinstance(operand, FakeTensor) or not operand.dtype.is_integer:
            return result
        elif isinstance(contents := _contents(operand), Progression):
            first = first + factor * (contents.start + contents.step * operand.offset)
            for dim in range(-operand.ndim, 0):
                if operand.shape[dim] != 1:
                    steps[dim] = steps[dim] + factor * contents.step * operand.stride[dim]
        elif (bounds := value_range(env, operand)) is not None:
            spreads.append((factor * bounds[0], factor * bounds[1]))
        else:
            return result
    if spreads:
        if len(spreads) > 1 or any(step != 0 for step in steps):
            return result
        ends = [first + end for end in spreads[0]]
        return set_range(result, [env.simplify(size_min(*ends)), env.simplify(size_max(*ends))])
    long = [(step, stride) for step, stride, size in zip(steps, result.stride, result.shape) if size != 1]
    ratios = {exact_quotient(step, stride) if stride != 0 else None for step, stride in long} or {0}
    if len(ratios) == 1 and (ratio := ratios.pop()) is not None:
        return set_progression(result, first, ratio)
    return set_range(result, _extremes(env, first, steps, result.shape))


def copy_values(env: ShapeEnv, result: FakeTensor, source: FakeTensor) -> FakeTensor:
    """Record that a new tensor holds the elements of `source`, of the same shape."""
    contents = _contents(source)
    if contents is None:
        return result
    if isinstance(contents, Progression) and contents.step == 0:
        return set_progression(result, contents.start)
    if isinstance(contents, Progression):
        set_linear(env, result, [(1, source)])
    if not isinstance(result.storage.contents, Progression):
        set_values(result, known_values(source))
    return set_range(result, value_range(env, source))
