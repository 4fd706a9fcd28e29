"""Reshaping, reordering, joining and splitting."""

import math

from _numerics import number_in

from ._array import as_array, build, common_kind
from ._creation import array, as_shape
from ._dtypes import dtype as as_dtype
from ._layout import (
    axes_in,
    axis_in,
    broadcast_shape,
    broadcast_strides,
    expect,
    is_dense,
    joined_order,
    own_order,
    reshaped_strides,
    same,
)
from ._public import public, publish
from ._ufuncs import delivered


@public
def reshape(a, /, shape, order="C", *, copy=None):
    a, shape = as_array(a), [number_in(size) for size in as_shape(shape)]
    if order == "F":
        return reshape(a.T, shape[::-1], copy=copy).T
    free = [axis for axis, size in enumerate(shape) if (size < 0) is True]
    expect(len(free) <= 1, "only one size of a reshape can be left open")
    rest = math.prod([size for axis, size in enumerate(shape) if axis not in free])
    if free:
        expect(rest != 0, f"{a} cannot have the shape {shape}")
        expect(a.size % rest == 0, f"{a} cannot have the shape {shape}")
        shape[free[0]] = a.size // rest
    else:
        expect(rest == a.size, f"{a} cannot have the shape {shape}")
    build(shape, a.dtype)  # which checks the sizes
    strides = None if copy else reshaped_strides(a, shape)
    expect(strides is not None or copy is not False, f"{a} cannot have the shape {shape} without a copy")
    return build(shape, a.dtype, a._known) if strides is None else a._view(shape, strides)


@public
def ravel(a, order="C"):
    a = as_array(a)
    a = a.T if order == "F" else a if order == "C" else a.transpose(own_order(a))
    return reshape(a, -1 if same(a.size, 1) else a.size, copy=not is_dense(a.shape, a._strides))


def _picked(a, axes):
    return a._view([a.shape[axis] for axis in axes], [a._strides[axis] for axis in axes])


def transpose(a, axes=None):
    a = as_array(a)
    axes = range(a.ndim)[::-1] if axes is None else axes_in(list(as_shape(axes)), a.ndim)
    expect(len(axes) == a.ndim, f"the axes {axes} do not fit {a}")
    return _picked(a, axes)


publish("transpose permute_dims", transpose)


@public
def swapaxes(a, axis1, axis2):
    axes = list(range(as_array(a).ndim))
    first, second = axis_in(axis1, len(axes)), axis_in(axis2, len(axes))
    axes[first], axes[second] = second, first
    return transpose(a, axes)


@public
def moveaxis(a, source, destination):
    rank = as_array(a).ndim
    source, destination = axes_in(source, rank), axes_in(destination, rank)
    expect(len(source) == len(destination), "each moved axis needs one destination")
    axes = [axis for axis in range(rank) if axis not in source]
    for place, axis in sorted(zip(destination, source)):
        axes.insert(place, axis)
    return transpose(a, axes)


@public
def squeeze(a, axis=None):
    a = as_array(a)
    dropped = [n for n, size in enumerate(a.shape) if size == 1] if axis is None else axes_in(axis, a.ndim)
    for one in dropped:
        expect(a.shape[one] == 1, f"axis {one} of {a} is not of size 1")
    return _picked(a, [n for n in range(a.ndim) if n not in dropped])


@public
def expand_dims(a, axis):
    a = as_array(a)
    shape = list(a.shape)
    for one in sorted(axes_in(axis, a.ndim + len(as_shape(axis)))):
        shape.insert(one, 1)
    return reshape(a, shape)


@public
def broadcast_to(array, shape):
    array, shape = as_array(array), tuple([number_in(size) for size in as_shape(shape)])
    expect(array.ndim <= len(shape), f"{array} does not broadcast to {shape}")
    return array._fitted(shape)


@public
def broadcast_arrays(*args):
    shape = broadcast_shape([as_array(arg).shape for arg in args])
    return tuple([a._view(shape, broadcast_strides(a, len(shape))) for a in map(as_array, args)])


publish("broadcast_shapes", lambda *args: broadcast_shape([(), *map(as_shape, args)]))


def along(a, axis, part):
    return a[(*[slice(None)] * axis_in(axis, a.ndim), part, ...)]


@public
def flip(m, axis=None):
    m = as_array(m)
    for one in axes_in(axis, m.ndim):
        m = along(m, one, slice(None, None, -1))
    return m


publish("flipud", lambda m: flip(m, 0))
publish("fliplr", lambda m: flip(m, 1))


def concatenate(arrays, /, axis=0, out=None, *, dtype=None):
    arrays = [ravel(part) if axis is None else as_array(part) for part in arrays]
    expect(len(arrays) > 0 and arrays[0].ndim > 0, "only arrays with dimensions can be joined")
    first = arrays[0]
    axis = axis_in(axis or 0, first.ndim)
    before, after = first.shape[:axis], first.shape[axis + 1 :]
    for part in arrays:
        others = part.ndim, part.shape[:axis], part.shape[axis + 1 :]
        expect(others == (first.ndim, before, after), f"{first} and {part} cannot be joined")

    def values():
        runs = [(part._known(), math.prod(part.shape[axis:])) for part in arrays]
        return [
            v for n in range(math.prod(before)) for run, size in runs for v in run[n * size : (n + 1) * size]
        ]

    shape = (*before, sum([part.shape[axis] for part in arrays]), *after)
    kind = common_kind([part.dtype for part in arrays]) if dtype is None else as_dtype(dtype)
    order = joined_order(arrays, first.ndim)
    return delivered(build(shape, kind, values, order), out)


publish("concatenate concat", concatenate)


@public
def stack(arrays, axis=0, out=None, *, dtype=None):
    arrays = [as_array(part) for part in arrays]
    for part in arrays:
        expect(part.shape == arrays[0].shape, f"{arrays[0]} and {part} cannot be stacked")
    return concatenate([expand_dims(part, axis) for part in arrays], axis, out, dtype=dtype)


def _at_least(rank):
    return lambda a, /: array(a, copy=False, ndmin=rank)


def _in_depth(part):
    part = _at_least(2)(part)
    return part[..., None] if part.ndim == 2 else part


@public
def hstack(tup):
    arrays = list(map(_at_least(1), tup))
    return concatenate(arrays, min(arrays[0].ndim - 1, 1))


publish("atleast_1d", _at_least(1))
publish("atleast_2d", _at_least(2))
publish("vstack", lambda tup: concatenate(map(_at_least(2), tup)))
publish("dstack", lambda tup: concatenate(map(_in_depth, tup), 2))
publish(
    "column_stack",
    lambda tup: concatenate([p if p.ndim > 1 else p.reshape(-1, 1) for p in map(as_array, tup)], 1),
)
publish("append", lambda arr, values, axis=None: concatenate([arr, values], axis))


@public
def array_split(ary, indices_or_sections, axis=0):
    ary, cuts = as_array(ary), indices_or_sections
    if isinstance(cuts, int):
        expect(cuts > 0, "the number of parts must be positive")
        each, extra = divmod(ary.shape[axis], cuts)
        cuts = [n * each + min(n, extra) for n in range(1, cuts)]
    return [along(ary, axis, slice(start, stop)) for start, stop in zip([0, *cuts], [*cuts, None])]


@public
def split(ary, indices_or_sections, axis=0):
    if isinstance(indices_or_sections, int):
        even = as_array(ary).shape[axis] % indices_or_sections == 0
        expect(even, f"{ary} does not split into {indices_or_sections} equal parts")
    return array_split(ary, indices_or_sections, axis)
