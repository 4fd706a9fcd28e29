"""The two small languages of a jaxtyping annotation: its kinds of dtype, and its string of axes."""

from __future__ import annotations

import re
from typing import Literal, NamedTuple

from shapecli.tensor import DType
from shapecli.tensor.dtypes import DTYPES

_SIGNED = frozenset(d for d in DTYPES if d.is_integer and d.is_signed)
_UNSIGNED = frozenset(d for d in DTYPES if d.is_integer and not d.is_signed)
_FLOATS = frozenset(d for d in DTYPES if d.is_floating_point and d.name != "float8_e8m0fnu")
_COMPLEX = frozenset(d for d in DTYPES if d.is_complex and d.name != "complex32")
_KINDS = {
    "Shaped": frozenset(DTYPES),
    "Num": _SIGNED | _UNSIGNED | _FLOATS | _COMPLEX,
    "Real": _SIGNED | _UNSIGNED | _FLOATS,
    "Inexact": _FLOATS | _COMPLEX,
    "Float": _FLOATS,
    "Complex": _COMPLEX,
    "Integer": _SIGNED | _UNSIGNED,
    "Int": _SIGNED,
    "UInt": _UNSIGNED,
}


def dtypes_of(kind: str) -> frozenset[DType] | None:
    """What a class of jaxtyping's admits, such as `Float` or `BFloat16`. None for any other name."""
    return _KINDS.get(kind) or frozenset(d for d in DTYPES if d.name.replace("_", "") == kind.lower()) or None


class Axis(NamedTuple):
    kind: Literal["name", "number", "formula", "any"]
    text: str  # without its marks
    is_variadic: bool = False
    broadcasts: bool = False

    def __str__(self) -> str:
        if self.kind == "any":
            return "..." if self.is_variadic else "_"
        return "*" * self.is_variadic + "#" * self.broadcasts + self.text


def axes_of(text: str) -> tuple[Axis, ...]:
    """Raises `ValueError` where jaxtyping would."""
    axes = tuple(map(_axis, text.split()))
    if sum(axis.is_variadic for axis in axes) > 1:
        raise ValueError("only one axis can be `*name` or `...`")
    return axes


def _axis(word: str) -> Axis:
    if word == "...":
        return Axis("any", "", is_variadic=True)
    if "," in word and "(" not in word:
        raise ValueError("axes are separated by spaces, not commas")
    if word.endswith("#") or "..." in word:
        raise ValueError(f"`{word}` is no axis: `#` goes before a name, and `...` stands alone")
    marks, text = "", word
    while text[:1] in ("#", "*", "_", "?") or text.count("=") == 1:
        if text[0] in "#*_?":
            marks, text = marks + text[0], text[1:]
        else:
            text = text.partition("=")[2]  # what stands before it is a comment
    is_name = not text or text.isidentifier()
    if len(set(marks)) < len(marks) or {"#", "_"} <= set(marks) or not (is_name or marks in ("", "#")):
        raise ValueError(f"the marks of the axis `{word}` do not go together")
    if "_" in marks or "?" in marks:  # `?name` may differ from leaf to leaf of a tree
        return Axis("any", "", "*" in marks)
    if is_name:
        return Axis("name", text, "*" in marks, "#" in marks)
    return Axis("number" if re.fullmatch("[0-9]{1,18}", text) else "formula", text, False, "#" in marks)
