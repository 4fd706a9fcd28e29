"""Branches and the simple statements."""

from __future__ import annotations

import ast
from collections.abc import Callable
from itertools import dropwhile

from shapecli import codes
from shapecli.findings import Failure
from shapecli.lang.compiler.dispatch import block, expression, nothing
from shapecli.lang.compiler.expressions.call_sites import deferred_message
from shapecli.lang.compiler.expressions.conditions import condition
from shapecli.lang.compiler.extents import extent_of
from shapecli.lang.compiler.scopes import Scope, own_nodes, own_statements
from shapecli.lang.compiler.spoiling import abandon
from shapecli.lang.errors import Abandon, Raised, new_exception, python_error
from shapecli.lang.frames import BREAK, CONTINUE, RETURN_NONE, Evaluate, Frame
from shapecli.lang.harmless import ends_by_raising, is_reporter, writes
from shapecli.lang.runtime.comparisons import as_condition
from shapecli.lang.runtime.exceptions import failure_for
from shapecli.lang.runtime.operators import negation
from shapecli.lang.runtime.protocols import truth
from shapecli.lang.uses import note_discarded
from shapecli.lang.values import OWN_TYPES, UNKNOWN, Opaque, Value

_JUMPS = (ast.Return, ast.Break, ast.Continue)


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
    note_discarded(node.value)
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
    return not any(writes(inner, frame.interpreter.host) for inner in own_nodes([*node.body, *node.orelse]))


def _open_branch(
    frame: Frame, value: Value, node: ast.If, scope: Scope, go: Callable[[Value], Value]
) -> Value:
    """`go` decides a test that is no plain bool, and runs an arm. Arms that jump meet again further out."""
    it = frame.interpreter
    if it.explorer is None or type(value) in OWN_TYPES or scope.unit.internal:
        return go(value)
    frame.at = node.test
    value = as_condition(it, value)
    if type(value) in OWN_TYPES or any(isinstance(inner, _JUMPS) for inner in own_statements([node])):
        return go(value)
    return it.explorer.run(frame, lambda frame: go(value), extent_of("statement", node, scope))


def compile_if(node: ast.If, scope: Scope) -> Evaluate:
    if len(node.orelse) == 1 and type(node.orelse[0]) is ast.If:
        return _ladder(node, scope)
    test = condition(node.test, scope)
    then, otherwise = block(node.body, scope), block(node.orelse, scope) if node.orelse else None

    def run_open(frame: Frame, value: Value) -> Value:
        def go(value: Value) -> Value:
            if _is_taken(frame, value, node):
                return then(frame)
            return otherwise(frame) if otherwise else None

        return _open_branch(frame, value, node, scope, go)

    def run(frame: Frame) -> Value:
        try:
            value = test(frame)
            if value is True:
                return then(frame)
            if value is not False:
                return run_open(frame, value)
            return otherwise(frame) if otherwise else None
        except Abandon:
            abandon(frame, node, scope)
            return None

    return run


def _is_taken(frame: Frame, value: Value, node: ast.If) -> bool:
    """An `if` that only complains needs no second path. If it tests data, that is taken to be valid."""
    it, role = frame.interpreter, frame.function.code.unit.role
    if type(value) in OWN_TYPES or role in ("library", "rule") or node.orelse:
        return decide(frame, value, node)
    raises = ends_by_raising(node.body)
    if not _only_reports(node.body[: -1 if raises else None]):
        return decide(frame, value, node)
    frame.at = node.test
    value = as_condition(it, value)
    if raises and it.explorer is not None and it.explorer.avoids(value):
        return False
    frame.at = node
    it.host.see_truth(value)
    frame.at = node.test
    if not raises and role == "dependency" and it.host.is_condition(value) and _is_inert(frame, node):
        return False
    try:
        return decide(frame, value, node)
    except Failure as failure:
        if failure.finding.code != codes.DATA_DEPENDENT or role == "program" or (raises and it.rescuing):
            raise
        if not raises and not _is_inert(frame, node):
            raise
    if raises:
        it.host.require(negation(it, value), lambda: "this `if` raises", codes.INVALID_ARGUMENT)
    return False


def _ladder(node: ast.If, scope: Scope) -> Evaluate:
    """A chain of `elif`, which may be long, as a loop."""
    rungs = []
    rest: list[ast.stmt] = [node]
    while len(rest) == 1 and type(rest[0]) is ast.If:
        rung = rest[0]
        rungs.append((rung, condition(rung.test, scope), block(rung.body, scope)))
        rest = rung.orelse
    otherwise = block(rest, scope)

    def run_open(frame: Frame, first: ast.If, value: Value) -> Value:
        def go(value: Value) -> Value:
            for rung, test, then in dropwhile(lambda entry: entry[0] is not first, rungs):
                answer = value if rung is first else test(frame)
                if answer is True or (answer is not False and decide(frame, answer, rung)):
                    return then(frame)
            return otherwise(frame)

        return _open_branch(frame, value, first, scope, go)

    def run(frame: Frame) -> Value:
        try:
            for rung, test, then in rungs:
                value = test(frame)
                if value is True:
                    return then(frame)
                if value is not False and type(value) not in OWN_TYPES:
                    return run_open(frame, rung, value)
                if value is not False and decide(frame, value, rung):
                    return then(frame)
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
        if it.rescuing and it.explorer is not None and it.explorer.may_rescue(value, "AssertionError"):
            value = truth(it, value)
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
