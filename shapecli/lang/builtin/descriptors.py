"""`property`, `classmethod` and `staticmethod`."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from shapecli.lang.builtin.arguments import checked
from shapecli.lang.builtin.entries import methods
from shapecli.lang.errors import python_error
from shapecli.lang.values import OBJECT, Class, Instance, Method

if TYPE_CHECKING:
    from shapecli.lang.interpreter import Interpreter


def _part(descriptor: Any, name: str) -> Any:
    return checked(descriptor, (Instance,)).attrs.get(name)


def _init_wrapper(it: Interpreter, wrapper: Any, function: Any, /) -> None:
    checked(wrapper, (Instance,)).attrs["__func__"] = function


def _bind_to_class(it: Interpreter, wrapper: Any, instance: Any, owner: Any = None, /) -> Method:
    return Method(_part(wrapper, "__func__"), checked(instance).cls if owner is None else owner)


def _call_static(it: Interpreter, wrapper: Any, /, *args: Any, **kwargs: Any) -> Any:
    return it.call(_part(wrapper, "__func__"), args, kwargs)


def _wrapped_attribute(it: Interpreter, wrapper: Any, name: Any, /) -> Any:
    return it.attribute(_part(wrapper, "__func__"), it.describe(name))


def _init_property(
    it: Interpreter, descriptor: Any, fget: Any = None, fset: Any = None, fdel: Any = None, doc: Any = None
) -> None:
    checked(descriptor, (Instance,)).attrs.update(fget=fget, fset=fset, fdel=fdel)


def _accessor(descriptor: Any, name: str, verb: str) -> Any:
    function = _part(descriptor, name)
    if function is None:
        raise python_error("AttributeError", f"this property cannot be {verb}")
    return function


def _get(it: Interpreter, descriptor: Any, instance: Any, owner: Any = None, /) -> Any:
    return descriptor if instance is None else it.call(_accessor(descriptor, "fget", "read"), [instance])


def _set(it: Interpreter, descriptor: Any, instance: Any, value: Any, /) -> None:
    it.call(_accessor(descriptor, "fset", "set"), [instance, value])


def _delete(it: Interpreter, descriptor: Any, instance: Any, /) -> None:
    it.call(_accessor(descriptor, "fdel", "deleted"), [instance])


def _replacer(part: str) -> Callable[..., Instance]:
    def replace(it: Interpreter, descriptor: Any, function: Any, /) -> Instance:
        changed = Instance(checked(descriptor, (Instance,)).cls)
        changed.attrs.update(descriptor.attrs, **{part: function})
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
