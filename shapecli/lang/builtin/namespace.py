"""The names that are in scope everywhere."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from shapecli.lang.builtin import containers, descriptors, iteration, numbers, objects, strings  # noqa: F401
from shapecli.lang.builtin.registry import BUILTINS
from shapecli.lang.errors import exception_class, unsupported
from shapecli.lang.values import MISSING, STAR_IMPORT, Builtin, Opaque, vaguest

if TYPE_CHECKING:
    from shapecli.lang.interpreter import Interpreter

# These reach outside the program, so they do nothing and give opaque results.
_INERT = (
    "open", "input", "compile", "__import__", "exit", "quit", "breakpoint", "help",
    "memoryview", "bytearray", "aiter", "anext", "locals", "globals",
)  # fmt: skip
_CONSTANTS = {"None": None, "True": True, "False": False}
BUILTINS.update({name: Opaque(name, "shapecli never runs") for name in _INERT})
BUILTINS.update({"NotImplemented": NotImplemented, "Ellipsis": ..., "__debug__": True})


def _exec(it: Interpreter, /, *args: Any, **kwargs: Any) -> None:
    """The text might define any name, so from here on an undefined one is opaque rather than an error."""
    opaque = Opaque("exec", "shapecli never runs", derived=True)
    if it.frame.function.code.unit.role == "module":
        it.frame.function.globals.setdefault(STAR_IMPORT, opaque)
    raise unsupported("`exec`")


def _eval(it: Interpreter, text: Any, /, *scopes: Any) -> Any:
    """Configurations name layers by text. Only a dotted name is looked up; all else is opaque."""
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


BUILTINS["eval"] = Builtin(_eval, "eval", pure=False)
BUILTINS["exec"] = Builtin(_exec, "exec", pure=False)


def builtin_named(name: str) -> Any:
    found = BUILTINS.get(name, MISSING)
    if found is MISSING and name[0].isupper():
        return exception_class(name) or MISSING
    return found


def builtin_names() -> list[str]:
    return list(BUILTINS)
