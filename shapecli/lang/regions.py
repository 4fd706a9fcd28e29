"""Regions: pieces of code that the host may run once for each way through them, and then go on as one.

A function's body is a region, and so are an `if` whose test is open, a loop that has one, and its turns.
"""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Literal, Protocol

from shapecli.lang.frames import Evaluate, Frame
from shapecli.lang.values import Value

if TYPE_CHECKING:
    from shapecli.lang.compiler.liveness import Liveness

Kind = Literal["call", "value", "statement", "turn"]
Turn = Callable[[Value], Value]  # runs a loop's body on one item, and gives its signal


class Extent:
    """Where a region stands in its scope."""

    __slots__ = ("is_global", "kind", "liveness", "node")

    def __init__(
        self, kind: Kind, node: ast.AST | None, liveness: Callable[[Iterable[str]], Liveness], is_global: bool
    ) -> None:
        self.kind = kind
        self.node = node
        self.liveness = liveness  # given a program's outputs
        self.is_global = is_global  # its variables are those of a module or a program

    def as_kind(self, kind: Kind) -> Extent:
        return Extent(kind, self.node, self.liveness, self.is_global)

    def variables(self, frame: Frame) -> dict[str, Value]:
        return frame.function.globals if self.is_global else frame


class Explorer(Protocol):
    """The host's side. Without one, a run follows a single path and every count is a plain number."""

    choices: Sequence[object]  # it grows with each one whose other side is still to be looked at

    def run(self, frame: Frame, body: Evaluate, extent: Extent) -> Value:
        """`body(frame)`, but for all ways through it that leave the same behind."""

    def series(self, maker: str, args: Sequence[Value]) -> Value:
        """Items of a symbolic count, from `iter`, `range`, `enumerate`, `zip` or `reversed`; or None."""

    def repeat(self, frame: Frame, series: Value, turn: Turn, extent: Extent) -> Value:
        """A `for` loop over such items. It gives the signal that ended it, if one did."""

    def gather(self, frame: Frame, series: Value, element: Turn, extent: Extent) -> Value:
        """A list of what `element` gives for each of such items."""

    def repeat_while(self, frame: Frame, test: Evaluate, turn: Evaluate, extent: Extent) -> Value:
        """The rest of a `while` loop whose course has turned out to be open, with its signal as above."""

    def on_demand(self, base: Value, count: Value, item: Value, is_uniform: bool) -> Value:
        """A tuple of so many items, which the function `item` makes; None if it is better made at once."""

    def items(self, series: Value) -> list[Value]:
        """Such items after all, for one count."""

    def expect_length(self, value: Value, length: int) -> None:
        """The value is about to be unpacked."""

    def before_identity(self, *values: Value) -> None:
        """Something is about to turn on which object a foreign value is, or on whether two are one."""

    def unwritten(self, decide: Callable[[], bool | None]) -> bool | None:
        """Runs `decide`, whose choices are a builtin's own rather than branches of the calling code."""

    def avoids(self, condition: Value) -> bool:
        """Where the condition leads to a `raise`: whether its opposite could be made a requirement."""

    def may_rescue(self, condition: Value, exception: str) -> bool:
        """Whether a handler waits for the exception, and the condition that raises it can be branched on."""


def as_region(body: Evaluate, extent: Extent) -> Evaluate:
    def run(frame: Frame) -> Value:
        explorer = frame.interpreter.explorer
        return body(frame) if explorer is None else explorer.run(frame, body, extent)

    return run
