"""Whether code that is skipped may have had an effect, as far as its syntax and the names in scope tell."""

from __future__ import annotations

import ast

from shapecli.lang.builtin.tables import builtin_named
from shapecli.lang.compiler.scopes import DEFINITIONS, Scope, own_nodes
from shapecli.lang.compiler.spoiling import current_value
from shapecli.lang.frames import Frame
from shapecli.lang.harmless import MUTATORS, called_name, is_reporter
from shapecli.lang.values import MISSING, Builtin, Class, Function, Instance, Opaque, Value, is_foreign


def lost_effect(frame: Frame, statement: ast.stmt, scope: Scope) -> ast.expr | None:
    """A callee or a target through which the statement may have changed more than the names that it binds."""
    for node in own_nodes([statement]):
        frame.interpreter.steps_left -= 30
        if type(node) is ast.Call and _has_effect(frame, node, scope):
            return node.func
        if type(node) is ast.Subscript and type(node.ctx) is not ast.Load and _is_shared(frame, node, scope):
            return node.value
        if type(node) is ast.AugAssign and _is_shared(frame, node.target, scope):
            return node.target
        if type(node) is ast.Attribute and _is_lost_write(frame, node, scope):
            return node
        for decorator in node.decorator_list if isinstance(node, DEFINITIONS) else ():
            callee = decorator.func if type(decorator) is ast.Call else decorator
            if _is_users(current_value(frame, callee, scope)):
                return callee
    return None


def _has_effect(frame: Frame, call: ast.Call, scope: Scope) -> bool:
    callee, name = current_value(frame, call.func, scope), called_name(call)
    if callee is MISSING and type(call.func) is ast.Name:
        callee = builtin_named(name)
    if is_reporter(call):
        return False
    if type(callee) is Opaque or (type(callee) is Builtin and not callee.pure):
        if type(callee) is Opaque and frame.interpreter.trust.is_harmless(callee):
            return False
        handed = (*call.args, *(keyword.value for keyword in call.keywords))
        return name == "exec" or any(_is_shared(frame, node, scope) for node in handed)
    if _is_users(callee) or frame.interpreter.host.has_effect(name):
        return True
    if type(call.func) is not ast.Attribute or not _is_shared(frame, call.func.value, scope):
        return False
    return name in MUTATORS or type(callee) is Function  # such as a method of a module in our library


def _is_lost_write(frame: Frame, node: ast.Attribute, scope: Scope) -> bool:
    """A mutator that is passed on, or a store into an object of the host's, which cannot be spoilt."""
    if type(node.ctx) is ast.Load:
        return node.attr in MUTATORS and _is_shared(frame, node.value, scope)
    owner = current_value(frame, node.value, scope)
    if owner is MISSING:
        return type(node.value) is ast.Attribute and node.value.attr[0].isupper()
    return is_foreign(owner) and frame.interpreter.host.is_mutable(owner)


def _is_users(callee: Value) -> bool:
    """Whether calling it runs code of the checked files, which might do anything."""
    if type(callee) is Class:
        callee = callee.lookup("__init__")
    return type(callee) is Instance or (type(callee) is Function and not callee.code.internal)


def _is_shared(frame: Frame, node: ast.expr, scope: Scope) -> bool:
    """Whether the expression is, or is a part of, an object that other names may refer to as well."""
    while type(node) is ast.Subscript or type(node) is ast.Starred:
        node = node.value
    if ast.unparse(node).startswith(("__", "sys.", "os.")):
        return False  # `__all__`, `sys.path` and the like only help to find things
    value = current_value(frame, node, scope)
    if value is not MISSING and is_foreign(value):
        return frame.interpreter.host.is_mutable(value)
    return type(value) in (list, dict, set, Instance, Class) or ast.unparse(node) == "globals()"
