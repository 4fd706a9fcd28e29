"""Making arrays."""

import math

from _interpreter import is_opaque, unsupported
from _numerics import number_in

from ._array import as_array, build, ndarray
from ._dtypes import BOOL, FLOAT, INT, Refused, quotient
from ._dtypes import dtype as as_dtype
from ._layout import expect, order_named
from ._public import PUBLIC, public, publish
from ._scalars import named
from ._ufuncs import result_kind


def as_shape(shape):
    return (shape,) if isinstance(shape, (int, float)) else tuple(shape)


def asarray(a, dtype=None, order=None, *, copy=None):
    found = as_array(a)
    kind = found.dtype if dtype is None else as_dtype(dtype)
    for number in a if type(a) in (list, tuple) and kind.kind in "ui" else [a]:
        kind._check_fits(number)
    return found.astype(kind, order, copy=bool(copy))


publish("asarray asanyarray", asarray)


@public
def array(object, dtype=None, *, copy=True, order="K", subok=False, ndmin=0):
    found = asarray(object, dtype, order, copy=copy)
    return found if found.ndim >= ndmin else found[(None,) * (ndmin - found.ndim)]


publish("copy", lambda a, order="K": array(a, order=order))
publish("ascontiguousarray", lambda a, dtype=None: array(a, dtype, copy=False, order="C", ndmin=1))
publish("asfortranarray", lambda a, dtype=None: array(a, dtype, copy=False, order="F", ndmin=1))
publish("fromiter", lambda iter, dtype: array(list(iter), dtype))


def _filled(shape, value, kind, order):
    """A `value` of None leaves the elements unknown."""
    source = None if value is None else asarray(value, kind)._fitted(shape)
    return build(shape, kind, source is not None and source._known, order)


@public
def full(shape, fill_value, dtype=None, order="C"):
    shape, kind = as_shape(shape), as_array(fill_value).dtype if dtype is None else as_dtype(dtype)
    build(shape, kind)  # a bad shape is the first thing to report
    return _filled(shape, fill_value, kind, order_named(order, len(shape)))


@public
def full_like(a, fill_value, dtype=None, order="K", subok=True, shape=None):
    a = as_array(a)
    shape = a.shape if shape is None else as_shape(shape)
    layout = order_named(order, len(shape), a if len(shape) == a.ndim else None)
    return _filled(shape, fill_value, a.dtype if dtype is None else as_dtype(dtype), layout)


def _publish_filled(name, value):
    def like(a, dtype=None, order="K", subok=True, shape=None):
        return full_like(a, value, dtype, order, subok, shape)

    publish(name, lambda shape, dtype=None, order="C": full(shape, value, as_dtype(dtype), order))
    publish(f"{name}_like", like)


for _name, _value in (("zeros", 0), ("ones", 1), ("empty", None)):
    _publish_filled(_name, _value)


@public
def arange(start=None, stop=None, step=1, dtype=None):
    bounds = [0, start, step] if stop is None else [0 if start is None else start, stop, step]
    start, stop, step = [bound.item() if isinstance(bound, ndarray) else number_in(bound) for bound in bounds]
    is_whole = all(isinstance(bound, int) for bound in (start, stop, step))
    count = max(-((start - stop) // step) if is_whole else math.ceil((stop - start) / step), 0)
    kind = (INT if is_whole else FLOAT) if dtype is None else as_dtype(dtype)
    if kind is BOOL and count > 2:
        raise Refused("a range of booleans has at most two")
    first = kind._cast(start)
    spacing = step if is_whole else kind._cast(start + step) - first
    return build([count], kind, lambda: [first + n * spacing for n in range(count)])


@public
def linspace(start, stop, num=50, endpoint=True, retstep=False, dtype=None):
    if as_array(start).shape or as_array(stop).shape:
        unsupported("`numpy.linspace` between arrays")
    kind = quotient(result_kind([start, stop, 1.0])) if dtype is None else as_dtype(dtype)
    start, stop, num = float(start), float(stop), number_in(num)
    gaps = num - 1 if endpoint else num

    def values():
        found = [start + n * ((stop - start) / gaps) if n < gaps or not n else stop for n in range(1, num)]
        return [math.floor(value) if kind.kind in "ui" else value for value in [start, *found][:num]]

    result = build([num], kind, values)
    return (result, FLOAT.type(stop - start) / gaps) if retstep else result


@public
def logspace(start, stop, num=50, endpoint=True, base=10.0, dtype=None):
    return asarray(base ** linspace(start, stop, num, endpoint), dtype)


def _diagonal_of_each(rows, columns):
    return arange(rows if columns is None else columns)[None, :] - arange(rows)[:, None]


@public
def eye(N, M=None, k=0, dtype=float, order="C"):
    return (_diagonal_of_each(N, M) == k).astype(dtype, order)


@public
def tri(N, M=None, k=0, dtype=float):
    return (_diagonal_of_each(N, M) <= k).astype(dtype)


publish("identity", lambda n, dtype=None: eye(n, dtype=dtype))


@public
def triu(m, k=0):
    m = as_array(m)
    return PUBLIC["where"](tri(*m.shape[-2:], k=k - 1, dtype=BOOL), m.dtype.type(0), m)


@public
def tril(m, k=0):
    m = as_array(m)
    return PUBLIC["where"](tri(*m.shape[-2:], k=k, dtype=BOOL), m, m.dtype.type(0))


class vectorize:
    def __init__(self, pyfunc=None, otypes=None, **options):
        self.pyfunc, self._otypes, self._options = pyfunc, otypes, options

    def __call__(self, *args, **kwargs):
        if self.pyfunc is None:
            return vectorize(*args, self._otypes, **self._options)
        if self._options or kwargs:
            unsupported("this use of `numpy.vectorize`")
        for arg in args:
            if is_opaque(arg):
                return arg
        arrays = named("broadcast_arrays")(*args)
        columns = [array._listed() for array in arrays]
        if None in columns:
            unsupported("`numpy.vectorize` over an array whose values are not known")
        expect(arrays[0].size > 0 or self._otypes is not None, "vectorize needs `otypes` for no elements")
        # Unless it is told the dtype, numpy makes one more call to learn it.
        first = self._otypes or [as_array(self.pyfunc(*[array.ravel()[0] for array in arrays])).dtype]
        results = [self.pyfunc(*row) for row in zip(*columns)]
        if not all(isinstance(result, (int, float)) for result in results):
            unsupported("`numpy.vectorize` of a function that does not give one number")
        return build(arrays[0].shape, as_dtype(first[0]), lambda: map(number_in, results))


PUBLIC["vectorize"] = vectorize
