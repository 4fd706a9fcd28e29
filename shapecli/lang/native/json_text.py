"""`json.dumps` and `json.loads`, for plain data. With anything else, the result is opaque."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Any

from shapecli.lang.builtin.entries import Implementations, functions
from shapecli.lang.errors import exception_class, python_error
from shapecli.lang.values import SCALARS, Opaque, Value, payload

if TYPE_CHECKING:
    from shapecli.lang.interpreter import Interpreter

_DEEPEST = 50
_LAYOUT = frozenset({"indent", "sort_keys", "separators", "ensure_ascii", "allow_nan"})


class _NotPlain(Exception):
    pass


def _plain(it: Interpreter, value: Value, depth: int = 0) -> Any:
    value = payload(value)
    it.tick(10 + depth + (len(value) >> 2 if type(value) is str else 0))
    if type(value) in SCALARS:
        return value
    if depth < _DEEPEST and isinstance(value, (list, tuple)):
        return [_plain(it, item, depth + 1) for item in value]
    if depth < _DEEPEST and type(value) is dict:
        return {_plain(it, key, _DEEPEST): _plain(it, item, depth + 1) for key, item in value.items()}
    raise _NotPlain


def _dumps(it: Interpreter, obj: Value, /, **options: Value) -> Value:
    try:
        layout = {name: _plain(it, option) for name, option in options.items() if name in _LAYOUT}
        if layout.get("indent") not in (None, "\t", *range(17)) or len(str(layout)) > 200 or "cls" in options:
            raise _NotPlain
        return json.dumps(_plain(it, obj), **layout)
    except (_NotPlain, TypeError, ValueError):
        return it.call(Opaque("json.dumps", "shapecli models for plain data only"), [obj])


def _loads(it: Interpreter, s: Value, /, **options: Value) -> Value:
    if type(s) is not str or options:
        return it.call(Opaque("json.loads", "shapecli models for plain text only"), [s])
    it.tick(4 * len(s))
    try:
        return json.loads(s)
    except (ValueError, RecursionError) as error:
        raise python_error("ValueError", f"bad JSON: {error}") from None


_FUNCTIONS: Implementations = {"dumps": _dumps, "loads": _loads}
MEMBERS: dict[str, Value] = {**functions(_FUNCTIONS), "JSONDecodeError": exception_class("ValueError")}
