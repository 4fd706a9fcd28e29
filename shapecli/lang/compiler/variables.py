"""The closures that read and write a variable, in the frame where it lives."""

from __future__ import annotations

import ast
from operator import itemgetter

from shapecli import codes
from shapecli.lang.builtin.tables import BUILTINS, builtin_named
from shapecli.lang.compiler.scopes import SLOT, Scope
from shapecli.lang.errors import misspelt
from shapecli.lang.frames import Evaluate, Frame, Store
from shapecli.lang.values import MISSING, STAR_IMPORT, Opaque, Value


def _frame_out(frame: Frame, hops: int) -> Frame:
    for _ in range(hops):
        assert frame.function.outer is not None
        frame = frame.function.outer
    return frame


def loader(name: str, scope: Scope, node: ast.expr) -> Evaluate:
    place = scope.resolve(name)
    if place is None:
        return _global_loader(name, scope, node)
    hops, key = place
    if hops == 0 and scope.kind == "class":
        fallback = _global_loader(name, scope, node)
        return lambda frame: frame[key] if key in frame else fallback(frame)
    if hops == 0:
        return itemgetter(key)
    if hops == 1:

        def load_outer(frame: Frame) -> Value:
            outer = frame.function.outer
            assert outer is not None
            return outer[key]

        return load_outer
    return lambda frame: _frame_out(frame, hops)[key]


def _slot_loader(slot: int, names: list[str], node: ast.expr) -> Evaluate:
    def load_slot(frame: Frame) -> Value:
        try:
            return frame.function.globals[names[slot]]
        except KeyError:
            frame.at = node
            builtin = builtin_named(names[slot])
            return undefined(frame, names[slot]) if builtin is MISSING else builtin

    return load_slot


def _global_loader(name: str, scope: Scope, node: ast.expr) -> Evaluate:
    if name[0] == SLOT:
        return _slot_loader(int(name[1:]), scope.slots, node)
    # A rule's globals fetch builtins by themselves, since their own names are found lazily too.
    if scope.unit.role != "rule" and (builtin := builtin_named(name)) is not MISSING:
        return lambda frame: frame.function.globals.get(name, builtin)

    def load_global(frame: Frame) -> Value:
        try:
            return frame.function.globals[name]
        except KeyError:
            frame.at = node
            return undefined(frame, name)

    return load_global


def undefined(frame: Frame, name: str) -> Value:
    names = frame.function.globals
    if type(star := names.get(STAR_IMPORT)) is Opaque:
        return frame.interpreter.opaque_member(star, name)
    message = f"name '{name}' is not defined"
    error = misspelt("NameError", message, name, lambda: [*frame, *names, *BUILTINS])
    if frame.function.code.unit.role == "program":
        error.finding = error.finding._replace(code=codes.INVALID_PROGRAM)
    raise error


def _slot_storer(slot: int, names: list[str]) -> Store:
    def store_slot(frame: Frame, value: Value) -> None:
        frame.function.globals[names[slot]] = value

    return store_slot


def storer(name: str, scope: Scope) -> Store:
    if name[0] == SLOT:
        return _slot_storer(int(name[1:]), scope.slots)
    place = scope.resolve(name)
    hops, key = place or (-1, name)

    def store_local(frame: Frame, value: Value) -> None:
        frame[key] = value

    def store_global(frame: Frame, value: Value) -> None:
        frame.function.globals[key] = value

    def store_outer(frame: Frame, value: Value) -> None:
        names = frame.function.globals if hops < 0 else _frame_out(frame, hops)
        if (journal := frame.interpreter.journal) is not None:
            journal.part(names, key)
        names[key] = value

    return store_local if hops == 0 else store_global if scope.kind == "module" else store_outer


def holder(frame: Frame, name: str, scope: Scope) -> dict[str, Value]:
    """The dict that holds a variable."""
    place = scope.resolve(name)
    return frame.function.globals if place is None else _frame_out(frame, place[0])
