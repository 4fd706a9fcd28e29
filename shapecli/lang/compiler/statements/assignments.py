"""Assignment in all its forms, and `del`."""

from __future__ import annotations

import ast
import re
from functools import lru_cache

from shapecli.lang.builtin.tables import builtin_named
from shapecli.lang.compiler.dispatch import expression, nothing
from shapecli.lang.compiler.expressions.basics import ON_INTEGERS, SMALL, SYMBOLS
from shapecli.lang.compiler.scopes import Scope
from shapecli.lang.compiler.targets import owner_and_key, target
from shapecli.lang.compiler.variables import holder, loader, storer
from shapecli.lang.errors import python_error
from shapecli.lang.frames import Evaluate, Frame
from shapecli.lang.runtime.attributes import attribute, delete_attribute, set_attribute
from shapecli.lang.runtime.operators import augmented
from shapecli.lang.runtime.subscripts import delete_subscript, set_subscript, subscript
from shapecli.lang.values import MISSING, Class, Value, is_foreign


def compile_assignment(node: ast.Assign, scope: Scope) -> Evaluate:
    return _assignment(node.targets, expression(node.value, scope), scope)


def _assignment(targets: list[ast.expr], evaluate: Evaluate, scope: Scope) -> Evaluate:
    if len(targets) == 1 and type(targets[0]) is ast.Name:
        name = targets[0].id
        place = scope.resolve(name)

        def run_local(frame: Frame) -> None:
            frame[name] = evaluate(frame)

        if place == (0, name):
            return run_local
    stores = [target(node, scope) for node in targets]
    if len(stores) == 1:
        (only,) = stores
        return lambda frame: only(frame, evaluate(frame))

    def run(frame: Frame) -> None:
        value = evaluate(frame)
        for store in stores:
            store(frame, value)

    return run


def compile_annotated_assignment(node: ast.AnnAssign, scope: Scope) -> Evaluate:
    assign = _assignment([node.target], expression(node.value, scope), scope) if node.value else nothing
    if scope.kind != "class" or type(node.target) is not ast.Name:
        return assign
    # An annotation is kept as its text, unless it only names a class.
    name, text = node.target.id, scope.unit.text(node.annotation)
    is_evaluated = text.replace(".", "").isidentifier() and not _postpones_annotations(
        scope.unit.snippet.text
    )

    def run(frame: Frame) -> None:
        assign(frame)
        annotations = frame.setdefault("__annotations__", {})
        set_subscript(
            frame.interpreter, annotations, name, _class_named(frame, text) if is_evaluated else text
        )

    return run


@lru_cache(maxsize=16)
def _postpones_annotations(source: str) -> bool:
    pattern = r"(?m)^from __future__ import (\([\w\s,]*|[\w ,]*)\bannotations\b"
    return "__future__" in source and re.search(pattern, source) is not None


def _class_named(frame: Frame, text: str) -> Value:
    """Only the host's names are followed further, since that runs none of the user's code."""
    first, *rest = text.split(".")
    found = dict.get(frame.function.globals, first, builtin_named(first))
    for name in rest:
        is_hosts = found is not MISSING and is_foreign(found)
        found = frame.interpreter.find_attribute(found, name) if is_hosts else MISSING
    is_class = type(found) in (type, Class) or (bool(rest) and found is not MISSING and is_foreign(found))
    return found if is_class else text


def compile_augmented_assignment(node: ast.AugAssign, scope: Scope) -> Evaluate:
    symbol, operand = SYMBOLS[type(node.op)], expression(node.value, scope)
    scope.cost += 3
    if isinstance(node.target, ast.Name):
        return _augmented_name(node, node.target.id, symbol, operand, scope)
    owner, key_of = owner_and_key(node.target, scope)
    read = attribute if type(node.target) is ast.Attribute else subscript
    write = set_attribute if type(node.target) is ast.Attribute else set_subscript
    scope.cost += 8

    def run(frame: Frame) -> None:
        container, key, it = owner(frame), key_of(frame), frame.interpreter
        frame.at = node.target
        old = read(it, container, key)
        change = operand(frame)
        frame.at = node
        new = augmented(it, symbol, old, change)
        frame.at = node.target
        write(it, container, key, new)

    return run


def _augmented_name(node: ast.AugAssign, name: str, symbol: str, operand: Evaluate, scope: Scope) -> Evaluate:
    load, store = loader(name, scope, node.target), storer(name, scope)
    on_ints = ON_INTEGERS[symbol] if symbol in ("+", "-", "*") else None

    def run(frame: Frame) -> None:
        old = load(frame)
        change = operand(frame)
        if on_ints and type(old) is int and type(change) is int:
            new = on_ints(old, change)
            if -SMALL < new < SMALL:
                return store(frame, new)
        frame.at = node
        return store(frame, augmented(frame.interpreter, symbol, old, change))

    return run


def compile_delete(node: ast.Delete, scope: Scope) -> Evaluate:
    return _deletion(ast.Tuple(node.targets, ast.Del()), scope)


def _deletion(node: ast.expr, scope: Scope) -> Evaluate:
    scope.cost += 4
    if type(node) is ast.Tuple or type(node) is ast.List:
        steps = [_deletion(element, scope) for element in node.elts]

        def run_each(frame: Frame) -> None:
            for step in steps:
                step(frame)

        return run_each
    if type(node) is ast.Name:

        def run_name(frame: Frame) -> None:
            frame.at = node
            names, journal = holder(frame, node.id, scope), frame.interpreter.journal
            if journal is not None and names is not frame and scope.kind != "module":
                journal.part(names, node.id)
            if names.pop(node.id, MISSING) is MISSING:
                raise python_error("NameError", f"name '{node.id}' is not defined")

        return run_name
    assert isinstance(node, (ast.Attribute, ast.Subscript))
    owner, key_of = owner_and_key(node, scope)
    remove = delete_attribute if type(node) is ast.Attribute else delete_subscript

    def run(frame: Frame) -> None:
        container, key = owner(frame), key_of(frame)
        frame.at = node
        remove(frame.interpreter, container, key)

    return run
