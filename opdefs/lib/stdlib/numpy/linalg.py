"""The shapes of numpy's linear algebra. The values are not computed."""

from ._array import as_array, build
from ._dtypes import quotient
from ._layout import axes_in, expect


class LinAlgError(ValueError):
    pass


def _matrices(a, square):
    a = as_array(a)
    if a.ndim < 2:
        raise LinAlgError(f"{a} is not a matrix")
    expect(not square or a.shape[-1] == a.shape[-2], f"{a} is not square")
    return a


def pinv(a, rcond=None, hermitian=False, *, rtol=None):
    a = _matrices(a, square=False)
    return build((*a.shape[:-2], a.shape[-1], a.shape[-2]), quotient(a.dtype))


def inv(a):
    return pinv(_matrices(a, square=True))


def norm(x, ord=None, axis=None, keepdims=False):
    x = as_array(x)
    reduced = axes_in(axis, x.ndim)
    shape = [1 if n in reduced else size for n, size in enumerate(x.shape) if keepdims or n not in reduced]
    return build(shape, quotient(x.dtype))._or_scalar()
