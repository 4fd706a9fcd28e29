"""Reading, writing and deleting `value[key]`."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from shapecli.lang.doubts import INEXACT_MARK, derived_from
from shapecli.lang.errors import Abandon, Raised, new_exception, python_error, translated
from shapecli.lang.journal import WHOLE
from shapecli.lang.runtime.protocols import (
    as_key,
    call_special,
    collect,
    index,
    reserve,
    text_key,
    type_name,
    unknown_base,
)
from shapecli.lang.values import (
    MISSING,
    OWN_TYPES,
    UNKNOWN,
    VAGUE,
    Class,
    Function,
    Instance,
    Object,
    Opaque,
    Value,
    is_foreign,
    payload,
    vaguest,
)

if TYPE_CHECKING:
    from shapecli.lang.interpreter import Interpreter

_COPIED_BY_SLICING = (tuple, list, str, bytes)
_SEQUENCES = (*_COPIED_BY_SLICING, range)
_HOST_STEPS = 40


def key_error(it: Interpreter, key: Value, mapping: Iterable[Value] = ()) -> Raised:
    error = Raised(new_exception("KeyError", key), it.represent(key)[:200], explicit=False)
    if type(key) is str:
        error.misspelt = (key, lambda: [name for name in mapping if type(name) is str])
    return error


def _position(it: Interpreter, sequence: Value, key: Value) -> int | slice:
    """A concrete position or slice."""
    if type(key) is slice:
        parts = (key.start, key.stop, key.step)
        return slice(*[part if part is None or type(part) is int else index(it, part) for part in parts])
    if type(key) in (int, bool, Instance) or type(key) in VAGUE or is_foreign(key):
        return index(it, key)
    message = f"{type_name(sequence)} indices must be integers or slices, not {type_name(key)}"
    raise python_error("TypeError", message)


def _plain_key(key: Value) -> Value:
    """A key for the host, in which members of integer enums and the like are their builtin values."""
    key = payload(key)
    if type(key) is tuple:
        return tuple([_plain_part(part) for part in key])
    return _plain_part(key)


def _plain_part(part: Value) -> Value:
    if type(part) is slice and Instance in (type(part.start), type(part.stop), type(part.step)):
        return slice(payload(part.start), payload(part.stop), payload(part.step))
    return payload(part) if type(part) is Instance else part


def _out_of_range(sequence: Sequence[Value], position: int | slice) -> Raised:
    size = "" if type(sequence) is range else f" of length {len(sequence)}"
    return python_error("IndexError", f"index {position} is out of range for a {type_name(sequence)}{size}")


def subscript(it: Interpreter, value: Value, key: Value) -> Value:
    if type(value) in VAGUE or type(key) in VAGUE:
        if value is UNKNOWN or key is UNKNOWN:
            return UNKNOWN
        return value.result() if type(value) is Opaque else key.choice() if type(key) is Opaque else key
    if isinstance(value, _SEQUENCES):
        if type(key) is slice and (vague := vaguest(key.start, key.stop, key.step)):
            return vague
        position = key if type(key) is int else _position(it, value, key)
        try:
            result: Value = value[position]
        except IndexError:
            raise _out_of_range(value, position) from None
        except ValueError as error:
            raise translated(error) from None
        if type(position) is slice and isinstance(result, _COPIED_BY_SLICING):
            it.tick(len(result) + 8)
        if type(value) is str and INEXACT_MARK in value:
            return derived_from(value, result)
        return result
    if type(value) not in OWN_TYPES:
        it.steps_left -= _HOST_STEPS
        result = it.host.subscript(value, _plain_key(key))
        if result is not NotImplemented:
            return result
    elif type(value) is dict:
        try:
            result = value.get(key if type(key) is str else as_key(it, key), MISSING)
        except Abandon:
            return UNKNOWN
        if result is MISSING:
            raise key_error(it, key, value)
        return result
    elif isinstance(value, Object):
        return _subscript_object(it, value, key)
    elif type(value) is type:
        return value
    elif type(value) is Function and value.opaque_decorator is not None:
        return value.opaque_decorator.result(of_call=True)
    raise python_error("TypeError", f"'{type_name(value)}' object is not subscriptable")


def _subscript_object(it: Interpreter, value: Object, key: Value) -> Value:
    result = call_special(it, value, "__getitem__", key)
    if result is not MISSING:
        return result
    if isinstance(value, Class):
        hook = value.lookup("__class_getitem__")
        # Without the hook this is a generic alias, and type arguments change nothing at run time.
        return value if hook is MISSING else it.call(it.bind(hook, MISSING, value), [key])
    if base := unknown_base(value):
        return base.result()
    raise python_error("TypeError", f"'{value.cls.name}' object is not subscriptable")


def set_subscript(it: Interpreter, value: Value, key: Value, new: Value) -> None:
    if type(value) in VAGUE or key is UNKNOWN:
        return it.trust.write(value)
    if type(value) is dict:
        key = text_key(it, key) if type(key) is str else as_key(it, key)
        if it.journal is not None:
            it.journal.part(value, key)
        value[key] = new
        it.steps_left -= 6
        return
    if type(value) is list:
        position = _position(it, value, key)
        if isinstance(position, slice):
            items = collect(it, new)
            replaced = range(len(value))[position] if position.step != 0 else ()
            reserve(it, len(value) + len(items) - len(replaced))
        try:
            if it.journal is not None:
                it.journal.part(value, WHOLE if isinstance(position, slice) else position)
            if isinstance(position, slice):
                value[position] = items
            else:
                value[position] = new
        except IndexError:
            raise _out_of_range(value, position) from None
        except ValueError as error:
            raise translated(error) from None
        return
    if isinstance(value, Object):
        if call_special(it, value, "__setitem__", key, new) is not MISSING or unknown_base(value):
            return
    elif is_foreign(value):
        it.steps_left -= _HOST_STEPS
        if it.host.set_subscript(value, _plain_key(key), payload(new)) is not NotImplemented:
            return
    raise python_error("TypeError", f"'{type_name(value)}' object does not support item assignment")


def delete_subscript(it: Interpreter, value: Value, key: Value) -> None:
    if it.journal is not None and type(value) in (dict, list):
        it.journal.part(value, WHOLE)
    if type(value) is dict:
        if value.pop(as_key(it, key), MISSING) is MISSING:
            raise key_error(it, key, value)
    elif type(value) is list:
        position = _position(it, value, key)
        it.tick(len(value) >> 5)
        try:
            del value[position]
        except IndexError:
            raise _out_of_range(value, position) from None
        except ValueError as error:
            raise translated(error) from None
    elif type(value) not in VAGUE and (
        not isinstance(value, Object) or call_special(it, value, "__delitem__", key) is MISSING
    ):
        raise python_error("TypeError", f"'{type_name(value)}' object does not support item deletion")
