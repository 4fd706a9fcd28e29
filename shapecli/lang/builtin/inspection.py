"""The builtins that inspect objects and reach their attributes."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shapecli.lang.builtin import iteration
from shapecli.lang.builtin.arguments import attribute_name, not_applicable
from shapecli.lang.builtin.entries import functions
from shapecli.lang.errors import python_error, unsupported
from shapecli.lang.runtime import attributes, kinds
from shapecli.lang.runtime.protocols import call_special, type_name
from shapecli.lang.values import (
    MISSING,
    Class,
    Function,
    Instance,
    Module,
    Object,
    Opaque,
    Super,
    Value,
    is_foreign,
    vaguest,
)

if TYPE_CHECKING:
    from shapecli.lang.interpreter import Interpreter


def _getattr(it: Interpreter, value: Value, name: Value, default: Value = MISSING, /) -> Value:
    if default is MISSING:
        return attributes.attribute(it, value, attribute_name(name))
    found = attributes.find_attribute(it, value, attribute_name(name))
    if found is MISSING and (gap := attributes.unmodelled(it, value, attribute_name(name))):
        raise gap
    return default if found is MISSING else found


def _hasattr(it: Interpreter, value: Value, name: Value, /) -> Value:
    if type(value) is Opaque and it.frame.function.code.internal:
        it.trust.value(value, f"to have no `{attribute_name(name)}`")
        return False
    if vague := vaguest(value):
        return vague
    found = attributes.find_attribute(it, value, attribute_name(name))
    return found is not MISSING or attributes.unmodelled(it, value, attribute_name(name)) is not None


def _setattr(it: Interpreter, value: Value, name: Value, new: Value, /) -> None:
    attributes.set_attribute(it, value, attribute_name(name), new)


def _delattr(it: Interpreter, value: Value, name: Value, /) -> None:
    attributes.delete_attribute(it, value, attribute_name(name))


def _vars(it: Interpreter, value: Value, /) -> Value:
    if not isinstance(value, (Object, Module, Function)):
        raise not_applicable(value)
    return attributes.attribute(it, value, "__dict__")


def _dir(it: Interpreter, value: Value, /) -> Value:
    if is_foreign(value) and it.host.has_attribute(value, "__dir__"):
        return it.call(it.attribute(value, "__dir__"), [])
    if (
        type(value) is Super
        and type(value.receiver) is Instance
        and value.after in value.receiver.cls.mro[-2:]
    ):
        return dir(super)  # only `object` is left, so nothing passes on the instance's `__dict__`
    if is_foreign(value) or type(value) not in (Instance, Class, Module):
        return vaguest(value) or Opaque("dir", "is not modelled for this value", derived=True, stand_in=None)
    names = call_special(it, value, "__dir__") if type(value) is Instance else MISSING
    return it.call(
        iteration.FUNCTIONS["sorted"],
        [set(attributes.attribute_names(it, value)) if names is MISSING else names],
    )


def _super(it: Interpreter, after: Value, receiver: Value, /) -> Value:
    if vague := vaguest(after, receiver):
        return vague
    if isinstance(receiver, Object) and type(after) is Class:
        if after in receiver.cls.mro or (type(receiver) is Class and after in receiver.mro):
            return Super(after, receiver)
    elif is_foreign(receiver):
        raise unsupported(f"`super` of a {type_name(receiver)}")
    raise python_error("TypeError", "super(cls, obj): obj must be an instance or a subclass of cls")


def _id(it: Interpreter, value: Value, /) -> int:
    if is_foreign(value) and it.explorer is not None:
        it.explorer.before_identity(value)
    return id(value)


FUNCTIONS = functions(
    {
        "isinstance": kinds.is_instance,
        "issubclass": kinds.is_subclass,
        "callable": kinds.is_callable,
        "id": _id,
        "getattr": _getattr,
        "hasattr": _hasattr,
        "vars": _vars,
        "dir": _dir,
        "super": _super,
    },
    with_effects={"setattr": _setattr, "delattr": _delattr},
)
