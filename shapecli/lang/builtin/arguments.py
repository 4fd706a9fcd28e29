"""Checks of the arguments that builtins are given."""

from __future__ import annotations

from typing import TypeVar

from shapecli.lang.errors import python_error
from shapecli.lang.runtime.protocols import give_up, type_name
from shapecli.lang.values import VAGUE, Value, payload

_T = TypeVar("_T")


def checked(value: Value, kind: type[_T]) -> _T:
    """The receiver of a builtin method that was called through its class."""
    if isinstance(value, kind):
        return value
    raise not_applicable(value)


def not_applicable(value: Value) -> Exception:
    if type(value) in VAGUE:
        return give_up(value, "this call")
    return python_error("TypeError", f"this method does not apply to a '{type_name(value)}' object")


def attribute_name(value: Value) -> str:
    name = payload(value)
    if type(name) in VAGUE:
        raise give_up(name, "the name of an attribute")
    if type(name) is not str:
        raise python_error("TypeError", f"an attribute's name must be a string, not '{type_name(value)}'")
    return name
