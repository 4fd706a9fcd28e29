"""Checks of the arguments that builtins are given."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from shapecli.lang.errors import python_error
from shapecli.lang.runtime.protocols import give_up, type_name
from shapecli.lang.values import (
    OBJECTS,
    VAGUE,
    payload,
)

if TYPE_CHECKING:
    pass


def checked(value: Any, kinds: Any = OBJECTS) -> Any:
    """The receiver of a builtin method that was called through its class."""
    if type(value) in VAGUE:
        raise give_up(value, "this call")
    if type(value) not in kinds:
        raise python_error("TypeError", f"this method does not apply to a '{type_name(value)}' object")
    return value


def attribute_name(value: Any) -> str:
    name = payload(value)
    if type(name) in VAGUE:
        raise give_up(name, "the name of an attribute")
    if type(name) is not str:
        raise python_error("TypeError", f"an attribute's name must be a string, not '{type_name(value)}'")
    return name
