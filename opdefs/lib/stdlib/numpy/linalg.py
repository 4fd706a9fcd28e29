"""The shapes of numpy's linear algebra. The values are not computed."""

from _interpreter import require

from ._array import as_array, ndarray
from ._dtypes import FLOAT


def _result(a, shape):
    return ndarray(tuple(shape), a.dtype if a.dtype.kind == "f" else FLOAT, None)


def pinv(a, rcond=None):
    a = as_array(a)
    require(a.ndim >= 2, f"{a} is not a matrix", "invalid-argument")
    return _result(a, (*a.shape[:-2], a.shape[-1], a.shape[-2]))


def inv(a):
    result = pinv(a)
    require(result.shape[-1] == result.shape[-2], f"{as_array(a)} is not square", "invalid-argument")
    return result


def norm(x, ord=None, axis=None, keepdims=False):
    x = as_array(x)
    axes = range(x.ndim)
    reduced = axes if axis is None else [axes[n] for n in (axis if isinstance(axis, tuple) else [axis])]
    shape = [1 if n in reduced else x.shape[n] for n in axes if keepdims or n not in reduced]
    return _result(x, shape).item_or_self()
