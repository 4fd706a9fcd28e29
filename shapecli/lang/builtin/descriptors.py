"""`property`, `classmethod` and `staticmethod`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from shapecli.lang.builtin.objects import checked
from shapecli.lang.builtin.registry import BUILTINS, method
from shapecli.lang.errors import python_error
from shapecli.lang.values import OBJECT, Class, Instance, Method

if TYPE_CHECKING:
    from shapecli.lang.interpreter import Interpreter

PROPERTY = Class("property", (OBJECT,), {})
CLASSMETHOD = Class("classmethod", (OBJECT,), {})
STATICMETHOD = Class("staticmethod", (OBJECT,), {})
BUILTINS.update(property=PROPERTY, classmethod=CLASSMETHOD, staticmethod=STATICMETHOD)


def wrap(cls: Class, function: Any) -> Instance:
    wrapper = Instance(cls)
    wrapper.attrs["__func__"] = function
    return wrapper


def _part(descriptor: Any, name: str) -> Any:
    return checked(descriptor, (Instance,)).attrs.get(name)


@method("__init__", CLASSMETHOD, STATICMETHOD, pure=False)
def _init_wrapper(it: Interpreter, wrapper: Any, function: Any, /) -> None:
    checked(wrapper, (Instance,)).attrs["__func__"] = function


@method("__get__", CLASSMETHOD)
def _bind_to_class(it: Interpreter, wrapper: Any, instance: Any, owner: Any = None, /) -> Method:
    return Method(_part(wrapper, "__func__"), checked(instance).cls if owner is None else owner)


@method("__call__", STATICMETHOD, pure=False)
def _call_static(it: Interpreter, wrapper: Any, /, *args: Any, **kwargs: Any) -> Any:
    return it.call(_part(wrapper, "__func__"), args, kwargs)


method("__get__", STATICMETHOD)(lambda it, wrapper, instance, owner=None, /: _part(wrapper, "__func__"))
method("__getattr__", CLASSMETHOD, STATICMETHOD)(
    lambda it, wrapper, name, /: it.attribute(_part(wrapper, "__func__"), it.describe(name))
)


@method("__init__", PROPERTY, pure=False)
def _init_property(
    it: Interpreter, descriptor: Any, fget: Any = None, fset: Any = None, fdel: Any = None, doc: Any = None
) -> None:
    checked(descriptor, (Instance,)).attrs.update(fget=fget, fset=fset, fdel=fdel)


def _accessor(descriptor: Any, name: str, verb: str) -> Any:
    function = _part(descriptor, name)
    if function is None:
        raise python_error("AttributeError", f"this property cannot be {verb}")
    return function


@method("__get__", PROPERTY, pure=False)
def _get(it: Interpreter, descriptor: Any, instance: Any, owner: Any = None, /) -> Any:
    return descriptor if instance is None else it.call(_accessor(descriptor, "fget", "read"), [instance])


@method("__set__", PROPERTY, pure=False)
def _set(it: Interpreter, descriptor: Any, instance: Any, value: Any, /) -> None:
    it.call(_accessor(descriptor, "fset", "set"), [instance, value])


@method("__delete__", PROPERTY, pure=False)
def _delete(it: Interpreter, descriptor: Any, instance: Any, /) -> None:
    it.call(_accessor(descriptor, "fdel", "deleted"), [instance])


def _replacer(name: str, part: str) -> None:
    @method(name, PROPERTY)
    def replace(it: Interpreter, descriptor: Any, function: Any, /) -> Instance:
        changed = Instance(checked(descriptor, (Instance,)).cls)
        changed.attrs.update(descriptor.attrs, **{part: function})
        return changed


_replacer("getter", "fget")
_replacer("setter", "fset")
_replacer("deleter", "fdel")
