"""The functions that work element by element."""

import math
import operator

from _interpreter import is_foreign, is_opaque, unsupported
from _numerics import of_floats

from ._array import as_array, build, common_kind, ndarray, unknown_number
from ._dtypes import BOOL, DTYPES, FLOAT, INT, Refused, floating, is_same_kind, quotient, with_number
from ._dtypes import dtype as as_dtype
from ._layout import (
    broadcast_shape,
    elementwise_order,
    expect,
    fortran_or_c,
    order_named,
    own_order,
)
from ._public import PUBLIC, public, publish, unread_call, writer
from ._scalars import float64, named

_NUMBERS = (bool, int, float)


def result_kind(operands):
    kinds = [as_array(operand).dtype for operand in operands if type(operand) not in _NUMBERS]
    numbers = [as_dtype(type(operand)) for operand in operands if type(operand) in _NUMBERS]
    if not kinds or not numbers:
        return common_kind(kinds or numbers)
    return with_number(common_kind(kinds), common_kind(numbers))


def elementwise(function, operands, kind):
    arrays = [as_array(operand) for operand in operands]
    shape = broadcast_shape([array.shape for array in arrays])
    order = elementwise_order(arrays, len(shape)) if shape[1:] else None
    return build(shape, kind, lambda: map(function, *[array._known(shape) for array in arrays]), order)


def delivered(result, out):
    """The result of a function, or the array given as `out` once that holds it."""
    if out is None:
        return result._or_scalar()
    (out,) = out if isinstance(out, tuple) else (out,)
    if not isinstance(out, ndarray):
        raise Refused(f"`out` must be an array, not {out!r}")
    expect(out._is_writeable, f"{out} is read-only")
    if not is_same_kind(result.dtype, out.dtype):
        raise Refused(f"a result of {result.dtype} cannot be written into {out}")
    expect(result.ndim <= out.ndim, f"{result} does not fit into {out}")
    out._assign(result)
    return out


def _is_tensor(value):
    return is_foreign(value) and hasattr(value, "numpy")


class ufunc:
    """`kind` maps the operands' common dtype to the result's."""

    def __init__(self, name, nin, function, kind):
        self.__name__, self.nin, self._function, self._kind = name, nin, function, kind
        self._of_floats = kind is not _whole and kind(FLOAT) is FLOAT and function
        self._floats_ints = kind(INT) is FLOAT
        # What `__call__` does first, for long loops to do on many turns at once.
        self._on_floats = self._of_floats and (function, nin, self._floats_ints, float64)

    def __call__(self, *operands, **options):
        if self._of_floats and len(operands) == self.nin and not options:
            result = of_floats(float64, self._of_floats, operands, self._floats_ints)
            if result is not None:
                return result
        return self._apply(operands, **options)

    def _apply(self, operands, out=None, dtype=None, **options):
        if len(operands) == self.nin + 1:
            *operands, out = operands
        if options or len(operands) != self.nin:
            return unread_call(self.__name__, operands, options | {"out": out})
        for operand in operands:
            if is_opaque(operand):
                return operand if out is None else delivered(unknown_number(operand, out.dtype), out)
        if any(map(_is_tensor, operands)):
            return self._of_tensors(operands, out)
        common = result_kind(operands) if dtype is None else as_dtype(dtype)
        kind = self._kind(common)
        for operand in operands if kind is common else ():
            common._check_fits(operand)
        if self.__name__ == "power" and kind.kind == "i":
            negative = [n for n in as_array(operands[1])._listed() or () if (n < 0) is True]
            expect(not negative, "integers cannot be raised to negative powers")
        return delivered(elementwise(self._function, operands, kind), out)

    def _of_tensors(self, operands, out):
        """A tensor asks numpy to give the result back as a tensor."""
        result = self(*[operand.numpy() if _is_tensor(operand) else operand for operand in operands])
        if out is not None or not isinstance(result, ndarray):
            unsupported(f"this call of `numpy.{self.__name__}` with a tensor")
        return (result.astype("uint8") if result.dtype is BOOL else result)._tensor()

    def outer(self, A, B):
        A, B = as_array(A), as_array(B)
        return self(A.reshape(A.shape + (1,) * B.ndim), B)

    def at(self, a, indices, b=None):
        places = named("arange")(a.size).reshape(a.shape)[indices]
        others = [] if b is None else [as_array(b)._fitted(as_array(places).shape)._listed()]
        places, values = as_array(places)._listed(), a._listed()
        if places is None or values is None or None in others:
            return a._assign(build(a.shape, a.dtype))
        for place, *operands in zip(places, *others):
            values[place] = a.dtype._cast(self._function(values[place], *operands))
        a._assign(build(a.shape, a.dtype, lambda: values))

    def __getattr__(self, name):
        short = {"reduce": 0, "accumulate": 1}.get(name)
        function = None if short is None else _REDUCTIONS.get(self.__name__, (None, None))[short]
        if function is not None:
            return lambda array, axis=0, *args, **options: named(function)(array, axis, *args, **options)
        if name.startswith("_"):
            raise AttributeError(name)
        return lambda *args, **options: unread_call(f"{self.__name__}.{name}", args, options)


_REDUCTIONS = {"add": ("sum", "cumsum"), "multiply": ("prod", "cumprod"), "maximum": ("max", None)}
_REDUCTIONS |= {"minimum": ("min", None), "logical_and": ("all", None), "logical_or": ("any", None)}


def _same(kind):
    return kind


def _numeric(kind):
    return DTYPES["int8"] if kind is BOOL else kind


def _signed(kind):
    if kind is BOOL:
        raise Refused("booleans have no sign; use ~ or ^")
    return kind


def _whole(kind):
    if kind.kind == "f":
        raise Refused(f"this function takes integers, not {kind}")
    return kind


def _test(kind):
    return BOOL


def _rounding(function):
    return lambda x: function(x) * 1.0 if isinstance(x, float) else x


_OF_MATH = "cbrt cos cosh exp exp2 expm1 fabs log log10 log1p log2 sin sinh sqrt tan tanh"
_WITH_INVERSE = ("sin", "cos", "tan", "sinh", "cosh", "tanh")
_TABLE = [
    *[(name, 1, getattr(math, name), floating) for name in _OF_MATH.split()],
    *[(f"arc{f} a{f}", 1, getattr(math, f"a{f}"), floating) for f in _WITH_INVERSE],
    ("deg2rad radians", 1, math.radians, floating),
    ("rad2deg degrees", 1, math.degrees, floating),
    ("rint", 1, _rounding(round), floating),
    ("arctan2 atan2", 2, math.atan2, floating),
    ("hypot", 2, math.hypot, floating),
    *[(name, 1, _rounding(getattr(math, name)), _same) for name in ("floor", "ceil", "trunc")],
    ("absolute abs", 1, abs, _same),
    ("negative", 1, operator.neg, _signed),
    ("positive", 1, operator.pos, _signed),
    ("sign", 1, lambda x: ((x > 0) - (x < 0)) * type(x)(1), _signed),
    ("square", 1, lambda x: x * x, _numeric),
    ("reciprocal", 1, lambda x: 1 / x, _numeric),
    ("add", 2, operator.add, _same),
    ("subtract", 2, operator.sub, _signed),
    ("multiply", 2, operator.mul, _same),
    ("divide true_divide", 2, operator.truediv, quotient),
    ("floor_divide", 2, operator.floordiv, _numeric),
    ("remainder mod", 2, operator.mod, _numeric),
    ("power pow", 2, lambda x, y: math.pow(x, y) if isinstance(y, float) else x**y, _numeric),
    ("minimum", 2, min, _same),
    ("maximum", 2, max, _same),
    ("fmin", 2, min, _same),
    ("fmax", 2, max, _same),
    ("fmod", 2, math.fmod, _numeric),
    ("copysign", 2, math.copysign, floating),
    ("float_power", 2, math.pow, lambda kind: FLOAT),
    ("logaddexp", 2, lambda x, y: math.log(math.exp(x) + math.exp(y)), floating),
    ("gcd", 2, math.gcd, _whole),
    ("lcm", 2, math.lcm, _whole),
    ("bitwise_and", 2, operator.and_, _whole),
    ("bitwise_or", 2, operator.or_, _whole),
    ("bitwise_xor", 2, operator.xor, _whole),
    ("left_shift", 2, operator.lshift, _whole),
    ("right_shift", 2, operator.rshift, _whole),
    ("invert bitwise_not", 1, lambda x: not x if isinstance(x, bool) else ~x, _whole),
    ("logical_and", 2, lambda x, y: bool(x) & bool(y), _test),
    ("logical_or", 2, lambda x, y: bool(x) | bool(y), _test),
    ("logical_xor", 2, lambda x, y: bool(x) ^ bool(y), _test),
    ("logical_not", 1, operator.not_, _test),
    *[(name, 1, getattr(math, name), _test) for name in ("isnan", "isinf", "isfinite")],
    ("equal", 2, operator.eq, _test),
    ("not_equal", 2, operator.ne, _test),
    ("less", 2, operator.lt, _test),
    ("less_equal", 2, operator.le, _test),
    ("greater", 2, operator.gt, _test),
    ("greater_equal", 2, operator.ge, _test),
]
for _names, *_definition in _TABLE:
    PUBLIC.update(dict.fromkeys(_names.split(), ufunc(_names.split()[0], *_definition)))
PUBLIC["ufunc"] = ufunc


def _round(a, decimals=0, out=None):
    def rounded(x):
        if not decimals:
            return round(x)
        # numpy scales and rounds, which is not always what Python's `round` gives.
        return (
            round(x * 10**decimals) / 10**decimals
            if decimals > 0
            else round(x / 10**-decimals) * 10**-decimals
        )

    a = as_array(a)
    if decimals and a.dtype is BOOL:
        raise Refused("booleans have no decimals")
    order = order_named(fortran_or_c(a), a.ndim) if decimals else own_order(a)
    kind = floating(BOOL) if a.dtype is BOOL else a.dtype
    if a.dtype.kind in "ui" and decimals >= 0:
        return delivered(a.copy("K"), out)
    return delivered(build(a.shape, kind, lambda: map(rounded, a._known()), order), out)


publish("round around", _round)


@public
def clip(a, a_min=None, a_max=None, out=None, *, min=None, max=None):
    result = as_array(a)
    for function, old, new in (("maximum", a_min, min), ("minimum", a_max, max)):
        operands = [result, new if old is None else old]
        if operands[1] is not None:
            result = elementwise(PUBLIC[function]._function, operands, result_kind(operands))
    return delivered(result.copy("K") if result is a else result, out)


@public
def where(condition, x=None, y=None, /):
    if x is None and y is None:
        return named("nonzero")(condition)
    return elementwise(lambda keep, yes, no: yes if keep else no, [condition, x, y], result_kind([x, y]))


@public
def nan_to_num(x):
    x = as_array(x)
    return elementwise(lambda value: value + 0 * round(value), [x], x.dtype)._or_scalar()


@public
def isclose(a, b, rtol=1e-05, atol=1e-08):
    return elementwise(lambda x, y: abs(x - y) <= atol + rtol * abs(y), [a, b], BOOL)._or_scalar()


@public
def allclose(a, b, rtol=1e-05, atol=1e-08):
    return bool(named("all")(isclose(a, b, rtol, atol)))


@public
def array_equal(a1, a2):
    return as_array(a1).shape == as_array(a2).shape and bool(named("all")(as_array(a1) == a2))


@writer
def copyto(dst, src, casting="same_kind", where=True):
    if not is_opaque(src) and casting != "unsafe" and not is_same_kind(result_kind([dst, src]), dst.dtype):
        raise Refused(f"{as_array(src)} cannot be copied into {dst}")
    dst._assign(src if where is True else named("where")(where, src, dst))


@writer
def putmask(a, /, mask, values):
    if as_array(values).shape not in ((), a.shape):
        unsupported("`numpy.putmask` with values that are repeated")
    a._assign(named("where")(mask, values, a))


@writer
def place(arr, mask, vals):
    chosen = as_array(mask).astype(BOOL).reshape(arr.shape)
    arr[chosen] = vals if as_array(vals).size == 1 else build((), arr.dtype)


@public
def isscalar(element):
    return isinstance(element, (int, float, complex, str))


@public
def issubdtype(arg1, arg2):
    is_abstract = isinstance(arg2, type) and issubclass(arg2, PUBLIC["generic"])
    return issubclass(as_dtype(arg1).type, arg2 if is_abstract else as_dtype(arg2).type)


publish("shape", lambda a: as_array(a).shape)
publish("ndim", lambda a: as_array(a).ndim)
publish("size", lambda a, axis=None: as_array(a).size if axis is None else as_array(a).shape[axis])
