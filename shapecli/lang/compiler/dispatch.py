"""The way in to the compiler: it picks the function for each kind of node."""

from __future__ import annotations

import ast
from collections.abc import Callable
from importlib import import_module
from typing import Any, TypeVar

from shapecli import codes
from shapecli.findings import Failure
from shapecli.lang.compiler.scopes import Scope
from shapecli.lang.frames import Evaluate, Frame
from shapecli.lang.parsing import too_deep
from shapecli.limits import EXPRESSION_DEPTH

Compiler = Callable[[Any, Scope], Evaluate]
_C = TypeVar("_C", bound=Compiler)

_COMPILERS: dict[type, Compiler] = {}
# Syntax that simple programs lack is compiled by modules that load on first need.
_LATE = {
    ast.ClassDef: "class_bodies",
    ast.Try: "handlers",
    ast.With: "handlers",
    ast.Match: "patterns",
    ast.Import: "imports",
    ast.ImportFrom: "imports",
}
# A nested block that costs more than this pays when it runs; a cheaper one is paid for by its function.
_PREPAID_STEPS = 24


def compiles(*kinds: type) -> Callable[[_C], _C]:
    def register(compiler: _C) -> _C:
        _COMPILERS.update(dict.fromkeys(kinds, compiler))
        return compiler

    return register


def expression(node: Any, scope: Scope) -> Evaluate:
    scope.cost += 1
    scope.depth += 1
    try:
        if scope.depth > EXPRESSION_DEPTH + 1:
            raise too_deep(scope.unit.span(node))
        return _COMPILERS.get(type(node), _rare)(node, scope)
    finally:
        scope.depth -= 1


def statement(node: Any, scope: Scope) -> Evaluate:
    scope.cost += 1
    run = _COMPILERS.get(type(node), _rare)(node, scope)
    if scope.observed:
        from shapecli.lang.compiler.observing import observed

        return observed(run, node, scope)
    return run


def _rare(node: Any, scope: Scope) -> Evaluate:
    if type(node) in _LATE:
        import_module(f"shapecli.lang.compiler.{_LATE[type(node)]}")
        return _COMPILERS[type(node)](node, scope)
    if isinstance(node, ast.Starred):
        raise scope.syntax_error(node, "a starred expression cannot stand here")
    if isinstance(node, ast.Yield | ast.YieldFrom) and scope.kind != "function":
        raise scope.syntax_error(node, "`yield` outside a function")
    span = scope.unit.span(node)

    def refuse(frame: Frame) -> Any:
        raise Failure(codes.UNSUPPORTED, f"this use of `{type(node).__name__}` syntax is not supported", span)

    return refuse


def nothing(frame: Frame) -> None:
    return None


def sequence(nodes: list[Any], scope: Scope) -> Evaluate:
    """Statements in order. Their cost is added to the scope's."""
    steps = [run for node in nodes if (run := statement(node, scope)) is not nothing]
    if len(steps) <= 1:
        return steps[0] if steps else nothing
    if len(steps) == 2:
        first, second = steps

        def run_two(frame: Frame) -> Any:
            signal = first(frame)
            return second(frame) if signal is None else signal

        return run_two

    def run_all(frame: Frame) -> Any:
        for step in steps:
            signal = step(frame)
            if signal is not None:
                return signal
        return None

    return run_all


def block(nodes: list[Any], scope: Scope) -> Evaluate:
    """Statements that may or may not run."""
    before = scope.cost
    run = sequence(nodes, scope)
    cost = scope.cost - before
    if cost <= _PREPAID_STEPS:
        scope.cost = before + (cost + 1) // 2
        return run
    scope.cost = before

    def pay_and_run(frame: Frame) -> Any:
        frame.interpreter.steps_left -= cost
        return run(frame)

    return pay_and_run
