"""The methods of exceptions."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shapecli.lang.builtin.arguments import attribute_name, checked
from shapecli.lang.builtin.entries import functions, methods
from shapecli.lang.builtin.objects import new_instance
from shapecli.lang.errors import Raised, new_exception, python_error
from shapecli.lang.runtime.protocols import type_name
from shapecli.lang.values import Instance, Value

if TYPE_CHECKING:
    from shapecli.lang.interpreter import Interpreter


def _new_exception(it: Interpreter, cls: Value, /, *args: Value, **kwargs: Value) -> Instance:
    exception = new_instance(it, cls)
    exception.attrs["args"] = args
    return exception


def _init_exception(it: Interpreter, exception: Value, /, *args: Value, **details: Value) -> None:
    checked(exception, Instance).attrs.update(details, args=args)


def _arguments(it: Interpreter, exception: Value) -> list[Value]:
    return it.collect(checked(exception, Instance).attrs.get("args", ()))


def _is_a(exception: Value, name: str) -> bool:
    return any(cls.name == name for cls in checked(exception, Instance).cls.mro)


def _exception_text(it: Interpreter, exception: Value, /) -> str:
    args = _arguments(it, exception)
    if len(args) != 1:
        return it.represent(tuple(args)) if args else ""
    is_key = _is_a(exception, "KeyError")
    return it.represent(args[0]) if is_key else it.describe(args[0])


def _show_exception(it: Interpreter, exception: Value, /) -> str:
    return f"{type_name(exception)}({it.represent(_arguments(it, exception))[1:-1]})"


def _exception_field(it: Interpreter, exception: Value, name: Value, /) -> Value:
    args = _arguments(it, exception)
    if name == "value" and _is_a(exception, "StopIteration"):
        return args[0] if args else None
    if name in ("__cause__", "__context__", "__traceback__", "name", "errno"):
        return None
    raise python_error(
        "AttributeError", f"'{type_name(exception)}' object has no attribute '{attribute_name(name)}'"
    )


def _exit(it: Interpreter, code: Value = None) -> None:
    exception = new_exception("SystemExit", *([] if code is None else [code]))
    exception.attrs["code"] = code
    raise Raised(exception, _exception_text(it, exception), explicit=True)


FUNCTIONS = functions({}, with_effects={"exit": _exit, "quit": _exit})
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
