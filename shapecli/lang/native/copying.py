"""The `copy` module. Models clone whole layers with it, so it is written in real Python for speed."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from shapecli.lang.builtin.arguments import checked
from shapecli.lang.runtime.protocols import as_key, call_special, mapping_items
from shapecli.lang.values import MISSING, SCALARS, Builtin, Instance, Method, is_foreign

if TYPE_CHECKING:
    from shapecli.lang.interpreter import Interpreter

_MUTABLE = (list, dict, set)


def _by_host(it: Interpreter, value: Any, name: str, *args: Any) -> Any:
    return it.call(it.attribute(value, name), args) if it.host.has_attribute(value, name) else value


def _restore(it: Interpreter, clone: Instance, original: Instance, convert: Callable[[Any], Any]) -> Instance:
    state = call_special(it, original, "__getstate__")
    state = convert(original.attrs if state is MISSING else state)
    if call_special(it, clone, "__setstate__", state) is MISSING and state is not None:
        clone.attrs.update(mapping_items(it, state))
    return clone


def _copy(it: Interpreter, x: Any) -> Any:
    if type(x) in _MUTABLE:
        it.tick(4 * len(x))
        return x.copy()
    if type(x) is not Instance:
        return _by_host(it, x, "__copy__") if is_foreign(x) else x
    if (clone := call_special(it, x, "__copy__")) is not MISSING:
        return clone
    inner = MISSING if x.payload is MISSING else _copy(it, x.payload)
    return _restore(it, Instance(x.cls, inner), x, lambda state: _copy(it, state))


def _deepcopy(it: Interpreter, x: Any, memo: Any = None) -> Any:
    return _deep(it, x, {} if memo is None else checked(memo, (dict,)))


def _deep(it: Interpreter, value: Any, memo: dict[Any, Any]) -> Any:
    if type(value) in SCALARS:
        return value
    if id(value) not in memo:
        it.tick(30)
        memo[id(value)] = _clone(it, value, memo)
        # The original is kept so that its id stays its own.
        memo[-id(value)] = value
    return memo[id(value)]


def _clone(it: Interpreter, value: Any, memo: dict[Any, Any]) -> Any:
    kind = type(value)
    if kind in _MUTABLE:
        memo[id(value)] = kind()
        return _fill(it, memo[id(value)], value, memo)
    if isinstance(value, tuple):
        parts = _fill(it, [], value, memo)
        return value if all(new is old for new, old in zip(parts, value)) else tuple(parts)
    if kind is Method:
        return Method(value.function, _deep(it, value.receiver, memo))
    if kind is not Instance:
        return _by_host(it, value, "__deepcopy__", memo) if is_foreign(value) else value
    if (custom := call_special(it, value, "__deepcopy__", memo)) is not MISSING:
        return custom
    inner = value.payload
    if type(inner) in _MUTABLE:
        memo[id(value)] = twin = Instance(value.cls, type(inner)())
        _fill(it, twin.payload, inner, memo)
    else:
        parts = tuple(_fill(it, [], inner, memo)) if type(inner) is tuple else inner
        memo[id(value)] = twin = Instance(value.cls, parts)
    return _restore(it, twin, value, lambda state: _deep(it, state, memo))


def _fill(it: Interpreter, clone: Any, original: Any, memo: dict[Any, Any]) -> Any:
    it.tick(6 * len(original))
    if type(clone) is dict:
        for key, item in list(original.items()):
            clone[key if type(key) is str else as_key(it, _deep(it, key, memo))] = _deep(it, item, memo)
    elif type(clone) is set:
        clone.update([as_key(it, _deep(it, item, memo)) for item in list(original)])
    else:
        clone += [_deep(it, item, memo) for item in list(original)]
    return clone


MEMBERS = {"copy": Builtin(_copy, "copy"), "deepcopy": Builtin(_deepcopy, "deepcopy")}
