"""The names that are in scope everywhere."""

from __future__ import annotations

from typing import Any

from shapecli.lang.builtin import containers, descriptors, iteration, numbers, objects, strings  # noqa: F401
from shapecli.lang.builtin.registry import BUILTINS
from shapecli.lang.errors import exception_class
from shapecli.lang.values import MISSING, Opaque

# These reach outside the program, so they do nothing and give opaque results.
_INERT = (
    "open", "input", "eval", "exec", "compile", "__import__", "exit", "quit", "breakpoint", "help",
    "memoryview", "bytearray", "aiter", "anext", "locals", "globals",
)  # fmt: skip
BUILTINS.update({name: Opaque(name, "shapecli never runs") for name in _INERT})
BUILTINS.update({"NotImplemented": NotImplemented, "Ellipsis": ..., "__debug__": True})


def builtin_named(name: str) -> Any:
    found = BUILTINS.get(name, MISSING)
    if found is MISSING and name[0].isupper():
        return exception_class(name) or MISSING
    return found


def builtin_names() -> list[str]:
    return list(BUILTINS)
