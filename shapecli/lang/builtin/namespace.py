"""The names that are in scope everywhere."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from shapecli.lang.builtin import containers, descriptors, iteration, numbers, objects, strings  # noqa: F401
from shapecli.lang.builtin.registry import BUILTINS
from shapecli.lang.errors import exception_class, unsupported
from shapecli.lang.values import MISSING, STAR_IMPORT, Builtin, Opaque

if TYPE_CHECKING:
    from shapecli.lang.interpreter import Interpreter

# These reach outside the program, so they do nothing and give opaque results.
_INERT = (
    "open", "input", "eval", "compile", "__import__", "exit", "quit", "breakpoint", "help",
    "memoryview", "bytearray", "aiter", "anext", "locals", "globals",
)  # fmt: skip
BUILTINS.update({name: Opaque(name, "shapecli never runs") for name in _INERT})
BUILTINS.update({"NotImplemented": NotImplemented, "Ellipsis": ..., "__debug__": True})


def _exec(it: Interpreter, /, *args: Any, **kwargs: Any) -> None:
    """The text might define any name, so from here on an undefined one is opaque rather than an error."""
    opaque = Opaque("exec", "shapecli never runs", derived=True)
    if it.frame.function.code.unit.role == "module":
        it.frame.function.globals.setdefault(STAR_IMPORT, opaque)
    raise unsupported("`exec`")


BUILTINS["exec"] = Builtin(_exec, "exec", pure=False)


def builtin_named(name: str) -> Any:
    found = BUILTINS.get(name, MISSING)
    if found is MISSING and name[0].isupper():
        return exception_class(name) or MISSING
    return found


def builtin_names() -> list[str]:
    return list(BUILTINS)
