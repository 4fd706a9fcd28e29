"""The `match` statement."""

from __future__ import annotations

import ast
from collections.abc import Callable

from shapecli.lang.compiler.dispatch import block, expression
from shapecli.lang.compiler.expressions.conditions import condition
from shapecli.lang.compiler.scopes import Scope
from shapecli.lang.compiler.spoiling import abandon
from shapecli.lang.compiler.variables import storer
from shapecli.lang.errors import Abandon, python_error
from shapecli.lang.frames import Evaluate, Frame
from shapecli.lang.runtime.attributes import find_attribute
from shapecli.lang.runtime.comparisons import compare, identical
from shapecli.lang.runtime.kinds import is_instance
from shapecli.lang.runtime.protocols import as_key, collect, give_up, mapping_items, truth
from shapecli.lang.values import MISSING, VAGUE, Instance, Value, payload

Matcher = Callable[[Frame, Value], bool]


def compile_match(node: ast.Match, scope: Scope) -> Evaluate:
    choose, bodies = case_chooser(node, scope), [block(case.body, scope) for case in node.cases]

    def run(frame: Frame) -> Value:
        try:
            position = choose(frame)
            return None if position is None else bodies[position](frame)
        except Abandon:
            abandon(frame, node, scope)
            return None

    return run


def case_chooser(node: ast.Match, scope: Scope) -> Callable[[Frame], int | None]:
    """Gives the position of the case that matches, or None."""
    subject = expression(node.subject, scope)
    cases = [
        (case, _pattern(case.pattern, scope), case.guard and condition(case.guard, scope))
        for case in node.cases
    ]

    def choose(frame: Frame) -> int | None:
        value = subject(frame)
        for position, (case, matches, guard) in enumerate(cases):
            frame.at = case.pattern
            if matches(frame, value) and (not guard or truth(frame.interpreter, guard(frame))):
                return position
        return None

    return choose


def _pattern(node: ast.pattern, scope: Scope) -> Matcher:
    scope.cost += 8
    if type(node) is ast.MatchValue:
        expected = expression(node.value, scope)
        return lambda f, value: truth(f.interpreter, compare(f.interpreter, "==", value, expected(f)))
    if type(node) is ast.MatchSingleton:
        return lambda f, value: truth(f.interpreter, identical(f.interpreter, value, node.value))
    if type(node) is ast.MatchOr:
        options = [_pattern(option, scope) for option in node.patterns]
        return lambda frame, value: any(option(frame, value) for option in options)
    if type(node) is ast.MatchSequence:
        return _sequence(node, scope)
    if type(node) is ast.MatchMapping:
        return _mapping(node, scope)
    if type(node) is ast.MatchClass:
        return _instance(node, scope)
    assert isinstance(node, (ast.MatchAs, ast.MatchStar))
    inner = _pattern(node.pattern, scope) if type(node) is ast.MatchAs and node.pattern else None
    store = storer(node.name, scope) if node.name else None

    def capture(frame: Frame, value: Value) -> bool:
        if inner and not inner(frame, value):
            return False
        if store:
            store(frame, value)
        return True

    return capture


def _has_shape(value: Value, kinds: tuple[type, ...], abstract: str) -> bool:
    if type(value) in VAGUE:
        raise give_up(value, "a branch")
    if type(value) is Instance and any(cls.name == abstract for cls in value.cls.mro):
        return True
    return isinstance(payload(value), kinds)


def _sequence(node: ast.MatchSequence, scope: Scope) -> Matcher:
    parts = [_pattern(part, scope) for part in node.patterns]
    star = next((n for n, part in enumerate(node.patterns) if type(part) is ast.MatchStar), None)

    def matches(frame: Frame, value: Value) -> bool:
        if not _has_shape(value, (list, tuple, range), "Sequence"):
            return False
        values = collect(frame.interpreter, value)
        if star is not None and len(values) >= len(parts) - 1:
            end = len(values) - (len(parts) - star - 1)
            values = [*values[:star], values[star:end], *values[end:]]
        return len(values) == len(parts) and all(part(frame, item) for part, item in zip(parts, values))

    return matches


def _mapping(node: ast.MatchMapping, scope: Scope) -> Matcher:
    parts = [(expression(key, scope), _pattern(part, scope)) for key, part in zip(node.keys, node.patterns)]
    store_rest = storer(node.rest, scope) if node.rest else None

    def matches(frame: Frame, value: Value) -> bool:
        if not _has_shape(value, (dict,), "Mapping"):
            return False
        rest = dict(mapping_items(frame.interpreter, value))
        for key_of, part in parts:
            item = rest.pop(as_key(frame.interpreter, key_of(frame)), MISSING)
            if item is MISSING or not part(frame, item):
                return False
        if store_rest:
            store_rest(frame, rest)
        return True

    return matches


def _instance(node: ast.MatchClass, scope: Scope) -> Matcher:
    class_of = expression(node.cls, scope)
    positional = [_pattern(part, scope) for part in node.patterns]
    named = [(name, _pattern(part, scope)) for name, part in zip(node.kwd_attrs, node.kwd_patterns)]

    def matches(frame: Frame, value: Value) -> bool:
        it, cls = frame.interpreter, class_of(frame)
        if not truth(it, is_instance(it, value, cls)):
            return False
        parts = named
        if type(cls) is type and len(positional) == 1:
            if not positional[0](frame, value):
                return False
        elif positional:
            names = find_attribute(it, cls, "__match_args__")
            if type(names) is not tuple or len(names) < len(positional):
                raise python_error("TypeError", "the class takes fewer positional patterns")
            parts = [*zip(map(it.describe, names), positional), *named]
        for name, part in parts:
            field = find_attribute(it, value, name)
            if field is MISSING or not part(frame, field):
                return False
        return True

    return matches
