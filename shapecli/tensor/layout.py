"""Memory formats: the strides of new tensors, and questions about those of existing ones."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

from shapecli import codes
from shapecli.findings import Failure
from shapecli.symbolic import (
    Cond,
    ShapeEnv,
    Size,
    both,
    either,
    eq,
    ge,
    gt,
    le,
    lt,
    ne,
    negate,
    substitute,
)
from shapecli.symbolic.choices import Imprecise
from shapecli.symbolic.held import FORMAT, ORDER, SHARING, UNITS, Doubts, only, restated
from shapecli.tensor.devices import CHANNELS_LAST, CHANNELS_LAST_3D, CONTIGUOUS, Constant
from shapecli.tensor.doubts import Questions, about_long_strides, about_sharing, view_or_copy
from shapecli.tensor.fake import FakeTensor, Metadata, Shape, Storage, show_shape

_CHANNELS_LAST_RANK = {CHANNELS_LAST: 4, CHANNELS_LAST_3D: 5}
CHANNELS_LAST_FORMAT = {rank: format for format, rank in _CHANNELS_LAST_RANK.items()}


def strides_in_order(shape: Sequence[Size], innermost_first: Iterable[int]) -> Shape:
    strides: list[Size] = [0] * len(shape)
    step: Size = 1
    for dim in innermost_first:
        strides[dim] = step
        if shape[dim] != 0:
            step = step * shape[dim]
    return tuple(strides)


def order_of(format: Constant, rank: int) -> Sequence[int]:
    return (1, *range(rank - 1, 1, -1), 0) if format in _CHANNELS_LAST_RANK else range(rank - 1, -1, -1)


@lru_cache(maxsize=1024)
def strides_for(shape: Shape, format: Constant = CONTIGUOUS) -> Shape:
    if format is not CONTIGUOUS and _CHANNELS_LAST_RANK.get(format) != len(shape):
        raise Failure(codes.INVALID_ARGUMENT, f"a tensor of shape {show_shape(shape)} cannot have {format}")
    return strides_in_order(shape, order_of(format, len(shape)))


def packed_in_order(meta: Metadata, innermost_first: Iterable[int]) -> Cond:
    conditions = []
    step: Size = 1
    for dim in innermost_first:
        size = meta.shape[dim]
        if meta.stride[dim] != step:
            conditions.append(either(eq(size, 1), eq(meta.stride[dim], step)))
        step = step * size
    return both(*conditions)


def _is_empty(shape: Shape) -> Cond:
    return either(*(eq(size, 0) for size in shape))


@lru_cache(maxsize=1024)
def contiguity(meta: Metadata, format: Constant = CONTIGUOUS) -> Cond:
    """The exact condition under which `is_contiguous` is true."""
    rank = len(meta.shape)
    if _CHANNELS_LAST_RANK.get(format, rank) != rank:
        return False
    packed = packed_in_order(meta, order_of(format, rank))
    return (
        packed if packed is True or format in _CHANNELS_LAST_RANK else either(packed, _is_empty(meta.shape))
    )


def with_doubts(meta: Metadata, doubts: Doubts, is_view: bool) -> Metadata:
    """The metadata of a result that was made under these doubts."""
    if not is_view:
        doubts -= only(doubts, SHARING)
    if about_format := only(doubts, FORMAT):
        doubts = doubts - about_format | restated(about_format, _effect_of_format(meta))
    return meta._replace(doubts=meta.doubts | doubts)


def in_doubt(result: Any, doubts: Doubts, operands: Sequence[object]) -> Any:
    """A rule's result with the rule's doubts, though it was made before they arose or by another rule."""
    if type(result) is tuple or type(result) is list:
        return type(result)([in_doubt(item, doubts, operands) for item in result])
    if type(result) is not FakeTensor:
        return result
    meta = with_doubts(result.meta, doubts, is_view=False)
    if meta.doubts == result.meta.doubts:
        return result
    if result in operands:
        return FakeTensor(result.mode, meta, result.storage) if only(doubts, FORMAT, ORDER) else result
    result.meta = meta
    return result


def _effect_of_format(meta: Metadata) -> str:
    shape = meta.shape
    other = CHANNELS_LAST_FORMAT.get(len(shape))
    if other is None or meta.stride not in (strides_for(shape), strides_for(shape, other)):
        return ORDER
    return UNITS if shape[1] == 1 or all(size == 1 for size in shape[2:]) else FORMAT


def _hold_format(env: ShapeEnv, doubts: Doubts) -> None:
    if doubts:
        env.held.add(restated(doubts, FORMAT))
        env.held.behind_formats.update(doubt.condition for doubt in doubts)


def has_format(env: ShapeEnv, meta: Metadata, format: Constant = CONTIGUOUS) -> bool:
    """For a rule that chooses its result's memory format by the answer."""
    questions = Questions(env, meta.shape)
    answer = questions.ask(contiguity(meta, format))
    _hold_format(env, questions.doubts(FORMAT) | about_long_strides(meta))
    return answer


def kept_in_format(tensor: FakeTensor, format: Constant) -> FakeTensor | None:
    """What `contiguous` gives if it need not copy. Its result has the format, whatever was in doubt."""
    meta, env = tensor.meta, tensor.mode.env
    questions = Questions(env, meta.shape)
    # In doubt it copies, since a copy has the right strides at all sizes.
    has_it = questions.prefer(contiguity(meta, format), False)
    choices = questions.doubts(SHARING) | about_long_strides(meta)
    if not choices:
        return tensor if has_it else None
    env.held.add(restated(choices | meta.doubts, UNITS) | restated(choices, SHARING) | about_sharing(meta))
    if not has_it:
        return None
    kept = tensor.mode.new_tensor(
        meta.shape, meta.dtype, meta.device, meta.stride, meta.offset, tensor.storage
    )
    return view_or_copy(kept, tensor)


def memory_order(env: ShapeEnv, meta: Metadata) -> list[int]:
    """The dimensions from the smallest stride to the largest, at typical sizes."""

    def typical_stride(dim: int) -> tuple[int, int, int]:
        stride = meta.stride[dim]
        if isinstance(stride, int):
            return stride, 0, -dim
        data = {name: 2 for name in stride.symbols if env.is_unbacked(name)}
        # A size that is hinted to be 1 makes a tie, in which the stride that it multiplies is the outer.
        try:
            return env.hinted(substitute(stride, data)) or 0, stride.weight, -dim
        except ZeroDivisionError:  # by a difference of two sizes that come from the data
            return 0, stride.weight, -dim

    return sorted(range(len(meta.shape)), key=typical_stride)


def density(env: ShapeEnv, meta: Metadata) -> Cond:
    """The condition under which the elements fill one block of memory, in some order of dimensions."""
    row_major = packed_in_order(meta, reversed(range(len(meta.shape))))
    return row_major is True or either(row_major, packed_in_order(meta, memory_order(env, meta)))


def suggested_format(env: ShapeEnv, meta: Metadata) -> Constant:
    """The format that convolution, pooling and the like carry over from their input."""
    shape, stride = meta.shape, meta.stride
    format = CHANNELS_LAST_FORMAT.get(len(shape))
    if format is None or 0 in shape:
        return CONTIGUOUS
    if meta.doubts:
        _hold_format(env, about_long_strides(meta) if _has_channels_outside(env, meta) else meta.doubts)
    if stride[1] == 0 or stride == strides_for(shape):
        return CONTIGUOUS
    conditions = []
    extent: Size = 0
    for dim in order_of(format, len(shape)):
        conditions.append(ge(stride[dim], extent))
        if dim == 0:  # one pixel of one channel fits either format, and counts as contiguous
            conditions.append(ne(extent, stride[1]))
        extent = stride[dim] * shape[dim]
    if any(env.decide(condition) is False for condition in conditions):
        return CONTIGUOUS
    questions = Questions(env, shape)
    answer = questions.ask(both(*conditions))
    _hold_format(env, questions.doubts(FORMAT))
    return format if answer else CONTIGUOUS


def _has_channels_outside(env: ShapeEnv, meta: Metadata) -> bool:
    """Whether long dimensions alone rule out channels-last, whatever the strides of those of 1."""
    inside = [both(ge(size, 2), lt(step, meta.stride[1])) for size, step in zip(meta.shape, meta.stride)]
    return bool(env.decide(ge(meta.shape[1], 2))) and any(map(env.decide, reversed(inside[2:])))


def span_of(meta: Metadata) -> Size:
    """How many elements of storage a tensor that is not empty reaches across."""
    return 1 + sum((size - 1) * stride for size, stride in zip(meta.shape, meta.stride))


def self_overlap(meta: Metadata) -> Cond:
    """When eager PyTorch sees that several elements share one place: a long dimension with stride 0."""
    repeated = either(*(gt(size, 1) for size, stride in zip(meta.shape, meta.stride) if stride == 0))
    return repeated if repeated is False else both(repeated, negate(_is_empty(meta.shape)))


def overlap(env: ShapeEnv, a: FakeTensor, b: FakeTensor, *, identical: bool) -> Cond:
    """When eager PyTorch sees that two tensors share memory. It looks only at dense ones.

    `identical` says whether two views of the very same elements, in the same order, count.
    """
    twins = a.storage.twins
    if a.storage is not b.storage:
        if type(a.storage) is not Storage or type(b.storage) is not Storage:
            _rule_out_overlap(env, a, b, identical)
        if twins is not None and twins is b.storage.twins:
            env.held.mark_read(only(a.meta.doubts | b.meta.doubts, SHARING))
        return False
    if a.meta == b.meta and not identical:
        return False
    env.held.mark_read(a.meta.doubts ^ b.meta.doubts | about_long_strides(a.meta))
    if env.has_unbacked(a.offset - b.offset):
        return False  # only the data says how far apart they lie, and the data is taken to be valid
    a_start, b_start = a.offset * a.dtype.itemsize, b.offset * b.dtype.itemsize
    a_end, b_end = a_start + a.numel() * a.dtype.itemsize, b_start + b.numel() * b.dtype.itemsize
    shared = both(gt(a.numel(), 0), gt(b.numel(), 0), lt(a_start, b_end), lt(b_start, a_end))
    if a is b:
        return True
    if not identical and a.ndim == b.ndim:
        same = both(eq(a_start, b_start), eq(a_end, b_end), *map(eq, a.stride, b.stride))
        shared = both(shared, negate(same))
    return both(shared, density(env, a.meta), density(env, b.meta))


def _rule_out_overlap(env: ShapeEnv, a: FakeTensor, b: FakeTensor, identical: bool) -> None:
    """One of them came from one of several arms, and on some it may share memory with the other."""
    from shapecli.tensor.either import family_of

    if not family_of(a.storage).isdisjoint(family_of(b.storage)):
        twin = FakeTensor(a.mode, b.meta, a.storage)
        if env.decide(overlap(env, a, twin, identical=identical)) is not False:
            raise Imprecise


def fits_in_storage(tensor: FakeTensor) -> Cond:
    block = tensor.storage.allocated
    available = (block.offset + span_of(block)) * block.dtype.itemsize
    needed = (tensor.offset + span_of(tensor.meta)) * tensor.dtype.itemsize
    return either(_is_empty(tensor.shape), both(negate(_is_empty(block.shape)), le(needed, available)))
