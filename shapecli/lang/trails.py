"""The stack of frames as it stood at one moment, which a failure keeps while the real one unwinds."""

from __future__ import annotations

import ast
from itertools import pairwise

from shapecli.findings import Caller
from shapecli.lang.frames import Frame, Node, Unit
from shapecli.lang.values import Value
from shapecli.source import Span


class FrameTrail:
    """Implements `findings.Trail`."""

    __slots__ = ("_steps",)

    def __init__(self, frame: Frame) -> None:
        # Each frame with the text and the node that it was running, innermost first, and without the root.
        steps: list[tuple[Frame, Unit, Node | None]] = []
        while frame.back is not None:
            steps.append((frame, frame.function.code.unit, frame.at))
            frame = frame.back
        self._steps = steps

    def innermost_span(self) -> Span:
        _, unit, node = self._steps[0]
        return unit.span(node)

    def ends_inside(self) -> bool:
        _, unit, _ = self._steps[0]
        return unit.internal

    def is_at_refusal(self) -> bool:
        _, unit, node = self._steps[0]
        return unit.role in ("program", "module") and isinstance(node, (ast.Raise, ast.Assert))

    def user_span(self) -> Span:
        for _, unit, node in self._steps:
            if not unit.internal:
                return unit.span(node)
        return self.innermost_span()

    def callers(self) -> tuple[Caller, ...]:
        steps = [(frame, unit, node) for frame, unit, node in self._steps if not unit.internal]
        callers = []
        for (inner, _, _), (frame, unit, node) in pairwise(steps):
            is_comprehension = inner.function.outer is frame and inner.function.code is frame.function.code
            if not is_comprehension:
                callers.append(Caller(unit.span(node), frame.function.code.qualified_name))
        return tuple(reversed(callers))

    def user_files(self, depth: int) -> list[str]:
        units = [unit for frame, unit, _ in self._steps if frame.depth >= depth and not unit.internal]
        return [unit.snippet.source.path for unit in units]

    def first_arguments(self) -> list[Value]:
        frames = [frame for frame, _, _ in reversed(self._steps)]
        return [
            frame[name] for frame in frames for name in frame.function.code.positional[:1] if name in frame
        ]
