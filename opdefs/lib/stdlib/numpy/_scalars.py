"""numpy's `float64` scalar: a float that stays one through arithmetic, so that tensors made of it are too."""

import operator

from _interpreter import opaque

_AS_OF_AN_ARRAY = ("astype", "dtype", "max", "mean", "min", "ndim", "round", "shape", "size", "sum")


def _kept(value):
    return Float64(value) if type(value) is float else value


def _apply(function, left, right):
    try:
        result = function(left, right)
    except ArithmeticError:
        return opaque("numpy.nan")
    return opaque("numpy.nan") if type(result) is complex else _kept(result)


def _operator(function):
    def forward(self, other):
        if not isinstance(other, (int, float)):
            return NotImplemented
        return _apply(function, float(self), float(other) if type(other) is Float64 else other)

    def reflected(self, other):
        return _apply(function, other, float(self)) if isinstance(other, (int, float)) else NotImplemented

    return forward, reflected


class Float64(float):
    __add__, __radd__ = _operator(operator.add)
    __sub__, __rsub__ = _operator(operator.sub)
    __mul__, __rmul__ = _operator(operator.mul)
    __truediv__, __rtruediv__ = _operator(operator.truediv)
    __floordiv__, __rfloordiv__ = _operator(operator.floordiv)
    __mod__, __rmod__ = _operator(operator.mod)
    __pow__, __rpow__ = _operator(operator.pow)

    def __neg__(self):
        return Float64(-float(self))

    def __pos__(self):
        return self

    def __abs__(self):
        return Float64(abs(float(self)))

    def item(self):
        return float(self)

    tolist = item

    def __getattr__(self, name):
        from ._array import as_array

        if name not in _AS_OF_AN_ARRAY:
            raise AttributeError(f"'numpy.float64' object has no attribute '{name}'")
        if name == "astype":
            return lambda kind: as_array(self).astype(kind).item_or_self()
        return getattr(as_array(self), name)
