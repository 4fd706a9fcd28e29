"""Handing a loop over a range to `batches/`, once it has proved long."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterable, Iterator
from itertools import chain

from shapecli.lang.compiler.scopes import Scope
from shapecli.lang.frames import Frame
from shapecli.lang.values import Value

TURNS_BEFORE_BATCHES = 500  # over all the times that a run comes to the loop
_FEWEST_TURNS = 8


class LongLoop:
    __slots__ = ("_element", "_node", "_renames", "_scope")

    def __init__(
        self, node: ast.For | ast.comprehension, scope: Scope, element: ast.expr | None = None
    ) -> None:
        self._node, self._element = node, element
        self._scope, self._renames = scope, scope.renames

    def is_long(self, frame: Frame, items: range) -> bool:
        if not items[_FEWEST_TURNS:] or type(self._node.target) is not ast.Name:
            return False
        turns = frame.interpreter.loop_turns
        turns[self] = turns.get(self, 0) + len(items[: TURNS_BEFORE_BATCHES + 1])
        return turns[self] > TURNS_BEFORE_BATCHES

    def ordinary_turns(self, frame: Frame, items: range) -> Iterator[Value]:
        """The items of the turns that a `for` still has to run. The others are done in between."""
        return chain.from_iterable(self._parts(frame, items, None))

    def elements(
        self, frame: Frame, items: range, run: Callable[[Frame, Iterable[Value]], Iterator[Value]]
    ) -> Iterator[Value]:
        """What a comprehension gives, where `run` is its ordinary way."""
        batched: list[Value] = []

        def pieces() -> Iterator[Iterable[Value]]:
            for part in self._parts(frame, items, batched):
                yield batched
                batched.clear()
                yield run(frame, part)
            yield batched

        return chain.from_iterable(pieces())

    def _parts(self, frame: Frame, items: range, output: list[Value] | None) -> Iterator[range]:
        from shapecli.lang.batches import loops

        node, it = self._node, frame.interpreter
        if self not in it.batchers:
            assert type(node.target) is ast.Name
            if isinstance(node, ast.For):
                body = node.body
            else:
                assert self._element is not None
                body = loops.as_statements(self._element, node.ifs)
            it.batchers[self] = loops.Batcher(it, self._scope, self._renames, node.target.id, body)
        return it.batchers[self].parts(frame, items, output)
