"""Memory formats: the strides of new tensors, and questions about those of existing ones."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import lru_cache

from shapecli import codes
from shapecli.findings import Failure
from shapecli.symbolic import (
    Cond,
    ShapeEnv,
    Size,
    both,
    either,
    eq,
    free_symbols,
    ge,
    gt,
    le,
    lt,
    ne,
    negate,
    substitute,
)
from shapecli.symbolic.choices import Imprecise
from shapecli.tensor.devices import CHANNELS_LAST, CHANNELS_LAST_3D, CONTIGUOUS, Constant
from shapecli.tensor.fake import FakeTensor, Metadata, Shape, Storage, show_shape

_CHANNELS_LAST_RANK = {CHANNELS_LAST: 4, CHANNELS_LAST_3D: 5}
CHANNELS_LAST_FORMAT = {rank: format for format, rank in _CHANNELS_LAST_RANK.items()}


def decide_if_filled(env: ShapeEnv, condition: Cond, shape: Sequence[Size]) -> bool | None:
    """`decide_layout`, given that this shape has elements: an empty tensor's strides do not matter."""
    answer = env.decide_layout(condition)
    if answer is None and (filled := [ge(n, 1) for n in shape if env.decide_layout(ge(n, 1)) is None]):
        mark = env.checkpoint()
        for fact in filled:
            env.assume(fact)
        answer = env.decide_layout(condition)
        env.end_trial(mark)
    return answer


def choose_layout(env: ShapeEnv, condition: Cond, shape: Sequence[Size], default: bool = False) -> bool:
    """Answer a question that affects only strides, with a guard if it has no one answer."""
    if isinstance(condition, bool):
        return condition
    answer = decide_if_filled(env, condition, shape)
    return env.branch_layout(condition, default) if answer is None else answer


def strides_in_order(shape: Sequence[Size], innermost_first: Iterable[int]) -> Shape:
    strides: list[Size] = [0] * len(shape)
    step: Size = 1
    for dim in innermost_first:
        strides[dim] = step
        if shape[dim] != 0:
            step = step * shape[dim]
    return tuple(strides)


def _order_of(format: Constant, rank: int) -> Sequence[int]:
    return (1, *range(rank - 1, 1, -1), 0) if format in _CHANNELS_LAST_RANK else range(rank - 1, -1, -1)


@lru_cache(maxsize=1024)
def strides_for(shape: Shape, format: Constant = CONTIGUOUS) -> Shape:
    if format is not CONTIGUOUS and _CHANNELS_LAST_RANK.get(format) != len(shape):
        raise Failure(codes.INVALID_ARGUMENT, f"a tensor of shape {show_shape(shape)} cannot have {format}")
    return strides_in_order(shape, _order_of(format, len(shape)))


def _packed_in_order(meta: Metadata, innermost_first: Iterable[int]) -> Cond:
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


def contiguity(meta: Metadata, format: Constant = CONTIGUOUS) -> Cond:
    """The exact condition under which `is_contiguous` is true."""
    rank = len(meta.shape)
    if _CHANNELS_LAST_RANK.get(format, rank) != rank:
        return False
    packed = _packed_in_order(meta, _order_of(format, rank))
    return (
        packed if packed is True or format in _CHANNELS_LAST_RANK else either(packed, _is_empty(meta.shape))
    )


def has_format(env: ShapeEnv, meta: Metadata, format: Constant = CONTIGUOUS) -> bool:
    return choose_layout(env, contiguity(meta, format), meta.shape)


def memory_order(env: ShapeEnv, meta: Metadata) -> list[int]:
    """The dimensions from the smallest stride to the largest, at typical sizes."""

    def typical_stride(dim: int) -> tuple[int, int]:
        stride = meta.stride[dim]
        if env.has_unbacked(stride):
            stride = substitute(stride, {name: 2 for name in free_symbols(stride) if env.is_unbacked(name)})
        return env.hinted(stride) or 0, -dim

    return sorted(range(len(meta.shape)), key=typical_stride)


def density(env: ShapeEnv, meta: Metadata) -> Cond:
    """The condition under which the elements fill one block of memory, in some order of dimensions."""
    row_major = _packed_in_order(meta, reversed(range(len(meta.shape))))
    return row_major is True or either(row_major, _packed_in_order(meta, memory_order(env, meta)))


def suggested_format(env: ShapeEnv, meta: Metadata) -> Constant:
    """The format that convolution, pooling and the like carry over from their input."""
    shape, stride = meta.shape, meta.stride
    format = CHANNELS_LAST_FORMAT.get(len(shape))
    if format is None or stride[1] == 0 or 0 in shape:
        return CONTIGUOUS
    conditions = []
    extent: Size = 0
    for dim in _order_of(format, len(shape)):
        conditions.append(ge(stride[dim], extent))
        if dim == 0:  # one pixel of one channel fits either format, and counts as contiguous
            conditions.append(ne(extent, stride[1]))
        extent = stride[dim] * shape[dim]
    if any(decide_if_filled(env, condition, shape) is False for condition in conditions):
        return CONTIGUOUS
    return format if choose_layout(env, both(*conditions), shape) else CONTIGUOUS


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
    if a.storage is not b.storage:
        if type(a.storage) is not Storage or type(b.storage) is not Storage:
            _rule_out_overlap(env, a, b, identical)
        return False
    if a.meta == b.meta and not identical:
        return False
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
