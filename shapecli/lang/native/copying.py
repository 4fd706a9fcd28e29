"""The `copy` module. Models clone whole layers with it, so it is written in real Python for speed."""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import TYPE_CHECKING, Any

from shapecli.lang.builtin.arguments import checked
from shapecli.lang.runtime.protocols import as_key, call_special, mapping_items
from shapecli.lang.values import MISSING, SCALARS, Builtin, Instance, Method, Mutable, Value, is_foreign

if TYPE_CHECKING:
    from shapecli.lang.interpreter import Interpreter

_MUTABLE = (list, dict, set)


def _by_host(it: Interpreter, value: Value, name: str, *args: Value) -> Value:
    return it.call(it.attribute(value, name), args) if it.host.has_attribute(value, name) else value


def _restore(
    it: Interpreter, clone: Instance, original: Instance, convert: Callable[[Value], Value]
) -> Instance:
    state = call_special(it, original, "__getstate__")
    state = convert(original.attrs if state is MISSING else state)
    if call_special(it, clone, "__setstate__", state) is MISSING and state is not None:
        attrs: dict[Any, Value] = clone.attrs  # a program can put any key in a `__dict__`
        attrs.update(mapping_items(it, state))
    return clone


def _copy(it: Interpreter, x: Value) -> Value:
    if isinstance(x, _MUTABLE):
        it.tick(4 * len(x))
        return x.copy()
    if type(x) is not Instance:
        return _by_host(it, x, "__copy__") if is_foreign(x) else x
    if (clone := call_special(it, x, "__copy__")) is not MISSING:
        return clone
    inner = MISSING if x.payload is MISSING else _copy(it, x.payload)
    return _restore(it, Instance(x.cls, inner), x, lambda state: _copy(it, state))


def _deepcopy(it: Interpreter, x: Value, memo: Value = None) -> Value:
    return _deep(it, x, {} if memo is None else checked(memo, dict))


def _deep(it: Interpreter, value: Value, memo: dict[Value, Value]) -> Value:
    if type(value) in SCALARS:
        return value
    if id(value) not in memo:
        it.tick(30)
        memo[id(value)] = _clone(it, value, memo)
        # The original is kept so that its id stays its own.
        memo[-id(value)] = value
    return memo[id(value)]


def _clone(it: Interpreter, value: Value, memo: dict[Value, Value]) -> Value:
    if isinstance(value, _MUTABLE):
        memo[id(value)] = clone = type(value)()
        _fill(it, clone, value, memo)
        return clone
    if isinstance(value, tuple):
        parts = _deep_items(it, value, memo)
        return value if all(new is old for new, old in zip(parts, value)) else tuple(parts)
    if type(value) is Method:
        return Method(value.function, _deep(it, value.receiver, memo))
    if type(value) is not Instance:
        return _by_host(it, value, "__deepcopy__", memo) if is_foreign(value) else value
    if (custom := call_special(it, value, "__deepcopy__", memo)) is not MISSING:
        return custom
    inner = value.payload
    if isinstance(inner, _MUTABLE):
        clone = type(inner)()
        memo[id(value)] = twin = Instance(value.cls, clone)
        _fill(it, clone, inner, memo)
    else:
        inner = tuple(_deep_items(it, inner, memo)) if type(inner) is tuple else inner
        memo[id(value)] = twin = Instance(value.cls, inner)
    return _restore(it, twin, value, lambda state: _deep(it, state, memo))


def _fill(it: Interpreter, clone: Mutable, original: Mutable, memo: dict[Value, Value]) -> None:
    if isinstance(clone, dict):
        for key, item in mapping_items(it, original):
            clone[key if type(key) is str else as_key(it, _deep(it, key, memo))] = _deep(it, item, memo)
    elif isinstance(clone, set):
        clone.update([as_key(it, item) for item in _deep_items(it, original, memo)])
    else:
        clone += _deep_items(it, original, memo)


def _deep_items(it: Interpreter, items: Collection[Value], memo: dict[Value, Value]) -> list[Value]:
    it.tick(6 * len(items))
    return [_deep(it, item, memo) for item in list(items)]


MEMBERS = {"copy": Builtin(_copy, "copy"), "deepcopy": Builtin(_deepcopy, "deepcopy")}
