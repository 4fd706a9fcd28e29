"""The closures that read and write a variable, in the frame where it lives."""

from __future__ import annotations

from operator import itemgetter
from typing import Any

from shapecli import codes
from shapecli.lang.builtin.tables import BUILTINS, builtin_named
from shapecli.lang.compiler.scopes import SLOT, Scope
from shapecli.lang.errors import misspelt
from shapecli.lang.frames import Evaluate, Frame, Store
from shapecli.lang.values import MISSING, STAR_IMPORT


def _frame_out(frame: Frame, hops: int) -> Frame:
    for _ in range(hops):
        frame = frame.function.outer
    return frame


def loader(name: str, scope: Scope, node: Any) -> Evaluate:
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
        return lambda frame: frame.function.outer[key]
    return lambda frame: _frame_out(frame, hops)[key]


def _slot_loader(slot: int, names: list[str], node: Any) -> Evaluate:
    def load_slot(frame: Frame) -> Any:
        try:
            return frame.function.globals[names[slot]]
        except KeyError:
            frame.at = node
            builtin = builtin_named(names[slot])
            return undefined(frame, names[slot]) if builtin is MISSING else builtin

    return load_slot


def _global_loader(name: str, scope: Scope, node: Any) -> Evaluate:
    if name[0] == SLOT:
        return _slot_loader(int(name[1:]), scope.slots, node)
    # A rule's globals fetch builtins by themselves, since their own names are found lazily too.
    if scope.unit.role != "rule" and (builtin := builtin_named(name)) is not MISSING:
        return lambda frame: frame.function.globals.get(name, builtin)

    def load_global(frame: Frame) -> Any:
        try:
            return frame.function.globals[name]
        except KeyError:
            frame.at = node
            return undefined(frame, name)

    return load_global


def undefined(frame: Frame, name: str) -> Any:
    names = frame.function.globals
    if STAR_IMPORT in names:
        return frame.interpreter.opaque_member(names[STAR_IMPORT], name)
    message = f"name '{name}' is not defined"
    error = misspelt("NameError", message, name, lambda: [*frame, *names, *BUILTINS])
    if frame.function.code.unit.role == "program":
        error.finding = error.finding._replace(code=codes.INVALID_PROGRAM)
    raise error


def _slot_storer(slot: int, names: list[str]) -> Store:
    def store_slot(frame: Frame, value: Any) -> None:
        frame.function.globals[names[slot]] = value

    return store_slot


def storer(name: str, scope: Scope) -> Store:
    if name[0] == SLOT:
        return _slot_storer(int(name[1:]), scope.slots)
    place = scope.resolve(name)
    hops, key = place or (-1, name)

    def store_local(frame: Frame, value: Any) -> None:
        frame[key] = value

    def store_global(frame: Frame, value: Any) -> None:
        frame.function.globals[key] = value

    def store_outer(frame: Frame, value: Any) -> None:
        _frame_out(frame, hops)[key] = value

    return store_local if hops == 0 else store_global if hops < 0 else store_outer


def holder(frame: Frame, name: str, scope: Scope) -> dict[str, Any]:
    """The dict that holds a variable."""
    place = scope.resolve(name)
    return frame.function.globals if place is None else _frame_out(frame, place[0])
