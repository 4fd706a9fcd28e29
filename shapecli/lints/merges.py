"""What a merged axis is made of, and in which order: `b * t` is `(b, t)` or `(t, b)`."""

from __future__ import annotations

import math
from collections.abc import Iterable
from itertools import pairwise

from shapecli.lints.suspects import clash, cuts_of, cuts_within, name_of, reshaped
from shapecli.ops.definitions.builtin import is_builtin
from shapecli.ops.record import Call, Snapshot
from shapecli.symbolic import Size, exact_quotient
from shapecli.symbolic.algebra.division import is_constant_division
from shapecli.tensor.fake import Shape

_Known = dict[Size, tuple[Shape, Call]]  # for a size, its parts and the call that merged them

# These move elements along an axis, so the order within it is anybody's guess afterwards.
_SHUFFLES = ("index", "gather", "scatter", "sort", "topk", "take", "flip", "setitem")


def flat(axes: Iterable[Shape]) -> list[Size]:
    return [part for parts in axes for part in parts]


def _may_shuffle(call: Call) -> bool:
    """Of a user's op, only its tags say that it does not."""
    name, entry = name_of(call), call.op.entry
    if not is_builtin(entry.span):
        return "pointwise" not in entry.tags
    return any(word in name for word in _SHUFFLES) or (name == "getitem" and len(call.operands) > 1)


def _are_windows(parts: Shape) -> bool:
    """`(h // 7, 7)` is an axis that was cut up and is whole again, so it may be cut in any other way."""
    widths = [part for part in parts if isinstance(part, int)]
    counts = [part for part in parts if not isinstance(part, int)]
    if len(counts) != 1 or not is_constant_division(counts[0]):
        return False
    return bool(counts[0].args[1] % math.prod(widths) == 0)


class Merges:
    """Follows calls in their order. An axis is known by its size, so all of that size must agree."""

    def __init__(self, calls: Iterable[Call]) -> None:
        self._known: dict[Snapshot, _Known] = {}
        for call in calls:
            passed_on = self._passed_on(call) if any(o in self._known for o in call.operands) else {}
            if shapes := reshaped(call):
                passed_on |= self._merged_by(call, *shapes)
            for result in call.results:
                if kept := {size: passed_on[size] for size in result.meta.shape if size in passed_on}:
                    self._known[result] = kept
                else:
                    self._known.pop(result, None)

    def axes_of(self, tensor: Snapshot) -> list[Shape]:
        """Each axis as its parts, the outermost first."""
        known = self._known.get(tensor, {})
        return [known[size][0] if size in known else (size,) for size in tensor.meta.shape]

    def merger_of(self, tensor: Snapshot, size: Size) -> Call:
        return self._known[tensor][size][1]

    def _passed_on(self, call: Call) -> _Known:
        if _may_shuffle(call):
            return {}
        found: _Known = {}
        for operand in call.operands:
            found |= self._known.get(operand, {})
        for operand in call.operands:
            for size, parts in zip(operand.meta.shape, self.axes_of(operand)):
                if size in found and found[size][0] != parts:
                    del found[size]
        return found

    def _merged_by(self, call: Call, old: Shape, new: Shape) -> _Known:
        before, after = cuts_of(flat(self.axes_of(call.operands[0]))), cuts_of(new)
        if before[-1] != after[-1] or clash(set(before), set(after)):
            return {}
        merged: _Known = {}
        for start, end, size in zip((1, *after), after, new):
            if not isinstance(size, int) and size not in old and new.count(size) == 1:
                cuts = dict.fromkeys([1, *cuts_within(start, end, before), size])
                parts = tuple(part for a, b in pairwise(cuts) if (part := exact_quotient(b, a)) is not None)
                if len(parts) > 1 and not _are_windows(parts):
                    merged[size] = parts, call
        return merged
