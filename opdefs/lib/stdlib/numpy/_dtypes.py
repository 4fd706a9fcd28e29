"""numpy's dtypes, and how they combine."""

from _interpreter import is_foreign, is_opaque, unsupported

from ._scalars import Float64

_KINDS = "buif"


class dtype:
    def __new__(cls, spec):
        if isinstance(spec, dtype):
            return spec
        name = spec if isinstance(spec, str) else getattr(spec, "__name__", None)
        name = {"int": "int64", "float": "float64", "double": "float64", "long": "int64"}.get(name, name)
        return DTYPES[name] if name in DTYPES else unsupported(f"the numpy dtype {spec}")

    def __call__(self, value=0):
        from ._array import as_array

        return as_array(value).astype(self).item_or_self()

    def __eq__(self, other):
        return self is other or (isinstance(other, (str, type)) and self is dtype(other))

    def __hash__(self):
        return hash(self.name)

    def __instancecheck__(self, value):
        return self is FLOAT and type(value) is Float64

    def __deepcopy__(self, memo):
        return self

    def __repr__(self):
        return self.name

    def cast(self, value):
        if self.kind in "bf" or is_opaque(value):
            return bool(value) if self.kind == "b" else float(value)
        value = int(value)
        if is_foreign(value):
            return value
        lowest = 0 if self.kind == "u" else -(2 ** (self.bits - 1))
        return (value - lowest) % 2**self.bits + lowest


def _new_dtype(name, kind, bits):
    made = object.__new__(dtype)
    made.name, made.kind, made.bits, made.itemsize = name, kind, bits, bits // 8
    return made


DTYPES = {"bool": _new_dtype("bool", "b", 8), "uint8": _new_dtype("uint8", "u", 8)}
DTYPES |= {f"int{bits}": _new_dtype(f"int{bits}", "i", bits) for bits in (8, 16, 32, 64)}
DTYPES |= {f"float{bits}": _new_dtype(f"float{bits}", "f", bits) for bits in (16, 32, 64)}
BOOL, INT, FLOAT = DTYPES["bool"], DTYPES["int64"], DTYPES["float64"]


def promote(left, right):
    low, high = sorted([left, right], key=lambda kind: (_KINDS.index(kind.kind), kind.bits))
    if low.kind in ("b", high.kind):
        return high
    bits = min(max(high.bits, 2 * low.bits), 64)
    return DTYPES[f"float{bits}" if high.kind == "f" else f"int{bits}"]


def floating(kind):
    return kind if kind.kind == "f" else promote(kind, DTYPES["float16"])
