"""The strides that a result inherits: its dimensions lie in memory in the order of its operands'."""

from __future__ import annotations

from collections.abc import Sequence

from shapecli.symbolic import ShapeEnv, Size, eq, ge, gt, lt
from shapecli.tensor.devices import CONTIGUOUS
from shapecli.tensor.fake import Metadata, Shape
from shapecli.tensor.layout import (
    CHANNELS_LAST_FORMAT,
    choose_layout,
    contiguity,
    decide_if_filled,
    density,
    strides_for,
    strides_in_order,
)

_INSIDE, _UNDECIDED, _OUTSIDE = -1, 0, 1


def _place(env: ShapeEnv, shape: Shape, operands: Sequence[Shape], dim: int, other: int) -> int:
    """Whether `dim` belongs inside or outside `other`. The first operand with an opinion decides."""
    for strides in operands:
        ours, theirs = strides[dim], strides[other]
        if ours == 0 or theirs == 0:
            continue
        if ours != theirs:
            # Where one clears the other whole, a tie means a size of 1, whose place does not matter.
            if len(operands) == 1 and shape[dim] != 1 and shape[other] != 1:
                if decide_if_filled(env, ge(theirs, ours * shape[dim]), shape):
                    return _INSIDE
                if decide_if_filled(env, ge(ours, theirs * shape[other]), shape):
                    return _OUTSIDE
            if choose_layout(env, lt(ours, theirs), shape, default=dim > other):
                return _INSIDE
            if not choose_layout(env, eq(ours, theirs), shape):
                return _OUTSIDE
        if choose_layout(env, gt(shape[dim], shape[other]), shape):
            return _OUTSIDE
    return _UNDECIDED


def _inherited_strides(env: ShapeEnv, shape: Shape, operands: Sequence[Shape]) -> Shape:
    if 0 in shape or all(_is_row_major(env, shape, strides) for strides in operands):
        return strides_for(shape)
    # The order is partial, so the result depends on the sort: it must be an insertion sort, as in eager.
    order = list(reversed(range(len(shape))))
    for start in range(1, len(order)):
        moving = start
        for place in reversed(range(start)):
            answer = _place(env, shape, operands, order[place], order[moving])
            if answer == _OUTSIDE:
                order[place], order[moving] = order[moving], order[place]
                moving = place
            elif answer == _INSIDE:
                break
    return strides_in_order(shape, order)


def _is_row_major(env: ShapeEnv, shape: Shape, strides: Shape) -> bool:
    extent: Size = 0
    for size, stride in zip(reversed(shape), reversed(strides)):
        if stride != 0:
            if stride != extent and not decide_if_filled(env, ge(stride, extent), shape):
                return False
            extent = stride * size
    return True


def preserved_strides(env: ShapeEnv, meta: Metadata) -> Shape:
    """The strides of a copy in `preserve_format`."""
    if 0 in meta.shape or contiguity(meta) is True or env.decide_layout(density(env, meta)):
        return meta.stride
    return _inherited_strides(env, meta.shape, [meta.stride])


def elementwise_strides(env: ShapeEnv, shape: Shape, operands: Sequence[Metadata]) -> Shape:
    """The strides of an elementwise result of the broadcast `shape`."""
    if len(shape) < 2:
        return strides_for(shape)
    if all(meta.shape == shape for meta in operands):
        # Eager has no such shortcut for the channels-last format of five dimensions.
        for format in (CONTIGUOUS, CHANNELS_LAST_FORMAT[4]) if len(shape) == 4 else (CONTIGUOUS,):
            if all(env.decide_layout(contiguity(meta, format)) for meta in operands):
                return strides_for(shape, format)
        if len({meta.stride for meta in operands}) == 1 and env.decide_layout(density(env, operands[0])):
            return operands[0].stride
    stretched = (_stretched_strides(env, shape, meta) for meta in operands if meta.shape)
    return _inherited_strides(env, shape, list(dict.fromkeys(stretched)))


def _stretched_strides(env: ShapeEnv, shape: Shape, meta: Metadata) -> Shape:
    extra = len(shape) - len(meta.shape)
    return (0,) * extra + tuple(
        0
        if size != full and choose_layout(env, eq(size, 1) if size == 1 else lt(size, full), shape)
        else stride
        for size, stride, full in zip(meta.shape, meta.stride, shape[extra:])
    )
