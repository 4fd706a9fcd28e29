"""The rarer functions that build or rearrange tables."""

import math

from _interpreter import unsupported
from _numerics import number_in

from ._array import as_array, build
from ._creation import arange, array, as_shape, full, full_like, linspace, tri
from ._dtypes import BOOL, FLOAT, INT
from ._layout import axis_in, expect, fortran_or_c
from ._public import PUBLIC, public, publish, writer
from ._shaping import (
    along,
    broadcast_arrays,
    broadcast_to,
    concatenate,
    expand_dims,
    flip,
    ravel,
    stack,
    swapaxes,
)
from ._ufuncs import result_kind


@public
def take(a, indices, axis=None):
    picked = along(ravel(a) if axis is None else as_array(a), axis or 0, as_array(indices).astype(INT))
    return as_array(picked).copy()._or_scalar()


def _along_axis(arr, indices, axis):
    expect(arr.ndim == indices.ndim, f"{indices} needs as many dimensions as {arr}")
    key = list(_open_grid([arange(size) for size in arr.shape]))
    key[axis_in(axis, arr.ndim)] = indices
    return tuple(key)


@public
def take_along_axis(arr, indices, axis=-1):
    return arr[_along_axis(arr, indices, axis)]


@writer
def put_along_axis(arr, indices, values, axis):
    arr[_along_axis(arr, indices, axis)] = values


@writer
def put(a, ind, v):
    flat = a.flatten()
    flat[ind] = v
    a._assign(flat.reshape(a.shape))


@writer
def fill_diagonal(a, val):
    a[(arange(min(a.shape)),) * a.ndim] = val


@public
def tile(A, reps):
    reps = list(as_shape(reps))
    A = array(A, ndmin=len(reps))
    reps = [1] * (A.ndim - len(reps)) + reps
    if all((count == 1) is True for count in reps):
        return A
    spread = broadcast_to(A[(None, slice(None)) * A.ndim], [n for pair in zip(reps, A.shape) for n in pair])
    return spread.copy().reshape([count * size for count, size in zip(reps, A.shape)])


@public
def repeat(a, repeats, axis=None):
    a = ravel(a) if axis is None else as_array(a)
    axis, counts = axis_in(axis or 0, a.ndim), ravel(repeats)
    if (counts.size == 1) is True:
        before, size, after = a.shape[:axis], a.shape[axis], a.shape[axis + 1 :]
        spread = broadcast_to(expand_dims(a, axis + 1), (*before, size, counts.item(), *after))
        return spread.copy().reshape((*before, size * counts.item(), *after))
    expect(counts.size == a.shape[axis], f"{counts} needs a count for each of {a.shape[axis]} items")
    return take(a, [place for place, count in enumerate(counts.tolist()) for _ in range(count)], axis)


@public
def roll(a, shift, axis=None):
    a = as_array(a)
    if axis is None:
        return roll(ravel(a), shift, 0).reshape(a.shape)
    rolled = a
    for count, one in zip(*broadcast_arrays(ravel(shift), ravel(axis))):
        size = a.shape[axis_in(one, a.ndim)]
        rolled = take(rolled, (arange(size) - count) % max(size, 1), one)
    return full_like(a, rolled)


@public
def rot90(m, k=1, axes=(0, 1)):
    m = as_array(m)
    for _ in range(k % 4):
        m = swapaxes(flip(m, axes[1]), *axes)
    return m


@public
def delete(arr, obj, axis=None):
    arr = ravel(arr) if axis is None else as_array(arr)
    keep = full(arr.shape[axis_in(axis or 0, arr.ndim)], True)
    keep[obj] = False
    kept = along(arr, axis or 0, keep)
    return kept.copy(fortran_or_c(arr)) if isinstance(obj, (int, slice)) else kept


@public
def insert(arr, obj, values):
    if not isinstance(obj, int):
        raise TypeError("only one position is modelled")
    arr = ravel(arr)
    expect(-arr.size <= obj <= arr.size, f"{obj} is out of bounds for {arr}", "IndexError")
    return concatenate([arr[:obj], ravel(values), arr[obj:]], dtype=arr.dtype)


@public
def pad(array, pad_width, mode="constant", **kwargs):
    array = as_array(array)
    widths = broadcast_to(pad_width, (array.ndim, 2)).tolist()
    for pair in widths:
        expect(min(pair) >= 0, "a width of padding is negative")
    shape = [size + sum(pair) for size, pair in zip(array.shape, widths)]
    fill = kwargs.get("constant_values", 0)
    fill = fill if mode == "constant" and isinstance(fill, (int, float)) else None
    result = full(shape, fill, array.dtype, fortran_or_c(array))
    result[tuple([slice(low, low + size) for size, (low, _) in zip(array.shape, widths)])] = array
    return result


@public
def interp(x, xp, fp, left=None, right=None):
    x, xp, fp = as_array(x), as_array(xp), as_array(fp)
    expect(xp.ndim == 1 and xp.shape == fp.shape, "`xp` and `fp` must be lines of one length")
    return build(x.shape, FLOAT)[()]


@public
def diff(a, n=1, axis=-1):
    a = as_array(a)
    for _ in range(n):
        later, earlier = along(a, axis, slice(1, None)), along(a, axis, slice(None, -1))
        a = later != earlier if a.dtype is BOOL else later - earlier
    return a


@public
def diagonal(a, offset=0, axis1=0, axis2=1):
    a = as_array(a)
    rows, columns = axis_in(axis1, a.ndim), axis_in(axis2, a.ndim)
    a = along(along(a, rows, slice(max(-offset, 0), None)), columns, slice(max(offset, 0), None))
    others = [axis for axis in range(a.ndim) if axis not in (rows, columns)]
    shape = [*[a.shape[axis] for axis in others], min(a.shape[rows], a.shape[columns])]
    return a._view(
        shape,
        [*[a._strides[axis] for axis in others], a._strides[rows] + a._strides[columns]],
        is_writeable=False,
    )


publish("trace", lambda a, offset=0, axis1=0, axis2=1: diagonal(a, offset, axis1, axis2).sum(-1))


@public
def diag(v, k=0):
    v = as_array(v)
    expect(v.ndim in (1, 2), f"{v} is neither a vector nor a matrix")
    if v.ndim == 2:
        return diagonal(v, k)
    result = full([v.size + abs(k)] * 2, 0, v.dtype)
    result[arange(v.size) + max(-k, 0), arange(v.size) + max(k, 0)] = v
    return result


def _positions_in(mask):
    return tuple([part.copy() for part in mask.nonzero()])


publish("triu_indices", lambda n, k=0, m=None: _positions_in(~tri(n, m, k - 1, BOOL)))
publish("tril_indices", lambda n, k=0, m=None: _positions_in(tri(n, m, k, BOOL)))


def _open_grid(lines):
    return tuple(
        [line.reshape([-1 if n == own else 1 for n in range(len(lines))]) for own, line in enumerate(lines)]
    )


publish("ix_", lambda *args: _open_grid([as_array(line) for line in args]))


@public
def meshgrid(*xi, copy=True, sparse=False, indexing="xy"):
    expect(indexing in ("xy", "ij"), f"the indexing must be 'xy' or 'ij', not {indexing!r}")
    grids = _open_grid([ravel(line) for line in xi])
    grids = [swapaxes(grid, 0, 1) if indexing == "xy" and xi[1:] else grid for grid in grids]
    return tuple([grid.copy() if copy else grid for grid in (grids if sparse else broadcast_arrays(*grids))])


@public
def indices(dimensions, dtype=int):
    return stack(meshgrid(*[arange(size, dtype=dtype) for size in dimensions], indexing="ij"))


def _line(part):
    start = 0 if part.start is None else part.start
    if isinstance(part.step, complex):
        return linspace(start, part.stop, int(abs(part.step)))
    return arange(start, part.stop, 1 if part.step is None else part.step)


class _Subscripted:
    def __init__(self, function):
        self._function = function

    def __getitem__(self, key):
        return self._function(key)


def _grid(key, is_dense):
    if type(key) is not tuple:
        return _line(key)
    lines = [_line(part) for part in key]
    lines = [line.astype(FLOAT) for line in lines] if FLOAT in [line.dtype for line in lines] else lines
    return stack(meshgrid(*lines, indexing="ij")) if is_dense else _open_grid(lines)


def _row(key):
    parts = [
        _line(part) if isinstance(part, slice) else part for part in (key if type(key) is tuple else [key])
    ]
    if any(isinstance(part, str) for part in parts):
        unsupported("`numpy.r_` with a string")
    return concatenate([array(part, ndmin=1) for part in parts], dtype=result_kind(parts))


def _window(weight):
    def window(M):
        M = max(number_in(M), 0)
        return build([M], FLOAT, lambda: [height(n / (M - 1) if M > 1 else 0.5) for n in range(M)])

    def height(fraction):
        return weight - (1 - weight) * math.cos(2 * math.pi * fraction)

    return window


PUBLIC["mgrid"] = _Subscripted(lambda key: _grid(key, True))
PUBLIC["ogrid"] = _Subscripted(lambda key: _grid(key, False))
PUBLIC["r_"] = _Subscripted(_row)
PUBLIC["s_"] = _Subscripted(lambda key: key)
publish("hanning", _window(0.5))
publish("hamming", _window(0.54))
