"""numpy's dtypes, and how they combine."""

import math

from _interpreter import is_foreign, unsupported

_KINDS = "buif"
_SIGNIFICANT_BITS = {16: 11, 32: 24}
_LARGEST = {16: 65504.0, 32: 3.4028234663852886e38}
ALIASES = {
    "bool_": "bool", "byte": "int8", "short": "int16", "intc": "int32", "int_": "int64", "intp": "int64",
    "long": "int64", "longlong": "int64", "ubyte": "uint8", "ushort": "uint16", "uintc": "uint32",
    "uint": "uint64", "half": "float16", "single": "float32", "double": "float64",
}  # fmt: skip
_SPELLINGS = ALIASES | {"int": "int64", "float": "float64", "f": "float32", "d": "float64", "?": "bool"}


class Refused(TypeError):
    """A `TypeError` that numpy raises too. Any other comes from a call that is not modelled."""


Refused.__name__ = "TypeError"


class dtype:
    def __new__(cls, dtype):
        if isinstance(dtype, cls):
            return dtype
        name = (
            "float" if dtype is None else dtype if isinstance(dtype, str) else getattr(dtype, "__name__", "")
        )
        if is_foreign(dtype):
            raise Refused(f"cannot interpret {dtype} as a numpy dtype")
        name = _SPELLINGS.get(name.lstrip("<="), name)
        return DTYPES[name] if name in DTYPES else unsupported(f"the numpy dtype {dtype}")

    def __eq__(self, other):
        return self is other or (isinstance(other, (str, type)) and self is dtype(other))

    def __hash__(self):
        return hash(self.name)

    def __deepcopy__(self, memo):
        return self

    def __str__(self):
        return self.name

    def __repr__(self):
        return f"dtype('{self.name}')"

    def _cast(self, value):
        """A Python number as this dtype stores it."""
        if self.kind == "b":
            return bool(value)
        value = float(value) if self.kind == "f" else int(value)
        if is_foreign(value) or self is FLOAT:
            return value
        if self.kind != "f":
            return (value - self._lowest) % self._span + self._lowest
        if not 0 < abs(value) <= _LARGEST[self._bits]:
            return value and value * math.inf
        fraction, exponent = math.frexp(value)
        digits = _SIGNIFICANT_BITS[self._bits]
        return math.ldexp(round(fraction * 2**digits), exponent - digits)

    def _check_fits(self, number):
        is_concrete_int = type(number) is int and not is_foreign(number)
        if is_concrete_int and self.kind in "ui" and self._cast(number) != number:
            raise OverflowError(f"the integer {number} is out of bounds for {self.name}")


def _new_dtype(name, kind, bits):
    made = object.__new__(dtype)
    made.name, made.kind, made.itemsize, made._bits = name, kind, bits // 8, bits
    made._lowest, made._span = 0 if kind == "u" else -(2 ** (bits - 1)), 2**bits
    _SPELLINGS[f"{kind}{bits // 8}"] = name
    return made


DTYPES = {"bool": _new_dtype("bool", "b", 8)}
DTYPES |= {
    f"{family}{bits}": _new_dtype(f"{family}{bits}", family[0], bits)
    for family in ("uint", "int", "float")
    for bits in ((16, 32, 64) if family == "float" else (8, 16, 32, 64))
}
BOOL, INT, FLOAT = DTYPES["bool"], DTYPES["int64"], DTYPES["float64"]


def promote(left, right):
    if left is right:
        return left
    low, high = sorted([left, right], key=lambda kind: (_KINDS.index(kind.kind), kind._bits))
    if low.kind in ("b", high.kind):
        return high
    bits = max(high._bits, 2 * low._bits)
    return FLOAT if bits > 64 else DTYPES[f"float{bits}" if high.kind == "f" else f"int{bits}"]


def with_number(kind, number_kind):
    """A Python number counts only when it is of a higher kind than the arrays."""
    is_higher = kind.kind == "b" or (number_kind is FLOAT and kind.kind != "f")
    return number_kind if is_higher else kind


def is_same_kind(source, target):
    return _KINDS.index(source.kind) <= _KINDS.index(target.kind)


def floating(kind):
    return kind if kind.kind == "f" else promote(kind, DTYPES["float16"])


def quotient(kind):
    return kind if kind.kind == "f" else FLOAT
