"""What the shapes of a call say by themselves.

A shape's *cuts* are the products of its first axes: `b`, `4 * b` and `4 * b * t` for `[b, 4, t]`. A reshape
only splits and merges neighbours exactly if, of any two cuts of the two shapes, one divides the other.
"""

from __future__ import annotations

from itertools import accumulate
from operator import mul
from typing import TYPE_CHECKING

from shapecli.symbolic import SymInt, exact_quotient

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from shapecli.ops.record import Call
    from shapecli.symbolic import Size
    from shapecli.tensor.fake import Shape

RESHAPES = frozenset(
    ("view", "view_as", "view_copy", "_unsafe_view", "reshape", "reshape_as", "flatten", "unflatten", "ravel")
)
# The losses that compare element by element, with the number of tensors that they compare.
LOSSES = {
    "mse_loss": 2,
    "l1_loss": 2,
    "smooth_l1_loss": 2,
    "huber_loss": 2,
    "kl_div": 2,
    "poisson_nll_loss": 2,
    "gaussian_nll_loss": 2,
    "soft_margin_loss": 2,
    "multilabel_soft_margin_loss": 2,
    "hinge_embedding_loss": 2,
    "margin_ranking_loss": 3,
}


def name_of(call: Call) -> str:
    return call.op.schema.name.partition("::")[2]


def crossed_size(wide: Shape, narrow: Shape) -> Size | None:
    """A symbolic size that leads `wide`, and that `narrow` has where `wide` has 1."""
    extra = len(wide) - len(narrow)
    if extra > 0 and 1 in wide:
        for own, size in zip(wide[extra:], narrow):
            if own == 1 and type(size) is SymInt and size in wide[:extra]:
                return size
    return None


def may_broadcast(calls: Iterable[Call]) -> bool:
    for call in calls:
        if len(call.operands) < 2:
            continue
        shapes = [operand.meta.shape for operand in call.operands]
        if "pointwise" in call.op.entry.tags:
            if any(crossed_size(a, b) is not None for a in shapes if 1 in a for b in shapes):
                return True
        elif len(set(shapes[: LOSSES.get(name_of(call), 0)])) > 1:
            return True
    return False


def cuts_of(shape: Iterable[Size]) -> list[Size]:
    return list(accumulate(shape, mul))


def reshaped(call: Call) -> tuple[Shape, Shape] | None:
    """The shapes before and after, if the call is a reshape of something that is not empty."""
    if name_of(call) not in RESHAPES or not call.operands or len(call.results) != 1:
        return None
    old, new = call.operands[0].meta.shape, call.results[0].meta.shape
    return (old, new) if old and new and 0 not in old and 0 not in new else None


def clash(old: set[Size], new: set[Size]) -> bool:
    """Whether no order of the elements has both these cuts and those."""
    return any(
        exact_quotient(a, b) is None and exact_quotient(b, a) is None for a in old - new for b in new - old
    )


def cuts_within(start: Size, end: Size, cuts: Iterable[Size]) -> list[Size]:
    """Those strictly between two others, counted from the first."""
    inner = (exact_quotient(cut, start) for cut in cuts if exact_quotient(end, cut) not in (None, 1))
    return [cut for cut in inner if cut is not None and cut != 1]


def may_scramble(calls: Sequence[Call]) -> bool:
    merges: dict[Size, set[Size]] = {}  # for a symbolic size, the cuts within any axis merged to it
    for old, new in filter(None, map(reshaped, calls)):
        if old == new:
            continue
        before, after = cuts_of(old), cuts_of(new)
        if before[-1] != after[-1]:
            continue
        known = set(before)
        for start, size in zip((1, *before), old):
            if size in merges:
                known.update(start * cut for cut in merges[size])
        if lost := known.difference(after):
            if clash(known, set(after)):
                return True
            for start, end, size in zip((1, *after), after, new):
                if type(size) is SymInt and size not in old:
                    merges.setdefault(size, set()).update(cuts_within(start, end, lost))
    return False
