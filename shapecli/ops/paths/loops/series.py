"""Lists and tuples of symbolic length.

To interpreted code, a series is an instance of a subclass of `list` or `tuple` whose payload is still
missing. What cannot be done without the items fixes the length, by a choice, and makes it an ordinary one.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any, TypeGuard

from shapecli import codes
from shapecli.lang import MISSING, Class, Instance, Interpreter, Value, fields_of, plain
from shapecli.lang.builtin.twins import twin_of
from shapecli.lang.runtime.protocols import reserve
from shapecli.lang.values import Builtin
from shapecli.symbolic import Cond, Origin, ShapeEnv, Size, SymInt, both, total
from shapecli.tuples import NamedTuple

if TYPE_CHECKING:
    from shapecli.ops.host.primitives import RuleContext

_PARTS = "<parts>"


class Counted(NamedTuple):
    """Items that are made on demand."""

    length: Size
    item: Callable[[Size], Value]
    is_uniform: bool = False  # all have the same shapes
    origin: Origin | None = None


def single(value: Value) -> Counted:
    return Counted(1, lambda position: value, True)


def is_series(value: Value) -> TypeGuard[Instance]:
    return type(value) is Instance and value.payload is MISSING and _PARTS in value.attrs


def parts_of(value: Value) -> tuple[Counted, ...]:
    """Of a series, or of any other list or tuple."""
    if is_series(value):
        parts: Any = value.attrs[_PARTS]
        return tuple(parts)
    items: Any = value.payload if type(value) is Instance else value
    return tuple(map(single, items))


def new_series(context: RuleContext, kind: type, parts: Sequence[Counted]) -> Instance:
    """Whoever makes a run's first one must see to `joining.expect_series`."""
    series = Instance(_class_of(kind))
    series.attrs[_PARTS] = tuple(part._replace(origin=part.origin or context.env.origin()) for part in parts)
    return series


def choose(env: ShapeEnv, condition: Cond) -> bool:
    return env.choices.unwritten(lambda: env.branch(condition))


def as_counted(env: ShapeEnv, parts: Sequence[Counted]) -> Counted:
    def item(position: Size) -> Value:
        for part in parts[:-1]:
            if choose(env, position < part.length):
                return part.item(env.simplify(position))
            position -= part.length
        return parts[-1].item(env.simplify(position))

    return Counted(env.simplify(total([part.length for part in parts])), item)


def fixed(it: Interpreter, value: Value) -> Value:
    """The value itself, unless it is a series. That gets its items, and they are returned."""
    if not is_series(value):
        return value
    env, parts = _context(it).env, parts_of(value)
    outer, made_at = env.origin, next(p.origin for p in parts if type(p.length) is not int or p is parts[-1])
    env.origin = (lambda: made_at) if made_at and it.frame.back is None else outer
    try:
        reserve(it, env.specialize(as_counted(env, parts).length), 100)
        items = [part.item(position) for part in parts for position in range(env.specialize(part.length))]
    finally:
        env.origin = outer
    if it.journal is not None:
        it.journal.whole(value)
    value.payload = items if value.cls.payload_type is list else tuple(items)
    return value.payload


def fix_all(it: Interpreter, values: Iterable[Value]) -> None:
    """Wherever they stand in lists, dicts and records."""
    pending, seen = list(values), set()
    while pending:
        value = pending.pop()
        if id(value) not in seen:
            seen.add(id(value))
            inner = fields_of(value) or plain(fixed(it, value))
            if isinstance(inner, (dict, list, tuple)):
                pending += inner.values() if isinstance(inner, dict) else inner


def _context(it: Any) -> RuleContext:
    context: RuleContext = it.host.rule_context
    return context


def _set_parts(it: Interpreter, series: Instance, parts: Sequence[Counted]) -> None:
    if it.journal is not None:
        it.journal.part(series.attrs, _PARTS)
    series.attrs[_PARTS] = tuple(parts)


def _length(it: Interpreter, series: Instance) -> Value:
    return as_counted(_context(it).env, parts_of(series)).length


def _item(it: Interpreter, series: Instance, key: Value) -> Value:
    context = _context(it)
    if key == slice(None, None, -1):
        return new_series(context, series.cls.payload_type or list, reversed_parts(parts_of(series)))
    if not isinstance(key, (int, SymInt)):
        return NotImplemented
    whole = as_counted(context.env, parts_of(series))
    position = key + whole.length if choose(context.env, key < 0) else key
    is_inside = both(position >= 0, position < whole.length)
    message = f"IndexError: there is no item {key} among {whole.length}"
    it.host.require(is_inside, lambda: message, codes.INVALID_ARGUMENT)
    return whole.item(position)


def reversed_parts(parts: Sequence[Counted]) -> list[Counted]:
    def backwards(part: Counted) -> Counted:
        return part._replace(item=lambda position: part.item(part.length - 1 - position))

    return [backwards(part) for part in reversed(parts)]


def _is_like(series: Instance, other: Value) -> bool:
    kind = series.cls.payload_type
    return type(other) is kind or (type(other) is Instance and other.cls.payload_type is kind)


def _added(it: Interpreter, series: Instance, other: Value, *, before: bool = False) -> Value:
    if not _is_like(series, other):
        return NotImplemented
    first, second = (other, series) if before else (series, other)
    return new_series(_context(it), series.cls.payload_type or list, parts_of(first) + parts_of(second))


_WITHOUT_ITEMS: dict[str, Callable[..., Value]] = {
    "__len__": _length,
    "__bool__": lambda it, series: choose(_context(it).env, _length(it, series) > 0),  # type: ignore[operator]
    "__getitem__": _item,
    "__add__": _added,
    "__radd__": lambda it, series, other: _added(it, series, other, before=True),
    "append": lambda it, series, value: _set_parts(it, series, [*parts_of(series), single(value)]),
    "reverse": lambda it, series: _set_parts(it, series, reversed_parts(parts_of(series))),
}


def _method(name: str, ordinary: Builtin) -> Builtin:
    def call(it: Interpreter, receiver: Value, /, *args: Value, **kwargs: Value) -> Value:
        if name in _WITHOUT_ITEMS and is_series(receiver):
            result = _WITHOUT_ITEMS[name](it, receiver, *args, **kwargs)
            if result is not NotImplemented:
                return result
        fixed(it, receiver)
        return ordinary.fn(
            it, receiver, *[fixed(it, arg) if name[0] == "_" else arg for arg in args], **kwargs
        )

    return Builtin(call, name, binds=True, pure=False)


@cache
def _class_of(kind: type) -> Class:
    twin = twin_of(kind)
    methods = {name: found for name, found in twin.attrs.items() if type(found) is Builtin and found.binds}
    methods.setdefault("__bool__", Builtin(lambda it, done: bool(done.payload), "__bool__"))
    methods.setdefault(
        "__radd__", Builtin(lambda it, done, other: it.binary("+", other, done.payload), "__radd__")
    )
    return Class(kind.__name__, (twin,), {name: _method(name, found) for name, found in methods.items()})
