"""An `assert` that fails shows the values that it compared."""

from __future__ import annotations

import ast
from copy import copy

from shapecli.findings import Failure
from shapecli.lang.compiler.dispatch import expression
from shapecli.lang.compiler.scopes import Scope
from shapecli.lang.compiler.statements import control
from shapecli.lang.frames import Evaluate, Frame
from shapecli.lang.values import VAGUE, Value

_MOST_SHOWN = 6


class Watched(ast.expr):
    """An operand whose value is kept in `seen`, so that showing it does not run it again."""

    _fields = ("value",)
    value: ast.expr
    seen: dict[ast.expr, Value]


def compile_watched(node: Watched, scope: Scope) -> Evaluate:
    operand, seen, evaluate = node.value, node.seen, expression(node.value, scope)

    def run(frame: Frame) -> Value:
        seen[operand] = value = evaluate(frame)
        return value

    return run


def compile_assert(node: ast.Assert, scope: Scope) -> Evaluate:
    seen: dict[ast.expr, Value] = {}
    watching = copy(node)
    watching.test = _watching(node.test, seen, depth=0)
    check = control.compile_assert(watching, scope)

    def run(frame: Frame) -> Value:
        try:
            return check(frame)
        except Failure as failure:
            if frame.at is watching and (note := _values_note(frame, scope, seen)):
                failure.finding = failure.finding._replace(notes=(note, *failure.finding.notes))
            raise
        finally:
            seen.clear()

    return run


def _watching(test: ast.expr, seen: dict[ast.expr, Value], depth: int) -> ast.expr:
    """A copy of the test in which the operands of its comparisons are watched."""

    def watched(operand: ast.expr) -> ast.expr:
        if isinstance(operand, ast.Constant):
            return operand
        made = ast.copy_location(Watched(), operand)
        made.value, made.seen = operand, seen
        return made

    changed = copy(test)
    if isinstance(changed, ast.Compare):
        changed.left, changed.comparators = watched(changed.left), list(map(watched, changed.comparators))
    elif isinstance(changed, ast.BoolOp) and depth < _MOST_SHOWN:
        changed.values = [_watching(part, seen, depth + 1) for part in changed.values]
    elif isinstance(changed, ast.UnaryOp) and isinstance(changed.op, ast.Not) and depth < _MOST_SHOWN:
        changed.operand = _watching(changed.operand, seen, depth + 1)
    return changed


def _values_note(frame: Frame, scope: Scope, seen: dict[ast.expr, Value]) -> str:
    shown = {
        " ".join(scope.unit.text(operand).split()): frame.interpreter.describe(value)
        for operand, value in list(seen.items())[-_MOST_SHOWN:]
        if type(value) not in VAGUE
    }
    return " and ".join(f"`{text}` is {value}" for text, value in shown.items() if text != value)
