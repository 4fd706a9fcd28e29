"""What can be assigned to: names, attributes, subscripts, and tuples of these."""

from __future__ import annotations

import ast
from collections.abc import Callable
from itertools import islice
from typing import Any

from shapecli.lang.compiler.dispatch import expression
from shapecli.lang.compiler.scopes import Scope
from shapecli.lang.compiler.variables import storer
from shapecli.lang.errors import Abandon, python_error
from shapecli.lang.frames import Evaluate, Frame, Store
from shapecli.lang.runtime.attributes import set_attribute
from shapecli.lang.runtime.protocols import collect, iterate
from shapecli.lang.runtime.subscripts import set_subscript
from shapecli.lang.values import UNKNOWN, VAGUE, Instance, Value, is_foreign


def target(node: ast.expr, scope: Scope) -> Store:
    scope.cost += 1
    if type(node) is ast.Name:
        return storer(node.id, scope)
    if type(node) is ast.Tuple or type(node) is ast.List:
        return _unpacking(node, scope)
    if not isinstance(node, (ast.Attribute, ast.Subscript)):
        raise scope.syntax_error(node, "a starred target must be in a list or tuple")
    owner, key_of = owner_and_key(node, scope)
    write = set_attribute if type(node) is ast.Attribute else set_subscript
    scope.cost += 4

    def store(frame: Frame, value: Value) -> None:
        container = owner(frame)
        key = key_of(frame)
        frame.at = node
        write(frame.interpreter, container, key, value)

    return store


def owner_and_key(
    node: ast.Attribute | ast.Subscript, scope: Scope
) -> tuple[Evaluate, Callable[[Frame], Any]]:
    """The object that a target changes, and the key of a subscript or the `str` of an attribute."""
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

    def store(frame: Frame, values: Value) -> None:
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

    def store_local_pair(frame: Frame, values: Value) -> None:
        if type(values) is tuple and len(values) == 2:
            frame[first], frame[second] = values
        else:
            store(frame, values)

    return store_local_pair


def _split(frame: Frame, value: Value, count: int, star: int | None) -> list[Value]:
    if type(value) in VAGUE:
        return [value] * count
    it = frame.interpreter
    if it.explorer is not None and star is None and (type(value) is Instance or is_foreign(value)):
        it.explorer.expect_length(value, count)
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
