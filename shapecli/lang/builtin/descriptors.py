"""`property`, `classmethod` and `staticmethod`."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from shapecli.lang.builtin.arguments import checked
from shapecli.lang.builtin.entries import methods
from shapecli.lang.errors import python_error
from shapecli.lang.values import OBJECT, Class, Instance, Method, Object, Value

if TYPE_CHECKING:
    from shapecli.lang.interpreter import Interpreter


def _part(descriptor: Value, name: str) -> Value:
    return checked(descriptor, Instance).attrs.get(name)


def _init_wrapper(it: Interpreter, wrapper: Value, function: Value, /) -> None:
    checked(wrapper, Instance).attrs["__func__"] = function


def _bind_to_class(it: Interpreter, wrapper: Value, instance: Value, owner: Value = None, /) -> Method:
    return Method(_part(wrapper, "__func__"), checked(instance, Object).cls if owner is None else owner)


def _call_static(it: Interpreter, wrapper: Value, /, *args: Value, **kwargs: Value) -> Value:
    return it.call(_part(wrapper, "__func__"), args, kwargs)


def _wrapped_attribute(it: Interpreter, wrapper: Value, name: Value, /) -> Value:
    return it.attribute(_part(wrapper, "__func__"), it.describe(name))


def _init_property(
    it: Interpreter,
    descriptor: Value,
    fget: Value = None,
    fset: Value = None,
    fdel: Value = None,
    doc: Value = None,
) -> None:
    checked(descriptor, Instance).attrs.update(fget=fget, fset=fset, fdel=fdel)


def _accessor(descriptor: Value, name: str, verb: str) -> Value:
    function = _part(descriptor, name)
    if function is None:
        raise python_error("AttributeError", f"this property cannot be {verb}")
    return function


def _get(it: Interpreter, descriptor: Value, instance: Value, owner: Value = None, /) -> Value:
    return descriptor if instance is None else it.call(_accessor(descriptor, "fget", "read"), [instance])


def _set(it: Interpreter, descriptor: Value, instance: Value, value: Value, /) -> None:
    it.call(_accessor(descriptor, "fset", "set"), [instance, value])


def _delete(it: Interpreter, descriptor: Value, instance: Value, /) -> None:
    it.call(_accessor(descriptor, "fdel", "deleted"), [instance])


def _replacer(part: str) -> Callable[..., Instance]:
    def replace(it: Interpreter, descriptor: Value, function: Value, /) -> Instance:
        original = checked(descriptor, Instance)
        changed = Instance(original.cls)
        changed.attrs.update(original.attrs, **{part: function})
        return changed

    return replace


_OF_WRAPPERS = methods({"__getattr__": _wrapped_attribute}, with_effects={"__init__": _init_wrapper})
OF_CLASSMETHOD = _OF_WRAPPERS | methods({"__get__": _bind_to_class})
_OF_STATICMETHOD = _OF_WRAPPERS | methods(
    {"__get__": lambda it, wrapper, instance, owner=None, /: _part(wrapper, "__func__")},
    with_effects={"__call__": _call_static},
)
_OF_PROPERTY = methods(
    {"getter": _replacer("fget"), "setter": _replacer("fset"), "deleter": _replacer("fdel")},
    with_effects={"__init__": _init_property, "__get__": _get, "__set__": _set, "__delete__": _delete},
)
STATICMETHOD = Class("staticmethod", (OBJECT,), {**_OF_STATICMETHOD})
PROPERTY = Class("property", (OBJECT,), {**_OF_PROPERTY})
