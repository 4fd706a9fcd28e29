"""Running a program's body, one statement at a time, so that every independent error is found."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from typing import TYPE_CHECKING

from shapecli import codes
from shapecli.findings import Failure
from shapecli.lang.compiler.dispatch import expression, statement
from shapecli.lang.compiler.scopes import SLOT, Scope, bound_names, own_statements
from shapecli.lang.compiler.spoiling import spoil
from shapecli.lang.compiler.table import module_scope
from shapecli.lang.errors import Abandon, Raised
from shapecli.lang.frames import Code, Evaluate, Frame, Unit, new_frame
from shapecli.lang.parsing import parse
from shapecli.lang.values import UNKNOWN, Value
from shapecli.source import Snippet

if TYPE_CHECKING:
    from shapecli.lang.interpreter import Interpreter
    from shapecli.lang.units.templates import Line

# A long program is honest work, so this much of what each statement spends is free.
_STEPS_PER_STATEMENT = 600
# From so many lines on, looking for lines that are alike pays.
LONG_BODY = 60


def run_body(it: Interpreter, snippet: Snippet, names: dict[str, Value]) -> None:
    unit = Unit(snippet, "program")
    frame, scope = new_frame(it, Code("<body>", unit), names), module_scope(unit, it.lookout)
    scope.observed = it.observer is not None
    shared = None
    if not (scope.observed or it.lookout) and snippet.text.count("\n") >= LONG_BODY:
        from shapecli.lang.units.templates import shared_statements

        shared = shared_statements(unit)
    steps = shared or parse(snippet)
    names.setdefault("__name__", "__program__")
    it.resume(frame, lambda: _run_statements(frame, steps, scope))


def _run_statements(frame: Frame, steps: Sequence[ast.stmt | Line], scope: Scope) -> None:
    it, code = frame.interpreter, frame.function.code
    for position, step in enumerate(steps):
        before = it.steps_left
        try:
            if isinstance(step, ast.stmt):
                code.unit, frame.at = scope.unit, step
                statement(step, scope)(frame)
            else:
                template = step.template
                code.unit, frame.at, scope.slots[:] = step, template.node, step.names
                if template.run is None:
                    template.run = _compile_shared(step, scope)
                template.run(frame)
            if it.steps_left < before:
                it.steps_left = min(it.steps_left + _STEPS_PER_STATEMENT, before)
            continue
        except Abandon:
            stops = False
        except (Failure, RecursionError, MemoryError) as error:
            stops = _report(it, error, scope.unit)
        if stops:
            _give_up(steps[position:], frame.function.globals)
            return
        node = step if isinstance(step, ast.stmt) else step.own(step.template.node)
        spoil(frame, node, scope, lambda name: UNKNOWN)


def _compile_shared(line: Line, scope: Scope) -> Evaluate:
    try:
        return statement(line.template.node, scope)
    except Failure:
        # The line's own tree fails in the same way, but at its true place.
        statement(line.own(line.template.node), scope)
        raise


def _give_up(steps: Sequence[ast.stmt | Line], names: dict[str, Value]) -> None:
    """Leaves unknown whatever the statements that will not run might have assigned."""
    for step in steps:
        node = step if isinstance(step, ast.stmt) else step.template.node
        for inner in own_statements([node]):
            for name in bound_names(inner):
                if name.startswith(SLOT) and not isinstance(step, ast.stmt):
                    name = step.names[int(name[1:])]
                names[name] = UNKNOWN


def _report(it: Interpreter, error: Exception, unit: Unit) -> bool:
    """Reports what stopped a statement, and says whether it ends the run."""
    if isinstance(error, RecursionError):
        error = Failure(codes.LIMIT, "calls, expressions or data are nested too deeply")
    if not isinstance(error, Failure):
        error = Failure(codes.LIMIT, "the program needs too much memory")
    finding = error.finding
    is_syntax = finding.code == codes.INVALID_PROGRAM and not isinstance(error, Raised)
    if is_syntax and finding.span and finding.span.source is unit.snippet.source:
        raise error
    it.handlers, it.rescuing, it.handling = 0, [], ()
    it.report(error)
    if it.steps_left < 0 and finding.code != codes.LIMIT:
        it.report(it.exhausted())
    return finding.code == codes.LIMIT or it.steps_left < 0


def evaluate(it: Interpreter, snippet: Snippet, names: dict[str, Value] | None = None) -> Value:
    """The value of one expression, such as a stub. Its `names` are those of the program unless given."""
    nodes, unit = parse(snippet), Unit(snippet, "program")
    if len(nodes) != 1 or not isinstance(nodes[0], ast.Expr):
        raise Failure(codes.INVALID_PROGRAM, "a stub must be one Python expression", unit.span(None))
    names = it.program_scope if names is None else names
    frame, run = new_frame(it, Code("<body>", unit), names), expression(nodes[0].value, module_scope(unit))
    return it.resume(frame, lambda: run(frame))
