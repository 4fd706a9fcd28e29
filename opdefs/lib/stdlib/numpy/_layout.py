"""Strides, counted in elements. Nothing here branches on a symbolic size, so that a layout costs no guard."""

import math

from _interpreter import import_module, is_foreign, require


class AxisError(ValueError, IndexError):
    pass


def expect(condition, message, raises="ValueError"):
    require(condition, message, "invalid-argument", raises)


def same(a, b):
    return (a == b) is True


def exceeds(a, b):
    if is_foreign(a) or is_foreign(b):
        return import_module("torch._numpy_view").exceeds(a, b)
    return a > b


def magnitude(stride):
    return -stride if exceeds(0, stride) else stride


def axis_in(axis, rank):
    if not -rank <= axis < rank:
        raise AxisError(f"axis {axis} is out of bounds for {rank} dimensions")
    return range(rank)[axis]


def axes_in(axis, rank):
    if axis is None:
        return list(range(rank))
    axes = [axis_in(one, rank) for one in (axis if isinstance(axis, (tuple, list)) else [axis])]
    expect(len(set(axes)) == len(axes), f"an axis is repeated in {axis}")
    return axes


def dense_strides(shape, order=None):
    """`order` lists the axes from the outermost in memory."""
    strides, step = [0] * len(shape), 1
    for axis in reversed(range(len(shape)) if order is None else order):
        strides[axis] = step
        step = step * (1 if same(shape[axis], 0) else shape[axis])
    return tuple(strides)


def is_dense(shape, strides, order=None):
    rows = list(zip(shape, strides, dense_strides(shape, order)))
    is_empty = any(same(size, 0) for size in shape)
    return is_empty or all(same(size, 1) or same(stride, wanted) for size, stride, wanted in rows)


def broadcast_shape(shapes):
    rank = max(map(len, shapes))
    result = [1] * rank
    for shape in shapes:
        for axis, size in enumerate(shape, rank - len(shape)):
            if same(result[axis], 1):
                result[axis] = size
            elif not same(size, 1):
                expect(size == result[axis], f"arrays of shapes {shapes} do not broadcast")
    return tuple(result)


def broadcast_strides(array, rank):
    own = [0 if same(size, 1) else stride for size, stride in zip(array.shape, array._strides)]
    return [0] * (rank - len(own)) + own


def _inserted(axes, moves_ahead):
    """An insertion sort. `moves_ahead` gives the operands' votes; an axis passes where there are none."""
    found = []
    for axis in axes:
        place = len(found)
        for earlier in reversed(range(place)):
            votes = moves_ahead(axis, found[earlier])
            if not all(votes):
                break
            place = earlier if votes else place
        found.insert(place, axis)
    return found


def elementwise_order(arrays, rank):
    """The order of axes that numpy calls `K`: that of the operands, and C's where they disagree."""
    rows = [list(map(magnitude, broadcast_strides(array, rank))) for array in arrays]

    def is_inner(axis, other):
        return [
            exceeds(row[other], row[axis]) for row in rows if not (same(row[axis], 0) or same(row[other], 0))
        ]

    return _inserted(reversed(range(rank)), is_inner)[::-1]


def joined_order(arrays, rank):
    """The same for `concatenate`, which sorts from the other end."""

    def is_outer(axis, other):
        voters = [a for a in arrays if not (same(a.shape[axis], 1) or same(a.shape[other], 1))]
        return [exceeds(magnitude(a._strides[axis]), magnitude(a._strides[other])) for a in voters]

    return _inserted(range(rank), is_outer)


def own_order(array):
    """The order of a copy that keeps an array's layout."""
    axes = list(range(array.ndim))
    for order in (axes, axes[::-1]):
        if is_dense(array.shape, array._strides, order):
            return order
    sizes = list(map(magnitude, array._strides))
    return _inserted(axes, lambda axis, other: [exceeds(sizes[axis], sizes[other])])


def fortran_or_c(array):
    """`F` if that alone is the order of the array."""
    is_fortran = is_dense(array.shape[::-1], array._strides[::-1])
    return "F" if is_fortran and not is_dense(array.shape, array._strides) else "C"


def order_named(name, rank, like=None):
    if name in ("K", "A", None) and like is not None:
        return order_named(fortran_or_c(like), rank) if name == "A" else own_order(like)
    expect(name in ("C", "F", "K", "A", None), f"{name!r} is no order")
    return list(range(rank))[::-1] if name == "F" else None


def reshaped_strides(array, shape):
    """None where the reshape needs a copy."""
    if is_dense(array.shape, array._strides):
        return dense_strides(shape)
    runs = []  # the size and stride of each stretch of axes that is evenly spaced, innermost first
    for size, stride in reversed(list(zip(array.shape, array._strides))):
        if runs and same(stride, math.prod(runs[-1])):
            runs[-1] = runs[-1][0] * size, runs[-1][1]
        elif not same(size, 1):
            runs.append((size, stride))
    strides, pending = [], list(shape)
    for size, stride in runs:
        covered = 1
        while not same(covered, size):
            if not pending:
                return None
            strides.append(stride * covered)
            covered *= pending.pop()
    return tuple([strides[-1] * shape[len(pending)]] * len(pending) + strides[::-1])


def positions(shape, strides, offset=0):
    """Where each element lies, in C's order."""
    found = [offset]
    for size, stride in zip(shape, strides):
        found = [start + step * stride for start in found for step in range(size)]
    return found
