"""What becomes of the variables of a statement that could not be run to its end."""

from __future__ import annotations

import ast
from collections.abc import Callable

from shapecli.lang.compiler.scopes import Scope, bound_names, own_nodes
from shapecli.lang.compiler.variables import holder
from shapecli.lang.errors import Abandon
from shapecli.lang.frames import Frame
from shapecli.lang.harmless import MUTATORS
from shapecli.lang.values import MISSING, SPOILT, UNKNOWN, Class, Instance, Module, Object, Opaque, Value

_EXITS = (ast.Return, ast.Break, ast.Continue, ast.Yield, ast.YieldFrom)


def abandon(frame: Frame, node: ast.stmt, scope: Scope) -> None:
    """Skips a statement whose course depends on `UNKNOWN`; if it may jump, what is around it goes too."""
    spoil(frame, node, scope, lambda name: UNKNOWN)
    if any(isinstance(inner, _EXITS) for inner in own_nodes([node])):
        raise Abandon


def spoil(frame: Frame, node: ast.stmt, scope: Scope, stand_in: Callable[[str], Value]) -> None:
    """Replaces each variable, attribute and container that the statement might have changed."""
    count = 0
    for inner in own_nodes([node]):
        count += 1
        for name in [inner.target.id] if type(inner) is ast.NamedExpr else bound_names(inner):
            _rebind(frame, name, scope, stand_in(name))
        if type(inner) is ast.Attribute and type(inner.ctx) is not ast.Load:
            owner = current_value(frame, inner.value, scope)
            if isinstance(owner, (Instance, Module)) or (type(owner) is Class and owner.interpreter):
                _replace(frame, owner, scope.mangle(inner.attr), stand_in(ast.unparse(inner)))
        elif type(inner) is ast.Subscript and type(inner.ctx) is not ast.Load:
            _spoil_container(frame, inner.value, scope, stand_in)
        elif (
            type(inner) is ast.Call and type(inner.func) is ast.Attribute and _mutates(frame, inner.func.attr)
        ):
            _spoil_container(frame, inner.func.value, scope, stand_in)
    frame.interpreter.steps_left -= 30 * count


def _mutates(frame: Frame, method: str) -> bool:
    return method in MUTATORS or frame.interpreter.host.is_mutator(method)


def _rebind(frame: Frame, name: str, scope: Scope, value: Value) -> None:
    names = holder(frame, name, scope)
    if (journal := frame.interpreter.journal) is not None and names is not frame:
        journal.part(names, name)
    names[name] = value


def _replace(frame: Frame, owner: Object | Module, name: str, value: Value) -> None:
    if (journal := frame.interpreter.journal) is not None:
        journal.part(owner if type(owner) is Class else owner.attrs, name)
    owner.attrs[name] = value
    if type(owner) is Class:
        owner.forget(name)


def current_value(frame: Frame, node: ast.expr, scope: Scope) -> Value:
    """What a dotted name holds, found without running anything."""
    names = []
    while type(node) is ast.Attribute:
        names.append(scope.mangle(node.attr))
        node = node.value
    if type(node) is not ast.Name:
        return MISSING
    value = holder(frame, node.id, scope).get(node.id, MISSING)
    if value is MISSING and scope.kind == "class":
        value = frame.function.globals.get(node.id, MISSING)
    for name in reversed(names):
        value = _member(value, name)
    return value


def _member(owner: Value, name: str) -> Value:
    if type(owner) is Opaque:
        return owner.member(name)
    if isinstance(owner, Object) and name not in owner.attrs:
        found = (owner if type(owner) is Class else owner.cls).lookup(name)
        return _kept_aside(owner, name) if found is MISSING and type(owner) is Instance else found
    return owner.attrs.get(name, MISSING) if isinstance(owner, (Object, Module)) else MISSING


def _kept_aside(owner: Instance, name: str) -> Value:
    """What `__getattr__` is likely to take from a table, as that of a layer does with its children."""
    tables = owner.attrs.values() if owner.cls.lookup("__getattr__") is not MISSING else ()
    return next((table[name] for table in tables if isinstance(table, dict) and name in table), MISSING)


def _spoil_container(frame: Frame, node: ast.expr, scope: Scope, stand_in: Callable[[str], Value]) -> None:
    while type(node) is ast.Subscript:
        node = node.value
    container = current_value(frame, node, scope)
    if type(container) not in (list, dict, set, Instance):
        return
    if type(node) is ast.Name:
        _rebind(frame, node.id, scope, value := stand_in(node.id))
        if value is UNKNOWN and type(container) is Instance:
            _replace(frame, container, SPOILT, UNKNOWN)  # its constructor must not hand it out half filled
    elif type(node) is ast.Attribute:
        owner = current_value(frame, node.value, scope)
        # `sys.modules` and `sys.path` only help to find modules, and one that is not found is opaque anyway.
        if isinstance(owner, Object) or (type(owner) is Module and owner.name != "sys"):
            _replace(frame, owner, scope.mangle(node.attr), stand_in(ast.unparse(node)))
