"""The methods of `object` and `type`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shapecli.lang.builtin.arguments import attribute_name, checked
from shapecli.lang.builtin.entries import functions, methods
from shapecli.lang.errors import python_error
from shapecli.lang.runtime import attributes, kinds
from shapecli.lang.runtime.calls import instantiate
from shapecli.lang.runtime.operators import negation
from shapecli.lang.runtime.protocols import call_special, type_name
from shapecli.lang.values import MISSING, TYPE, Class, Function, Instance, Method, Object, Value, vaguest

if TYPE_CHECKING:
    from shapecli.lang.interpreter import Interpreter


def new_instance(it: Interpreter, cls: Value, /, *args: Value, **kwargs: Value) -> Instance:
    cls = checked(cls, Class)
    if cls.payload_type is not None or TYPE in cls.mro:
        raise python_error("TypeError", f"object.__new__ cannot make a {cls.name}")
    abstract = cls.attrs.get("__abstractmethods__")
    if type(abstract) is frozenset and abstract:
        names = ", ".join(sorted(map(it.describe, abstract)))
        raise python_error("TypeError", f"the abstract class {cls.name} lacks these methods: {names}")
    return Instance(cls)


def _init(it: Interpreter, value: Value, /, *args: Value, **kwargs: Value) -> None:
    if (args or kwargs) and type(value) is Instance and value.payload is MISSING:
        raise python_error("TypeError", "object.__init__() takes no arguments")


def _getattribute(it: Interpreter, value: Value, name: Value, /) -> Value:
    instance, name = checked(value, Instance), attribute_name(name)
    found = attributes.find_stored(it, instance, name)
    return attributes.absent(it, value, name) if found is MISSING else found


def _store(it: Interpreter, value: Value, name: Value, new: Value, /) -> None:
    attributes.store(it, checked(value, Object), attribute_name(name), new)


def _discard(it: Interpreter, value: Value, name: Value, /) -> None:
    attributes.discard(it, checked(value, Object), attribute_name(name))


def _differs(it: Interpreter, value: Value, other: Value, /) -> Value:
    equal = call_special(it, checked(value, Object), "__eq__", other)
    return NotImplemented if equal is NotImplemented or equal is MISSING else negation(it, equal)


def _new_type(it: Interpreter, metaclass: Value, /, *args: Value, **keywords: Value) -> Value:
    if len(args) == 1 and metaclass is TYPE:
        return kinds.type_of(it, args[0])
    if len(args) != 3 or TYPE not in (metaclass := checked(metaclass, Class)).mro:
        raise python_error("TypeError", "type() takes one argument or three")
    from shapecli.lang.runtime.classes import new_class

    return vaguest(*args) or new_class(it, metaclass, args[0], args[1], args[2], keywords)


def _call_type(it: Interpreter, cls: Value, /, *args: Value, **kwargs: Value) -> Value:
    return instantiate(it, checked(cls, Class), args, kwargs)


def _show_type(it: Interpreter, cls: Value, /) -> str:
    cls = checked(cls, Class)
    module = cls.attrs.get("__module__")
    return f"<class '{module}.{cls.name}'>" if type(module) is str else f"<class '{cls.name}'>"


def _subclasses(it: Interpreter, cls: Value, /) -> Value:
    cls = checked(cls, Class)
    it.modules.define_subclasses(cls)
    return it.collect(cls.subclasses)


def copied_function(it: Interpreter, code: Value, /, *scopes: Value, **named: Value) -> Function:
    """`FunctionType(f.__code__, ...)`, which is how a function is copied. It keeps the scopes of `f`."""
    original = checked(attributes.attribute(it, checked(code, Instance), "function"), Function)
    return Function(original.code, original.globals, original.outer, original.defaults)


def bound_method(it: Interpreter, function: Value, receiver: Value, /) -> Method:
    return Method(function, receiver)


OF_OBJECT = methods(
    {
        "__init__": _init,
        "__getattribute__": _getattribute,
        "__eq__": lambda it, value, other, /: value is other or NotImplemented,
        "__ne__": _differs,
        "__hash__": lambda it, value, /: id(value) >> 4,
        "__repr__": lambda it, value, /: f"<{type_name(value)} object>",
        "__str__": lambda it, value, /: it.represent(value),
    },
    with_effects={"__setattr__": _store, "__delattr__": _discard},
) | functions({"__new__": new_instance, "__init_subclass__": lambda it, /, **keywords: None})
OF_TYPE = methods(
    {
        "__init__": lambda it, cls, /, *args, **keywords: None,
        "__repr__": _show_type,
        "__instancecheck__": lambda it, cls, value, /: kinds.derives(value, checked(cls, Class)),
        "__subclasscheck__": lambda it, cls, other, /: type(other) is Class and cls in other.mro,
        "__subclasses__": _subclasses,
        "mro": lambda it, cls, /: it.collect(it.attribute(cls, "__mro__")),
    },
    with_effects={"__call__": _call_type},
) | functions({"__new__": _new_type})
