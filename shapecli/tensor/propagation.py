"""The strides that a result inherits: its dimensions lie in memory in the order of its operands'."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from shapecli.symbolic import Cond, ShapeEnv, Size, both, eq, ge, gt, lt, ne
from shapecli.symbolic.held import FORMAT, NO_DOUBTS, ORDER, UNITS, Doubts, only, restated
from shapecli.tensor.devices import CONTIGUOUS, Constant
from shapecli.tensor.doubts import Questions, about_long_strides
from shapecli.tensor.fake import Metadata, Shape
from shapecli.tensor.layout import (
    CHANNELS_LAST_FORMAT,
    contiguity,
    density,
    memory_order,
    order_of,
    packed_in_order,
    strides_for,
    strides_in_order,
)

_INSIDE, _UNDECIDED, _OUTSIDE = -1, 0, 1


def preserved_copy(env: ShapeEnv, meta: Metadata) -> Metadata:
    """The metadata of a copy in `preserve_format`."""
    if 0 in meta.shape or contiguity(meta) is True:
        return meta._replace(offset=0, doubts=only(meta.doubts, UNITS, FORMAT, ORDER))
    questions = Questions(env, meta.shape)
    is_dense = questions.ask(density(env, meta))
    stride = meta.stride if is_dense else _sorted_strides(questions, [meta.stride])
    return meta._replace(stride=stride, offset=0, doubts=_doubts(questions, [meta], stride))


def preserved_strides(env: ShapeEnv, meta: Metadata) -> Shape:
    copy = preserved_copy(env, meta)
    env.held.add(copy.doubts)
    return copy.stride


def keeps_order(env: ShapeEnv, meta: Metadata, format: Constant, condition: Cond) -> bool:
    """The choice of an op that keeps its operand's order under the condition, and else has the format."""
    questions = Questions(env, meta.shape)
    answer = questions.prefer(condition, False)
    if questions.assumed:
        is_alike = 0 not in meta.stride and _lies_in(env, meta, order_of(format, len(meta.shape)))
        env.held.add(questions.doubts(UNITS if is_alike and not about_long_strides(meta) else ORDER))
        env.held.behind_formats.update(questions.assumed)
    return answer


def elementwise_strides(env: ShapeEnv, shape: Shape, operands: Sequence[Metadata]) -> Shape:
    """The strides of an elementwise result of the broadcast `shape`."""
    if len(shape) < 2 or 0 in shape or _is_plainly_contiguous(env, shape, operands):
        return strides_for(shape)
    questions = Questions(env, shape)
    stride = _strides_of_alike(questions, operands)
    if stride is None:
        stretched = [_stretched_strides(questions, meta) for meta in operands if meta.shape]
        stride = _sorted_strides(questions, list(dict.fromkeys(stretched)))
    env.held.add(_doubts(questions, [meta for meta in operands if meta.shape], stride))
    return stride


def _is_plainly_contiguous(env: ShapeEnv, shape: Shape, operands: Sequence[Metadata]) -> bool:
    """Whether the result is contiguous at all sizes, even in the strides of its dimensions of 1."""
    if all(m.shape == shape and contiguity(m) is True and not about_long_strides(m) for m in operands):
        return True
    return all(not meta.doubts and _is_row_major(env, meta, with_units=True) for meta in operands)


def _strides_of_alike(questions: Questions, operands: Sequence[Metadata]) -> Shape | None:
    """Eager's shortcuts for operands of one shape. It has none for channels-last in five dimensions."""
    shape, first = questions.shape, operands[0]
    if any(len(meta.shape) != len(shape) for meta in operands):
        return None
    alike = both(*[eq(size, full) for meta in operands for size, full in zip(meta.shape, shape)])
    if alike is False:
        return None
    for format in (CONTIGUOUS, CHANNELS_LAST_FORMAT[4]) if len(shape) == 4 else (CONTIGUOUS,):
        if questions.ask(both(alike, *[contiguity(meta, format) for meta in operands])):
            return strides_for(shape, format)
    same = [eq(ours, theirs) for meta in operands for ours, theirs in zip(first.stride, meta.stride)]
    return first.stride if questions.ask(both(alike, *same, density(questions.env, first))) else None


def _stretched_strides(questions: Questions, meta: Metadata) -> Shape:
    extra = len(questions.shape) - len(meta.shape)
    return (0,) * extra + tuple(
        0 if size != full and questions.ask(both(eq(size, 1), ne(full, 1))) else stride
        for size, stride, full in zip(meta.shape, meta.stride, questions.shape[extra:])
    )


def _sorted_strides(questions: Questions, operands: Sequence[Shape]) -> Shape:
    # The order is partial, so the result depends on the sort: it must be an insertion sort, as in eager.
    order = list(reversed(range(len(questions.shape))))
    for start in range(1, len(order)):
        moving = start
        for place in reversed(range(start)):
            answer = _place(questions, operands, order[place], order[moving])
            if answer == _OUTSIDE:
                order[place], order[moving] = order[moving], order[place]
                moving = place
            elif answer == _INSIDE:
                break
    return strides_in_order(questions.shape, order)


def _place(questions: Questions, operands: Sequence[Shape], dim: int, other: int) -> int:
    """Whether `dim` belongs inside or outside `other`. The first operand with an opinion decides."""
    for strides in operands:
        ours, theirs = strides[dim], strides[other]
        if ours == 0 or theirs == 0:
            continue
        if questions.ask(lt(ours, theirs), default=dim > other):
            return _INSIDE
        if questions.ask(gt(ours, theirs), default=True):
            return _OUTSIDE
        if questions.ask(gt(questions.shape[dim], questions.shape[other])):
            return _OUTSIDE
    return _UNDECIDED


def _doubts(questions: Questions, operands: Sequence[Metadata], stride: Shape) -> Doubts:
    """What the answers and the operands' own doubts can change in a result with these strides."""
    inherited = NO_DOUBTS.union(*[only(meta.doubts, UNITS, FORMAT, ORDER) for meta in operands])
    if not inherited and not questions.assumed:
        return NO_DOUBTS
    env, shape = questions.env, questions.shape
    doubts = inherited | questions.doubts(UNITS)
    # The first operand that has a say orders the long dimensions alone, if it has a stride for each.
    guide = next((meta for meta in operands if not _is_channel_vector(meta, len(shape))), operands[0])
    if _spans(env, guide, shape):
        order = memory_order(env, guide)
        if _lies_in(env, guide, order) and packed_in_order(guide._replace(stride=stride), order) is True:
            return restated(doubts, UNITS) | about_long_strides(guide)
    # Operands that all lie row by row give such a result, unless the sort skips over a long dimension. It
    # skips none if some operand has a stride for each, and moves nothing if even the 1s lie in order.
    if stride == strides_for(shape):
        with_units = not any(_spans(env, meta, shape) for meta in operands)
        if all(_is_row_major(env, meta, with_units) for meta in operands):
            serious = inherited if with_units else only(inherited, FORMAT, ORDER)
            return restated(doubts, UNITS) | restated(serious, ORDER)
    return restated(doubts, ORDER)


def _spans(env: ShapeEnv, meta: Metadata, shape: Shape) -> bool:
    """Whether it has a stride of its own for every long dimension of the shape."""
    return len(meta.shape) == len(shape) and all(
        full == 1 or (stride != 0 and env.decide(eq(size, full)))
        for size, stride, full in zip(meta.shape, meta.stride, shape)
    )


def _is_channel_vector(meta: Metadata, rank: int) -> bool:
    """Such as a scale of shape `[c, 1, 1]`. All its strides tie, but for the outermost, which moves last."""
    inner = 1 if len(meta.shape) == rank and meta.shape[0] == 1 else 0
    return not meta.doubts and set(meta.stride[inner:]) <= {1} and set(meta.shape[inner + 1 :]) <= {1}


def _is_row_major(env: ShapeEnv, meta: Metadata, with_units: bool) -> bool:
    return _lies_in(env, meta, reversed(range(len(meta.shape))), with_units)


def _lies_in(env: ShapeEnv, meta: Metadata, innermost_first: Iterable[int], with_units: bool = False) -> bool:
    """Whether each stride surely clears the dimensions inside it. Those of 0 do not count."""
    extent: Size = 0
    for dim in innermost_first:
        size, stride = meta.shape[dim], meta.stride[dim]
        if stride != 0 and (with_units or size != 1):
            if stride != extent and not env.decide(ge(stride, extent)):
                return False
            extent = stride * size
    return True
