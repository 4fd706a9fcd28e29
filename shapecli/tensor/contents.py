"""What is known of the values in a storage. Views need no bookkeeping: they read it through their strides.

Every range here is attained, not merely a bound, so that an index outside a table is a certain error.
"""

from __future__ import annotations

import struct
from collections.abc import Sequence
from typing import Any

from shapecli.symbolic import (
    ShapeEnv,
    Size,
    SymBool,
    SymFloat,
    SymInt,
    eq,
    exact_quotient,
    ne,
    product,
    size_max,
    size_min,
)
from shapecli.tensor.dtypes import BOOL, FLOAT32, FLOAT64, DType
from shapecli.tensor.fake import FakeTensor, Metadata
from shapecli.tuples import NamedTuple

MOST_CONSTANTS = 1024


_EXACT_IN_FLOAT32 = 1 << 24


class Progression(NamedTuple):
    """Element `k` of the storage is `start + k * step`. Only integers have a step other than 0."""

    start: Any
    step: Size


class Constants(NamedTuple):
    values: tuple[Any, ...]


class Spread(NamedTuple):
    """The least and greatest of the storage's whole numbers, and how many they are."""

    low: Size
    high: Size
    elements: Size


class Drawn(NamedTuple):
    """Random integers, or positions that the data chose. These bounds need not be attained.

    They serve only for one that is read.
    """

    low: Size
    high: Size


class Named:
    """Unknown data that was asked about. It equals only itself."""

    __slots__ = ("drawn",)

    def __init__(self, drawn: Drawn | None) -> None:
        self.drawn = drawn


class Data(NamedTuple):
    """What a tensor held at some time. Equal ones have equal elements."""

    contents: Named | Derived
    meta: Metadata


class Derived(NamedTuple):
    """The `count` of the source's true elements, or the source and a number under an operator."""

    operation: str
    source: Data
    number: Size | None
    depth: int


Contents = Progression | Constants | Spread | Drawn | Named | Derived


def _contents(tensor: FakeTensor) -> Progression | Constants | Spread | None:
    contents = tensor.storage.contents
    if contents is None or isinstance(contents, Drawn | Named | Derived):
        return None
    return contents if tensor.storage.allocated.dtype is tensor.dtype else None


def sole_value(tensor: FakeTensor) -> Any:
    """What every element of a filled tensor is, whatever its size; else None."""
    contents = _contents(tensor)
    return contents.start if isinstance(contents, Progression) and contents.step == 0 else None


def set_drawn(tensor: FakeTensor, low: Size, high: Size) -> FakeTensor:
    tensor.storage.contents = Drawn(low, high) if tensor.dtype.is_integer else None
    return tensor


def drawn_bounds(tensor: FakeTensor) -> Drawn | None:
    contents = tensor.storage.contents
    contents = contents.drawn if isinstance(contents, Named) else contents
    return (
        contents if isinstance(contents, Drawn) and tensor.storage.allocated.dtype is tensor.dtype else None
    )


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
    """Record the least and greatest of a new tensor's whole numbers, unless more is known already."""
    dtype = tensor.dtype
    is_wide = (dtype.is_integer or dtype.is_floating_point) and dtype.itemsize >= 4
    if bounds is not None and tensor.storage.contents is None and is_wide:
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
    return _whole_range(env, tensor) if tensor.dtype.is_integer else None


def _whole_range(env: ShapeEnv, tensor: FakeTensor) -> tuple[Size, Size] | None:
    """The same, also for floats that are known to be whole numbers."""
    contents = _contents(tensor)
    if contents is None or 0 in tensor.shape or not (tensor.dtype.is_integer or type(contents) is Spread):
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
    """Record that a new tensor is the sum of `factor * operand` over the terms, broadcast."""
    if result.storage.contents is not None:
        return result
    if not result.dtype.is_integer:
        return _set_range_of_sum(env, result, terms)
    first: Size = 0
    steps: list[Size] = [0] * result.ndim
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
        else:
            return _set_range_of_sum(env, result, terms)
    long = [(step, stride) for step, stride, size in zip(steps, result.stride, result.shape) if size != 1]
    ratios = {exact_quotient(step, stride) if stride != 0 else None for step, stride in long} or {0}
    if len(ratios) == 1 and (ratio := ratios.pop()) is not None:
        return set_progression(result, first, ratio)
    return set_range(result, _extremes(env, first, steps, result.shape))


def _set_range_of_sum(env: ShapeEnv, result: FakeTensor, terms: Sequence[tuple[Any, Any]]) -> FakeTensor:
    """The extremes of the terms meet only if no two of them vary along the same dimension."""
    low: Size = 0
    high: Size = 0
    varied: set[int] = set()
    for given, operand in terms:
        if isinstance(operand, FakeTensor):
            if operand.storage.contents is None or (span := _whole_range(env, operand)) is None:
                return result
            dims = {dim for dim in range(-operand.ndim, 0) if operand.shape[dim] != 1 and span[0] != span[1]}
        elif (number := _whole(operand)) is not None:
            span, dims = (number, number), set()
        else:
            return result
        if (factor := _whole(given)) is None or dims & varied:
            return result
        varied |= dims
        ends = (factor * span[0], factor * span[1])
        if not isinstance(factor, int):
            ends = (env.simplify(size_min(*ends)), env.simplify(size_max(*ends)))
        elif factor < 0:
            ends = (ends[1], ends[0])
        low, high = low + ends[0], high + ends[1]
    return set_range(result, (low, high))


def _whole(number: Any) -> Size | None:
    """The integer that a number is, even if it is a float."""
    if isinstance(number, SymFloat):
        ratio = number.ratio
        return ratio.numerator if ratio and ratio.exact and ratio.denominator == 1 else None
    if isinstance(number, float):
        return int(number) if number.is_integer() and abs(number) < _EXACT_IN_FLOAT32 else None
    return number if isinstance(number, int | SymInt) else None


def keep_range(env: ShapeEnv, target: FakeTensor, result: FakeTensor) -> None:
    """An in-place op will write `result` to `target`. If that is all of its storage, the range stays."""
    contents, storage = result.storage.contents, target.storage
    if contents is not None and target.meta is storage.allocated and result.dtype is target.dtype:
        span = _whole_range(env, result)
        storage.next_contents = span and Spread(*span, target.numel())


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
    return set_range(result, _whole_range(env, source))
