"""Compiling any expression, statement or block, by the function that the scope has for its kind."""

from __future__ import annotations

import ast

from shapecli import codes
from shapecli.findings import Failure
from shapecli.lang.compiler.scopes import Scope, bound_names
from shapecli.lang.frames import Evaluate, Frame
from shapecli.lang.parsing import too_deep
from shapecli.lang.values import Value
from shapecli.limits import EXPRESSION_DEPTH

# A nested block that costs more than this pays when it runs; a cheaper one is paid for by its function.
_PREPAID_STEPS = 24
# Code that is known to compile. In the user's own, a fault is reported even in an arm that never runs.
_RELEASED = ("dependency", "library")


def expression(node: ast.expr, scope: Scope) -> Evaluate:
    scope.cost += 1
    scope.depth += 1
    try:
        if scope.depth > EXPRESSION_DEPTH + 1:
            raise too_deep(scope.unit.span(node))
        return scope.compilers.get(type(node), _refused)(node, scope)
    finally:
        scope.depth -= 1


def statement(node: ast.stmt, scope: Scope) -> Evaluate:
    scope.cost += 1
    run = scope.compilers.get(type(node), _refused)(node, scope)
    return _observed(run, node, scope) if scope.observed else run


def _observed(run: Evaluate, node: ast.stmt, scope: Scope) -> Evaluate:
    """Tells the observer what a simple statement of a program assigned."""
    if hasattr(node, "body") or hasattr(node, "cases"):
        return run
    names = bound_names(node)

    def run_and_tell(frame: Frame) -> Value:
        signal = run(frame)
        values, observer = frame.function.globals, frame.interpreter.observer
        if observer is not None:
            observer(scope.unit.span(node), {name: values[name] for name in names if name in values})
        return signal

    return run_and_tell


def _refused(node: ast.expr | ast.stmt, scope: Scope) -> Evaluate:
    if isinstance(node, ast.Starred):
        raise scope.syntax_error(node, "a starred expression cannot stand here")
    if isinstance(node, ast.Yield | ast.YieldFrom) and scope.kind != "function":
        raise scope.syntax_error(node, "`yield` outside a function")
    span = scope.unit.span(node)

    def refuse(frame: Frame) -> Value:
        raise Failure(codes.UNSUPPORTED, f"this use of `{type(node).__name__}` syntax is not supported", span)

    return refuse


def nothing(frame: Frame) -> None:
    return None


def sequence(nodes: list[ast.stmt], scope: Scope) -> Evaluate:
    """Statements in order. Their cost is added to the scope's."""
    steps = [run for node in nodes if (run := statement(node, scope)) is not nothing]
    if len(steps) <= 1:
        return steps[0] if steps else nothing
    if len(steps) == 2:
        first, second = steps

        def run_two(frame: Frame) -> Value:
            signal = first(frame)
            return second(frame) if signal is None else signal

        return run_two

    def run_all(frame: Frame) -> Value:
        for step in steps:
            signal = step(frame)
            if signal is not None:
                return signal
        return None

    return run_all


def block(nodes: list[ast.stmt], scope: Scope) -> Evaluate:
    """Statements that may or may not run."""
    if nodes and scope.unit.role in _RELEASED and _is_worth_deferring(nodes):
        return _deferred(nodes, scope)
    before = scope.cost
    run = sequence(nodes, scope)
    cost = scope.cost - before
    if cost <= _PREPAID_STEPS:
        scope.cost = before + (cost + 1) // 2
        return run
    scope.cost = before

    def pay_and_run(frame: Frame) -> Value:
        frame.interpreter.steps_left -= cost
        return run(frame)

    return pay_and_run


def _is_worth_deferring(nodes: list[ast.stmt]) -> bool:
    return type(nodes[-1]) is ast.Raise or (nodes[-1].end_lineno or 0) > nodes[0].lineno


def _deferred(nodes: list[ast.stmt], scope: Scope) -> Evaluate:
    """A block that is compiled when it first runs. Most of those in a library never do."""
    context = scope.in_loop, scope.import_may_fail, scope.renames
    run: Evaluate | None = None
    cost = 0

    def pay_and_run(frame: Frame) -> Value:
        nonlocal run, cost
        if run is None:
            current = scope.cost, scope.in_loop, scope.import_may_fail, scope.renames
            scope.cost, scope.in_loop, scope.import_may_fail, scope.renames = 0, *context
            try:
                run, cost = sequence(nodes, scope), scope.cost
            finally:
                scope.cost, scope.in_loop, scope.import_may_fail, scope.renames = current
        frame.interpreter.steps_left -= cost
        return run(frame)

    return pay_and_run
