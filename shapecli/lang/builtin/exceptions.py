"""The methods of exceptions."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from shapecli.lang.builtin.arguments import attribute_name, checked
from shapecli.lang.builtin.entries import functions, methods
from shapecli.lang.builtin.objects import new_instance
from shapecli.lang.errors import python_error
from shapecli.lang.runtime.protocols import type_name
from shapecli.lang.values import (
    Instance,
)

if TYPE_CHECKING:
    from shapecli.lang.interpreter import Interpreter


def _new_exception(it: Interpreter, cls: Any, /, *args: Any, **kwargs: Any) -> Instance:
    exception = new_instance(it, cls)
    exception.attrs["args"] = args
    return exception


def _init_exception(it: Interpreter, exception: Any, /, *args: Any, **details: Any) -> None:
    checked(exception, (Instance,)).attrs.update(details, args=args)


def _arguments(it: Interpreter, exception: Any) -> list[Any]:
    return it.collect(checked(exception, (Instance,)).attrs.get("args", ()))


def _exception_text(it: Interpreter, exception: Any, /) -> str:
    args = _arguments(it, exception)
    if len(args) != 1:
        return it.represent(tuple(args)) if args else ""
    is_key = any(cls.name == "KeyError" for cls in exception.cls.mro)
    return it.represent(args[0]) if is_key else it.describe(args[0])


def _show_exception(it: Interpreter, exception: Any, /) -> str:
    return f"{type_name(exception)}({it.represent(_arguments(it, exception))[1:-1]})"


def _exception_field(it: Interpreter, exception: Any, name: Any, /) -> Any:
    args = _arguments(it, exception)
    if name == "value" and any(cls.name == "StopIteration" for cls in exception.cls.mro):
        return args[0] if args else None
    if name in ("__cause__", "__context__", "__traceback__", "name", "errno"):
        return None
    raise python_error(
        "AttributeError", f"'{type_name(exception)}' object has no attribute '{attribute_name(name)}'"
    )


OF_EXCEPTION = methods(
    {
        "__str__": _exception_text,
        "__repr__": _show_exception,
        "__getattr__": _exception_field,
        "with_traceback": lambda it, exception, traceback, /: exception,
        "add_note": lambda it, exception, note, /: None,
    },
    with_effects={"__init__": _init_exception},
) | functions({"__new__": _new_exception})
