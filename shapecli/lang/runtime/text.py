"""`str` and `repr`."""

from __future__ import annotations

from _collections_abc import dict_items, dict_keys, dict_values
from collections.abc import Collection
from typing import TYPE_CHECKING

from shapecli.lang.doubts import INEXACT_MARK
from shapecli.lang.runtime.protocols import call_special, reserve, type_name
from shapecli.lang.values import (
    OWN_TYPES,
    VIEWS,
    Builtin,
    Function,
    Iterator,
    Method,
    Module,
    Native,
    Object,
    Super,
    Value,
    payload,
)

if TYPE_CHECKING:
    from shapecli.lang.interpreter import Interpreter

_CONTAINERS = (list, tuple, dict, slice, set, frozenset, dict_keys, dict_values, dict_items)


def describe(it: Interpreter, value: Value) -> str:
    """`str(value)`."""
    if type(value) is str:
        return value
    if isinstance(value, Object):
        return describe(it, payload(call_special(it, value, "__str__")))
    return represent(it, value)


def represent(it: Interpreter, value: Value, within: tuple[int, ...] = ()) -> str:
    """`repr(value)`. `within` holds the containers being shown, so that a cycle ends."""
    text = _represent(it, value, within)
    reserve(it, len(text))
    it.steps_left -= 8 + len(within)
    return text


def _represent(it: Interpreter, value: Value, within: tuple[int, ...]) -> str:
    kind = type(value)
    if kind not in OWN_TYPES:
        text = it.host.describe(value)
        if isinstance(text, str):
            is_exact = it.frame.function.code.internal or not _holds_numbers(it, value)
            return text if is_exact else INEXACT_MARK + text + INEXACT_MARK
        return represent(it, tuple(value), within) if isinstance(value, tuple) else f"<{type_name(value)}>"
    if isinstance(value, Object):
        return describe(it, payload(call_special(it, value, "__repr__")))
    if isinstance(value, _CONTAINERS):
        if id(value) in within:
            return "{...}" if type(value) is dict else "[...]"
        return _container(it, value, (*within, id(value)))
    if isinstance(value, (Function, Native, Builtin)):
        return f"<function {value.name}>"
    if type(value) is Module:
        return f"<module '{value.name}'>"
    if kind in (Method, Iterator, Super):
        return f"<{type_name(value)} object>"
    return f"<class '{value.__name__}'>" if type(value) is type else repr(value)


def _holds_numbers(it: Interpreter, value: Value) -> bool:
    return it.host.is_mutable(value) or any(it.host.is_instance(value, kind) is True for kind in (int, float))


def _container(it: Interpreter, value: Collection[Value] | slice, within: tuple[int, ...]) -> str:
    kind = type(value)
    if type(value) is dict:
        pairs = list(value.items())
        return (
            "{"
            + ", ".join([f"{represent(it, k, within)}: {represent(it, v, within)}" for k, v in pairs])
            + "}"
        )
    items = [value.start, value.stop, value.step] if isinstance(value, slice) else list(value)
    inner = ", ".join([represent(it, item, within) for item in items])
    if type(value) is list:
        return f"[{inner}]"
    if type(value) is tuple:
        return f"({inner},)" if len(items) == 1 else f"({inner})"
    if type(value) is slice:
        return f"slice({inner})"
    if kind in VIEWS:
        return f"{kind.__name__}([{inner}])"
    if not items:
        return f"{kind.__name__}()"
    return f"{{{inner}}}" if type(value) is set else f"frozenset({{{inner}}})"
