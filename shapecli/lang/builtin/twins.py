"""Each builtin type as a `Class`: the base of its subclasses, and the owner of `dict.get` and the like."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from typing import TYPE_CHECKING

from shapecli.lang.builtin.arguments import checked, not_applicable
from shapecli.lang.builtin.containers import changing, from_keys, update
from shapecli.lang.builtin.strings import make_table
from shapecli.lang.builtin.tables import BUILTINS, METHODS
from shapecli.lang.errors import python_error
from shapecli.lang.runtime import comparisons, operators, subscripts
from shapecli.lang.runtime.protocols import as_key, call_special, collect, truth
from shapecli.lang.values import MISSING, OBJECT, Builtin, Class, Instance, Value, is_foreign, payload

if TYPE_CHECKING:
    from shapecli.lang.interpreter import Interpreter

_MUTABLE = (dict, list, set)


@cache
def twin_of(kind: type) -> Class:
    functions = {name: found.fn for name, found in METHODS.get(kind, {}).items()}
    functions |= {name: fn for name, fn in _special_methods().items() if getattr(kind, name, None)}
    attrs: dict[str, Value] = {name: _on_payload(kind, name, fn) for name, fn in functions.items()}
    attrs["__new__"] = Builtin(
        lambda it, cls, /, *args, **kwargs: _new(it, kind, cls, args, kwargs), "__new__"
    )
    if kind in _MUTABLE:
        attrs["__hash__"] = None
        attrs["__init__"] = _on_payload(kind, "__init__", changing(update if kind is dict else _fill))
    if kind is dict:
        attrs["__getitem__"] = Builtin(_item_or_missing, "__getitem__", binds=True)
        attrs["fromkeys"] = Builtin(from_keys, "fromkeys")
    if kind is list:
        attrs["__iadd__"] = Builtin(_extended, "__iadd__", binds=True, pure=False)
    if kind is str:
        attrs["maketrans"] = Builtin(make_table, "maketrans")
        attrs["__str__"] = _on_payload(kind, "__str__", lambda it, text: text)
    twin = Class(kind.__name__, (OBJECT,), attrs)
    twin.payload_type = kind
    return twin


def _on_payload(kind: type, name: str, function: Callable[..., Value]) -> Builtin:
    def apply(it: Interpreter, receiver: Value, /, *args: Value, **kwargs: Value) -> Value:
        value = payload(receiver)
        if kind in (int, float) and value is not receiver and is_foreign(value):
            if not name.startswith("__"):
                return it.call(it.attribute(value, name), args, kwargs)
        elif not isinstance(value, kind):
            raise not_applicable(value)
        return function(it, value, *args, **kwargs)

    return Builtin(apply, name, binds=True, pure=kind not in _MUTABLE)


def _new(it: Interpreter, kind: type, cls: Value, args: Sequence[Value], kwargs: dict[str, Value]) -> Value:
    if cls is not kind and (type(cls) is not Class or cls.payload_type is not kind):
        raise python_error("TypeError", f"{kind.__name__}.__new__ needs a subclass of {kind.__name__}")
    value = kind() if kind in _MUTABLE else it.call(kind, args, kwargs)
    # A symbolic integer cannot be a payload, and an unknown one stays unknown.
    value = as_key(it, value) if kind is int else value
    if type(cls) is not Class:
        return value
    if type(value) is not kind and not (kind is float and is_foreign(value)):
        raise not_applicable(value)
    return Instance(cls, value)


def _fill(it: Interpreter, container: list[Value] | set[Value], values: Value = (), /) -> None:
    items = it.call(type(container), [collect(it, values)])
    container.clear()
    if isinstance(container, list):
        container.extend(checked(items, list))
    else:
        container.update(checked(items, set))


def _extended(it: Interpreter, receiver: Value, more: Value, /) -> Value:
    operators.augmented(it, "+", checked(payload(receiver), list), more)
    return receiver


def _item_or_missing(it: Interpreter, receiver: Value, key: Value, /) -> Value:
    mapping = checked(payload(receiver), dict)
    value = mapping.get(as_key(it, key), MISSING)
    if value is MISSING and type(receiver) is Instance:
        value = call_special(it, receiver, "__missing__", key)
    if value is MISSING:
        raise subscripts.key_error(it, key, mapping)
    return value


def _through(name: str) -> Callable[..., Value]:
    return lambda it, value, /, *args: it.call(BUILTINS[name], [value, *args])


def _operator(apply: Callable[..., Value], symbol: str, reflected: bool) -> Callable[..., Value]:
    def method(it: Interpreter, value: Value, other: Value, /) -> Value:
        if type(other := payload(other)) in (Instance, Class):
            return NotImplemented
        return apply(it, symbol, other, value) if reflected else apply(it, symbol, value, other)

    return method


def _unary(symbol: str) -> Callable[..., Value]:
    return lambda it, value, /: operators.unary(it, symbol, value)


@cache
def _special_methods() -> dict[str, Callable[..., Value]]:
    names = ("len", "iter", "reversed", "repr", "hash", "int", "float", "abs", "round")
    table = {f"__{name}__": _through(name) for name in names}
    table |= {
        "__index__": _through("int"),
        "__bool__": truth,
        "__contains__": comparisons.contains,
        "__getitem__": subscripts.subscript,
        "__setitem__": subscripts.set_subscript,
        "__delitem__": subscripts.delete_subscript,
    }
    for symbol, (name, _) in operators.BINARY.items():
        table[f"__{name}__"] = _operator(operators.try_binary, symbol, False)
        table[f"__r{name}__"] = _operator(operators.try_binary, symbol, True)
    for symbol, (name, _, _) in comparisons.COMPARISONS.items():
        table[name] = _operator(comparisons.try_compare, symbol, False)
    for symbol, entry in operators.UNARY.items():
        table[f"__{entry[0]}__"] = _unary(symbol)
    return table
