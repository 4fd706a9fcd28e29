"""Cutting a loop's range into batches, and stretches that run the ordinary way."""

from __future__ import annotations

import ast
import copy
from collections.abc import Iterator
from typing import TYPE_CHECKING

from shapecli.lang.batches.columns import Columns, Irregular
from shapecli.lang.batches.effects import Effects, Turns
from shapecli.lang.batches.evaluation import Evaluator
from shapecli.lang.batches.surroundings import Reads, Surroundings
from shapecli.lang.compiler.scopes import Scope, bound_names, own_statements
from shapecli.lang.frames import Frame
from shapecli.lang.values import Value

if TYPE_CHECKING:
    from shapecli.lang.interpreter import Interpreter

OUTPUT = ".output"  # no variable has such a name
_LARGEST_BATCH = 4096
_WORTHWHILE = 16
_STEPS_PER_BATCH = 200


class Batcher:
    """For one loop in one run."""

    def __init__(
        self, it: Interpreter, scope: Scope, renames: dict[str, str], name: str, body: list[ast.stmt]
    ) -> None:
        self._scope = copy.copy(scope)
        self._scope.renames = renames
        self._name = name
        self._body = body
        self._columns = Columns(it)
        self._reads = Reads(
            {name, *(n for statement in own_statements(body) for n in bound_names(statement))}
        )
        self._patience = 1  # it doubles with each irregular turn in a row, so that trying costs little
        self._waiting = 0

    def parts(self, frame: Frame, items: range, output: list[Value] | None) -> Iterator[range]:
        """Does what it can in batches, and gives the turns between them. A comprehension's go to `output`."""
        while items:
            if self._waiting:
                done = len(part := items[: self._waiting])
                self._waiting -= done
                yield part
            else:
                done = self._regular_turns(frame, part := items[:_LARGEST_BATCH], output)
                self._patience = 1 if done >= min(len(part), _WORTHWHILE) else self._patience
                if done < len(part):
                    self._waiting, self._patience = self._patience, 2 * self._patience
            items = items[done:]

    def _regular_turns(self, frame: Frame, items: range, output: list[Value] | None) -> int:
        """Does the turns before the first irregular one, which it finds by halving, and counts them."""
        if self._ran(frame, items, output):
            return len(items)
        if len(items) == 1 or not self._ran(frame, items[:1], output):
            return 0
        done, end = 1, len(items)
        while end - done > 1:
            middle = (done + end) // 2
            done, end = (middle, end) if self._ran(frame, items[done:middle], output) else (done, middle)
        return done

    def _ran(self, frame: Frame, items: range, output: list[Value] | None) -> bool:
        it, columns, at = frame.interpreter, self._columns, frame.at
        it.tick(_STEPS_PER_BATCH)
        columns.start_batch()
        self._reads.lists.clear()
        effects = Effects(frame, self._scope, columns, 1 if items.step > 0 else -1)
        evaluator = Evaluator(it, columns, Surroundings(frame, self._scope, self._reads), effects)
        try:
            column = columns.of_range(items)
            turns = Turns(column, {self._name: column})
            if output is None:
                effects.assign(self._name, column, turns)
            else:
                turns.variables[OUTPUT] = output
            evaluator.run(self._body, turns)
            effects.commit(self._reads.lists)
        except (Irregular, RecursionError):
            return False
        finally:
            frame.at = at
        return True


def as_statements(element: ast.expr, tests: list[ast.expr]) -> list[ast.stmt]:
    """The body of the loop that a comprehension stands for."""
    body: list[ast.stmt] = [ast.Expr(ast.Call(ast.Attribute(ast.Name(OUTPUT), "append"), [element], []))]
    for test in reversed(tests):
        body = [ast.If(test, body, [])]
    return body
