"""The builtins that inspect objects and reach their attributes."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from shapecli.lang.builtin import iteration
from shapecli.lang.builtin.arguments import attribute_name, checked
from shapecli.lang.builtin.entries import functions
from shapecli.lang.errors import python_error, unsupported
from shapecli.lang.runtime import attributes, kinds
from shapecli.lang.runtime.protocols import call_special, type_name
from shapecli.lang.values import (
    MISSING,
    OBJECTS,
    Class,
    Function,
    Instance,
    Module,
    Opaque,
    Super,
    is_foreign,
    vaguest,
)

if TYPE_CHECKING:
    from shapecli.lang.interpreter import Interpreter


def _getattr(it: Interpreter, value: Any, name: Any, default: Any = MISSING, /) -> Any:
    if default is MISSING:
        return attributes.attribute(it, value, attribute_name(name))
    found = attributes.find_attribute(it, value, attribute_name(name))
    return default if found is MISSING else found


def _hasattr(it: Interpreter, value: Any, name: Any, /) -> Any:
    if type(value) is Opaque and it.frame.function.code.internal:
        return False
    return vaguest(value) or attributes.find_attribute(it, value, attribute_name(name)) is not MISSING


def _setattr(it: Interpreter, value: Any, name: Any, new: Any, /) -> None:
    attributes.set_attribute(it, value, attribute_name(name), new)


def _delattr(it: Interpreter, value: Any, name: Any, /) -> None:
    attributes.delete_attribute(it, value, attribute_name(name))


def _vars(it: Interpreter, value: Any, /) -> Any:
    return attributes.attribute(it, checked(value, (Instance, Class, Module, Function)), "__dict__")


def _dir(it: Interpreter, value: Any, /) -> Any:
    if is_foreign(value) and it.host.has_attribute(value, "__dir__"):
        return it.call(it.attribute(value, "__dir__"), [])
    if is_foreign(value) or type(value) not in (Instance, Class, Module):
        return vaguest(value) or Opaque("dir", "is not modelled for this value", derived=True)
    names = call_special(it, value, "__dir__") if type(value) is Instance else MISSING
    return it.call(
        iteration.FUNCTIONS["sorted"],
        [set(attributes.attribute_names(it, value)) if names is MISSING else names],
    )


def _super(it: Interpreter, after: Any, receiver: Any, /) -> Any:
    if vague := vaguest(after, receiver):
        return vague
    if type(receiver) in OBJECTS and type(after) is Class:
        if after in receiver.cls.mro or (type(receiver) is Class and after in receiver.mro):
            return Super(after, receiver)
    elif is_foreign(receiver):
        raise unsupported(f"`super` of a {type_name(receiver)}")
    raise python_error("TypeError", "super(cls, obj): obj must be an instance or a subclass of cls")


FUNCTIONS = functions(
    {
        "isinstance": kinds.is_instance,
        "issubclass": kinds.is_subclass,
        "callable": kinds.is_callable,
        "id": lambda it, value, /: id(value),
        "getattr": _getattr,
        "hasattr": _hasattr,
        "vars": _vars,
        "dir": _dir,
        "super": _super,
    },
    with_effects={"setattr": _setattr, "delattr": _delattr},
)
