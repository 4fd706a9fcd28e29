"""`type`, `isinstance`, `issubclass`, `callable`, and a class's own fields."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from shapecli.lang.errors import python_error, unsupported
from shapecli.lang.runtime.protocols import call_special, truth, type_name
from shapecli.lang.values import (
    FUNCTIONS,
    MISSING,
    OBJECT,
    OWN_TYPES,
    TYPE,
    UNKNOWN,
    VAGUE,
    Class,
    Function,
    Instance,
    Object,
    Opaque,
    Value,
    is_foreign,
)

if TYPE_CHECKING:
    from shapecli.lang.interpreter import Interpreter


def type_of(it: Interpreter, value: Value) -> Value:
    kind = type(value)
    if isinstance(value, Object):
        return value.cls
    if kind in VAGUE:
        return value
    if kind in OWN_TYPES:
        return TYPE if type(value) is type else kind
    answer = it.host.builtin("type", [value])
    if answer is not NotImplemented:
        return answer
    if isinstance(value, tuple):
        return tuple
    raise unsupported(f"`type` of a {type_name(value)}")


def _any_of(
    it: Interpreter,
    test: Callable[[Interpreter, Value, Value], Value],
    value: Value,
    kinds: tuple[Value, ...],
) -> Value:
    it.tick(3 * len(kinds) + (30 if tuple in map(type, kinds) else 0))
    result: Value = False
    for kind in kinds:
        answer = test(it, value, type(None) if kind is None else kind)
        if answer is True:
            return True
        if answer is not False:
            result = answer
    return result


def is_instance(it: Interpreter, value: Value, kind: Value, /) -> Value:
    value_kind = type(value)
    if value_kind is kind or kind is OBJECT:
        return True
    if value_kind in VAGUE:
        if type(value) is not Opaque or not it.frame.function.code.internal:
            return value
        # A class of our library may say what is lost if the answer is wrong.
        loss = kind.attrs.get("_lost_if_unread", "") if type(kind) is Class else ""
        it.trust.value(value, f"not to be a `{_first_name(it, kind)}`", it.describe(loss))
        return False
    if type(kind) is tuple:
        return _any_of(it, is_instance, value, kind)
    if type(kind) is type:
        if type(value) is Instance:
            # numpy's integers extend `int` only so that ops can take them.
            hides = value.cls.payload_type is kind and not it.frame.function.code.internal
            return value.cls.payload_type is kind and not (
                hides and value.cls.lookup("__hides_base__") is True
            )
        if value_kind in OWN_TYPES or (kind is tuple and isinstance(value, tuple)):
            return isinstance(value, kind)
    elif isinstance(kind, Object):
        if isinstance(value, Object) and value.cls is kind:
            return True
        if type(kind.cls.lookup("__instancecheck__")) is Function:
            answer = call_special(it, kind, "__instancecheck__", value)
            return answer if type(answer) in VAGUE else truth(it, answer)
        if type(kind) is Class and not (kind is TYPE and is_foreign(value)):
            return derives(value, kind)
        if kind is TYPE:
            return it.host.is_instance(value, type) is True
    elif type(kind) in VAGUE:
        return _has_unknown_base(value.cls if type(value) is Instance else OBJECT, kind)
    if type(kind) is not type and not is_foreign(kind):
        raise python_error("TypeError", "the second argument of isinstance() must be a class or a tuple")
    answer = it.host.is_instance(value, kind)
    return False if answer is NotImplemented else answer


def _first_name(it: Interpreter, kind: Value) -> str:
    while type(kind) is tuple and kind:
        kind = kind[0]
    name = it.find_attribute(kind, "__name__")
    return it.describe(kind if name is MISSING else name)


def derives(value: Value, cls: Class) -> bool:
    """`isinstance` without the metaclass's say."""
    return cls in value.cls.mro if isinstance(value, Object) else cls is TYPE and type(value) is type


def _has_unknown_base(cls: Class, base: Value) -> Value:
    if type(base) is not Opaque:
        return UNKNOWN
    if not cls.unknown_bases:
        return False
    return any(known.origin == base.origin for known in cls.unknown_bases) or base


def is_subclass(it: Interpreter, cls: Value, kind: Value, /) -> Value:
    if type(cls) in VAGUE:
        return cls
    if type(kind) is tuple:
        return _any_of(it, is_subclass, cls, kind)
    if type(cls) not in (Class, type) and not is_foreign(cls):
        raise python_error("TypeError", "the first argument of issubclass() must be a class")
    if cls is kind or kind is OBJECT:
        return True
    if type(kind) in VAGUE:
        return _has_unknown_base(cls if type(cls) is Class else OBJECT, kind)
    if isinstance(kind, Object) and type(kind.cls.lookup("__subclasscheck__")) is Function:
        return truth(it, call_special(it, kind, "__subclasscheck__", cls))
    if type(cls) is Class:
        return any(base is kind for base in cls.mro) or (cls.payload_type is kind and kind is not None)
    return type(cls) is type and type(kind) is type and issubclass(cls, kind)


def is_callable(it: Interpreter, value: Value, /) -> Value:
    if type(value) in VAGUE:
        return value
    if type(value) is Instance:
        if value.cls.lookup("__call__") is not MISSING:
            return True
        return value.cls.unknown_bases[0] if value.cls.unknown_bases else False
    if is_foreign(value):
        return it.host.is_callable(value) is True
    return type(value) in FUNCTIONS or type(value) is Class or type(value) is type


def class_field(it: Interpreter, cls: Class, name: str) -> Value:
    """The attributes that every class has."""
    if name == "__name__":
        return cls.name
    if name == "__qualname__":
        return cls.attrs.get(name, cls.name)
    if name == "__class__":
        return cls.cls
    if name == "__dict__":
        it.tick(6 * len(cls.attrs))
        return dict(cls.attrs)
    if name in ("__mro__", "__bases__"):
        it.tick(len(cls.mro))
        return tuple(map(_visible, cls.mro if name == "__mro__" else cls.bases))
    if name == "__base__":
        return _visible(cls.bases[0]) if cls.bases else None
    if name == "__annotations__":
        return cls.attrs.get(name, {})
    if name == "__module__":
        return cls.attrs.get(name, "builtins")
    return MISSING


def _visible(cls: Class) -> Value:
    """The class as programs know it: a twin is Python's own type."""
    return cls.payload_type if cls.payload_type and cls.interpreter is None else cls
