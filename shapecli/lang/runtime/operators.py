"""Arithmetic and bitwise operators."""

from __future__ import annotations

import operator
from _collections_abc import dict_items, dict_keys
from collections.abc import Callable, Collection
from typing import TYPE_CHECKING, Any

from shapecli.lang.errors import Abandon, checked_integer, python_error, too_large, translated
from shapecli.lang.journal import WHOLE
from shapecli.lang.runtime.formatting import percent_format
from shapecli.lang.runtime.protocols import (
    as_key,
    call_special,
    collect,
    index,
    mapping_items,
    reserve,
    truth,
    type_name,
    unknown_base,
)
from shapecli.lang.values import (
    MISSING,
    NUMBERS,
    OBJECTS,
    OWN_TYPES,
    UNKNOWN,
    VAGUE,
    Class,
    Instance,
    NoneType,
    Object,
    Value,
    is_foreign,
    payload,
    vaguest,
)
from shapecli.limits import INTEGER_BITS

if TYPE_CHECKING:
    from shapecli.lang.interpreter import Interpreter

# For each operator: the name of its methods, and Python's own, which refuses operands that do not fit.
BINARY: dict[str, tuple[str, Callable[[Any, Any], Value]]] = {
    "+": ("add", operator.add),
    "-": ("sub", operator.sub),
    "*": ("mul", operator.mul),
    "/": ("truediv", operator.truediv),
    "//": ("floordiv", operator.floordiv),
    "%": ("mod", operator.mod),
    "**": ("pow", operator.pow),
    "@": ("matmul", operator.matmul),
    "<<": ("lshift", operator.lshift),
    ">>": ("rshift", operator.rshift),
    "&": ("and", operator.and_),
    "|": ("or", operator.or_),
    "^": ("xor", operator.xor),
}
UNARY: dict[str, tuple[str, Callable[[Any], Value]]] = {
    "-": ("neg", operator.neg),
    "+": ("pos", operator.pos),
    "~": ("invert", operator.invert),
}
_SEQUENCES = (tuple, list, str, bytes)
_SETS = (set, frozenset)
_SET_LIKE = (*_SETS, dict_keys, dict_items)
_HOST_STEPS = 25


def binary(it: Interpreter, symbol: str, left: Value, right: Value) -> Value:
    result = try_binary(it, symbol, left, right)
    if result is NotImplemented:
        raise _mismatch(symbol, left, right)
    return result


def _mismatch(symbol: str, left: Value, right: Value) -> Exception:
    if base := unknown_base(left) or unknown_base(right):
        return base.failure(f"`{symbol}`")
    kinds = f"'{type_name(left)}' and '{type_name(right)}'"
    return python_error("TypeError", f"unsupported operand types for {symbol}: {kinds}")


def try_binary(it: Interpreter, symbol: str, left: Value, right: Value) -> Value:
    left_kind, right_kind = type(left), type(right)
    it.steps_left -= 8
    if left_kind in NUMBERS and right_kind in NUMBERS:
        return _arithmetic(it, symbol, left, right)
    if left_kind in VAGUE or right_kind in VAGUE:
        return vaguest(left, right)
    if symbol == "%" and type(left) is str:
        return percent_format(it, left, right)
    if left_kind in OBJECTS or right_kind in OBJECTS:
        result = _by_special_methods(it, symbol, left, right)
        if result is not NotImplemented:
            return result
        if payload(left) is not left or payload(right) is not right:
            return try_binary(it, symbol, payload(left), payload(right))
    elif isinstance(left, _SEQUENCES) or isinstance(right, _SEQUENCES):
        result = _on_sequences(it, symbol, left, right)
        if result is not NotImplemented:
            return result
    if left_kind not in OWN_TYPES or right_kind not in OWN_TYPES:
        it.steps_left -= _HOST_STEPS
        result = it.host.binary(symbol, left, right)
        if result is not NotImplemented:
            return result
    if symbol in ("|", "&", "-", "^") and {left_kind, right_kind} & {dict_keys, dict_items}:
        # A view takes any iterable, on either side.
        left, right = (
            side if isinstance(side, _SET_LIKE) else _as_set(it, collect(it, side)) for side in (left, right)
        )
    if symbol in ("|", "&", "-", "^") and isinstance(left, _SET_LIKE) and isinstance(right, _SET_LIKE):
        reserve(it, len(left) + len(right), 8)
        return BINARY[symbol][1](_as_set(it, left), _as_set(it, right))
    if symbol == "|":
        if type(left) is dict and type(right) is dict:
            reserve(it, len(left) + len(right), 8)
            return left | right
        if _names_types(it, left) or _names_types(it, right):
            # `int | None` serves `isinstance` as a tuple does.
            return (left, right)
    return NotImplemented


def _names_types(it: Interpreter, value: Value) -> bool:
    while type(value) is tuple and value:
        value = value[-1] if value[0] is None else value[0]
    return type(value) in (type, Class) or (is_foreign(value) and it.host.is_instance(value, type) is True)


def _as_set(it: Interpreter, value: Collection[Value]) -> Value:
    return value if isinstance(value, _SETS) else {as_key(it, item) for item in value}


def _arithmetic(it: Interpreter, symbol: str, left: Value, right: Value) -> Value:
    if isinstance(left, int) and isinstance(right, int):
        if symbol == "**" and (abs(left).bit_length() - 1) * right > INTEGER_BITS and left and right > 0:
            raise too_large()
        if symbol == "<<" and left and right > INTEGER_BITS:
            raise too_large()
        it.steps_left -= (left.bit_length() + right.bit_length()) >> 5
    try:
        result = BINARY[symbol][1](left, right)
    except TypeError:
        return NotImplemented
    except (ArithmeticError, ValueError) as error:
        raise translated(error) from None
    return checked_integer(result) if type(result) is int else result


def _on_sequences(it: Interpreter, symbol: str, left: Value, right: Value) -> Value:
    if symbol == "+" and isinstance(left, _SEQUENCES) and isinstance(right, _SEQUENCES):
        if type(left) is type(right) or (isinstance(left, tuple) and isinstance(right, tuple)):
            reserve(it, len(left) + len(right))
            return BINARY[symbol][1](left, right)
    elif symbol == "*":
        items, count = (left, right) if isinstance(left, _SEQUENCES) else (right, left)
        if isinstance(items, _SEQUENCES) and (type(count) in (int, bool) or is_foreign(count)):
            times = max(index(it, count), 0) if items else 0
            reserve(it, len(items) * times)
            return items * times
    return NotImplemented


def _by_special_methods(it: Interpreter, symbol: str, left: Value, right: Value) -> Value:
    name = BINARY[symbol][0]
    attempts = [(left, f"__{name}__", right), (right, f"__r{name}__", left)]
    if type(left) is Instance and type(right) is Instance:
        if left.cls is right.cls:
            attempts.pop()
        elif left.cls in right.cls.mro and right.cls.lookup(f"__r{name}__") is not left.cls.lookup(
            f"__r{name}__"
        ):
            attempts.reverse()
    for receiver, method, other in attempts:
        if isinstance(receiver, Object):
            result = call_special(it, receiver, method, other)
            if result is not MISSING and result is not NotImplemented:
                return result
    return NotImplemented


def augmented(it: Interpreter, symbol: str, left: Value, right: Value) -> Value:
    """`left += right` and the like, where `symbol` is the plain operator."""
    if type(left) in NUMBERS or type(left) is NoneType or type(right) in VAGUE:
        return binary(it, symbol, left, right)
    if it.journal is not None and type(left) in (list, set, dict):
        it.journal.part(left, slice(len(left), None) if type(left) is list and symbol == "+" else WHOLE)
    if type(left) is list and symbol == "+":
        try:
            items = collect(it, right)
        except Abandon:
            return UNKNOWN
        reserve(it, len(left) + len(items), 0)
        left += items
        return left
    if type(left) is set and isinstance(right, _SETS) and symbol in ("|", "-"):
        it.tick(8 * len(right))
        (left.update if symbol == "|" else left.difference_update)(right)
        return left
    if type(left) is dict and symbol == "|":
        left.update(mapping_items(it, right))
        return left
    if type(left) is Instance:
        result = call_special(it, left, f"__i{BINARY[symbol][0]}__", right)
        if result is not MISSING and result is not NotImplemented:
            return result
    elif is_foreign(left):
        it.steps_left -= _HOST_STEPS
        result = it.host.binary(symbol + "=", left, payload(right))
        if result is not NotImplemented:
            return result
    result = binary(it, symbol, left, right)
    if type(left) is list and type(result) is list:
        left[:] = result
        return left
    if type(left) is set and type(result) is set:
        left.clear()
        left.update(result)
        return left
    return result


def unary(it: Interpreter, symbol: str, operand: Value) -> Value:
    kind = type(operand)
    name, function = UNARY[symbol]
    result: Value = NotImplemented
    if kind in VAGUE:
        return operand
    if kind in NUMBERS and (symbol != "~" or kind in (int, bool)):
        return function(int(operand) if type(operand) is bool else operand)
    if type(operand) is Instance:
        result = call_special(it, operand, f"__{name}__")
    elif kind not in OWN_TYPES:
        # To rules, `~` negates a condition. To Python, a bool is then a number.
        if symbol == "~" and it.host.is_condition(operand) and not it.frame.function.code.internal:
            return binary(it, "-", -1, operand)
        result = it.host.unary(symbol, operand)
    if result is NotImplemented or result is MISSING:
        raise python_error("TypeError", f"bad operand type for unary {symbol}: '{type_name(operand)}'")
    return result


def negation(it: Interpreter, value: Value) -> Value:
    """`not value`, which leaves a symbolic condition undecided."""
    if type(value) is bool:
        return not value
    if type(value) in VAGUE:
        return value
    if is_foreign(value):
        value = value if it.host.is_condition(value) else it.host.condition(value)
        return not value if type(value) is bool else it.host.unary("~", value)
    return not truth(it, value)
