"""Functions that yield. Their statements are compiled to Python generators, so they are truly lazy."""

from __future__ import annotations

import ast
from typing import TypeVar

from shapecli.lang.compiler.dispatch import block, expression, statement
from shapecli.lang.compiler.expressions.conditions import condition
from shapecli.lang.compiler.scopes import YIELDS, Scope, has_yield
from shapecli.lang.compiler.statements.control import decide
from shapecli.lang.compiler.statements.handlers import Resumable, Steps, resumable, try_steps, with_steps
from shapecli.lang.compiler.statements.loops import loop_body
from shapecli.lang.compiler.targets import target
from shapecli.lang.frames import BREAK, CONTINUE, Evaluate, Frame
from shapecli.lang.runtime.generators import delegate, start
from shapecli.lang.runtime.protocols import iterate
from shapecli.tuples import NamedTuple

_N = TypeVar("_N", bound=ast.AST)


class _Suspending(NamedTuple):
    """A step that can yield, as opposed to a plain closure."""

    steps: Resumable


Parts = list[Evaluate | _Suspending]

# Below these, whether and when a part runs is decided as the expression is evaluated.
_CONDITIONAL = (ast.BoolOp, ast.IfExp, ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


def generator_body(nodes: list[ast.stmt], scope: Scope) -> Evaluate:
    steps = _block(nodes, scope)
    scope.cost += 30
    return lambda frame: start(frame, steps(frame))


def _block(nodes: list[ast.stmt], scope: Scope) -> Resumable:
    if not has_yield(*nodes):
        return resumable(block(nodes, scope))
    parts: Parts = []
    for node in nodes:
        parts += _statement(node, scope) if has_yield(node) else [statement(node, scope)]

    def steps(frame: Frame) -> Steps:
        for part in parts:
            signal = (yield from part.steps(frame)) if isinstance(part, _Suspending) else part(frame)
            if signal is not None:
                return signal
        return None

    return steps


def _statement(node: ast.stmt, scope: Scope) -> Parts:
    """The parts of a statement that yields."""
    scope.cost += 10
    if type(node) is ast.While:
        return [_Suspending(_while(node, scope))]
    if type(node) is ast.Try:
        return [_Suspending(try_steps(node, scope, _block))]
    if type(node) is ast.With:
        return [_Suspending(with_steps(node, scope, _block))]
    if type(node) is ast.Match:
        return [_Suspending(_match(node, scope))]
    parts: Parts = []
    field = "test" if type(node) is ast.If else "iter" if type(node) is ast.For else "value"
    if getattr(node, field, None) is not None:
        node = _with_fields(node, **{field: _hoist(getattr(node, field), scope, parts)})
    if type(node) is ast.If:
        return [*parts, _Suspending(_if(node, scope))]
    if type(node) is ast.For:
        return [*parts, _Suspending(_for(node, scope))]
    return [*parts, statement(node, scope)]


def _with_fields(node: _N, **fields: object) -> _N:
    changed = type(node)(**{name: fields.get(name, value) for name, value in ast.iter_fields(node)})
    return ast.copy_location(changed, node)


def _hoist(node: _N, scope: Scope, parts: Parts) -> _N | ast.Name:
    """Moves each `yield` of an expression, and what is evaluated before it, into a step of its own."""
    if isinstance(node, _CONDITIONAL) or not has_yield(node):
        return node
    if isinstance(node, YIELDS):
        operand = expression(_hoist(node.value, scope, parts), scope) if node.value else None
        variable = _temporary(node, scope)
        parts.append(_Suspending(_suspension(node, operand, variable.id)))
        return variable
    children = [child for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr | ast.keyword)]
    if isinstance(node, ast.Dict):
        children.sort(key=lambda child: (child.lineno, child.col_offset))
    last = max(position for position, child in enumerate(children) if has_yield(child))
    replaced = {id(child): _settle(_hoist(child, scope, parts), scope, parts) for child in children[:last]}
    replaced[id(children[last])] = _hoist(children[last], scope, parts)
    fields = {
        name: [replaced.get(id(item), item) for item in value]
        if type(value) is list
        else replaced.get(id(value), value)
        for name, value in ast.iter_fields(node)
    }
    return _with_fields(node, **fields)


def _settle(node: ast.expr | ast.keyword, scope: Scope, parts: Parts) -> ast.expr | ast.keyword:
    if isinstance(node, ast.Starred | ast.keyword):
        return _with_fields(node, value=_settle(node.value, scope, parts))
    variable = _temporary(node, scope)
    parts.append(statement(ast.copy_location(ast.Assign([variable], node), node), scope))
    return variable


def _temporary(node: ast.expr, scope: Scope) -> ast.Name:
    name = f"yield@{len(scope.locals)}"
    scope.locals.add(name)
    return ast.copy_location(ast.Name(name, ast.Load()), node)


def _suspension(node: ast.Yield | ast.YieldFrom, operand: Evaluate | None, variable: str) -> Resumable:
    def steps(frame: Frame) -> Steps:
        value = operand(frame) if operand else None
        frame.at = node
        if type(node) is ast.Yield:
            frame[variable] = yield value
        else:
            frame[variable] = yield from delegate(frame.interpreter, value)
        return None

    return steps


def _if(node: ast.If, scope: Scope) -> Resumable:
    test, then, otherwise = condition(node.test, scope), _block(node.body, scope), _block(node.orelse, scope)
    return lambda frame: then(frame) if decide(frame, test(frame), node) else otherwise(frame)


def _match(node: ast.Match, scope: Scope) -> Resumable:
    from shapecli.lang.compiler.statements.patterns import case_chooser

    choose, bodies = case_chooser(node, scope), [_block(case.body, scope) for case in node.cases]

    def steps(frame: Frame) -> Steps:
        position = choose(frame)
        return None if position is None else (yield from bodies[position](frame))

    return steps


def _for(node: ast.For, scope: Scope) -> Resumable:
    source, store = expression(node.iter, scope), target(node.target, scope)
    body, cost = loop_body(node, scope, _block)
    otherwise = _block(node.orelse, scope)

    def steps(frame: Frame) -> Steps:
        values = source(frame)
        frame.at = node.iter
        for value in iterate(frame.interpreter, values):
            frame.interpreter.tick(cost)
            store(frame, value)
            signal = yield from body(frame)
            if signal is not None and signal is not CONTINUE:
                return None if signal is BREAK else signal
        return (yield from otherwise(frame))

    return steps


def _while(node: ast.While, scope: Scope) -> Resumable:
    before = scope.cost
    test = condition(node.test, scope)
    body, cost = loop_body(node, scope, _block)
    cost += scope.cost - before
    otherwise = _block(node.orelse, scope)

    def steps(frame: Frame) -> Steps:
        while decide(frame, test(frame), node):
            frame.interpreter.tick(cost)
            signal = yield from body(frame)
            if signal is not None and signal is not CONTINUE:
                return None if signal is BREAK else signal
        return (yield from otherwise(frame))

    return steps
