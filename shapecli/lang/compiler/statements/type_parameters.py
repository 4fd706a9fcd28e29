"""`def f[T]`, `class C[T]` and `type X = ...`, which only Python 3.12 and later can parse."""

from __future__ import annotations

import ast
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from shapecli.lang.compiler.dispatch import expression
from shapecli.lang.compiler.scopes import TYPE_PARAMETERS, Scope
from shapecli.lang.compiler.variables import storer
from shapecli.lang.frames import Evaluate, Frame, new_frame
from shapecli.lang.values import Function, Object, Value

if TYPE_CHECKING:
    from shapecli.lang.interpreter import Interpreter


def generic(node: ast.stmt, scope: Scope, compile_maker: Callable[[Scope], Evaluate]) -> Evaluate:
    """Makes a definition in a frame of its own, whose variables are the type parameters."""
    kinds = {parameter.name: type(parameter).__name__ for parameter in getattr(node, "type_params", ())}
    inner = scope.inner(TYPE_PARAMETERS)
    inner.locals.update(kinds)
    make = compile_maker(inner)
    scope.cost += inner.cost + 15

    def run(frame: Frame) -> Value:
        it = frame.interpreter
        own = new_frame(it, frame.function.code, frame.function.globals, frame, node)
        own.update({name: _new(it, kind, name) for name, kind in kinds.items()})
        parameters = tuple(own.values())
        made = it.resume(own, lambda: make(own))
        if isinstance(made, (Function, Object)):
            made.attrs["__type_params__"] = parameters
        return made

    return run


def compile_type_alias(node: Any, scope: Scope) -> Evaluate:
    """`node` is an `ast.TypeAlias`. Its value is computed on first use, so it may name what comes later."""
    name, store = node.name.id, storer(node.name.id, scope)
    thunk = ast.copy_location(ast.Lambda(ast.arguments([], [], None, [], [], None, []), node.value), node)

    def compile_maker(inner: Scope) -> Evaluate:
        value = expression(thunk, inner)
        return lambda frame: _new(frame.interpreter, "_LazyAlias", name, value(frame))

    make = generic(node, scope, compile_maker)
    return lambda frame: store(frame, make(frame))


def _new(it: Interpreter, kind: str, *args: Value) -> Value:
    return it.call(it.attribute(it.library_module("typing"), kind), args)
