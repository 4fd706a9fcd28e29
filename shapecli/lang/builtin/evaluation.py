"""`eval` and `exec`, which never run their text, `__import__` and `open`."""

from __future__ import annotations

import ast
import re
from typing import TYPE_CHECKING

from shapecli.lang.builtin.entries import functions
from shapecli.lang.errors import unsupported
from shapecli.lang.values import MISSING, STAR_IMPORT, Opaque, Value, vaguest
from shapecli.source import Snippet, Source

if TYPE_CHECKING:
    from shapecli.lang.interpreter import Interpreter

_CONSTANTS = {"None": None, "True": True, "False": False}


def _exec(it: Interpreter, /, *args: Value, **kwargs: Value) -> None:
    """The text might define any name, so from here on an undefined one is opaque rather than an error."""
    opaque = Opaque("exec", "shapecli never runs", derived=True, stand_in=None)
    if it.frame.function.code.unit.role == "module":
        it.frame.function.globals.setdefault(STAR_IMPORT, opaque)
    raise unsupported("`exec`")


def _eval(it: Interpreter, text: Value, /, *scopes: Value) -> Value:
    """Configurations name layers and compute sizes by text. All but a dotted name or arithmetic is opaque."""
    if type(text) is str and _is_arithmetic(text := text.strip()):
        it.tick(2000)
        return it.evaluate(Snippet(Source("<eval>", text), text, anchor=it.where()))
    if type(text) is str and not scopes and not it.frame.function.code.internal:
        it.tick(len(text))
        first, *rest = parts = text.strip().split(".")
        if all(part.isidentifier() for part in parts):
            if not rest and first in _CONSTANTS:
                return _CONSTANTS[first]
            found = it.variable(first)
            if found is not MISSING:
                for name in rest:
                    found = it.attribute(found, name)
                return found
    return vaguest(text) or it.call(Opaque("eval", "shapecli never runs"), [text])


def _is_arithmetic(text: str) -> bool:
    if not re.fullmatch(r"[\d ().*/%+-]{1,200}", text):
        return False
    try:
        return bool(ast.parse(text, mode="eval"))
    except SyntaxError:
        return False


def _import(it: Interpreter, name: Value, /, *scopes: Value, **named: Value) -> Value:
    if type(name) is not str or len(scopes) > 3 or "level" in named:
        return it.call(Opaque("__import__", "shapecli does not model"), [name])
    module = it.modules.load(name)
    wants_members = named.get("fromlist") or scopes[2:3] not in ((), ((),), ([],), (None,))
    return module if wants_members else it.modules.load(name.partition(".")[0])


def _open(it: Interpreter, /, *args: Value, **kwargs: Value) -> Value:
    mode = args[1] if args[1:] else kwargs.get("mode", "r")
    # A body's own calls are all meant to count, so its write is refused and not passed over.
    is_own_write = type(mode) is str and mode.strip("rbtU") and it.frame.function.code.unit.role == "program"
    if it.home is None or "open" in it.stubs or is_own_write:
        return it.call(Opaque("open", "shapecli never runs"), args, kwargs)
    return it.call(it.attribute(it.library_module("_streams"), "open_file"), args, kwargs)


FUNCTIONS = functions({}, with_effects={"eval": _eval, "exec": _exec, "__import__": _import, "open": _open})
