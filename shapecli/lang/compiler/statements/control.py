"""Control flow and the simple statements."""

from __future__ import annotations

import ast
from collections.abc import Callable
from typing import TypeVar

from shapecli import codes
from shapecli.findings import Failure
from shapecli.lang.compiler.dispatch import block, expression, nothing, sequence
from shapecli.lang.compiler.expressions.call_sites import deferred_message
from shapecli.lang.compiler.expressions.conditions import condition
from shapecli.lang.compiler.long_loops import LongLoop
from shapecli.lang.compiler.scopes import Scope, own_nodes, own_statements
from shapecli.lang.compiler.spoiling import abandon
from shapecli.lang.compiler.targets import target
from shapecli.lang.errors import Abandon, Raised, new_exception, python_error
from shapecli.lang.frames import BREAK, CONTINUE, RETURN_NONE, Evaluate, Frame
from shapecli.lang.harmless import is_reporter
from shapecli.lang.runtime.comparisons import as_condition
from shapecli.lang.runtime.exceptions import failure_for
from shapecli.lang.runtime.operators import negation
from shapecli.lang.runtime.protocols import iterate, truth
from shapecli.lang.values import UNKNOWN, Opaque, Value

_Body = TypeVar("_Body")


def compile_pass(node: ast.stmt, scope: Scope) -> Evaluate:
    return nothing


def compile_nonlocal(node: ast.Nonlocal, scope: Scope) -> Evaluate:
    for name in node.names:
        if scope.resolve(name) is None:
            raise scope.syntax_error(node, f"no enclosing function has a variable `{name}`")
    return nothing


def compile_expression_statement(node: ast.Expr, scope: Scope) -> Evaluate:
    if type(node.value) is ast.Constant:
        return nothing
    evaluate = expression(node.value, scope)

    def run(frame: Frame) -> None:
        evaluate(frame)

    return run


def compile_return(node: ast.Return, scope: Scope) -> Evaluate:
    if scope.kind != "function":
        raise scope.syntax_error(node, "`return` outside a function")
    if node.value is None:
        return lambda frame: RETURN_NONE
    evaluate = expression(node.value, scope)
    return lambda frame: RETURN_NONE if (value := evaluate(frame)) is None else value


def compile_jump(node: ast.stmt, scope: Scope) -> Evaluate:
    if not scope.in_loop:
        raise scope.syntax_error(node, f"`{type(node).__name__.lower()}` outside a loop")
    signal = BREAK if type(node) is ast.Break else CONTINUE
    return lambda frame: signal


def decide(frame: Frame, value: Value, node: ast.If | ast.While) -> bool:
    frame.at = node.test
    if type(value) is Opaque and type(node) is ast.If and _only_reports([node]) and _is_inert(frame, node):
        frame.interpreter.tick(100)
        return False
    return truth(frame.interpreter, value)


def _only_reports(nodes: list[ast.stmt]) -> bool:
    """Whether the statements do nothing but print or log, whichever way they go."""
    for inner in own_statements(nodes):
        if type(inner) is ast.Expr and type(inner.value) is ast.Call:
            if not is_reporter(inner.value):
                return False
        elif type(inner) not in (ast.If, ast.Pass):
            return False
    return True


def _is_inert(frame: Frame, node: ast.If) -> bool:
    """Whether the arguments of such statements change nothing either."""
    from shapecli.lang.compiler.effects import changes_its_operand

    return not any(changes_its_operand(frame, inner) for inner in own_nodes([*node.body, *node.orelse]))


def compile_if(node: ast.If, scope: Scope) -> Evaluate:
    if len(node.orelse) == 1 and type(node.orelse[0]) is ast.If:
        return _ladder(node, scope)
    if scope.unit.role in ("module", "dependency") and not node.orelse:
        raises = type(node.body[-1]) is ast.Raise
        if _only_reports(node.body[: -1 if raises else None]):
            return _sanity_check(node, scope, raises)
    test = condition(node.test, scope)
    then, otherwise = block(node.body, scope), block(node.orelse, scope) if node.orelse else None

    def run(frame: Frame) -> Value:
        try:
            value = test(frame)
            if value is True or (value is not False and decide(frame, value, node)):
                return then(frame)
            return otherwise(frame) if otherwise else None
        except Abandon:
            abandon(frame, node, scope)
            return None

    return run


def _sanity_check(node: ast.If, scope: Scope, raises: bool) -> Evaluate:
    """An `if` that only complains. Where it tests data, the data is taken to be valid."""
    test, complain = condition(node.test, scope), block(node.body, scope)

    def is_taken(frame: Frame, value: Value) -> bool:
        it = frame.interpreter
        frame.at = node.test
        value = as_condition(it, value)
        try:
            return decide(frame, value, node)
        except Failure as failure:
            if failure.finding.code != codes.DATA_DEPENDENT or (raises and it.catching):
                raise
            if not raises and not _is_inert(frame, node):
                raise
        if raises:
            it.host.require(negation(it, value), lambda: "this `if` raises", codes.INVALID_ARGUMENT)
        return False

    def run(frame: Frame) -> Value:
        try:
            value = test(frame)
            return complain(frame) if value is not False and is_taken(frame, value) else None
        except Abandon:
            abandon(frame, node, scope)
            return None

    return run


def _ladder(node: ast.If, scope: Scope) -> Evaluate:
    """A chain of `elif`, which may be long, as a loop."""
    rungs = []
    rest: list[ast.stmt] = [node]
    while len(rest) == 1 and type(rest[0]) is ast.If:
        rung = rest[0]
        rungs.append((rung, condition(rung.test, scope), block(rung.body, scope)))
        rest = rung.orelse
    otherwise = block(rest, scope)

    def run(frame: Frame) -> Value:
        try:
            for rung, test, then in rungs:
                value = test(frame)
                if value is True or (value is not False and decide(frame, value, rung)):
                    return then(frame)
            return otherwise(frame)
        except Abandon:
            abandon(frame, node, scope)
            return None

    return run


def loop_body(
    node: ast.For | ast.While, scope: Scope, build: Callable[[list[ast.stmt], Scope], _Body]
) -> tuple[_Body, int]:
    """The body of a loop, and the steps that one turn costs."""
    in_loop, before = scope.in_loop, scope.cost
    scope.in_loop = True
    try:
        body = build(node.body, scope)
        # Endless loops are the user's, while the honest work of a large model is done in our own layers.
        return body, (scope.cost - before + 4) * (3 if scope.unit.role in ("program", "module") else 1)
    finally:
        scope.in_loop, scope.cost = in_loop, before


def compile_for(node: ast.For, scope: Scope) -> Evaluate:
    source = expression(node.iter, scope)
    before = scope.cost
    store = target(node.target, scope)
    body, cost = loop_body(node, scope, sequence)
    cost += scope.cost - before
    otherwise = block(node.orelse, scope) if node.orelse else None
    long_loop = None if scope.unit.internal else LongLoop(node, scope)

    def run(frame: Frame) -> Value:
        it = frame.interpreter
        try:
            values = source(frame)
            frame.at = node.iter
            items = iterate(it, values)
            if long_loop and type(items) is range and long_loop.is_long(frame, items):
                items = long_loop.ordinary_turns(frame, items)
            for value in items:
                it.steps_left = left = it.steps_left - cost
                if left < 0:
                    frame.at = node.iter
                    it.tick(0)
                store(frame, value)
                signal = body(frame)
                if signal is not None and signal is not CONTINUE:
                    return None if signal is BREAK else signal
                frame.at = node.iter
            return otherwise(frame) if otherwise else None
        except Abandon:
            abandon(frame, node, scope)
            return None

    return run


def compile_while(node: ast.While, scope: Scope) -> Evaluate:
    before = scope.cost
    test = condition(node.test, scope)
    body, cost = loop_body(node, scope, sequence)
    cost += scope.cost - before
    otherwise = block(node.orelse, scope)

    def run(frame: Frame) -> Value:
        it = frame.interpreter
        try:
            while (value := test(frame)) is True or (value is not False and decide(frame, value, node)):
                it.steps_left = left = it.steps_left - cost
                if left < 0:
                    frame.at = node.test
                    it.tick(0)
                signal = body(frame)
                if signal is not None and signal is not CONTINUE:
                    return None if signal is BREAK else signal
            return otherwise(frame)
        except Abandon:
            abandon(frame, node, scope)
            return None

    return run


def compile_assert(node: ast.Assert, scope: Scope) -> Evaluate:
    test = condition(node.test, scope, past_calls=True)
    message = deferred_message(node.msg, node.test, scope)

    def run(frame: Frame) -> None:
        value = test(frame)
        if value is True:
            return
        frame.at, it = node, frame.interpreter
        value = as_condition(it, value)
        if value is False:
            text = message(frame)
            raise Raised(new_exception("AssertionError", *([text] if node.msg else [])), text, explicit=True)
        if type(value) is Opaque:
            raise value.failure("an assertion")
        if value is not True and value is not UNKNOWN:
            try:
                it.host.require(value, lambda: f"AssertionError: {message(frame)}", codes.INVALID_ARGUMENT)
            except Failure as failure:
                raise failure.as_exception("AssertionError") from None

    return run


def compile_raise(node: ast.Raise, scope: Scope) -> Evaluate:
    evaluate = node.exc and expression(node.exc, scope)
    cause_of = node.cause and expression(node.cause, scope)
    scope.cost += 40

    def run(frame: Frame) -> None:
        it = frame.interpreter
        if not evaluate:
            frame.at = node
            raise it.handling[-1][0] if it.handling else python_error("RuntimeError", "nothing to re-raise")
        value = evaluate(frame)
        cause = cause_of(frame) if cause_of else None
        frame.at = node
        failure = failure_for(it, value)
        if cause_of and isinstance(failure, Raised):
            failure.exception.attrs["__cause__"] = cause
        raise failure

    return run
