"""`for` and `while`."""

from __future__ import annotations

import ast
from collections.abc import Callable
from typing import TypeVar

from shapecli.lang.compiler.dispatch import block, sequence
from shapecli.lang.compiler.expressions.conditions import condition
from shapecli.lang.compiler.extents import Open, extent_of, loop_source
from shapecli.lang.compiler.long_loops import LongLoop
from shapecli.lang.compiler.scopes import Scope, own_statements
from shapecli.lang.compiler.spoiling import abandon
from shapecli.lang.compiler.statements.control import decide
from shapecli.lang.compiler.targets import target
from shapecli.lang.errors import Abandon
from shapecli.lang.frames import BREAK, CONTINUE, Evaluate, Frame
from shapecli.lang.regions import as_region
from shapecli.lang.runtime.protocols import iterate
from shapecli.lang.values import Value

_Body = TypeVar("_Body")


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


def _kinds_within(node: ast.For | ast.While, scope: Scope) -> set[type]:
    """Of statements, in code that has regions."""
    return set() if scope.unit.internal else set(map(type, own_statements(node.body)))


def _whole_turn(body: Evaluate) -> Evaluate:
    return lambda frame: None if (signal := body(frame)) is CONTINUE else signal


def _paid(body: Evaluate, cost: int, place: ast.expr) -> Evaluate:
    def run(frame: Frame) -> Value:
        frame.at = place
        frame.interpreter.tick(cost)
        return body(frame)

    return run


def compile_for(node: ast.For, scope: Scope) -> Evaluate:
    source = loop_source(node.iter, scope)
    before = scope.cost
    store = target(node.target, scope)
    plain_body, cost = loop_body(node, scope, sequence)
    cost += scope.cost - before
    otherwise = block(node.orelse, scope) if node.orelse else None
    long_loop = None if scope.unit.internal else LongLoop(node, scope)
    kinds, body = _kinds_within(node, scope), plain_body
    if ast.If in kinds:
        body = as_region(_whole_turn(body), extent_of("turn", node, scope))

    def run_open(frame: Frame, items: Open) -> Value:
        explorer, paid = frame.interpreter.explorer, _paid(_whole_turn(plain_body), cost, node.iter)
        assert explorer is not None

        def turn(value: Value) -> Value:
            store(frame, value)
            try:
                return paid(frame)
            finally:
                frame.at = node.iter

        def whole(frame: Frame) -> Value:
            frame.at = node.iter
            signal = explorer.repeat(frame, items.series, turn, extent)
            return (otherwise and otherwise(frame)) if signal is None else None if signal is BREAK else signal

        return explorer.run(frame, whole, extent := extent_of("statement", node, scope))

    def run(frame: Frame) -> Value:
        it = frame.interpreter
        try:
            values = source(frame)
            frame.at = node.iter
            if type(values) is Open:
                return run_open(frame, values)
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

    return as_region(run, extent_of("statement", node, scope)) if ast.Break in kinds else run


def compile_while(node: ast.While, scope: Scope) -> Evaluate:
    before = scope.cost
    test = condition(node.test, scope)
    plain_body, cost = loop_body(node, scope, sequence)
    cost += scope.cost - before
    otherwise = block(node.orelse, scope)
    extent = None if scope.unit.internal else extent_of("statement", node, scope)
    body = plain_body
    if ast.If in _kinds_within(node, scope):
        body = as_region(_whole_turn(body), extent_of("turn", node, scope))

    def run(frame: Frame) -> Value:
        it = frame.interpreter
        explorer = extent and it.explorer
        choices = explorer.choices if explorer else ()
        known = len(choices)
        try:
            while (value := test(frame)) is True or (value is not False and decide(frame, value, node)):
                if len(choices) != known and explorer and extent:
                    turn = _paid(_whole_turn(plain_body), cost, node.test)
                    if (signal := explorer.repeat_while(frame, test, turn, extent)) is None:
                        break
                    return None if signal is BREAK else signal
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

    return as_region(run, extent) if extent else run
