"""Reading, writing and deleting `value[key]`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from shapecli.lang.errors import Abandon, Raised, new_exception, python_error, translated
from shapecli.lang.runtime.protocols import (
    as_key,
    call_special,
    collect,
    index,
    reserve,
    type_name,
    unknown_base,
)
from shapecli.lang.values import (
    MISSING,
    OBJECTS,
    OWN_TYPES,
    UNKNOWN,
    VAGUE,
    Class,
    Function,
    Instance,
    Opaque,
    is_foreign,
    payload,
    vaguest,
)

if TYPE_CHECKING:
    from shapecli.lang.interpreter import Interpreter

_SEQUENCES = (tuple, list, str, bytes, range)
_HOST_STEPS = 40


def key_error(it: Interpreter, key: Any, mapping: Any = ()) -> Raised:
    error = Raised(new_exception("KeyError", key), it.represent(key)[:200], explicit=False)
    if type(key) is str:
        error.misspelt = (key, lambda: [name for name in mapping if type(name) is str])
    return error


def _position(it: Interpreter, sequence: Any, key: Any) -> Any:
    """A concrete position or slice."""
    if type(key) is slice:
        parts = (key.start, key.stop, key.step)
        return slice(*[part if part is None or type(part) is int else index(it, part) for part in parts])
    if type(key) in (int, bool, Instance) or type(key) in VAGUE or is_foreign(key):
        return index(it, key)
    message = f"{type_name(sequence)} indices must be integers or slices, not {type_name(key)}"
    raise python_error("TypeError", message)


def _plain_key(key: Any) -> Any:
    """A key for the host, in which members of integer enums and the like are their builtin values."""
    key = payload(key)
    if type(key) is tuple:
        return tuple([_plain_part(part) for part in key])
    return _plain_part(key)


def _plain_part(part: Any) -> Any:
    if type(part) is slice and Instance in (type(part.start), type(part.stop), type(part.step)):
        return slice(payload(part.start), payload(part.stop), payload(part.step))
    return payload(part) if type(part) is Instance else part


def _out_of_range(sequence: Any, position: int) -> Raised:
    size = "" if type(sequence) is range else f" of length {len(sequence)}"
    return python_error("IndexError", f"index {position} is out of range for a {type_name(sequence)}{size}")


def subscript(it: Interpreter, value: Any, key: Any) -> Any:
    kind = type(value)
    if kind in VAGUE or type(key) in VAGUE:
        return value.result() if kind is Opaque and key is not UNKNOWN else vaguest(value, key)
    if isinstance(value, _SEQUENCES):
        if type(key) is slice and (vague := vaguest(key.start, key.stop, key.step)):
            return vague
        position = key if type(key) is int else _position(it, value, key)
        try:
            result: Any = value[position]
        except IndexError:
            raise _out_of_range(value, position) from None
        except ValueError as error:
            raise translated(error) from None
        if type(position) is slice and kind is not range:
            it.tick(len(result) + 8)
        return result
    if kind not in OWN_TYPES:
        it.steps_left -= _HOST_STEPS
        result = it.host.subscript(value, _plain_key(key))
        if result is not NotImplemented:
            return result
    elif kind is dict:
        try:
            result = value.get(key if type(key) is str else as_key(it, key), MISSING)
        except Abandon:
            return UNKNOWN
        if result is MISSING:
            raise key_error(it, key, value)
        return result
    elif kind in OBJECTS:
        return _subscript_object(it, value, key)
    elif kind is type:
        return value
    elif kind is Function and value.opaque_decorator is not None:
        return value.opaque_decorator.result()
    raise python_error("TypeError", f"'{type_name(value)}' object is not subscriptable")


def _subscript_object(it: Interpreter, value: Instance | Class, key: Any) -> Any:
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


def set_subscript(it: Interpreter, value: Any, key: Any, new: Any) -> None:
    kind = type(value)
    if kind in VAGUE or key is UNKNOWN:
        return
    if kind is dict:
        value[key if type(key) is str else as_key(it, key)] = new
        it.steps_left -= 6
        return
    if kind is list:
        position = _position(it, value, key)
        if type(position) is slice:
            new = collect(it, new)
            reserve(
                it, len(value) + len(new) - len(range(len(value))[position] if position.step != 0 else ())
            )
        try:
            value[position] = new
        except IndexError:
            raise _out_of_range(value, position) from None
        except ValueError as error:
            raise translated(error) from None
        return
    if kind in OBJECTS:
        if call_special(it, value, "__setitem__", key, new) is not MISSING or unknown_base(value):
            return
    elif is_foreign(value):
        it.steps_left -= _HOST_STEPS
        if it.host.set_subscript(value, _plain_key(key), payload(new)) is not NotImplemented:
            return
    raise python_error("TypeError", f"'{type_name(value)}' object does not support item assignment")


def delete_subscript(it: Interpreter, value: Any, key: Any) -> None:
    kind = type(value)
    if kind is dict:
        if value.pop(as_key(it, key), MISSING) is MISSING:
            raise key_error(it, key, value)
    elif kind is list:
        position = _position(it, value, key)
        it.tick(len(value) >> 5)
        try:
            del value[position]
        except IndexError:
            raise _out_of_range(value, position) from None
        except ValueError as error:
            raise translated(error) from None
    elif kind not in VAGUE and (
        kind not in OBJECTS or call_special(it, value, "__delitem__", key) is MISSING
    ):
        raise python_error("TypeError", f"'{type_name(value)}' object does not support item deletion")
