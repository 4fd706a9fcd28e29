"""What else differs between two sides: inputs, guards, unbacked symbols, outputs and findings."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cached_property
from typing import TypeVar

from shapecli import codes
from shapecli.compare.matching import View
from shapecli.compare.model import Change
from shapecli.compare.sides import Need, Side
from shapecli.program import Diagnostic, Symbol, Value
from shapecli.program.report.data import leaves_in
from shapecli.symbolic import Cond, Region, Size, either, eq, free_symbols, ge, le, substitute, symbol
from shapecli.tensor import show_shape

Item = TypeVar("Item")
_GUARD_WORDS = {"requires": "guard", "branch": "branch guard", "runtime": "runtime guard"}


def match(
    left: Sequence[Item], right: Sequence[Item], keys: Sequence[tuple[Callable[[Item], Hashable], ...]]
) -> tuple[list[tuple[Item, Item]], list[Item], list[Item]]:
    """The pairs, and what is left of each side. Each round pairs, in order, the items with equal keys."""
    pairs = []
    for left_key, right_key in keys:
        waiting: dict[Hashable, list[int]] = {}
        for at in reversed(range(len(right))):
            waiting.setdefault(right_key(right[at]), []).append(at)
        unpaired, taken = [], set()
        for item in left:
            if places := waiting.get(left_key(item)):
                taken.add(at := places.pop())
                pairs.append((item, right[at]))
            else:
                unpaired.append(item)
        left, right = unpaired, [item for at, item in enumerate(right) if at not in taken]
    return pairs, list(left), list(right)


def input_changes(view: View) -> Iterator[Change]:
    left, right = view.mine.basis.inputs, view.theirs.basis.inputs
    matched = set(view.inputs.values())
    for name in view.mine.shapes:
        if name not in view.inputs:
            yield Change("input", f"removed `{name}`, {left[name]}")
            continue
        other = view.inputs[name]
        before, after = left[name], right[other]
        if name != other:
            yield Change("input", f"`{name}` was renamed `{other}`", differs=False)
        sizes = zip(before.shape, after.shape)
        resized = any(isinstance(a, int) and isinstance(b, int) and a != b for a, b in sizes)
        if name in view.clashes or before.dtype != after.dtype or resized:
            yield Change("input", f"`{other}`: {before} became {after}")
        if before.device != after.device:
            yield Change("input", f"`{other}` moved from {before.device} to {after.device}")
        if (name in view.mine.report.written) != (other in view.theirs.report.written):
            now = "now" if other in view.theirs.report.written else "no longer"
            yield Change("input", f"`{other}` is {now} written")
    for name in view.theirs.shapes:
        if name not in matched:
            yield Change("input", f"added `{name}`, {right[name]}")


def guard_changes(forward: View, backward: View) -> Iterator[Change]:
    """A guard is gained if the old side does not imply it, however either is written."""
    if forward.clashes or "fails" in (forward.mine.status, forward.theirs.status):
        return
    for view, word in ((backward, "lost"), (forward, "gained")):
        for need in view.theirs.needs:
            if not view.mine.region.proves(view.translated(need.cond, view.best[0])):
                yield _guard_change(word, need, differs=False)


def _guard_change(word: str, need: Need, differs: bool) -> Change:
    guard = need.guard
    kind = _GUARD_WORDS.get(guard.kind, "guard")
    return Change("guard", f"{word} the {kind} {guard.expr}", guard.place, differs)


def _unbacked(side: Side) -> list[tuple[str, Symbol]]:
    return [(name, info) for name, info in side.basis.symbols.items() if name not in side.ranges]


def _made_by(item: tuple[str, Symbol]) -> Hashable:
    return item[1].maker


def _made_at(item: tuple[str, Symbol]) -> Hashable:
    return item[1].maker, item[1].place and item[1].place.source.strip()


class Overlap:
    """The sizes that both sides accept, in this side's symbols. Results are compared there."""

    def __init__(self, view: View) -> None:
        self.view, self.mine, self.theirs = view, view.mine, view.theirs
        rounds = [(key, key) for key in (_made_at, _made_by)]
        self.pairs, self.only_mine, self.only_theirs = match(
            _unbacked(self.mine), _unbacked(self.theirs), rounds
        )
        if len(self.only_mine) == len(self.only_theirs):
            self.pairs += zip(self.only_mine, self.only_theirs)
            self.only_mine, self.only_theirs = [], []
        self.translation = view.best[0] | {theirs: symbol(mine) for (mine, _), (theirs, _) in self.pairs}
        self.translation |= {name: symbol(f"{name}?") for name, _ in self.only_theirs}

    @cached_property
    def _my_region(self) -> Region:
        mine = self.mine
        ranges = mine.ranges | {f"{name}?": (None, None) for name, _ in self.only_theirs}
        conds = [need.cond for need in mine.all_needs]
        for name, info in _unbacked(mine):
            ranges[name] = (None, None)
            conds += self._within_range(symbol(name), info, mine.size)
        return Region(ranges, conds)

    @cached_property
    def region(self) -> Region:
        both_accept = self._my_region.within(self.view.best[1])
        return self._my_region if self.view.best[1] and both_accept.is_empty() else both_accept

    def may_be_reached(self) -> bool:
        """False only with a proof that no sizes and data meet the guards of both."""
        on_data = [self.view.translated(need.cond, self.translation) for need in self.theirs.runtime_needs]
        return not self._my_region.within([*self.view.best[1], *on_data]).is_empty()

    @staticmethod
    def _within_range(size: Size, info: Symbol, read: Callable[[int | str], Size]) -> list[Cond]:
        return [info.min is None or ge(size, read(info.min)), info.max is None or le(size, read(info.max))]

    def their_size(self, written: int | str) -> Size:
        size = self.theirs.size(written)
        strangers = {name: symbol(f"{name}?") for name in free_symbols(size) if name not in self.translation}
        return substitute(size, self.translation | strangers if strangers else self.translation)

    def is_equal(self, mine: int | str | None, theirs: int | str | None, unless: Cond = False) -> bool:
        if mine is None or theirs is None or (isinstance(mine, int) and isinstance(theirs, int)):
            return mine == theirs or unless is True
        try:
            cond = either(eq(self.mine.size(mine), self.their_size(theirs)), unless)
        except ArithmeticError:
            return False
        return cond is True or self.region.proves(cond)

    def gained_runtime_needs(self) -> list[Need]:
        needs = self.theirs.runtime_needs
        return [n for n in needs if not self.region.proves(self.view.translated(n.cond, self.translation))]


def unbacked_changes(forward: Overlap, backward: Overlap) -> Iterator[Change]:
    if forward.mine.status != "runs" or forward.theirs.status != "runs":
        return
    for word, items in (("removed", forward.only_mine), ("added", forward.only_theirs)):
        for name, info in items:
            origin = f", made by {info.maker} and {info.fate}" if info.maker and info.fate else ""
            yield Change("unbacked", f"{word} `{name}`{origin}", info.place)
    for (name, before), (other, after) in forward.pairs:
        if before.fate != after.fate:
            yield Change("unbacked", f"`{other}` was {before.fate} and is now {after.fate}", after.place)
        if (before.min, before.max) != (after.min, after.max) and not (
            forward.is_equal(before.min, after.min) and forward.is_equal(before.max, after.max)
        ):
            ranges = before.range_text(name), after.range_text(other)
            yield Change("range", " became ".join(ranges), after.place, differs=False)
    for overlap, word in ((backward, "lost"), (forward, "gained")):
        for need in overlap.gained_runtime_needs():
            yield _guard_change(word, need, differs=True)


def output_changes(overlap: Overlap) -> Iterator[Change]:
    left, right = leaves_in(overlap.mine.report.outputs), leaves_in(overlap.theirs.report.outputs)
    aliases = overlap.mine.report.aliases, overlap.theirs.report.aliases
    for name, before in left.items():
        after = right.get(name)
        if after is None:
            yield Change("output", f"removed `{name}`, {before}")
        elif difference := _difference(overlap, before, after):
            yield Change("output", f"`{name}`: {difference}")
        elif before.type == "tensor":
            old, new = (names.get(name, ()) for names in aliases)
            if {overlap.view.inputs.get(owner, owner) for owner in old} != set(new):
                yield Change("output", f"`{name}` aliased {_owners(old)} and now aliases {_owners(new)}")
    for name, after in right.items():
        if name not in left:
            yield Change("output", f"added `{name}`, {after}")


def _owners(names: Sequence[str]) -> str:
    return ", ".join(f"`{name}`" for name in names) or "no input"


def _difference(overlap: Overlap, before: Value, after: Value) -> str | None:
    kinds = [(value.type, value.dtype, value.layout, len(value.shape)) for value in (before, after)]
    sizes = [
        *zip(before.shape, after.shape),
        *([(before.value, after.value)] if before.type == "int" else []),
    ]
    if kinds[0] != kinds[1] or not all(overlap.is_equal(*pair) for pair in sizes):
        same_text = str(before) == str(after)
        return (
            f"{before} is written the same, but stands for other sizes"
            if same_text
            else f"{before} became {after}"
        )
    if before.device != after.device:
        return f"moved from {before.device} to {after.device}"
    if before.type != "tensor" or 0 in before.shape:
        return None
    # Strides are promised only where every symbol is at least 2, and mean nothing along a size of 1.
    small = [le(symbol(name), 1) for name in list(overlap.mine.ranges)[:8]]
    for size, old, new in zip(before.shape, before.stride, after.stride):
        is_short = le(overlap.mine.size(size), 1)
        if not any(overlap.is_equal(old, new, unless) for unless in (is_short, either(is_short, *small))):
            return f"strides {show_shape(before.stride)} became {show_shape(after.stride)}"
    if not overlap.is_equal(before.offset, after.offset, either(*small)):
        return f"offset {before.offset} became {after.offset}"
    return None


def finding_changes(left: Side, right: Side) -> Iterator[Change]:
    """A finding that moved to another line, or speaks of a renamed symbol, is the same finding."""

    def wording(side: Side) -> Callable[[Diagnostic], Hashable]:
        def masked(word: re.Match[str]) -> str:
            return "_" if word[0] in side.report.symbols else word[0]

        return lambda d: (d.code, d.severity, re.sub(r"\w+", masked, d.message))

    def line(diagnostic: Diagnostic) -> Hashable:
        return diagnostic.code, diagnostic.severity, diagnostic.place.source.strip()

    def exact(side: Side) -> Callable[[Diagnostic], Hashable]:
        return lambda diagnostic: (wording(side)(diagnostic), line(diagnostic))

    rounds = [(exact(left), exact(right)), (wording(left), wording(right)), (line, line)]
    _, gone, new = match(left.report.diagnostics, right.report.diagnostics, rounds)
    for word, diagnostics in (("no longer", gone), ("new", new)):
        for d in diagnostics:
            # `narrowed` only restates a guard, and guards are judged by the relation.
            yield Change(
                "finding",
                f"{word} {d.severity}[{d.code}]: {d.message}",
                d.place,
                d.code != codes.NARROWED.name,
            )
