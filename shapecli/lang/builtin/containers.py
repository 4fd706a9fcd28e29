"""Lists, tuples, dicts and sets."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from shapecli.lang.builtin.iteration import sorted_list
from shapecli.lang.builtin.registry import constructor, method
from shapecli.lang.errors import Abandon, python_error, too_long
from shapecli.lang.runtime.comparisons import same
from shapecli.lang.runtime.protocols import as_key, collect, index, mapping_items, reserve, truth
from shapecli.lang.runtime.subscripts import key_error
from shapecli.lang.values import DICT_KEYS, MISSING, UNKNOWN, Instance
from shapecli.limits import SEQUENCE_LENGTH

if TYPE_CHECKING:
    from shapecli.lang.interpreter import Interpreter

constructor(list)(lambda it, values=(), /: collect(it, values))
constructor(tuple)(lambda it, values=(), /: values if type(values) is tuple else tuple(collect(it, values)))


def _keys(it: Interpreter, values: Any) -> list[Any]:
    keys = [as_key(it, value) for value in collect(it, values)]
    it.tick(6 * len(keys) + 10)
    return keys


constructor(set)(lambda it, values=(), /: set(_keys(it, values)))
constructor(frozenset)(lambda it, values=(), /: frozenset(_keys(it, values)))


@constructor(dict)
def _dict(it: Interpreter, source: Any = MISSING, /, **named: Any) -> dict[Any, Any]:
    result: dict[Any, Any] = {}
    update(it, result, source, **named)
    return result


@method("update", dict, pure=False)
def update(it: Interpreter, mapping: dict[Any, Any], source: Any = MISSING, /, **named: Any) -> None:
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


method("keys", dict)(lambda it, mapping: mapping.keys())
method("values", dict)(lambda it, mapping: mapping.values())
method("items", dict)(lambda it, mapping: mapping.items())
method("get", dict)(lambda it, mapping, key, default=None, /: mapping.get(as_key(it, key), default))
method("popitem", dict)(lambda it, mapping: mapping.popitem())
method("clear", dict, list, set)(lambda it, container: container.clear())


@method("setdefault", dict, pure=False)
def _setdefault(it: Interpreter, mapping: dict[Any, Any], key: Any, default: Any = None, /) -> Any:
    return mapping.setdefault(as_key(it, key), default)


@method("pop", dict, pure=False)
def _pop_key(it: Interpreter, mapping: dict[Any, Any], key: Any, default: Any = MISSING, /) -> Any:
    value = mapping.pop(as_key(it, key), default) if mapping else default
    if value is MISSING:
        raise key_error(it, key, mapping)
    return value


def from_keys(it: Interpreter, keys: Any, value: Any = None, /) -> dict[Any, Any]:
    return dict.fromkeys(_keys(it, keys), value)


@method("copy", dict, list, set, frozenset)
def _copy(it: Interpreter, container: Any) -> Any:
    it.tick(len(container) * (1 if type(container) is list else 6))
    return container.copy()


@method("append", list, pure=False)
def _append(it: Interpreter, values: list[Any], value: Any, /) -> None:
    if len(values) >= SEQUENCE_LENGTH:
        raise too_long()
    values.append(value)


@method("extend", list, pure=False)
def _extend(it: Interpreter, values: list[Any], more: Any, /) -> None:
    try:
        added = collect(it, more)
    except Abandon:
        added = [UNKNOWN]
    reserve(it, len(values) + len(added), 0)
    values += added


@method("insert", list, pure=False)
def _insert(it: Interpreter, values: list[Any], position: Any, value: Any, /) -> None:
    reserve(it, len(values) + 1, 0)
    it.tick(len(values) >> 5)
    values.insert(index(it, position), value)


@method("pop", list, pure=False)
def _pop(it: Interpreter, values: list[Any], position: Any = -1, /) -> Any:
    position = index(it, position)
    it.tick(0 if position == -1 else len(values) >> 5)
    return values.pop(position)


@method("index", list, tuple, range)
def _index(it: Interpreter, values: Any, wanted: Any, start: Any = 0, stop: Any = None, /) -> int:
    for position in range(len(values))[index(it, start) : None if stop is None else index(it, stop)]:
        it.tick(6)
        if truth(it, same(it, values[position], wanted)):
            return position
    raise python_error("ValueError", f"{it.represent(wanted)[:100]} is not in the sequence")


@method("count", list, tuple, range)
def _count(it: Interpreter, values: Any, wanted: Any, /) -> int:
    it.tick(6 * len(values))
    return sum(truth(it, same(it, value, wanted)) for value in list(values))


@method("remove", list, pure=False)
def _remove(it: Interpreter, values: list[Any], value: Any, /) -> None:
    it.tick(len(values) >> 5)
    del values[_index(it, values, value)]


@method("reverse", list)
def _reverse(it: Interpreter, values: list[Any]) -> None:
    it.tick(len(values) >> 3)
    values.reverse()


@method("sort", list, pure=False)
def _sort(it: Interpreter, values: list[Any], *, key: Any = None, reverse: Any = False) -> None:
    values[:] = sorted_list(it, values, key=key, reverse=reverse)


method("add", set, pure=False)(lambda it, members, value, /: members.add(as_key(it, value)))
method("discard", set, pure=False)(lambda it, members, value, /: members.discard(as_key(it, value)))
method("pop", set)(lambda it, members: members.pop())


@method("remove", set, pure=False)
def _remove_member(it: Interpreter, members: set[Any], value: Any, /) -> None:
    key = as_key(it, value)
    if key not in members:
        raise key_error(it, key)
    members.remove(key)


def _set_method(name: str, *owners: type, pure: bool = True) -> None:
    @method(name, *owners, pure=pure)
    def apply(it: Interpreter, members: Any, *others: Any) -> Any:
        it.tick(len(members) * (6 if pure else 1) * max(len(others), 1))
        result = getattr(members, name)(*[_keys(it, other) for other in others])
        reserve(it, len(result if isinstance(result, set | frozenset) else members), 0)
        return result


for _name in ("union", "intersection", "difference", "symmetric_difference", "issubset", "issuperset"):
    _set_method(_name, set, frozenset)
for _name in ("update", "intersection_update", "difference_update", "symmetric_difference_update"):
    _set_method(_name, set, pure=False)
_set_method("isdisjoint", set, frozenset, DICT_KEYS)
