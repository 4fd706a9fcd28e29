"""Assignment in all its forms, and `del`."""

from __future__ import annotations

import ast
from itertools import islice
from typing import Any

from shapecli.lang.compiler.dispatch import compiles, expression, nothing
from shapecli.lang.compiler.expressions import SMALL, SYMBOLS
from shapecli.lang.compiler.scopes import Scope, holder, loader, storer
from shapecli.lang.errors import Abandon, python_error
from shapecli.lang.frames import Evaluate, Frame, Store
from shapecli.lang.runtime.attributes import attribute, delete_attribute, set_attribute
from shapecli.lang.runtime.operators import BINARY, augmented
from shapecli.lang.runtime.protocols import collect, iterate
from shapecli.lang.runtime.subscripts import delete_subscript, set_subscript, subscript
from shapecli.lang.values import MISSING, UNKNOWN, VAGUE


def target(node: Any, scope: Scope) -> Store:
    scope.cost += 1
    kind = type(node)
    if kind is ast.Name:
        return storer(node.id, scope)
    if kind is ast.Tuple or kind is ast.List:
        return _unpacking(node, scope)
    if kind is ast.Starred:
        raise scope.syntax_error(node, "a starred target must be in a list or tuple")
    owner, key_of = _place(node, scope)
    write = set_attribute if kind is ast.Attribute else set_subscript
    scope.cost += 4

    def store(frame: Frame, value: Any) -> None:
        container = owner(frame)
        key = key_of(frame)
        frame.at = node
        write(frame.interpreter, container, key, value)

    return store


def _place(node: ast.Attribute | ast.Subscript, scope: Scope) -> tuple[Evaluate, Evaluate]:
    """The object that a target changes, and the attribute's name or the key."""
    owner = expression(node.value, scope)
    if isinstance(node, ast.Subscript):
        return owner, expression(node.slice, scope)
    name = scope.mangle(node.attr)
    return owner, lambda frame: name


def _unpacking(node: ast.Tuple | ast.List, scope: Scope) -> Store:
    stars = [position for position, element in enumerate(node.elts) if type(element) is ast.Starred]
    if len(stars) > 1:
        raise scope.syntax_error(node, "an assignment has more than one starred target")
    stores = [target(e.value if isinstance(e, ast.Starred) else e, scope) for e in node.elts]
    count = len(stores)
    scope.cost += 3

    def store(frame: Frame, values: Any) -> None:
        if stars or not isinstance(values, tuple) or len(values) != count:
            frame.at = node
            values = _split(frame, values, count, stars[0] if stars else None)
        for store_one, value in zip(stores, values):
            store_one(frame, value)

    places = [scope.resolve(e.id) if type(e) is ast.Name else None for e in node.elts]
    keys = [place[1] for place in places if place is not None and place[0] == 0]
    if not len(keys) == count == 2:
        return store
    first, second = keys

    def store_local_pair(frame: Frame, values: Any) -> None:
        if type(values) is tuple and len(values) == 2:
            frame[first], frame[second] = values
        else:
            store(frame, values)

    return store_local_pair


def _split(frame: Frame, value: Any, count: int, star: int | None) -> list[Any]:
    if type(value) in VAGUE:
        return [value] * count
    it = frame.interpreter
    try:
        values = list(islice(iterate(it, value), count + 1)) if star is None else collect(it, value)
    except Abandon:
        return [UNKNOWN] * count
    if star is not None:
        if len(values) < count - 1:
            message = f"not enough values to unpack (expected at least {count - 1}, got {len(values)})"
            raise python_error("ValueError", message)
        end = len(values) - (count - star - 1)
        return [*values[:star], values[star:end], *values[end:]]
    if len(values) == count:
        return values
    if len(values) < count:
        raise python_error("ValueError", f"not enough values to unpack (expected {count}, got {len(values)})")
    got = f", got {len(value)}" if isinstance(value, tuple | list) else ""
    raise python_error("ValueError", f"too many values to unpack (expected {count}{got})")


@compiles(ast.Assign)
def _assign(node: ast.Assign, scope: Scope) -> Evaluate:
    return _assignment(node.targets, expression(node.value, scope), scope)


def _assignment(targets: list[Any], evaluate: Evaluate, scope: Scope) -> Evaluate:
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


@compiles(ast.AnnAssign)
def _annotated(node: ast.AnnAssign, scope: Scope) -> Evaluate:
    assign = _assignment([node.target], expression(node.value, scope), scope) if node.value else nothing
    if scope.kind != "class" or type(node.target) is not ast.Name:
        return assign
    # Annotations are never evaluated; dataclasses need only their names and text.
    name, text = node.target.id, scope.unit.text(node.annotation)

    def run(frame: Frame) -> None:
        assign(frame)
        annotations = frame.setdefault("__annotations__", {})
        set_subscript(frame.interpreter, annotations, name, text)

    return run


@compiles(ast.AugAssign)
def _augmented(node: ast.AugAssign, scope: Scope) -> Evaluate:
    symbol, operand = SYMBOLS[type(node.op)], expression(node.value, scope)
    scope.cost += 3
    if isinstance(node.target, ast.Name):
        return _augmented_name(node, node.target.id, symbol, operand, scope)
    owner, key_of = _place(node.target, scope)
    read: Any = attribute if type(node.target) is ast.Attribute else subscript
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
    on_ints = BINARY[symbol][1] if symbol in ("+", "-", "*") else None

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


@compiles(ast.Delete)
def _delete(node: ast.Delete, scope: Scope) -> Evaluate:
    return _deletion(ast.Tuple(node.targets, ast.Del()), scope)


def _deletion(node: Any, scope: Scope) -> Evaluate:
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
            if holder(frame, node.id, scope).pop(node.id, MISSING) is MISSING:
                raise python_error("NameError", f"name '{node.id}' is not defined")

        return run_name
    owner, key_of = _place(node, scope)
    remove = delete_attribute if type(node) is ast.Attribute else delete_subscript

    def run(frame: Frame) -> None:
        container, key = owner(frame), key_of(frame)
        frame.at = node
        remove(frame.interpreter, container, key)

    return run
