"""`str` and `repr`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from shapecli.lang.doubts import INEXACT_MARK
from shapecli.lang.runtime.protocols import call_special, reserve, type_name
from shapecli.lang.values import (
    OBJECTS,
    OWN_TYPES,
    SETS,
    VIEWS,
    Builtin,
    Function,
    Iterator,
    Method,
    Module,
    Native,
    Super,
    payload,
)

if TYPE_CHECKING:
    from shapecli.lang.interpreter import Interpreter


def describe(it: Interpreter, value: Any) -> str:
    """`str(value)`."""
    if type(value) is str:
        return value
    if type(value) in OBJECTS:
        return describe(it, payload(call_special(it, value, "__str__")))
    return represent(it, value)


def represent(it: Interpreter, value: Any, within: tuple[int, ...] = ()) -> str:
    """`repr(value)`. `within` holds the containers being shown, so that a cycle ends."""
    text = _represent(it, value, within)
    reserve(it, len(text))
    it.steps_left -= 8 + len(within)
    return text


def _represent(it: Interpreter, value: Any, within: tuple[int, ...]) -> str:
    kind = type(value)
    if kind not in OWN_TYPES:
        text = it.host.describe(value)
        if isinstance(text, str):
            if not it.frame.function.code.internal and it.host.is_instance(value, int) is True:
                return INEXACT_MARK + text
            return text
        return represent(it, tuple(value), within) if isinstance(value, tuple) else f"<{type_name(value)}>"
    if kind in OBJECTS:
        return describe(it, payload(call_special(it, value, "__repr__")))
    if kind in (list, tuple, dict, slice) or kind in SETS or kind in VIEWS:
        if id(value) in within:
            return "{...}" if kind is dict else "[...]"
        return _container(it, value, (*within, id(value)))
    if kind in (Function, Native, Builtin):
        return f"<function {value.name}>"
    if kind is Module:
        return f"<module '{value.name}'>"
    if kind in (Method, Iterator, Super):
        return f"<{type_name(value)} object>"
    return f"<class '{value.__name__}'>" if kind is type else repr(value)


def _container(it: Interpreter, value: Any, within: tuple[int, ...]) -> str:
    kind = type(value)
    if kind is dict:
        pairs = list(value.items())
        return (
            "{"
            + ", ".join([f"{represent(it, k, within)}: {represent(it, v, within)}" for k, v in pairs])
            + "}"
        )
    items = [value.start, value.stop, value.step] if kind is slice else list(value)
    inner = ", ".join([represent(it, item, within) for item in items])
    if kind is list:
        return f"[{inner}]"
    if kind is tuple:
        return f"({inner},)" if len(items) == 1 else f"({inner})"
    if kind is slice:
        return f"slice({inner})"
    if kind in VIEWS:
        return f"{kind.__name__}([{inner}])"
    if not items:
        return f"{kind.__name__}()"
    return f"{{{inner}}}" if kind is set else f"frozenset({{{inner}}})"
