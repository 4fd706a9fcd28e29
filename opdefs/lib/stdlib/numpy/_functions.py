"""The functions of numpy, by name in `PUBLIC`."""

import math
import operator

from _interpreter import is_foreign, is_opaque, require, unsupported

from ._array import as_array, build, elementwise, ndarray
from ._dtypes import BOOL, DTYPES, FLOAT, INT, dtype, floating, promote
from ._scalars import Float64


class _NoScalar:
    """numpy's integers are Python's here, and so are not of this type."""


PUBLIC = {**DTYPES, "ndarray": ndarray, "dtype": dtype, "bool_": BOOL, "double": FLOAT, "int_": INT}
PUBLIC |= {"int": int, "float": float, "bool": bool, "long": INT, "single": DTYPES["float32"]}
PUBLIC |= dict.fromkeys(("generic", "number", "floating"), Float64) | {"integer": _NoScalar}


def _publish(name, function):
    def checked(*args, **options):
        if any(map(is_opaque, (*args, *options.values()))):
            return next(filter(is_opaque, (*args, *options.values())))
        try:
            return function(*args, **options)
        except TypeError:
            unsupported(f"this call of `numpy.{name}`")

    PUBLIC[name] = checked


def public(function):
    _publish(function.__name__, function)
    return function


def _pointwise(name, function, result_kind=None):
    def apply(*operands):
        tensors = [is_foreign(operand) and hasattr(operand, "numpy") for operand in operands]
        if not any(tensors):
            return elementwise(function, operands, result_kind)
        # A tensor asks numpy to give the result back as a tensor.
        arrays = [operand.numpy() if is_tensor else operand for operand, is_tensor in zip(operands, tensors)]
        if not all(array.shape for array, is_tensor in zip(arrays, tensors) if is_tensor):
            unsupported(f"`numpy.{name}` of a tensor with no dimensions")
        result = elementwise(function, arrays, result_kind)
        return (result.astype("uint8") if result.dtype is BOOL else result).to_tensor()

    _publish(name, apply)


def _from_method(name, method):
    _publish(name, lambda a, *args, **options: getattr(as_array(a), method)(*args, **options))


for _name in ("sqrt", "exp", "log", "log2", "log10", "log1p", "sin", "cos", "tan", "tanh", "ceil", "floor"):
    _pointwise(_name, getattr(math, _name), floating)
for _name, _function in {
    "abs": abs, "absolute": abs, "add": operator.add, "subtract": operator.sub, "multiply": operator.mul,
    "power": operator.pow, "mod": operator.mod, "floor_divide": operator.floordiv, "minimum": min,
    "maximum": max, "square": lambda x: x * x,
    "sign": lambda x: (x > 0) - (x < 0), "gcd": math.gcd, "lcm": math.lcm,
}.items():  # fmt: skip
    _pointwise(_name, _function)
_pointwise("rint", round, floating)
_pointwise("divide", operator.truediv, lambda kind: kind if kind.kind == "f" else FLOAT)
_pointwise("logical_and", lambda a, b: a and b, lambda kind: BOOL)
_pointwise("logical_or", lambda a, b: a or b, lambda kind: BOOL)
_pointwise("logical_not", operator.not_, lambda kind: BOOL)
_pointwise("isnan", math.isnan, lambda kind: BOOL)
_pointwise("isinf", math.isinf, lambda kind: BOOL)
for (
    _name
) in "sum mean max min all any argmax argmin cumsum cumprod reshape ravel squeeze transpose copy".split():  # noqa: SIM905
    _from_method(_name, _name)
_from_method("amax", "max")
_from_method("amin", "min")


@public
def prod(a, axis=None, dtype=None, keepdims=False):
    return asarray(a, dtype).prod(axis, keepdims)


@public
def around(a, decimals=0):
    return as_array(a).round(decimals)


PUBLIC["round"], PUBLIC["product"] = PUBLIC["around"], PUBLIC["prod"]


@public
def clip(a, a_min, a_max):
    a = a if a_min is None else elementwise(max, [a, a_min])
    return a if a_max is None else elementwise(min, [a, a_max])


@public
def where(condition, x, y):
    return elementwise(lambda keep, yes, no: yes if keep else no, [as_array(condition).astype(BOOL), x, y])


@public
def isscalar(value):
    return isinstance(value, (int, float, complex, str))


@public
def asarray(a, dtype=None):
    return as_array(a) if dtype is None else as_array(a).astype(dtype)


@public
def array(object, dtype=None, copy=True):
    return asarray(object, dtype).copy()


@public
def ascontiguousarray(a, dtype=None):
    found = asarray(a, dtype)
    is_plain = found._transposed is None and found._laid_out is None
    return found if is_plain or found.to_tensor().is_contiguous() else found.copy()


_publish("shape", lambda a: as_array(a).shape)
_publish("ndim", lambda a: as_array(a).ndim)


@public
def full(shape, fill_value, dtype=None):
    shape, fill = (shape,) if isinstance(shape, int) else tuple(shape), asarray(fill_value, dtype)
    return build(shape, fill.dtype, lambda: fill.spread(shape))


_publish("zeros", lambda shape, dtype=float: full(shape, 0, dtype or float))
_publish("ones", lambda shape, dtype=float: full(shape, 1, dtype or float))
_publish("empty", lambda shape, dtype=float: ndarray(full(shape, 0).shape, PUBLIC["dtype"](dtype), None))
_publish("zeros_like", lambda a, dtype=None: full(as_array(a).shape, 0, dtype or as_array(a).dtype))
_publish("ones_like", lambda a, dtype=None: full(as_array(a).shape, 1, dtype or as_array(a).dtype))


@public
def arange(start, stop=None, step=1, dtype=None):
    start, stop = (0, start) if stop is None else (start, stop)
    whole = all(isinstance(bound, int) for bound in (start, stop, step))
    count = max(-((start - stop) // step) if whole else math.ceil((stop - start) / step), 0)
    kind = INT if whole else FLOAT
    return asarray(build([count], kind, lambda: [kind.cast(start + n * step) for n in range(count)]), dtype)


@public
def linspace(start, stop, num=50, endpoint=True, dtype=None):
    def values():
        step = (stop - start) / max(num - 1 if endpoint else num, 1)
        return [float(stop if endpoint and n and n == num - 1 else start + n * step) for n in range(num)]

    return asarray(build([num], FLOAT, values), dtype)


@public
def eye(N, M=None, dtype=float):
    return (arange(N)[:, None] == arange(N if M is None else M)[None, :]).astype(dtype)


@public
def triu(m, k=0):
    rows, columns = as_array(m).shape[-2:]
    return as_array(m) * (arange(columns)[None, :] - arange(rows)[:, None] >= k)


@public
def tril(m, k=0):
    rows, columns = as_array(m).shape[-2:]
    return as_array(m) * (arange(columns)[None, :] - arange(rows)[:, None] <= k)


@public
def expand_dims(a, axis):
    shape = list(as_array(a).shape)
    shape.insert(range(len(shape) + 1)[axis], 1)
    return as_array(a).reshape(shape)


@public
def concatenate(arrays, axis=0):
    arrays = [as_array(part) for part in arrays]
    first, kind = arrays[0], arrays[0].dtype
    axis = range(first.ndim)[axis]
    before, after = first.shape[:axis], first.shape[axis + 1 :]
    for part in arrays:
        others = (part.ndim, part.shape[:axis], part.shape[axis + 1 :])
        require(
            others == (first.ndim, before, after), f"{first} and {part} cannot be joined", "invalid-argument"
        )
        kind = promote(kind, part.dtype)

    def values():
        runs = [(part.astype(kind)._values, math.prod(part.shape[axis:])) for part in arrays]
        return [
            v for n in range(math.prod(before)) for run, size in runs for v in run[n * size : (n + 1) * size]
        ]

    shape = (*before, sum(part.shape[axis] for part in arrays), *after)
    return build(shape, kind, all(part._values is not None for part in arrays) and values)


@public
def stack(arrays, axis=0):
    return concatenate([expand_dims(part, axis) for part in arrays], axis)


@public
def append(arr, values, axis=None):
    parts = [as_array(arr), as_array(values)]
    return concatenate([part.ravel() for part in parts]) if axis is None else concatenate(parts, axis)


@public
def outer(a, b):
    return as_array(a).ravel()[:, None] * as_array(b).ravel()[None, :]


@public
def einsum(subscripts, *operands):
    inputs, _, output = subscripts.replace(" ", "").partition("->")
    if len(operands) != 2 or len(output) != 2 or inputs != ",".join(output) or output[0] == output[1]:
        unsupported("`numpy.einsum` other than an outer product")
    return outer(*operands)


@public
def meshgrid(*axes, indexing="xy"):
    order = list(range(len(axes)))
    if indexing == "xy" and len(axes) > 1:
        order[:2] = 1, 0
    lines = [as_array(axis).ravel() for axis in axes]
    everywhere = full([lines[n].size for n in order], True)
    return [
        line.reshape([-1 if n == own else 1 for n in order]) * everywhere for own, line in enumerate(lines)
    ]


@public
def atleast_1d(a):
    return as_array(a) if as_array(a).shape else as_array(a).reshape(1)


@public
def hstack(arrays):
    arrays = [atleast_1d(part) for part in arrays]
    return concatenate(arrays, min(arrays[0].ndim - 1, 1))


@public
def vstack(arrays):
    return concatenate(
        [part if as_array(part).ndim > 1 else as_array(part).reshape(1, -1) for part in arrays]
    )


@public
def tile(A, reps):
    reps, result = [reps] if isinstance(reps, int) else list(reps), as_array(A)
    result = result.reshape([1] * (len(reps) - result.ndim) + list(result.shape))
    for axis, count in enumerate(reps, result.ndim - len(reps)):
        result = concatenate([result] * count if count else [result[(*[slice(None)] * axis, slice(0))]], axis)
    return result


@public
def repeat(a, repeats, axis=None):
    a, axis = (as_array(a).ravel(), 0) if axis is None else (as_array(a), range(as_array(a).ndim)[axis])
    counts = [repeats] * a.shape[axis] if isinstance(repeats, int) else as_array(repeats).tolist()
    picks = [position for position, count in enumerate(counts) for _ in range(count)]
    return a.transpose([axis, *[n for n in range(a.ndim) if n != axis]])[asarray(picks, INT)].transpose(
        [*range(1, axis + 1), 0, *range(axis + 1, a.ndim)]
    )


@public
def flip(m, axis=None):
    m = as_array(m)
    return m[tuple([slice(None, None, -1 if axis in (None, n, n - m.ndim) else 1) for n in range(m.ndim)])]


@public
def array_equal(a, b):
    return as_array(a).shape == as_array(b).shape and as_array(as_array(a) == b).all()


@public
def diff(a):
    return as_array(a)[..., 1:] - as_array(a)[..., :-1]


@public
def unique(a, return_counts=False):
    values = as_array(a).ravel().tolist()
    distinct = sorted(set(values))
    found = asarray(distinct, as_array(a).dtype)
    return (found, asarray([values.count(value) for value in distinct], INT)) if return_counts else found
