"""Running a program's body, one statement at a time, so that every independent error is found."""

from __future__ import annotations

import ast
from typing import TYPE_CHECKING, Any

from shapecli.findings import Failure
from shapecli.lang.compiler import assignments, call_sites, comprehensions, functions, statements  # noqa: F401
from shapecli.lang.compiler.dispatch import expression, statement
from shapecli.lang.compiler.scopes import Scope
from shapecli.lang.compiler.spoiling import spoil
from shapecli.lang.errors import Abandon, Raised
from shapecli.lang.frames import Code, Frame, Unit
from shapecli.lang.parsing import parse
from shapecli.lang.values import UNKNOWN, Function
from shapecli.source import Snippet

if TYPE_CHECKING:
    from shapecli.lang.interpreter import Interpreter

# A long program is honest work, so each of its statements brings this much budget with it.
_STEPS_PER_STATEMENT = 600


def _frame(it: Interpreter, unit: Unit, names: dict[str, Any]) -> Frame:
    frame = Frame()
    frame.interpreter, frame.at = it, None
    frame.function = Function(Code("<body>", unit), names, None, {})
    return frame


def run_body(it: Interpreter, snippet: Snippet, names: dict[str, Any]) -> None:
    nodes = parse(snippet)
    unit = Unit(snippet, "program")
    frame, scope = _frame(it, unit, names), Scope(unit, "module")
    scope.observed = it.observer is not None
    names.setdefault("__name__", "__program__")
    it.resume(frame, lambda: _run_statements(frame, nodes, scope))


def _run_statements(frame: Frame, nodes: list[ast.stmt], scope: Scope) -> None:
    it = frame.interpreter
    for position, node in enumerate(nodes):
        frame.at = node
        allowance = it.steps_left
        it.steps_left += _STEPS_PER_STATEMENT
        try:
            statement(node, scope)(frame)
            it.steps_left = min(it.steps_left, allowance)
            continue
        except Abandon:
            stops = False
        except (Failure, RecursionError, MemoryError) as error:
            stops = _report(it, error, scope.unit)
        for skipped in nodes[position:] if stops else [node]:
            spoil(frame, skipped, scope, lambda name: UNKNOWN)
        if stops:
            return


def _report(it: Interpreter, error: Exception, unit: Unit) -> bool:
    """Reports what stopped a statement, and says whether it ends the run."""
    if isinstance(error, RecursionError):
        error = Failure("limit", "calls, expressions or data are nested too deeply")
    if not isinstance(error, Failure):
        error = Failure("limit", "the program needs too much memory")
    finding = error.finding
    is_syntax = finding.code == "invalid-program" and not isinstance(error, Raised)
    if is_syntax and finding.span and finding.span.source is unit.snippet.source:
        raise error
    it.handlers, it.handling = 0, ()
    it.report(error)
    return finding.code == "limit" or it.steps_left < 0


def evaluate(it: Interpreter, snippet: Snippet) -> Any:
    """The value of a stub: one expression, in the scope of the program."""
    nodes, unit = parse(snippet), Unit(snippet, "program")
    if len(nodes) != 1 or not isinstance(nodes[0], ast.Expr):
        raise Failure("invalid-program", "a stub must be one Python expression", unit.span(None))
    frame, run = _frame(it, unit, it.program_scope), expression(nodes[0].value, Scope(unit, "module"))
    return it.resume(frame, lambda: run(frame))
