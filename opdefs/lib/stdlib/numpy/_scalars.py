"""numpy's scalars: numbers that keep their dtype through arithmetic, and give it to tensors."""

import operator

from _interpreter import import_module, is_foreign, is_opaque
from _numerics import number_in, of_floats, wrap_number

from ._dtypes import DTYPES, FLOAT

OPERATORS = {
    "add": "add", "sub": "subtract", "mul": "multiply", "truediv": "divide", "floordiv": "floor_divide",
    "mod": "remainder", "pow": "power", "and": "bitwise_and", "or": "bitwise_or", "xor": "bitwise_xor",
    "lshift": "left_shift", "rshift": "right_shift",
}  # fmt: skip
UNARY_OPERATORS = {"neg": "negative", "pos": "positive", "abs": "absolute", "invert": "invert"}
_ON_FLOATS = ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow")


def named(name):
    """A public name. Operators and methods reach the functions through this, which loads them when needed."""
    return getattr(import_module("numpy"), name)


def scalar_of(kind, number):
    if kind.kind == "b" and is_foreign(number):
        return number  # a condition must stay one, or `assert` would branch on it
    return wrap_number(kind.type, number)


class generic:
    shape, ndim, size = (), 0, 1

    def __new__(cls, value=0):
        if is_opaque(value):
            return value
        return named("asarray")(value, cls.dtype)._or_scalar()

    def item(self):
        return number_in(self)

    tolist = item

    def __repr__(self):
        return f"np.{self.dtype}({number_in(self)})"

    def __str__(self):
        return str(number_in(self))

    def __copy__(self, memo=None):
        return self

    __deepcopy__ = __copy__

    def astype(self, dtype):
        return named("asarray")(self).astype(dtype)._or_scalar()

    def __getattr__(self, name):
        return getattr(named("asarray")(self), name)


def _operate(name, left, right, other):
    # `[0] * n` repeats the list, and a tensor has operators of its own.
    is_list = name != "mul" and isinstance(other, (list, tuple))
    return (
        named(OPERATORS[name])(left, right) if is_list or isinstance(other, (int, float)) else NotImplemented
    )


def _add_operator(name):
    setattr(generic, f"__{name}__", lambda self, other: _operate(name, self, other, other))
    setattr(generic, f"__r{name}__", lambda self, other: _operate(name, other, self, other))


def _add_float_operator(name, function):
    def forward(self, other):
        result = of_floats(float64, function, (self, other), False)
        return _operate(name, self, other, other) if result is None else result

    def reflected(self, other):
        result = of_floats(float64, function, (other, self), False)
        return _operate(name, other, self, other) if result is None else result

    setattr(float64, f"__{name}__", forward)
    setattr(float64, f"__r{name}__", reflected)


for _name in OPERATORS:
    _add_operator(_name)
for _name, _function in UNARY_OPERATORS.items():
    setattr(generic, f"__{_name}__", lambda self, function=_function: named(function)(self))

ABSTRACT = {"generic": generic}
for _name, _base in [
    *[("number", "generic"), ("integer", "number"), ("inexact", "number"), ("floating", "inexact")],
    *[("signedinteger", "integer"), ("unsignedinteger", "integer")],
]:
    ABSTRACT[_name] = type(_name, (ABSTRACT[_base],), {"__module__": "numpy"})
_FAMILIES = {"b": "generic", "u": "unsignedinteger", "i": "signedinteger", "f": "floating"}
for _kind in DTYPES.values():
    # Each holds a Python number, which is what ops are given, but only `float64` says that it is one.
    _bases = ABSTRACT[_FAMILIES[_kind.kind]], float if _kind.kind == "f" else int
    _members = {"dtype": _kind, "__module__": "numpy", "__hides_base__": _kind is not FLOAT}
    _kind.type = type(_kind.name, _bases, _members)
float64 = FLOAT.type
float64._is_plain_float = True  # so long loops may do the operators below on many turns at once
for _name in _ON_FLOATS:
    _add_float_operator(_name, getattr(operator, _name))
