"""Element types, and the type that an operation on several of them gives."""

from __future__ import annotations

from shapecli import codes
from shapecli.findings import Failure

BOOL_KIND, INTEGER_KIND, FLOAT_KIND, COMPLEX_KIND = range(4)


class DType:
    """One element type. There is one object for each, so they compare by identity."""

    __slots__ = ("itemsize", "kind", "name", "short")

    def __init__(self, name: str, short: str, kind: int, itemsize: int) -> None:
        self.name = name
        self.short = short
        self.kind = kind
        self.itemsize = itemsize

    @property
    def is_floating_point(self) -> bool:
        return self.kind == FLOAT_KIND

    @property
    def is_complex(self) -> bool:
        return self.kind == COMPLEX_KIND

    @property
    def is_differentiable(self) -> bool:
        return self.kind >= FLOAT_KIND

    @property
    def is_integer(self) -> bool:
        return self.kind == INTEGER_KIND

    @property
    def is_signed(self) -> bool:
        return self.kind != BOOL_KIND and not self.name.startswith("uint")

    @property
    def integer_limits(self) -> tuple[int, int]:
        if self.kind == BOOL_KIND:
            return 0, 1
        count = 1 << 8 * self.itemsize
        return (-count // 2, count // 2 - 1) if self.is_signed else (0, count - 1)

    def __repr__(self) -> str:
        return self.name


BOOL = DType("bool", "bool", BOOL_KIND, 1)
UINT8 = DType("uint8", "u8", INTEGER_KIND, 1)
INT8 = DType("int8", "i8", INTEGER_KIND, 1)
INT16 = DType("int16", "i16", INTEGER_KIND, 2)
INT32 = DType("int32", "i32", INTEGER_KIND, 4)
INT64 = DType("int64", "i64", INTEGER_KIND, 8)
FLOAT16 = DType("float16", "f16", FLOAT_KIND, 2)
BFLOAT16 = DType("bfloat16", "bf16", FLOAT_KIND, 2)
FLOAT32 = DType("float32", "f32", FLOAT_KIND, 4)
FLOAT64 = DType("float64", "f64", FLOAT_KIND, 8)
COMPLEX32 = DType("complex32", "c32", COMPLEX_KIND, 4)
COMPLEX64 = DType("complex64", "c64", COMPLEX_KIND, 8)
COMPLEX128 = DType("complex128", "c128", COMPLEX_KIND, 16)

_WIDE_UNSIGNED = tuple(DType(f"uint{8 * n}", f"u{8 * n}", INTEGER_KIND, n) for n in (2, 4, 8))
_FLOAT8 = tuple(
    DType(f"float8_{name}", f"float8_{name}", FLOAT_KIND, 1)
    for name in ("e4m3fn", "e4m3fnuz", "e5m2", "e5m2fnuz", "e8m0fnu")
)
DTYPES = (
    *(BOOL, UINT8, INT8, INT16, INT32, INT64, FLOAT16, BFLOAT16, FLOAT32, FLOAT64),
    *(COMPLEX32, COMPLEX64, COMPLEX128, *_WIDE_UNSIGNED, *_FLOAT8),
)

TORCH_DTYPES = {dtype.name: dtype for dtype in DTYPES} | {
    "short": INT16,
    "int": INT32,
    "long": INT64,
    "half": FLOAT16,
    "float": FLOAT32,
    "double": FLOAT64,
    "chalf": COMPLEX32,
    "cfloat": COMPLEX64,
    "cdouble": COMPLEX128,
}
DTYPE_NAMES = {dtype.short: dtype for dtype in DTYPES} | TORCH_DTYPES

_COMPLEX_OF = {FLOAT16: COMPLEX32, BFLOAT16: COMPLEX64, FLOAT32: COMPLEX64, FLOAT64: COMPLEX128}
_REAL_OF = {COMPLEX32: FLOAT16, COMPLEX64: FLOAT32, COMPLEX128: FLOAT64}


def dtype_named(text: str) -> DType | None:
    return DTYPE_NAMES.get(text.lower().removeprefix("torch."))


def to_real(dtype: DType) -> DType:
    return _REAL_OF.get(dtype, dtype)


def to_complex(dtype: DType) -> DType:
    if dtype.is_complex:
        return dtype
    if dtype not in _COMPLEX_OF:
        raise Failure(codes.DTYPE_MISMATCH, f"{dtype} has no complex counterpart")
    return _COMPLEX_OF[dtype]


def can_cast(source: DType, target: DType) -> bool:
    """Whether a result may be stored as `target`: it may lose precision, but not its kind."""
    return source.kind <= target.kind


def promote_types(a: DType, b: DType) -> DType:
    if a is b:
        return a
    if b.kind > a.kind or (b.kind == a.kind and b.itemsize > a.itemsize):
        a, b = b, a
    if a in _FLOAT8 or b in _FLOAT8 or (not a.is_floating_point and {a, b} & set(_WIDE_UNSIGNED)):
        raise Failure(codes.DTYPE_MISMATCH, f"PyTorch has no common dtype for {a} and {b}")
    if a.is_complex and b.is_floating_point:
        return to_complex(promote_types(to_real(a), b))
    if {a, b} == {UINT8, INT8}:
        return INT16
    if {a, b} == {FLOAT16, BFLOAT16}:
        return FLOAT32
    return a


def promote_across_tiers(strong: DType | None, weak: DType | None) -> DType | None:
    """Join two tiers (tensors, 0-d tensors, numbers): the weak one counts only if it is of a higher kind."""
    if strong is None or weak is None:
        return strong or weak
    if weak.kind <= strong.kind:
        return strong
    if weak.is_complex:
        return to_complex(strong) if strong.is_floating_point else weak
    return promote_types(strong, weak)
