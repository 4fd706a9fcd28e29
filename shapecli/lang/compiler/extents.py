"""What the compiler tells the host about a region, and the sources of loops whose count may be symbolic."""

from __future__ import annotations

import ast
from collections.abc import Iterable
from typing import TYPE_CHECKING

from shapecli.lang.builtin.tables import builtin_named
from shapecli.lang.compiler.dispatch import expression
from shapecli.lang.compiler.scopes import Scope
from shapecli.lang.frames import Evaluate, Frame
from shapecli.lang.parsing import parse
from shapecli.lang.regions import Extent, Kind
from shapecli.lang.values import OWN_TYPES, Instance, Value

if TYPE_CHECKING:
    from shapecli.lang.compiler.liveness import Liveness

_MAKERS = ("range", "enumerate", "zip", "reversed")


def extent_of(kind: Kind, node: ast.AST | None, scope: Scope) -> Extent:
    def liveness(outputs: Iterable[str]) -> Liveness:
        from shapecli.lang.compiler.liveness import Liveness

        if scope.liveness is None:
            is_program = scope.kind == "module" and scope.unit.role == "program"
            scope.liveness = (
                Liveness(parse(scope.unit.snippet), outputs) if is_program else Liveness(scope.statements)
            )
        found: Liveness = scope.liveness
        return found

    return Extent(kind, node, liveness, scope.kind == "module")


class Open:
    """The items of a loop, where the host must count them."""

    __slots__ = ("series",)

    def __init__(self, series: Value) -> None:
        self.series = series


def loop_source(node: ast.expr, scope: Scope) -> Evaluate:
    """As `expression`, but it may give `Open`, which only a loop must get to see."""
    if scope.unit.internal:
        return expression(node, scope)
    evaluate = _maker_call(node, scope) or expression(node, scope)

    def run(frame: Frame) -> Value:
        value, explorer = evaluate(frame), frame.interpreter.explorer
        if explorer is None or type(value) is Open or not _may_be_open(value):
            return value
        frame.at = node
        series = explorer.series("iter", [value])
        return value if series is None else Open(series)

    return run


def _may_be_open(value: Value) -> bool:
    return type(value) is Instance or type(value) not in OWN_TYPES


def _maker_call(node: ast.expr, scope: Scope) -> Evaluate | None:
    if type(node) is not ast.Call or type(node.func) is not ast.Name or node.func.id not in _MAKERS:
        return None
    if node.keywords or ast.Starred in map(type, node.args) or scope.depth > 20:
        return None
    name, callee = node.func.id, expression(node.func, scope)
    builtin = builtin_named(name)
    scope.cost += 3
    scope.depth += 1
    operands = [_maker_call(arg, scope) or expression(arg, scope) for arg in node.args]
    scope.depth -= 1

    def run(frame: Frame) -> Value:
        function, it = callee(frame), frame.interpreter
        args = [operand(frame) for operand in operands]
        frame.at = node
        if it.explorer is not None and any(map(_may_be_open, args)):
            bare = [arg.series if type(arg) is Open else arg for arg in args]
            if function is builtin and (series := it.explorer.series(name, bare)) is not None:
                return Open(series)
            args = [it.explorer.items(arg.series) if type(arg) is Open else arg for arg in args]
        return it.call(function, args)

    return run
