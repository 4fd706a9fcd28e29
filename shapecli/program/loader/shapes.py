"""The written forms of names, sizes and tensors: `f32[batch, 2 * d]` and its long form."""

from __future__ import annotations

import keyword
import re

from shapecli import codes, limits
from shapecli.findings import Failure, did_you_mean
from shapecli.program.model import Extent, Formula, TensorSpec, placed
from shapecli.source import Span
from shapecli.tensor import DTYPE_NAMES, DType, dtype_named, parse_device
from shapecli.yamltree import Mapping, Node, Scalar, Sequence
from shapecli.yamltree.fields import as_bool, as_list, as_mapping, as_scalar, as_text, describe

TENSOR_KEYS = ("dtype", "shape", "stride", "offset", "device", "layout", "storage", "requires_grad")
LARGEST_SIZE = 2**63 - 1
_EXAMPLE = "write a dtype and sizes, as in `f32[batch, 768]`, or `f32[]` for no dimensions"
_NAME_A_SIZE = "give a size that varies a name, as in `f32[batch, 768]`"


def identifier(name: str) -> str:
    """The name as Python code sees it: the parser turns `µ` into `μ`."""
    if name.isascii():
        return name
    import unicodedata

    return unicodedata.normalize("NFKC", name)


def check_name(name: str, span: Span, what: str) -> None:
    if keyword.iskeyword(name):
        raise Failure(codes.INVALID_PROGRAM, f"`{name}` is a Python keyword and cannot name {what}", span)
    if not name.isidentifier():
        fix = "use letters, digits and `_`, and do not start with a digit"
        raise Failure(codes.INVALID_PROGRAM, f"`{name}` cannot name {what}", span, fix=fix)


def read_tensor(node: Node, what: str) -> TensorSpec:
    if isinstance(node, Mapping):
        return _read_long_form(node, what)
    if isinstance(node, Sequence) or not isinstance(node, Scalar) or node.is_null:
        message = f"{what} must be a tensor, but is {describe(node)}"
        raise Failure(codes.INVALID_PROGRAM, message, node.span, fix=_EXAMPLE)
    text = node.text.rstrip()
    head, bracket, rest = text.partition("[")
    if not bracket or not head.strip():
        lacking = "dtype" if bracket else "sizes in square brackets"
        raise Failure(codes.INVALID_PROGRAM, f"{what} has no {lacking}", node.span, fix=_EXAMPLE)
    dtype = dtype_named(head.strip()) or _refuse_dtype(head.strip(), _part(node, 0, len(head)))
    if "]" not in rest:
        fix = "add `]`; inside `{...}` or `[...]`, put the shape in quotes"
        raise Failure(
            codes.INVALID_PROGRAM, f"the bracket of `{text[:80]}` is never closed", node.span, fix=fix
        )
    if not rest.endswith("]"):
        span = _part(node, text.rindex("]") + 1, len(text))
        raise Failure(codes.INVALID_PROGRAM, f"unexpected text after the shape of {what}", span, fix=_EXAMPLE)
    pieces = _split_at_commas(rest[:-1])
    if not pieces[-1].strip():
        pieces.pop()
    _check_rank(len(pieces), node)
    shape, start = [], len(head) + 1
    for piece in pieces:
        shape.append(_read_extent(piece.strip(), node, start + len(piece) - len(piece.lstrip())))
        start += len(piece) + 1
    return TensorSpec(node.span, dtype, tuple(shape))


def read_formula(node: Node, what: str) -> Formula:
    scalar = as_scalar(node, what)
    return _formula(scalar.text.strip(), scalar.span)


def _read_long_form(node: Mapping, what: str) -> TensorSpec:
    fields = as_mapping(node, what, TENSOR_KEYS).entries
    for key in ("dtype", "shape"):
        if key not in fields:
            raise Failure(codes.INVALID_PROGRAM, f"{what} has no `{key}`", node.span)
    name = as_text(fields["dtype"], "`dtype`")
    dtype = dtype_named(name) or _refuse_dtype(name, fields["dtype"].span)
    spec = TensorSpec(node.span, dtype, _read_extents(fields["shape"], "`shape`"))
    if "stride" in fields:
        stride = _read_extents(fields["stride"], "`stride`")
        if len(stride) != len(spec.shape):
            message = f"`stride` has {len(stride)} entries, but `shape` has {len(spec.shape)}"
            raise Failure(codes.INVALID_PROGRAM, message, fields["stride"].span)
        spec = spec._replace(stride=stride)
    if "offset" in fields:
        offset = as_scalar(fields["offset"], "`offset`")
        spec = spec._replace(offset=_read_extent(offset.text.strip(), offset, 0))
    if "device" in fields:
        try:
            spec = spec._replace(device=parse_device(as_text(fields["device"], "`device`")))
        except Failure as failure:
            raise invalid(failure, fields["device"].span) from None
    if "storage" in fields:
        spec = spec._replace(storage=as_text(fields["storage"], "`storage`"))
    if "requires_grad" in fields:
        spec = spec._replace(requires_grad=as_bool(fields["requires_grad"], "`requires_grad`"))
        if spec.requires_grad and not dtype.is_differentiable:
            message = f"{what} holds no floats, so it cannot require a gradient"
            raise Failure(codes.INVALID_PROGRAM, message, fields["requires_grad"].span)
    return spec._replace(jagged=True) if "layout" in fields and _is_jagged(spec, node) else spec


def invalid(failure: Failure, span: Span) -> Failure:
    """A lower layer's complaint about something written in the file, as a fault of the file."""
    if failure.finding.code != codes.LIMIT:
        failure.finding = failure.finding._replace(code=codes.INVALID_PROGRAM)
    return placed(failure, span)


def _is_jagged(spec: TensorSpec, node: Mapping) -> bool:
    layout = as_text(node.entries["layout"], "`layout`").removeprefix("torch.")
    if layout not in ("strided", "jagged"):
        message = f"unknown layout `{layout}`; the layouts are strided and jagged"
        raise Failure(codes.INVALID_PROGRAM, message, node.entries["layout"].span)
    if layout == "strided":
        return False
    for key in ("stride", "offset", "storage"):
        if key in node.entries:
            raise Failure(codes.INVALID_PROGRAM, f"a jagged tensor takes no `{key}`", node.keys[key].span)
    ragged = spec.shape[1] if len(spec.shape) > 1 else None
    if not isinstance(ragged, Formula) or ragged.names != (identifier(ragged.text),):
        message = "the second size of a jagged tensor is ragged, so it must be a name"
        raise Failure(
            codes.INVALID_PROGRAM, message, node.entries["shape"].span, fix="write `[batch, j, 64]`"
        )
    return True


def _read_extents(node: Node, what: str) -> tuple[Extent, ...]:
    if isinstance(node, Scalar) and node.is_null:
        raise Failure(
            codes.INVALID_PROGRAM, f"{what} is empty", node.span, fix="write `[]` for no dimensions"
        )
    items = [as_scalar(item, "a size") for item in as_list(node, what)]
    _check_rank(len(items), node)
    return tuple(_read_extent(item.text.strip(), item, 0) for item in items)


def _check_rank(rank: int, node: Node) -> None:
    if rank > limits.RANK:
        raise Failure(codes.LIMIT, f"a tensor has at most {limits.RANK} dimensions, not {rank:,}", node.span)


def _read_extent(text: str, node: Scalar, start: int) -> Extent:
    if text.isascii() and text.isdigit() and len(text) < 19 and (text[0] != "0" or text == "0"):
        return int(text)
    span = _part(node, start, start + len(text))
    if not text:
        raise Failure(codes.INVALID_PROGRAM, "a size is missing before this comma", span)
    if text.startswith("-") and text[1:].strip().isdigit():
        raise Failure(codes.INVALID_PROGRAM, f"{text} is negative", span, fix=_NAME_A_SIZE)
    if text in ("?", "None", "null", "*", ":"):
        raise Failure(codes.INVALID_PROGRAM, f"`{text}` is not a size", span, fix=_NAME_A_SIZE)
    if text.startswith(("*", "...")):
        raise Failure(codes.INVALID_PROGRAM, "the number of dimensions must be fixed", span, fix=_NAME_A_SIZE)
    if text.startswith("0") and text.isdigit():
        fix = "a comma separates sizes: write a thousand as 1000 or 1_000"
        raise Failure(codes.INVALID_PROGRAM, f"the size {text} has a leading zero", span, fix=fix)
    return _formula(text, span)


def _formula(text: str, span: Span) -> Formula:
    if text.isidentifier() and not keyword.iskeyword(text):
        return Formula(text, (identifier(text),), span)
    words = re.findall(r"(?<![\w.])[^\W\d]\w*+(?!\s*[(.])", text)
    names = dict.fromkeys(identifier(word) for word in words if not keyword.iskeyword(word))
    return Formula(" ".join(text.split()), tuple(names), span)


def _split_at_commas(text: str) -> list[str]:
    if "(" not in text:
        return text.split(",")
    pieces, depth, start = [], 0, 0
    for mark in re.finditer("[(),]", text):
        depth += (mark[0] == "(") - (mark[0] == ")")
        if mark[0] == "," and depth <= 0:
            pieces.append(text[start : mark.start()])
            start = mark.end()
    return [*pieces, text[start:]]


def _part(node: Scalar, start: int, end: int) -> Span:
    """The place of some characters of a scalar; all of it where escapes or line breaks hide that."""
    span = node.span
    quotes = 1 if node.style else 0
    if span.line != span.end_line or span.end_column - span.column != len(node.text) + 2 * quotes:
        return span
    first = span.column + quotes
    return Span(span.source, span.line, first + start, span.line, first + max(end, start + 1))


def _refuse_dtype(name: str, span: Span) -> DType:
    if name.lower().removeprefix("torch.").startswith(("qint", "quint")):
        raise Failure(
            codes.UNSUPPORTED, f"`{name[:80]}` is a quantised dtype, and those are not supported", span
        )
    fix = did_you_mean(name.lower(), DTYPE_NAMES)
    note = "the usual dtypes are f16, bf16, f32, f64, i8, i16, i32, i64, u8, bool and c64"
    raise Failure(codes.INVALID_PROGRAM, f"unknown dtype `{name[:80]}`", span, notes=[note], fix=fix)
