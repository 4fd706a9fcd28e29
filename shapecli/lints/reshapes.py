"""`scrambled-axes`: a view or reshape that is asked to do the work of a transpose."""

from __future__ import annotations

import ast
from collections.abc import Container, Iterator, Sequence
from functools import cache
from itertools import combinations
from typing import NamedTuple

from shapecli import codes
from shapecli.findings import Finding, Label, Repair
from shapecli.lints.flow import Flow, is_elementwise, origin_of, span_of, warning
from shapecli.lints.merges import Merges, flat
from shapecli.lints.suspects import RESHAPES, clash, cuts_of, name_of, reshaped
from shapecli.ops import Runtime
from shapecli.ops.excerpts import Excerpt, excerpt_at, is_namespace
from shapecli.ops.record import Call, Snapshot
from shapecli.symbolic import Size, exact_quotient, product
from shapecli.tensor.fake import Shape, show_shape

Order = tuple[int, ...]

_MOST_AXES = 8
_PADS = frozenset(("cat", "concat", "concatenate", "pad", "constant_pad_nd"))
_SLICES = frozenset(("getitem", "slice", "narrow"))


class _Scramble(NamedTuple):
    """The transposes that would make a reshape right."""

    before: Sequence[Order]  # of the operand's axes
    after: Sequence[Order]  # the order in which to ask for the result's, to put them back afterwards


def scrambled_axes(runtime: Runtime) -> list[Finding]:
    judge = _Judge(runtime)
    return judge.flow.warnings(judge.finding)


class _Judge:
    def __init__(self, runtime: Runtime) -> None:
        self.flow = Flow(runtime)
        self._merges = Merges(self.flow.calls)
        self._scramble = cache(_scramble)
        self._undoers: set[Call] = set()

    def finding(self, call: Call) -> Finding | None:
        scramble = self._scramble_of(call)
        if scramble is None or call in self._undoers:
            return None
        operand, new = call.operands[0], call.results[0].meta.shape
        old, axes = operand.meta.shape, self._merges.axes_of(operand)
        if self._is_meant(call, old):
            return None
        labels = origin_of(operand, call, f"this is {show_shape(old)}")
        for size, parts in zip(old, axes):
            if len(parts) > 1 and size not in new:
                text = f"`{size}` is merged here, in the order {show_shape(parts)}"
                labels = [Label(span_of(self._merges.merger_of(operand, size)), text)]
        shown = show_shape(f"({', '.join(map(str, parts))})" if parts[1:] else parts[0] for parts in axes)
        return warning(
            codes.SCRAMBLED_AXES,
            call,
            f"`{name_of(call)}` reads {shown} as {show_shape(new)}, which puts its axes in another order",
            "the elements stay in their order, so the shape is right but the values land in the wrong places",
            labels,
            lambda: _repairs(call, axes, new, scramble),
        )

    def _is_meant(self, call: Call, old: Shape) -> bool:
        users = list(self.flow.downstream(call))
        undoers = [user for user in users if (shapes := reshaped(user)) and shapes[1] == old]
        # To reshape, cut a row off and reshape back shifts each row by its number, for relative positions.
        slices = [user for user in users if name_of(user) in _SLICES]
        later = [user for cut in slices for user in self.flow.downstream(cut)]
        undoers += [user for user in later if self._scramble_of(user)]
        self._undoers.update(undoers)
        is_shift = bool(slices and _maker(call, _PADS)) or _ends_a_shift(call)
        return bool(undoers) or is_shift or _has_no_order(call.operands[0])

    def _scramble_of(self, call: Call) -> _Scramble | None:
        shapes = reshaped(call)
        return shapes and self._scramble(tuple(self._merges.axes_of(call.operands[0])), shapes[1])


def _has_no_order(tensor: Snapshot) -> bool:
    """Zeros, noise, or weights that will be learnt in whatever order they are read; also once scaled."""
    seen, pending = {tensor}, [tensor]
    while pending:
        if (maker := pending.pop().made_by) is None:
            return False
        name = name_of(maker)
        if maker.operands and not (name.endswith("_like") or name.startswith("new_")):
            if not is_elementwise(maker):
                return False
            pending += [operand for operand in maker.operands if operand not in seen]
            seen.update(maker.operands)
    return True


def _maker(call: Call | None, names: Container[str]) -> Call | None:
    """What made its operand, if that is one of these ops. Copies between them do not count."""
    maker = call.operands[0].made_by if call and call.operands else None
    while maker and name_of(maker) in ("contiguous", "clone"):
        maker = maker.operands[0].made_by
    return maker if maker and name_of(maker) in names else None


def _ends_a_shift(call: Call) -> bool:
    """Its first reshape may look honest, as `[t, 2 * t]` to `[2 * t, t]` does."""
    first = _maker(_maker(call, _SLICES), RESHAPES)
    old, new = (first and reshaped(first)) or ((), ())
    return old != new and (len(old) == len(new) or _maker(first, _PADS) is not None)


def _orders(count: int) -> list[Order]:
    """Those that exchange two neighbouring runs of axes, or two axes; the smallest change first."""
    axes, found = range(count), []
    for start, middle, end in combinations(range(count + 1), 3):
        found.append((*axes[:start], *axes[middle:end], *axes[start:middle], *axes[end:]))
    for a, b in combinations(axes, 2):
        found.append(tuple(b if axis == a else a if axis == b else axis for axis in axes))
    return sorted(dict.fromkeys(found), key=lambda order: sum(a > b for a, b in combinations(order, 2)))


def _fits(axes: Sequence[Shape], new: Sequence[Size]) -> bool:
    """Whether the reshape only merges or only splits, and parts a merged axis as it was merged."""
    before, after = {1, *cuts_of(map(product, axes))}, {1, *cuts_of(new)}
    return (before <= after or after <= before) and not clash({*cuts_of(flat(axes))}, after)


def _scramble(axes: Sequence[Shape], new: Shape) -> _Scramble | None:
    old = flat(axes)
    before, after = cuts_of(old), cuts_of(new)
    if max(len(axes), len(new)) > _MOST_AXES or before[-1] != after[-1] or not clash({*before}, {*after}):
        return None
    found = _Scramble(
        [order for order in _orders(len(axes)) if _fits([axes[n] for n in order], new)],
        [order for order in _orders(len(new)) if _fits(axes, [new[n] for n in order])],
    )
    # Numbers agree by chance, but a symbol that is an axis on both sides is the same axis.
    is_displaced = any(
        start != other
        for start, size in zip((1, *before), old)
        for other, same in zip((1, *after), new)
        if size is same and not isinstance(size, int) and old.count(size) == new.count(size) == 1
    )
    return found if found.before or found.after or is_displaced else None


def _method(order: Order) -> str:
    moved = [axis for place, axis in enumerate(order) if place != axis]
    if len(moved) == 2:
        return f".transpose({moved[1]}, {moved[0]})"
    return f".permute({', '.join(map(str, order))})"


def _repairs(call: Call, axes: Sequence[Shape], new: Shape, scramble: _Scramble) -> Iterator[Repair]:
    for code in excerpt_at(call.position):
        node = code.node
        if not (isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and node.args):
            return
        is_method = not is_namespace(node.func.value)
        operand, sizes = (node.func.value, node.args) if is_method else (node.args[0], node.args[1:])
        if node.func.attr.removesuffix("_as") not in ("view", "reshape") or not sizes:
            return
        first = [_method(order) for order in scramble.before[:2]]
        if not (scramble.before or scramble.after):
            first += _through_a_split(axes, new)
        for moves in first:
            name = node.func.attr.replace("view", "reshape")
            yield code.replace(node, f"{_plain(code, operand)}{moves}.{name}({_listed(code, sizes)})")
        if len(sizes) == 1 and isinstance(sizes[0], ast.Tuple | ast.List):
            sizes = sizes[0].elts
        for order in scramble.after[:2] if len(sizes) == len(new) else ():
            asked = _listed(code, [sizes[axis] for axis in order])
            back = _method(tuple(map(order.index, range(len(order)))))
            split = f"{code.term(operand)}.{node.func.attr}({asked}){back}"
            yield code.replace(node, split)
            yield code.replace(node, f"{split}.contiguous()")


def _plain(code: Excerpt, operand: ast.expr) -> str:
    """`reshape` copies where it must, so it needs no `contiguous()` before it."""
    return code.term(operand).removesuffix(".contiguous()")


def _listed(code: Excerpt, nodes: Sequence[ast.expr]) -> str:
    return ", ".join(map(code.text, nodes))


def _through_a_split(axes: Sequence[Shape], new: Shape) -> Iterator[str]:
    """For `[b, t, heads * d]` to `[b * heads, t, d]`, which splits, moves and merges."""
    outer = exact_quotient(axes[-1][0], new[-1])
    if len(axes[-1]) == 1 and isinstance(new[-1], int) and outer is not None:
        split = [*axes[:-1], (outer,), new[-1:]]
        for order in _orders(len(split)):
            if _fits([split[n] for n in order], new):
                yield f".unflatten(-1, (-1, {new[-1]})){_method(order)}"
                return
