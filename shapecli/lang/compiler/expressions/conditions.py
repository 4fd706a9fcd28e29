"""Comparisons, `and`, `or`, `not` and conditional expressions."""

from __future__ import annotations

import ast
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from shapecli.findings import Failure
from shapecli.lang.compiler.dispatch import expression
from shapecli.lang.compiler.expressions.basics import arithmetic_unary, constant_value
from shapecli.lang.compiler.extents import extent_of
from shapecli.lang.compiler.scopes import Scope, has_node
from shapecli.lang.doubts import require_real_text
from shapecli.lang.errors import Abandon
from shapecli.lang.frames import Evaluate, Frame
from shapecli.lang.runtime.comparisons import (
    COMPARISONS,
    as_condition,
    compare,
    contains,
    holds,
    identical,
    join,
)
from shapecli.lang.runtime.operators import negation
from shapecli.lang.runtime.protocols import truth
from shapecli.lang.values import OWN_TYPES, UNKNOWN, VAGUE, Opaque, Value

if TYPE_CHECKING:
    from shapecli.lang.interpreter import Interpreter

_SYMBOLS: dict[type, str] = {
    ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=",
}  # fmt: skip
_EFFECTS = (ast.Call, ast.NamedExpr)
# Deeper parts are left to `expression`, which enforces the limit on nesting.
_DEEPEST_JOIN = 100

Test = Callable[["Interpreter", Value, Value], Value]


def _test(operator: ast.cmpop) -> Test:
    if type(operator) in _SYMBOLS:
        symbol = _SYMBOLS[type(operator)]
        return lambda it, a, b: compare(it, symbol, a, b)
    if type(operator) is ast.Is:
        return identical
    if type(operator) is ast.IsNot:
        return lambda it, a, b: negation(it, identical(it, a, b))
    if type(operator) is ast.In:
        return lambda it, a, b: contains(it, b, a)
    return lambda it, a, b: negation(it, contains(it, b, a))


def compile_compare(node: ast.Compare, scope: Scope) -> Evaluate:
    scope.cost += len(node.ops)
    if len(node.ops) > 1:
        return _chain(node, scope)
    kind, left, test = type(node.ops[0]), expression(node.left, scope), _test(node.ops[0])
    constant = constant_value(node.comparators[0])
    if kind in (ast.Is, ast.IsNot) and constant is None:
        when_none = kind is ast.Is

        def run_none(frame: Frame) -> Value:
            value = left(frame)
            if value is None:
                return when_none
            return test(frame.interpreter, value, None) if type(value) in VAGUE else not when_none

        return run_none
    right = expression(node.comparators[0], scope)
    if kind in _SYMBOLS:
        return _ordering(node, _SYMBOLS[kind], left, right, constant)
    if kind in (ast.In, ast.NotIn):
        return _membership(node, left, right, constant, test)

    def run(frame: Frame) -> Value:
        a = left(frame)
        b = right(frame)
        frame.at = node
        return test(frame.interpreter, a, b)

    return run


def _membership(node: ast.Compare, left: Evaluate, right: Evaluate, constant: Value, test: Test) -> Evaluate:
    when_found = type(node.ops[0]) is ast.In
    short_literal = constant if type(constant) is tuple and len(constant) < 20 else None

    def run(frame: Frame) -> Value:
        item = left(frame)
        container = right(frame)
        frame.at = node
        if type(item) is str and type(container) is dict:
            found = item in container
        elif short_literal is not None and (type(item) is str or type(item) is int):
            found = item in short_literal
        else:
            return test(frame.interpreter, item, container)
        if not found and container:
            require_real_text(item)
        return found is when_found

    return run


def _ordering(node: ast.Compare, symbol: str, left: Evaluate, right: Evaluate, constant: Value) -> Evaluate:
    apply, constant_kind = COMPARISONS[symbol][2], type(constant)

    def run_constant(frame: Frame) -> Value:
        a = left(frame)
        if type(a) is constant_kind:
            return apply(a, constant)
        frame.at = node
        return compare(frame.interpreter, symbol, a, constant)

    def run(frame: Frame) -> Value:
        a = left(frame)
        b = right(frame)
        if type(a) is int and type(b) is int:
            return apply(a, b)
        frame.at = node
        return compare(frame.interpreter, symbol, a, b)

    return run_constant if constant_kind is int else run


def _chain(node: ast.Compare, scope: Scope) -> Evaluate:
    first = expression(node.left, scope)
    links = [
        (_test(op), type(op) in _SYMBOLS and COMPARISONS[_SYMBOLS[type(op)]][2], expression(operand, scope))
        for op, operand in zip(node.ops, node.comparators)
    ]

    def run(frame: Frame) -> Value:
        result: Value = True
        a = first(frame)
        for test, on_ints, operand in links:
            if result is not True:
                frame.interpreter.host.see_truth(result)
            b = operand(frame)
            if on_ints and type(a) is int and type(b) is int:
                if not on_ints(a, b):
                    return False
            else:
                frame.at, it = node, frame.interpreter
                result = join(it, "&", result, as_condition(it, test(it, a, b)))
                if result is False:
                    break
            a = b
        return result

    return run


def compile_unary(node: ast.UnaryOp, scope: Scope) -> Evaluate:
    if type(node.op) is not ast.Not:
        return arithmetic_unary(node, scope)
    return _negated(node, expression(node.operand, scope))


def _negated(node: ast.UnaryOp, operand: Evaluate) -> Evaluate:
    def run(frame: Frame) -> Value:
        value = operand(frame)
        if type(value) is bool:
            return not value
        frame.at = node
        value = negation(frame.interpreter, value)
        if type(value) is not bool:
            frame.interpreter.host.see_truth(value)
        return value

    return run


def _undecided(frame: Frame, value: Value, skipped: list[ast.expr]) -> Value:
    """The result of a choice made by an unknown or opaque value. Calls are never skipped in silence."""
    if type(value) is Opaque and any(has_node(node, _EFFECTS) for node in skipped):
        raise value.failure("a branch")
    frame.interpreter.tick(100)
    is_constant = all(type(node) is ast.Constant for node in skipped)
    return value.choice() if type(value) is Opaque and not is_constant else value


def compile_boolean(node: ast.BoolOp, scope: Scope) -> Evaluate:
    return _choosing(node, [expression(value, scope) for value in node.values])


def _choosing(node: ast.BoolOp, operands: list[Evaluate]) -> Evaluate:
    """`and` or `or` as Python has them: each operand is decided in turn, and one is the result."""
    *leading, (_, last) = zip(node.values, operands)
    stop_at = type(node.op) is ast.Or

    def run(frame: Frame) -> Value:
        for operand, evaluate in leading:
            value = evaluate(frame)
            if type(value) is bool:
                if value is stop_at:
                    return value
                continue
            frame.at = operand
            if type(value) in VAGUE:
                return _undecided(frame, value, node.values[node.values.index(operand) + 1 :])
            if truth(frame.interpreter, value) is stop_at:
                return value
        return last(frame)

    return run


def compile_conditional(node: ast.IfExp, scope: Scope) -> Evaluate:
    test = condition(node.test, scope)
    then, otherwise = expression(node.body, scope), expression(node.orelse, scope)

    def run(frame: Frame) -> Value:
        value = test(frame)
        if type(value) is not bool:
            frame.at = node.test
            if type(value) in VAGUE:
                return _undecided(frame, value, [node.body, node.orelse])
            it = frame.interpreter
            if it.explorer is not None and type(value) not in OWN_TYPES and not scope.unit.internal:
                return it.explorer.run(
                    frame, partial(run_open, as_condition(it, value)), extent_of("value", node, scope)
                )
            value = truth(it, value)
        return then(frame) if value else otherwise(frame)

    def run_open(value: Value, frame: Frame) -> Value:
        frame.at = node.test
        return then(frame) if truth(frame.interpreter, value) else otherwise(frame)

    return run


def condition(node: ast.expr, scope: Scope, *, past_calls: bool = False) -> Evaluate:
    """An expression of which only the truth matters, so that `and` and `or` can join symbolic parts.

    Joining runs operands that Python might skip, so it stops at a call unless `past_calls` is set.
    """
    if scope.depth > _DEEPEST_JOIN or not (
        type(node) is ast.BoolOp or (type(node) is ast.UnaryOp and type(node.op) is ast.Not)
    ):
        return expression(node, scope)
    scope.depth += 1
    try:
        if isinstance(node, ast.UnaryOp):
            return _negated(node, condition(node.operand, scope, past_calls=past_calls))
        operands = [condition(value, scope, past_calls=past_calls) for value in node.values]
        return _joining(node, operands, past_calls)
    finally:
        scope.depth -= 1


def is_compound(node: ast.expr) -> bool:
    """Whether this is an `and` or an `or`, maybe negated: all that `condition` treats in its own way."""
    while type(node) is ast.UnaryOp and type(node.op) is ast.Not:
        node = node.operand
    return type(node) is ast.BoolOp


def value_and_condition(node: ast.expr, scope: Scope) -> tuple[Evaluate, Evaluate]:
    """Both `expression` and `condition` past calls. They share their operands, which compile only once."""
    if scope.depth > _DEEPEST_JOIN or not is_compound(node):
        evaluate = expression(node, scope)
        return evaluate, evaluate
    scope.cost += 1
    scope.depth += 1
    try:
        if isinstance(node, ast.UnaryOp):
            as_value, as_test = value_and_condition(node.operand, scope)
            return _negated(node, as_value), _negated(node, as_test)
        assert isinstance(node, ast.BoolOp)
        pairs = [value_and_condition(operand, scope) for operand in node.values]
        values, tests = [value for value, _ in pairs], [test for _, test in pairs]
        return _choosing(node, values), _joining(node, tests, past_calls=True)
    finally:
        scope.depth -= 1


def _joining(node: ast.BoolOp, tests: list[Evaluate], past_calls: bool) -> Evaluate:
    operands = list(zip(node.values, tests))
    neutral = type(node.op) is ast.And
    symbol = "&" if neutral else "|"
    effects: dict[int, bool] = {}

    def has_effects(operand: ast.expr) -> bool:
        if id(operand) not in effects:
            effects[id(operand)] = not past_calls and has_node(operand, _EFFECTS)
        return effects[id(operand)]

    def run(frame: Frame) -> Value:
        result: Value = neutral
        for operand, evaluate in operands:
            if result is neutral:
                value = evaluate(frame)
            elif result is UNKNOWN:
                break
            elif has_effects(operand) and (settled := _settled(frame, node, result)) is not None:
                if settled is not neutral:
                    return not neutral
                result, value = neutral, evaluate(frame)
            else:
                value = _ahead(frame, node, evaluate, result, neutral)
            if type(value) is bool:
                if value is not neutral:
                    return value
            else:
                frame.at, it = operand, frame.interpreter
                result = join(it, symbol, result, as_condition(it, value))
                if result is (not neutral):
                    break
        return result

    return run


def _settled(frame: Frame, node: ast.BoolOp, pending: Value) -> bool | None:
    """None where the data decides. The rest is then joined, and the whole test is what needs an answer."""
    frame.at = node
    return holds(frame.interpreter, pending)


def _ahead(frame: Frame, node: ast.BoolOp, evaluate: Evaluate, pending: Value, neutral: bool) -> Value:
    """Evaluates an operand while those before it are undecided. Its failure counts only if it is reached."""
    frame.at, it = node, frame.interpreter
    it.host.see_truth(pending)
    it.handlers += 1
    try:
        return evaluate(frame)
    except (Failure, Abandon) as failure:
        if isinstance(failure, Failure):
            it.mark(failure)
        frame.at = node
        if truth(it, pending) is neutral:
            raise
        return not neutral
    finally:
        it.handlers -= 1
