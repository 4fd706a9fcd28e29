"""`object`, `type`, exceptions, and the builtins that inspect objects."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from shapecli.lang.builtin.registry import BUILTINS, builtin, method
from shapecli.lang.errors import BASE_EXCEPTION, python_error, unsupported
from shapecli.lang.runtime import attributes, kinds
from shapecli.lang.runtime.calls import instantiate
from shapecli.lang.runtime.operators import negation
from shapecli.lang.runtime.protocols import call_special, give_up, type_name
from shapecli.lang.values import (
    MISSING,
    OBJECT,
    OBJECTS,
    TYPE,
    VAGUE,
    Class,
    Function,
    Instance,
    Module,
    Opaque,
    Super,
    is_foreign,
    payload,
    vaguest,
)

if TYPE_CHECKING:
    from shapecli.lang.interpreter import Interpreter

BUILTINS.update(object=OBJECT, type=TYPE)
builtin("isinstance")(kinds.is_instance)
builtin("issubclass")(kinds.is_subclass)
builtin("callable")(kinds.is_callable)
builtin("id")(lambda it, value, /: id(value))


def _name(value: Any) -> str:
    name = payload(value)
    if type(name) in VAGUE:
        raise give_up(name, "the name of an attribute")
    if type(name) is not str:
        raise python_error("TypeError", f"an attribute's name must be a string, not '{type_name(value)}'")
    return name


def checked(value: Any, kinds: Any = OBJECTS) -> Any:
    """The receiver of a builtin method that was called through its class."""
    if type(value) in VAGUE:
        raise give_up(value, "this call")
    if type(value) not in kinds:
        raise python_error("TypeError", f"this method does not apply to a '{type_name(value)}' object")
    return value


@builtin("getattr")
def _getattr(it: Interpreter, value: Any, name: Any, default: Any = MISSING, /) -> Any:
    if default is MISSING:
        return attributes.attribute(it, value, _name(name))
    found = attributes.find_attribute(it, value, _name(name))
    return default if found is MISSING else found


@builtin("hasattr")
def _hasattr(it: Interpreter, value: Any, name: Any, /) -> Any:
    if type(value) is Opaque and it.frame.function.code.internal:
        return False
    return vaguest(value) or attributes.find_attribute(it, value, _name(name)) is not MISSING


@builtin("setattr", pure=False)
def _setattr(it: Interpreter, value: Any, name: Any, new: Any, /) -> None:
    attributes.set_attribute(it, value, _name(name), new)


@builtin("delattr", pure=False)
def _delattr(it: Interpreter, value: Any, name: Any, /) -> None:
    attributes.delete_attribute(it, value, _name(name))


@builtin("vars")
def _vars(it: Interpreter, value: Any, /) -> Any:
    return attributes.attribute(it, checked(value, (Instance, Class, Module, Function)), "__dict__")


@builtin("dir")
def _dir(it: Interpreter, value: Any, /) -> Any:
    if is_foreign(value) and it.host.has_attribute(value, "__dir__"):
        return it.call(it.attribute(value, "__dir__"), [])
    if is_foreign(value) or type(value) not in (Instance, Class, Module):
        return vaguest(value) or Opaque("dir", "is not modelled for this value", derived=True)
    names = call_special(it, value, "__dir__") if type(value) is Instance else MISSING
    return it.call(
        BUILTINS["sorted"], [set(attributes.attribute_names(value)) if names is MISSING else names]
    )


@builtin("super")
def _super(it: Interpreter, after: Any, receiver: Any, /) -> Any:
    if vague := vaguest(after, receiver):
        return vague
    if type(receiver) in OBJECTS and type(after) is Class:
        if after in receiver.cls.mro or (type(receiver) is Class and after in receiver.mro):
            return Super(after, receiver)
    elif is_foreign(receiver):
        raise unsupported(f"`super` of a {type_name(receiver)}")
    raise python_error("TypeError", "super(cls, obj): obj must be an instance or a subclass of cls")


@method("__new__", OBJECT, binds=False)
def _new(it: Interpreter, cls: Any, /, *args: Any, **kwargs: Any) -> Instance:
    if checked(cls, (Class,)).payload_type is not None or TYPE in cls.mro:
        raise python_error("TypeError", f"object.__new__ cannot make a {cls.name}")
    abstract = cls.attrs.get("__abstractmethods__")
    if type(abstract) is frozenset and abstract:
        names = ", ".join(sorted(map(it.describe, abstract)))
        raise python_error("TypeError", f"the abstract class {cls.name} lacks these methods: {names}")
    return Instance(cls)


@method("__init__", OBJECT)
def _init(it: Interpreter, value: Any, /, *args: Any, **kwargs: Any) -> None:
    if (args or kwargs) and type(value) is Instance and value.payload is MISSING:
        raise python_error("TypeError", "object.__init__() takes no arguments")


@method("__getattribute__", OBJECT)
def _getattribute(it: Interpreter, value: Any, name: Any, /) -> Any:
    found = attributes.find_stored(it, checked(value, (Instance,)), _name(name))
    return attributes.absent(it, value, name) if found is MISSING else found


@method("__setattr__", OBJECT, pure=False)
def _store(it: Interpreter, value: Any, name: Any, new: Any, /) -> None:
    attributes.store(it, checked(value), _name(name), new)


@method("__delattr__", OBJECT, pure=False)
def _discard(it: Interpreter, value: Any, name: Any, /) -> None:
    attributes.discard(it, checked(value), _name(name))


@method("__ne__", OBJECT)
def _differs(it: Interpreter, value: Any, other: Any, /) -> Any:
    equal = call_special(it, checked(value), "__eq__", other)
    return NotImplemented if equal is NotImplemented or equal is MISSING else negation(it, equal)


method("__eq__", OBJECT)(lambda it, value, other, /: value is other or NotImplemented)
method("__hash__", OBJECT)(lambda it, value, /: id(value) >> 4)
method("__repr__", OBJECT)(lambda it, value, /: f"<{type_name(value)} object>")
method("__str__", OBJECT)(lambda it, value, /: it.represent(value))
method("__init_subclass__", OBJECT, binds=False)(lambda it, /, **keywords: None)


@method("__new__", TYPE, binds=False)
def _new_type(it: Interpreter, metaclass: Any, /, *args: Any, **keywords: Any) -> Any:
    if len(args) == 1 and metaclass is TYPE:
        return kinds.type_of(it, args[0])
    if len(args) != 3 or TYPE not in checked(metaclass, (Class,)).mro:
        raise python_error("TypeError", "type() takes one argument or three")
    from shapecli.lang.runtime.classes import new_class

    return vaguest(*args) or new_class(it, metaclass, args[0], args[1], args[2], keywords)


@method("__call__", TYPE, pure=False)
def _call_type(it: Interpreter, cls: Any, /, *args: Any, **kwargs: Any) -> Any:
    return instantiate(it, checked(cls, (Class,)), args, kwargs)


@method("__repr__", TYPE)
def _show_type(it: Interpreter, cls: Any, /) -> str:
    module = checked(cls, (Class,)).attrs.get("__module__")
    return f"<class '{module}.{cls.name}'>" if type(module) is str else f"<class '{cls.name}'>"


method("__init__", TYPE)(lambda it, cls, /, *args, **keywords: None)
method("__instancecheck__", TYPE)(lambda it, cls, value, /: kinds.derives(value, checked(cls, (Class,))))
method("__subclasscheck__", TYPE)(lambda it, cls, other, /: type(other) is Class and cls in other.mro)
method("__subclasses__", TYPE)(lambda it, cls, /: it.collect(checked(cls, (Class,)).subclasses))
method("mro", TYPE)(lambda it, cls, /: it.collect(it.attribute(cls, "__mro__")))


@method("__new__", BASE_EXCEPTION, binds=False)
def _new_exception(it: Interpreter, cls: Any, /, *args: Any, **kwargs: Any) -> Instance:
    exception = _new(it, cls)
    exception.attrs["args"] = args
    return exception


@method("__init__", BASE_EXCEPTION, pure=False)
def _init_exception(it: Interpreter, exception: Any, /, *args: Any, **details: Any) -> None:
    checked(exception, (Instance,)).attrs.update(details, args=args)


def _arguments(it: Interpreter, exception: Any) -> list[Any]:
    return it.collect(checked(exception, (Instance,)).attrs.get("args", ()))


@method("__str__", BASE_EXCEPTION)
def _exception_text(it: Interpreter, exception: Any, /) -> str:
    args = _arguments(it, exception)
    if len(args) != 1:
        return it.represent(tuple(args)) if args else ""
    is_key = any(cls.name == "KeyError" for cls in exception.cls.mro)
    return it.represent(args[0]) if is_key else it.describe(args[0])


@method("__repr__", BASE_EXCEPTION)
def _show_exception(it: Interpreter, exception: Any, /) -> str:
    return f"{type_name(exception)}({it.represent(_arguments(it, exception))[1:-1]})"


@method("__getattr__", BASE_EXCEPTION)
def _exception_field(it: Interpreter, exception: Any, name: Any, /) -> Any:
    args = _arguments(it, exception)
    if name == "value" and any(cls.name == "StopIteration" for cls in exception.cls.mro):
        return args[0] if args else None
    if name in ("__cause__", "__context__", "__traceback__", "name", "errno"):
        return None
    raise python_error("AttributeError", f"'{type_name(exception)}' object has no attribute '{_name(name)}'")


method("with_traceback", BASE_EXCEPTION)(lambda it, exception, traceback, /: exception)
method("add_note", BASE_EXCEPTION)(lambda it, exception, note, /: None)
