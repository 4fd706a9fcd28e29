"""The rarer functions of numpy that build or rearrange tables."""

import math

from _interpreter import require, unsupported

from ._array import as_array, broadcast_shape, build, ndarray
from ._dtypes import FLOAT, INT
from ._functions import PUBLIC, arange, concatenate, full, linspace, meshgrid, public, stack


def _along(array, axis, part):
    return array[(*[slice(None)] * range(array.ndim)[axis], part)]


@public
def pad(array, pad_width, mode="constant", constant_values=0):
    array = as_array(array)
    widths = broadcast_to(pad_width, (array.ndim, 2)).tolist()
    if mode != "constant" or not isinstance(constant_values, (int, float)):
        return ndarray(
            tuple([size + sum(pair) for size, pair in zip(array.shape, widths)]), array.dtype, None
        )
    for axis, pair in enumerate(widths):
        shapes = [(*array.shape[:axis], width, *array.shape[axis + 1 :]) for width in pair]
        before, after = [full(shape, constant_values, array.dtype) for shape in shapes]
        array = concatenate([before, array, after], axis)
    return array


@public
def broadcast_to(array, shape):
    array, shape = as_array(array), tuple(shape)
    fits = broadcast_shape([array.shape, shape]) == shape
    require(fits, f"{array} does not broadcast to {shape}", "invalid-argument")
    return build(shape, array.dtype, array._values is not None and (lambda: list(array.spread(shape))))


@public
def array_split(ary, indices_or_sections, axis=0):
    ary, cuts = as_array(ary), indices_or_sections
    if isinstance(cuts, int):
        each, extra = divmod(ary.shape[axis], cuts)
        cuts = [n * each + min(n, extra) for n in range(1, cuts)]
    return [_along(ary, axis, slice(start, stop)) for start, stop in zip([0, *cuts], [*cuts, None])]


@public
def split(ary, indices_or_sections, axis=0):
    if isinstance(indices_or_sections, int):
        even = as_array(ary).shape[axis] % indices_or_sections == 0
        require(even, f"{ary} does not split into {indices_or_sections} equal parts", "invalid-argument")
    return array_split(ary, indices_or_sections, axis)


@public
def moveaxis(a, source, destination):
    axes = list(range(as_array(a).ndim))
    destination = axes[destination]
    axes.insert(destination, axes.pop(source))
    return as_array(a).transpose(axes)


@public
def swapaxes(a, axis1, axis2):
    axes = list(range(as_array(a).ndim))
    axes[axis1], axes[axis2] = axes[axis2], axes[axis1]
    return as_array(a).transpose(axes)


@public
def sort(a):
    a = as_array(a)
    return build(
        a.shape, a.dtype, (a.ndim == 1 and a._values is not None and (lambda: sorted(a._values))) or None
    )


@public
def argsort(a):
    a = as_array(a)
    # Among equal values the order depends on numpy's algorithm.
    if a.ndim != 1 or a._values is None or len(set(a._values)) < a.size:
        return ndarray(a.shape, INT, None)
    return build(a.shape, INT, lambda: sorted(range(a.size), key=lambda position: a._values[position]))


@public
def diag(v):
    v = as_array(v)
    if v.ndim == 1:
        return PUBLIC["eye"](v.size, dtype=v.dtype) * v
    return v.ravel()[:: v.shape[1] + 1][: min(v.shape)]


@public
def logspace(start, stop, num=50, endpoint=True, base=10.0):
    return base ** linspace(start, stop, num, endpoint)


@public
def fill_diagonal(a, val):
    for position in range(min(a.shape)):
        a[(position,) * a.ndim] = val


def _window(weight):
    def window(M):
        def values():
            return [
                weight - (1 - weight) * math.cos(2 * math.pi * n / (M - 1)) if M > 1 else 1.0
                for n in range(M)
            ]

        return build([M], FLOAT, values)

    return window


class _Grid:
    def __init__(self, dense):
        self._dense = dense

    def __getitem__(self, key):
        parts = key if type(key) is tuple else (key,)
        if any(isinstance(part.step, complex) for part in parts):
            unsupported("a numpy grid with a complex step")
        lines = [arange(0 if part.start is None else part.start, part.stop, part.step or 1) for part in parts]
        if any(line.dtype is FLOAT for line in lines):
            lines = [line.astype(FLOAT) for line in lines]
        if type(key) is not tuple:
            return lines[0]
        if self._dense:
            return stack(meshgrid(*lines, indexing="ij"))
        axes = range(len(lines))
        return tuple([lines[own].reshape([-1 if axis == own else 1 for axis in axes]) for own in axes])


PUBLIC.update(mgrid=_Grid(True), ogrid=_Grid(False), hanning=_window(0.5), hamming=_window(0.54))
PUBLIC["asanyarray"] = PUBLIC["asarray"]
