"""The annotations in a printed graph: `f32[s0, 4][4, 1]cuda:0` and `Sym(s0)`."""

from __future__ import annotations

import ast
import re
from functools import lru_cache

from shapecli.importers.graph.model import ScalarType, TensorType

_TENSOR = re.compile(r"(\w+)\[([^\[\]]*)\](?:\[([^\[\]]*)\])?([a-z_]+(?::\d+)?)?", re.ASCII)
_DTYPES = {
    "b8": "bool", "u8": "uint8", "u16": "uint16", "u32": "uint32", "u64": "uint64",
    "i8": "int8", "i16": "int16", "i32": "int32", "i64": "int64",
    "f16": "float16", "bf16": "bfloat16", "f32": "float32", "f64": "float64",
    "c32": "complex32", "c64": "complex64", "c128": "complex128",
    "f8e4m3fn": "float8_e4m3fn", "f8e5m2": "float8_e5m2", "f8e4m3fnuz": "float8_e4m3fnuz",
    "f8e5m2fnuz": "float8_e5m2fnuz", "f8e8m0fnu": "float8_e8m0fnu", "f4e2m1fnx2": "float4_e2m1fn_x2",
}  # fmt: skip


def read_annotation(node: ast.expr | None) -> TensorType | ScalarType | None:
    """None if it gives no shape, as `torch.Tensor` does not."""
    match node:
        case ast.Constant(str(text)):
            return _read_text(text)
        case ast.Subscript() | ast.Call():  # old versions print it without quotes
            return _read_text(ast.unparse(node))
    return None


@lru_cache(maxsize=1024)
def _read_text(text: str) -> TensorType | ScalarType | None:
    if text.startswith("Sym(") and text.endswith(")"):
        return ScalarType(text[4:-1])
    match = _TENSOR.fullmatch(text)
    if not match or match[1] not in _DTYPES:
        return None
    dtype, shape, stride, device = match.groups()
    strides = None if stride is None else _split(stride)
    return TensorType(_DTYPES[dtype], _split(shape), strides, device=device or "cpu")


def _split(text: str) -> tuple[str, ...]:
    """Split at the commas outside parentheses."""
    sizes: list[list[str]] = []
    depth = 0
    for piece in text.split(",") if text.strip() else ():
        if depth == 0:
            sizes.append([])
        sizes[-1].append(piece)
        depth += piece.count("(") - piece.count(")")
    return tuple(",".join(pieces).strip() for pieces in sizes)
