"""Reading a subscript: which dimension each of its items applies to, and how."""

from __future__ import annotations

from typing import Any

from shapecli import codes
from shapecli.findings import Failure
from shapecli.symbolic import SymBool, SymFloat, SymInt
from shapecli.tensor.dtypes import BOOL, INT32, INT64, UINT8
from shapecli.tensor.fake import FakeTensor

_LONGEST_LEGACY_TUPLE = 31


def subscript_items(key: Any) -> list[Any]:
    """The comma-separated items of a subscript. A short list of sequences counts as a tuple, as in NumPy."""
    if isinstance(key, tuple):
        return list(key)
    if isinstance(key, list) and len(key) <= _LONGEST_LEGACY_TUPLE:
        parts = (FakeTensor, list, tuple, range, slice)
        if any(item is None or item is ... or isinstance(item, parts) for item in key):
            return list(key)
    return [key]


def _classify(item: Any) -> tuple[str, int]:
    """An item's kind, and how many dimensions it takes."""
    if item is None:
        return "new", 0
    if item is ...:
        return "rest", 0
    if isinstance(item, bool | SymBool):
        return "flag", 0
    if isinstance(item, int | SymInt):
        return "position", 1
    if isinstance(item, slice):
        return "slice", 1
    if not isinstance(item, FakeTensor):
        shown = (
            repr(item)
            if isinstance(item, str | float | complex | SymFloat)
            else f"a {type(item).__name__.lower()}"
        )
        raises = "TypeError IndexError" if isinstance(item, str) else "IndexError"
        raise Failure(codes.INVALID_ARGUMENT, f"a tensor cannot be indexed by {shown}", raises=raises)
    if item.dtype in (BOOL, UINT8):
        return ("tensor", item.ndim) if item.ndim else ("flag", 0)
    if item.dtype in (INT32, INT64) or (item.dtype.is_integer and not item.ndim):
        return ("tensor" if item.ndim else "position"), 1
    raise Failure(
        codes.DTYPE_MISMATCH,
        f"a tensor used as an index must hold int64, int32 or bool, not {item}",
        raises="IndexError",
    )


def plan_subscript(tensor: FakeTensor, items: list[Any]) -> list[tuple[str, int, Any]]:
    """Each item as (kind, dimension, item); the dimension counts in the view that the earlier items give."""
    kinds = [_classify(item) for item in items]
    taken = sum(count for _, count in kinds)
    if taken > tensor.ndim:
        raise Failure(
            codes.INVALID_ARGUMENT,
            f"too many indices for {tensor}: {taken} for {tensor.ndim} dimensions",
            raises="IndexError",
        )
    plan = []
    dim = 0
    for item, (kind, count) in zip(items, kinds):
        if kind == "rest":
            dim += tensor.ndim - taken
            continue
        plan.append((kind, dim, item))
        dim += 0 if kind == "position" else max(count, 1)
    return plan
