"""Broadcasting: sizes must be equal, unless one is known or hinted to be 1."""

from __future__ import annotations

from collections.abc import Sequence

from shapecli import codes
from shapecli.findings import Failure
from shapecli.symbolic import ShapeEnv, Size, SymInt, either, eq
from shapecli.symbolic.algebra.kinds import DIV
from shapecli.symbolic.held import ORDER, UNITS
from shapecli.tensor.doubts import Questions, inherit_strides
from shapecli.tensor.fake import Metadata, Shape, show_shape
from shapecli.tensor.needs import Unmet, is_hinted


def _stretches(env: ShapeEnv, size: Size, other: Size) -> bool:
    """Whether to read `size` as a 1 that grows to `other`; guards that reading if it is not certain."""
    if isinstance(size, int):
        return size == 1
    fits = either(eq(size, 1), eq(size, other))
    if env.decide(fits):
        return not env.decide(eq(size, other))
    if _counts_windows(size, other) and env.hinted(size) == 1 != env.hinted(other):
        return env.require(fits)
    return is_hinted(env, eq(size, 1)) and not is_hinted(env, eq(size, other)) and env.require(fits)


def _counts_windows(size: SymInt, other: Size) -> bool:
    """As `w // h` beside `w`, after pooling by `h`. Nobody means windows of 1, where they are equal."""
    return size.kind == DIV and not isinstance(size.args[1], int) and size.args[0] is other


def broadcast_shapes(env: ShapeEnv, shapes: Sequence[Sequence[Size]]) -> Shape:
    result: list[Size] = []
    for shape in shapes:
        before = tuple(result)
        result[:0] = [1] * (len(shape) - len(result))
        for dim in range(-len(shape), 0):
            ours, theirs = result[dim], shape[dim]
            if ours == theirs or theirs == 1:
                continue
            if ours == 1:
                result[dim] = theirs
            elif _stretches(env, theirs, ours):
                continue
            elif _stretches(env, ours, theirs):
                result[dim] = theirs
            elif env.require_unless(eq(ours, theirs), one_is_1 := either(eq(ours, 1), eq(theirs, 1))):
                result[dim] = theirs if isinstance(theirs, int) else env.simplify(ours)
            elif env.decide(one_is_1):
                result[dim] = ours if env.branch(eq(theirs, 1)) else theirs
            else:
                message = (
                    f"cannot broadcast {show_shape(before)} with {show_shape(shape)}: "
                    f"dimension {dim} is {ours} in one and {theirs} in the other"
                )
                raise Unmet(codes.SHAPE_MISMATCH, message, eq(ours, theirs))
    return tuple(result)


def expanded_strides(env: ShapeEnv, meta: Metadata, target: Sequence[Size]) -> Shape:
    """The strides of a tensor stretched to `target`; requires that it can be."""
    shape, units = meta.shape, Questions(env, target)
    inherit_strides(env, meta.doubts)
    extra = len(target) - len(shape)
    if extra < 0:
        message = f"cannot expand {show_shape(shape)} to {show_shape(target)}, which has fewer dimensions"
        raise Failure(codes.SHAPE_MISMATCH, message)
    result: list[Size] = [*[0] * extra, *meta.stride]
    for dim in range(-len(shape), 0):
        size, wanted = shape[dim], target[dim]
        if size == wanted:
            continue
        if _stretches(env, size, wanted):
            choice = Questions(env, ())
            is_one = env.hinted(size) is None or choice.prefer(eq(size, 1), env.hinted(size) == 1)
            env.held.add(choice.doubts(ORDER))
            if is_one and not units.is_unit(wanted):
                result[dim] = 0
        elif not env.require_unless(eq(size, wanted), eq(size, 1)):
            if env.decide(eq(size, 1)):
                result[dim] = 0
                continue
            message = (
                f"cannot expand {show_shape(shape)} to {show_shape(target)}: "
                f"dimension {dim} is {size}, and must be {wanted} or 1"
            )
            raise Unmet(codes.SHAPE_MISMATCH, message, eq(size, wanted))
    for dim in reversed(range(extra if shape else 0)):
        if units.is_unit(target[dim]):
            result[dim] = target[dim + 1] * result[dim + 1]
    env.held.add(units.doubts(UNITS))
    return tuple(result)
