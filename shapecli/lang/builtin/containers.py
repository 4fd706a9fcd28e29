"""Lists, tuples, dicts and sets."""

from __future__ import annotations

from _collections_abc import dict_keys
from collections.abc import Callable, Collection, Sequence
from typing import TYPE_CHECKING, Any

from shapecli.lang.builtin.entries import MethodsByType, constructors, methods
from shapecli.lang.builtin.iteration import sorted_list
from shapecli.lang.errors import Abandon, python_error, too_long
from shapecli.lang.journal import WHOLE
from shapecli.lang.runtime.comparisons import same
from shapecli.lang.runtime.protocols import as_key, collect, index, mapping_items, reserve, truth
from shapecli.lang.runtime.subscripts import key_error
from shapecli.lang.values import MISSING, UNKNOWN, Function, Instance, Mutable, Opaque, Value
from shapecli.limits import SEQUENCE_LENGTH

if TYPE_CHECKING:
    from shapecli.lang.interpreter import Interpreter


def changing(method: Callable[..., Any]) -> Callable[..., Any]:
    """For a method that may change any part of its container."""

    def change(it: Interpreter, container: Mutable, /, *args: Value, **kwargs: Value) -> Value:
        if it.journal is not None:
            it.journal.part(container, WHOLE)
        return method(it, container, *args, **kwargs)

    return change


def _before_change(it: Interpreter, container: Mutable, part: Value) -> Value:
    if it.journal is not None:
        it.journal.part(container, part)
    return part


def _keys(it: Interpreter, values: Value) -> list[Value]:
    keys = [as_key(it, value) for value in collect(it, values)]
    it.tick(6 * len(keys) + 10)
    return keys


def _dict(it: Interpreter, source: Value = MISSING, /, **named: Value) -> Value:
    # A stand-in such as `os.environ` may not know its keys, and then neither is its copy known.
    keys = source.cls.lookup("keys") if type(source) is Instance else None
    if type(keys) is Function and keys.code.internal and type(listed := it.call(keys, [source])) is Opaque:
        return listed.result()
    result: dict[Value, Value] = {}
    update(it, result, source, **named)
    return result


def update(it: Interpreter, mapping: dict[Value, Value], source: Value = MISSING, /, **named: Value) -> None:
    if type(source) is dict or (type(source) is Instance and source.cls.lookup("keys") is not MISSING):
        mapping.update(mapping_items(it, source))
    elif source is not MISSING:
        for entry in collect(it, source):
            pair = collect(it, entry)
            if len(pair) != 2:
                raise python_error(
                    "ValueError", f"a dict is made of pairs, but one item has length {len(pair)}"
                )
            it.tick(8)
            mapping[as_key(it, pair[0])] = pair[1]
    mapping.update(named)
    reserve(it, len(mapping), 0)


def _setdefault(it: Interpreter, mapping: dict[Value, Value], key: Value, default: Value = None, /) -> Value:
    return mapping.setdefault(_before_change(it, mapping, as_key(it, key)), default)


def _pop_key(it: Interpreter, mapping: dict[Value, Value], key: Value, default: Value = MISSING, /) -> Value:
    value = default
    if mapping and (key := as_key(it, key)) in mapping:
        _before_change(it, mapping, WHOLE)
        value = mapping.pop(key)
    if value is MISSING:
        raise key_error(it, key, mapping)
    return value


def from_keys(it: Interpreter, keys: Value, value: Value = None, /) -> dict[Value, Value]:
    return dict.fromkeys(_keys(it, keys), value)


def _copy(it: Interpreter, container: Mutable | frozenset[Value]) -> Value:
    it.tick(len(container) * (1 if type(container) is list else 6))
    return container.copy()


def _clear(it: Interpreter, container: Mutable) -> None:
    container.clear()


def _append(it: Interpreter, values: list[Value], value: Value, /) -> None:
    if len(values) >= SEQUENCE_LENGTH:
        raise too_long()
    if it.journal is not None:
        it.journal.part(values, slice(len(values), None))
    values.append(value)


def _extend(it: Interpreter, values: list[Value], more: Value, /) -> None:
    try:
        added = collect(it, more)
    except Abandon:
        added = [UNKNOWN]
    reserve(it, len(values) + len(added), 0)
    _before_change(it, values, slice(len(values), None))
    values += added


def _insert(it: Interpreter, values: list[Value], position: Value, value: Value, /) -> None:
    reserve(it, len(values) + 1, 0)
    it.tick(len(values) >> 5)
    values.insert(index(it, position), value)


def _pop(it: Interpreter, values: list[Value], position: Value = -1, /) -> Value:
    position = index(it, position)
    it.tick(0 if position == -1 else len(values) >> 5)
    _before_change(it, values, slice(max(len(values) - 1, 0), None) if position == -1 else WHOLE)
    return values.pop(position)


def _index(
    it: Interpreter, values: Sequence[Value], wanted: Value, start: Value = 0, stop: Value = None, /
) -> int:
    for position in range(len(values))[index(it, start) : None if stop is None else index(it, stop)]:
        it.tick(6)
        if truth(it, same(it, values[position], wanted)):
            return position
    raise python_error("ValueError", f"{it.represent(wanted)[:100]} is not in the sequence")


def _count(it: Interpreter, values: Sequence[Value], wanted: Value, /) -> int:
    it.tick(6 * len(values))
    return sum(truth(it, same(it, value, wanted)) for value in list(values))


def _remove(it: Interpreter, values: list[Value], value: Value, /) -> None:
    it.tick(len(values) >> 5)
    del values[_index(it, values, value)]


def _reverse(it: Interpreter, values: list[Value]) -> None:
    it.tick(len(values) >> 3)
    values.reverse()


def _sort(it: Interpreter, values: list[Value], *, key: Value = None, reverse: Value = False) -> None:
    values[:] = sorted_list(it, values, key=key, reverse=reverse)


def _remove_member(it: Interpreter, members: set[Value], value: Value, /) -> None:
    key = as_key(it, value)
    if key not in members:
        raise key_error(it, key)
    members.remove(_before_change(it, members, key))


def _set_method(name: str, *, pure: bool = True) -> Callable[..., Value]:
    def apply(it: Interpreter, members: Collection[Value], *others: Value) -> Value:
        it.tick(len(members) * (6 if pure else 1) * max(len(others), 1))
        result = getattr(members, name)(*[_keys(it, other) for other in others])
        reserve(it, len(result if isinstance(result, set | frozenset) else members), 0)
        return result

    return apply


CONSTRUCTORS = constructors(
    {
        list: lambda it, values=(), /: collect(it, values),
        tuple: lambda it, values=(), /: values if type(values) is tuple else tuple(collect(it, values)),
        set: lambda it, values=(), /: set(_keys(it, values)),
        frozenset: lambda it, values=(), /: frozenset(_keys(it, values)),
        dict: _dict,
    }
)
_SET_QUERIES = (
    "union",
    "intersection",
    "difference",
    "symmetric_difference",
    "issubset",
    "issuperset",
    "isdisjoint",
)
_SET_UPDATES = ("update", "intersection_update", "difference_update", "symmetric_difference_update")
_OF_SEQUENCES = methods({"index": _index, "count": _count})
_OF_SETS = methods({"copy": _copy, **{name: _set_method(name) for name in _SET_QUERIES}})
_OF_LIST = methods(
    {"copy": _copy, "clear": changing(_clear), "reverse": changing(_reverse)},
    with_effects={
        "append": _append,
        "extend": _extend,
        "insert": changing(_insert),
        "pop": _pop,
        "remove": changing(_remove),
        "sort": changing(_sort),
    },
)
_OF_SET = methods(
    {"clear": changing(_clear), "pop": changing(lambda it, members: members.pop())},
    with_effects={
        "add": lambda it, members, value, /: members.add(_before_change(it, members, as_key(it, value))),
        "discard": lambda it, members, value, /: members.discard(
            _before_change(it, members, as_key(it, value))
        ),
        "remove": _remove_member,
        **{name: changing(_set_method(name, pure=False)) for name in _SET_UPDATES},
    },
)
_OF_DICT = methods(
    {
        "keys": lambda it, mapping: mapping.keys(),
        "values": lambda it, mapping: mapping.values(),
        "items": lambda it, mapping: mapping.items(),
        "get": lambda it, mapping, key, default=None, /: mapping.get(as_key(it, key), default),
        "popitem": changing(lambda it, mapping: mapping.popitem()),
        "copy": _copy,
        "clear": changing(_clear),
    },
    with_effects={"update": changing(update), "setdefault": _setdefault, "pop": _pop_key},
)
METHODS: MethodsByType = {
    tuple: _OF_SEQUENCES,
    range: _OF_SEQUENCES,
    list: _OF_SEQUENCES | _OF_LIST,
    frozenset: _OF_SETS,
    set: _OF_SETS | _OF_SET,
    dict: _OF_DICT,
    dict_keys: {"isdisjoint": _OF_SETS["isdisjoint"]},
}
