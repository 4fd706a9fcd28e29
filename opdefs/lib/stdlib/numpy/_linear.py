"""Products of numpy's matrices. They keep a shape and a dtype; their values, only for integers."""

from _interpreter import require, unsupported

from ._array import as_array, broadcast_shape, ndarray
from ._dtypes import promote
from ._functions import public


@public
def matmul(x1, x2):
    left, right = as_array(x1), as_array(x2)
    require(left.ndim > 0 and right.ndim > 0, "matmul takes no scalars", "invalid-argument")
    inner = right.shape[-min(right.ndim, 2)]
    require(left.shape[-1] == inner, f"{left} and {right} cannot be multiplied", "invalid-argument")
    kind = promote(left.dtype, right.dtype)
    if kind.kind == "i" and left.ndim <= 2 and right.ndim <= 2:
        terms = left * right if right.ndim == 1 else left[..., None] * right
        return as_array(terms.sum(left.ndim - 1)).astype(kind).item_or_self()
    batch = broadcast_shape([left.shape[:-2], right.shape[:-2]])
    return ndarray((*batch, *left.shape[-2:-1], *right.shape[1:][-1:]), kind, None).item_or_self()


@public
def dot(a, b):
    if not as_array(a).ndim or not as_array(b).ndim:
        return as_array(a) * b
    if as_array(b).ndim > 2:
        unsupported("`numpy.dot` with more than two dimensions on the right")
    return matmul(a, b)
