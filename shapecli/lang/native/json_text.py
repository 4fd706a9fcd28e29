"""`json.dumps`, `load` and `loads`, for plain data. With anything else, the result is opaque."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Any

from shapecli.lang.builtin.entries import Implementations, functions
from shapecli.lang.errors import exception_class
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
    from shapecli.lang.native.parsers import parse

    if type(s) is Opaque:
        return s.result()
    hook, pairs_hook = options.pop("object_hook", None), options.pop("object_pairs_hook", None)
    if type(s) not in (str, bytes) or any(option is not None for option in options.values()):
        return it.call(Opaque("json.loads", "shapecli models for plain text only"), [s])
    value = parse(it, "JSON", s, exception_class("ValueError"))
    return value if hook is pairs_hook is None else _hooked(it, value, hook, pairs_hook)


def _hooked(it: Interpreter, value: Value, hook: Value, pairs_hook: Value) -> Value:
    if type(value) is list:
        return [_hooked(it, item, hook, pairs_hook) for item in value]
    if type(value) is not dict:
        return value
    pairs = [(key, _hooked(it, item, hook, pairs_hook)) for key, item in value.items()]
    return it.call(hook, [dict(pairs)]) if pairs_hook is None else it.call(pairs_hook, [pairs])


def _load(it: Interpreter, fp: Value, /, **options: Value) -> Value:
    if type(fp) is Opaque:
        return it.call(Opaque("json.load", "is given a file that shapecli cannot read"), [fp])
    return _loads(it, it.call(it.attribute(fp, "read"), ()), **options)


_FUNCTIONS: Implementations = {"dumps": _dumps, "loads": _loads, "load": _load}
MEMBERS: dict[str, Value] = {**functions(_FUNCTIONS), "JSONDecodeError": exception_class("ValueError")}
