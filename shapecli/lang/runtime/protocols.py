"""Truth, length, integer value, iteration and hashing of any value."""

from __future__ import annotations

from collections.abc import Iterable
from collections.abc import Iterator as PythonIterator
from itertools import islice
from operator import is_
from typing import TYPE_CHECKING

from shapecli.lang.doubts import INEXACT_MARK, require_real_text
from shapecli.lang.errors import Abandon, Raised, python_error, too_long, translated
from shapecli.lang.values import (
    MISSING,
    OBJECT,
    OWN_TYPES,
    SCALARS,
    SIZED,
    SIZED_TYPES,
    UNKNOWN,
    VAGUE,
    Builtin,
    Function,
    Instance,
    Iterator,
    Method,
    Module,
    Native,
    Object,
    Opaque,
    Unknown,
    Value,
    is_foreign,
    payload,
)
from shapecli.limits import SEQUENCE_LENGTH

if TYPE_CHECKING:
    from shapecli.lang.interpreter import Interpreter

_TYPE_NAMES = {
    Function: "function",
    Native: "builtin_function",
    Builtin: "builtin_function",
    Method: "method",
    Module: "module",
}
# Beyond this, integers can be chosen to collide in a dict.
_WELL_HASHED = 1 << 60


def type_name(value: Value) -> str:
    if isinstance(value, Object):
        return value.cls.name
    if type(value) is Iterator:
        return value.name
    kind = type(value)
    return _TYPE_NAMES.get(kind) or str(getattr(kind, "shown_as", kind.__name__))


def give_up(value: Value, need: str) -> Exception:
    """What to raise when an unknown or opaque value is needed."""
    return value.failure(need) if type(value) is Opaque else Abandon()


def call_special(it: Interpreter, value: Object, name: str, *args: Value) -> Value:
    """Calls a special method, which is looked up on the class only; `MISSING` if there is none."""
    method = value.cls.lookup(name)
    if type(method) is Function:
        return it.call(method, [value, *args])
    if method is MISSING or method is None:
        return MISSING
    return it.call(it.bind(method, value, value.cls), args)


def unknown_base(value: Value) -> Opaque | None:
    """A base class that cannot be read, and so may define what the value seems to lack."""
    return value.cls.unknown_bases[0] if type(value) is Instance and value.cls.unknown_bases else None


def truth(it: Interpreter, value: Value) -> bool:
    if type(value) is bool:
        return value
    if type(value) not in OWN_TYPES:
        return bool(value) if isinstance(value, tuple) else it.host.truth(value)
    if isinstance(value, Object):
        answer = call_special(it, value, "__bool__")
        if answer is MISSING:
            answer = call_special(it, value, "__len__")
        return answer is MISSING or truth(it, answer)
    if type(value) in VAGUE:
        # The user sees no branch of our library, only the line that led there.
        raise give_up(value, "this call" if it.frame.function.code.internal else "a branch")
    return value is NotImplemented or bool(value)


def index(it: Interpreter, value: Value) -> int:
    if isinstance(value, int):
        return int(value)
    if type(value) in VAGUE:
        raise give_up(value, "a count or position")
    answer = MISSING
    if is_foreign(value):
        answer = it.host.index(value)
    elif type(value) is Instance:
        answer = call_special(it, value, "__index__")
    if answer is MISSING or answer is NotImplemented:
        raise python_error("TypeError", f"'{type_name(value)}' object cannot be interpreted as an integer")
    return index(it, answer)


def length(it: Interpreter, value: Value, /) -> Value:
    if isinstance(value, SIZED_TYPES) or type(value) is range:
        if type(value) is str:
            require_real_text(value)
        return len(value)
    if type(value) in VAGUE:
        return value
    if isinstance(value, Object):
        answer = call_special(it, value, "__len__")
        if answer is MISSING:
            answer = unknown_base(value) or MISSING
    else:
        answer = MISSING if type(value) in OWN_TYPES else it.host.builtin("len", [value])
    if answer is MISSING or answer is NotImplemented:
        raise python_error("TypeError", f"object of type '{type_name(value)}' has no len()")
    return answer


def iterate(it: Interpreter, value: Value) -> Iterable[Value]:
    """The items of a value. It may be endless: whoever consumes it spends the budget."""
    if isinstance(value, (tuple, list, range)):
        return value
    if type(value) is str:
        require_real_text(value)
        return value
    if type(value) is Iterator:
        return advancing(it, value)
    if isinstance(value, SIZED_TYPES):
        return _while_unchanged(iter(value))
    if type(value) in VAGUE:
        raise give_up(value, "a loop")
    if isinstance(value, Object):
        stream = call_special(it, value, "__iter__")
        if stream is not MISSING:
            return _by_next(it, stream) if type(stream) is Instance else iterate(it, stream)
        if value.cls.lookup("__getitem__") is not MISSING:
            return _by_position(it, value)
        if base := unknown_base(value):
            raise base.failure("a loop")
    elif type(value) not in OWN_TYPES:
        items = it.host.iterate(value)
        if isinstance(items, Unknown):
            raise Abandon
        if items is not NotImplemented:
            return items
    raise python_error("TypeError", f"'{type_name(value)}' object is not iterable")


def advancing(it: Interpreter, stream: Iterator) -> Iterator:
    """Whoever is about to take from an iterator gets it through here."""
    if it.journal is not None:
        it.journal.advance(stream)
    return stream


def _while_unchanged(items: PythonIterator[Value]) -> PythonIterator[Value]:
    try:
        yield from items
    except RecursionError:
        raise
    except RuntimeError as error:
        raise translated(error) from None


def _by_next(it: Interpreter, stream: Instance) -> PythonIterator[Value]:
    while True:
        try:
            item = call_special(it, stream, "__next__")
        except Raised as error:
            if error.is_a("StopIteration"):
                return
            raise
        if item is MISSING:
            raise python_error("TypeError", f"'{stream.cls.name}' object is not an iterator")
        yield item


def _by_position(it: Interpreter, value: Object) -> PythonIterator[Value]:
    position = 0
    while True:
        try:
            item = call_special(it, value, "__getitem__", position)
        except Raised as error:
            if error.is_a("IndexError"):
                return
            raise
        if item is UNKNOWN:
            raise Abandon
        yield item
        position += 1


def collect(it: Interpreter, value: Value) -> list[Value]:
    """The items of a value as a new list, within the limits."""
    if type(value) is list or isinstance(value, tuple):
        it.tick(len(value))
        return list(value)
    if isinstance(value, SIZED_TYPES):
        require_real_text(value)
        reserve(it, len(value), 4)
        return list(value)
    items = list(islice(iterate(it, value), SEQUENCE_LENGTH + 1))
    reserve(it, len(items), 6)
    return items


def reserve(it: Interpreter, count: int, steps_each: int = 1) -> None:
    """Pays for a container of `count` items, which also bounds the memory of a run."""
    if count > SEQUENCE_LENGTH:
        raise too_long()
    it.tick(max(count, 0) * steps_each)


def as_key(it: Interpreter, value: Value) -> Value:
    """A value that Python's own dict can hold as a key: symbolic integers become concrete."""
    kind = type(value)
    if kind in SCALARS:
        if type(value) is int and not -_WELL_HASHED < value < _WELL_HASHED:
            it.tick(5000)
        elif type(value) is str:
            require_real_text(value)
        return value
    if isinstance(value, tuple):
        it.tick(3 * len(value) + 30)
        parts = [as_key(it, part) for part in value]
        return value if all(map(is_, parts, value)) else tuple(parts)
    if kind in VAGUE:
        raise give_up(value, "a key")
    if kind not in OWN_TYPES:
        if it.host.is_condition(value):
            return it.host.truth(value)
        if it.explorer is not None:
            it.explorer.before_identity(value)
        return index(it, value) if it.host.is_instance(value, int) is True else value
    if type(value) is frozenset:
        it.tick(len(value))
    elif kind in SIZED or type(value) is slice:
        raise python_error("TypeError", f"unhashable type: '{type_name(value)}'")
    return value


def text_key(it: Interpreter, key: str) -> str:
    """A key that is stored. Many programs name their results after a size, and never look them up."""
    if INEXACT_MARK in key:
        it.unchecked("size-text", "a key that spells out a symbolic size is taken to differ from all others")
    return key


def hash_instance(it: Interpreter, value: Instance) -> int:
    method = value.cls.lookup("__hash__")
    if method is OBJECT.attrs["__hash__"]:
        return id(value) >> 4
    if method is None:
        raise python_error("TypeError", f"unhashable type: '{value.cls.name}'")
    return index(it, call_special(it, value, "__hash__"))


def mapping_items(it: Interpreter, value: Value) -> list[tuple[Value, Value]]:
    """The pairs that `**value` spreads."""
    if type(value) is Instance and type(value.payload) is dict:
        value = value.payload
    if type(value) is dict:
        it.tick(6 * len(value))
        return list(value.items())
    if type(value) in VAGUE:
        raise give_up(value, "a `**` argument")
    keys = it.find_attribute(value, "keys") if type(value) is Instance else MISSING
    if keys is MISSING:
        if base := unknown_base(value):
            raise base.failure("a `**` argument")
        raise python_error("TypeError", f"'{type_name(value)}' object is not a mapping")
    return [(as_key(it, key), it.subscript(value, key)) for key in collect(it, it.call(keys, ()))]


def keyword_name(key: Value) -> str:
    """A key of a mapping that `**` spreads into a call."""
    if type(name := payload(key)) is not str:
        raise python_error("TypeError", "keywords must be strings")
    return name
