"""Functions that work along axes: reductions, running totals and sorting."""

import math
import operator
from bisect import bisect_left, bisect_right
from itertools import accumulate

from _interpreter import opaque

from ._array import Unknown, as_array, build
from ._dtypes import BOOL, DTYPES, INT, quotient
from ._dtypes import dtype as as_dtype
from ._layout import axes_in, axis_in, elementwise_order, expect, own_order
from ._public import public, publish
from ._ufuncs import delivered


def _lines(a, axes):
    """The runs of values along the axes, one for each place on the others."""
    kept = [axis for axis in range(a.ndim) if axis not in axes]
    values = a._view(*[[row[axis] for axis in kept + axes] for row in (a.shape, a._strides)])._known()
    length = math.prod([a.shape[axis] for axis in axes])
    return [values[n * length : (n + 1) * length] for n in range(math.prod([a.shape[axis] for axis in kept]))]


def _reduce(function, a, kind, axis, out, keepdims, in_c_order=False):
    axes = axes_in(None if not a.shape and axis in (0, -1) else axis, a.ndim)
    kept = [n for n in range(a.ndim) if keepdims or n not in axes]
    order = None
    if kept[1:] and not in_c_order:
        order = [kept.index(n) for n in elementwise_order([a], a.ndim) if n in kept]
    shape = [1 if n in axes else a.shape[n] for n in kept]
    return delivered(build(shape, kind, lambda: map(function, _lines(a, axes)), order), out)


def _total_kind(a, dtype):
    if dtype is not None:
        return as_dtype(dtype)
    return {"f": a.dtype, "u": DTYPES["uint64"]}.get(a.dtype.kind, INT)


def _totalling(function):
    def total(a, axis=None, dtype=None, out=None, keepdims=False):
        kind = _total_kind(as_array(a), dtype)
        return _reduce(function, as_array(a).astype(kind, copy=False), kind, axis, out, keepdims)

    return total


def _averaging(function):
    def average(a, axis=None, dtype=None, out=None, ddof=0, keepdims=False):
        a = as_array(a)
        kind = quotient(a.dtype) if dtype is None else as_dtype(dtype)
        if kind.kind != "f":
            raise TypeError("an average in integers is not modelled")
        return _reduce(lambda line: function(line, ddof), a, kind, axis, out, keepdims)

    return average


def _variance(line, ddof):
    mean = sum(line) / len(line)
    return sum([(value - mean) ** 2 for value in line]) / (len(line) - ddof)


def _median(line):
    line = sorted(line)
    return (line[len(line) // 2] + line[(len(line) - 1) // 2]) / 2


def _require_elements(a, axis):
    for one in axes_in(axis, a.ndim) if a.shape else ():
        expect(a.shape[one] > 0, f"{a} has no elements to choose from")
    return a


def _extreme(function):
    def extreme(a, axis=None, out=None, keepdims=False):
        a = _require_elements(as_array(a), axis)
        return _reduce(function, a, a.dtype, axis, out, keepdims)

    def position(a, axis=None, out=None, *, keepdims=False):
        a = _require_elements(as_array(a), axis)
        return _reduce(lambda line: line.index(function(line)), a, INT, axis, out, keepdims, True)

    publish(f"{function.__name__} a{function.__name__}", extreme)
    publish(f"arg{function.__name__}", position)


def _testing(function):
    return lambda a, axis=None, out=None, keepdims=False: _reduce(
        function, as_array(a), BOOL, axis, out, keepdims
    )


publish("sum", _totalling(sum))
publish("prod", _totalling(math.prod))
publish("var", _averaging(_variance))
publish("std", _averaging(lambda line, ddof: math.sqrt(_variance(line, ddof))))
publish("all", _testing(all))
publish("any", _testing(any))
_extreme(max)
_extreme(min)


@public
def mean(a, axis=None, dtype=None, out=None, keepdims=False):
    return _averaging(lambda line, ddof: sum(line) / len(line))(a, axis, dtype, out, 0, keepdims)


@public
def median(a, axis=None, out=None, overwrite_input=False, keepdims=False):
    a = as_array(a)
    return _reduce(_median, a, quotient(a.dtype), axis, out, keepdims)


@public
def count_nonzero(a, axis=None, *, keepdims=False):
    return as_array(a).astype(BOOL).sum(axis, keepdims=keepdims)


def _along(function, a, axis, kind, keeps_order=True):
    """An array whose runs along the axis are those that `function` makes of the runs of `a`."""
    a = a.ravel() if axis is None or not a.shape else a
    axis = axis_in(axis or 0, a.ndim)
    others = [n for n in range(a.ndim) if n != axis]
    moved = build(
        [a.shape[n] for n in [*others, axis]],
        kind,
        lambda: [v for line in _lines(a, [axis]) for v in function(line)],
    )
    back = moved.transpose([*range(axis), a.ndim - 1, *range(axis, a.ndim - 1)])
    return build(a.shape, kind, back._known, own_order(a) if keeps_order else None)


def _running(function):
    def running(a, axis=None, dtype=None, out=None):
        kind = _total_kind(as_array(a), dtype)
        source = as_array(a).astype(kind, copy=False)
        return delivered(_along(lambda line: accumulate(line, function), source, axis, kind), out)

    return running


publish("cumsum", _running(operator.add))
publish("cumprod", _running(operator.mul))


@public
def sort(a, axis=-1, kind=None, order=None, *, stable=None):
    return _along(sorted, as_array(a), axis, as_array(a).dtype)


@public
def argsort(a, axis=-1, kind=None, order=None, *, stable=None):
    def ranks(line):
        if len(set(line)) < len(line) and not stable and kind not in ("stable", "mergesort"):
            raise Unknown  # among equal values the order depends on numpy's algorithm
        return sorted(range(len(line)), key=lambda position: line[position])

    return _along(ranks, as_array(a), axis, INT, False)


@public
def searchsorted(a, v, side="left"):
    a, v, find = as_array(a), as_array(v), bisect_left if side == "left" else bisect_right
    return build(v.shape, INT, lambda: [find(a._known(), value) for value in v._known()])._or_scalar()


def _of_values(name, function):
    """The shape of the result depends on the values, so without them it is opaque."""

    def apply(a, *args, **options):
        a = as_array(a)
        values = a._listed()
        return opaque(f"numpy.{name}")() if values is None else function(a, values, *args, **options)

    publish(name, apply)


def _integers(values, *shape):
    return build(shape or [len(values)], INT, lambda: values)


def _argwhere(a, values):
    kept = [place for place, value in enumerate(values) if value]
    steps = [math.prod(a.shape[axis + 1 :]) for axis in range(a.ndim)]
    return _integers(
        [n // step % size for n in kept for step, size in zip(steps, a.shape)], len(kept), a.ndim
    )


def _unique(a, values, return_index=False, return_inverse=False, return_counts=False):
    distinct = sorted(set(values))
    found = [build([len(distinct)], a.dtype, lambda: distinct)]
    if return_index:
        found.append(_integers([values.index(value) for value in distinct]))
    if return_inverse:
        found.append(_integers([distinct.index(value) for value in values], *a.shape))
    if return_counts:
        found.append(_integers([values.count(value) for value in distinct]))
    return tuple(found) if found[1:] else found[0]


def _bincount(a, values, *, minlength=0):
    return _integers([values.count(n) for n in range(max([minlength - 1, *values]) + 1)])


_of_values("nonzero", lambda a, values: tuple(_argwhere(a, values).T))
_of_values("argwhere", lambda a, values: _argwhere(a, values).copy("F"))
_of_values("flatnonzero", lambda a, values: _argwhere(a.ravel(), values)[:, 0])
_of_values("unique", _unique)
_of_values("bincount", _bincount)
