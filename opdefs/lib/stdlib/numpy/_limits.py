"""The limits of each number type."""

from _interpreter import opaque

from ._dtypes import dtype as as_dtype
from ._public import publish
from ._scalars import scalar_of

# By a float's bits: those of its fraction, and those of its exponent.
_FORMATS = {16: (10, 5), 32: (23, 8), 64: (52, 11)}


class _Limits:
    def _take(self, given, kinds):
        is_number = isinstance(given, (int, float))
        self.dtype = as_dtype(type(given) if is_number else given)
        if self.dtype.kind not in kinds:
            raise ValueError(f"`{type(self).__name__}` does not take {self.dtype}")
        self.bits = 8 * self.dtype.itemsize

    def __getattr__(self, name):
        if name.startswith("_"):
            raise AttributeError(name)
        return opaque(f"numpy.{type(self).__name__}.{name}")


class finfo(_Limits):
    def __init__(self, dtype):
        self._take(dtype, "f")
        self.nmant, self.nexp = _FORMATS[self.bits]
        highest, eps = 2 ** (self.nexp - 1) - 1, 2.0**-self.nmant
        self.eps, self.max = scalar_of(self.dtype, eps), scalar_of(self.dtype, (2 - eps) * 2.0**highest)
        self.tiny = self.smallest_normal = scalar_of(self.dtype, 2.0 ** (1 - highest))
        self.min = -self.max


class iinfo(_Limits):
    def __init__(self, int_type):
        self._take(int_type, "ui")
        self.kind = self.dtype.kind
        self.min = 0 if self.kind == "u" else -(2 ** (self.bits - 1))
        self.max = self.min + 2**self.bits - 1


publish("finfo", finfo)
publish("iinfo", iinfo)
