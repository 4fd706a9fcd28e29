"""Comparisons. Over symbolic sizes they build one condition rather than decide each part."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from shapecli.lang.doubts import require_real_text
from shapecli.lang.errors import Abandon, python_error, translated
from shapecli.lang.runtime.operators import negation
from shapecli.lang.runtime.protocols import as_key, call_special, iterate, truth, type_name, unknown_base
from shapecli.lang.values import (
    DICT_ITEMS,
    DICT_KEYS,
    MISSING,
    OBJECTS,
    OWN_TYPES,
    SCALARS,
    SETS,
    UNKNOWN,
    VAGUE,
    Instance,
    Method,
    is_foreign,
    payload,
    vaguest,
)

if TYPE_CHECKING:
    from shapecli.lang.interpreter import Interpreter

# For each operator: its method, the operator with the sides swapped, and Python's own.
COMPARISONS: dict[str, tuple[str, str, Callable[[Any, Any], Any]]] = {
    "==": ("__eq__", "==", operator.eq),
    "!=": ("__ne__", "!=", operator.ne),
    "<": ("__lt__", ">", operator.lt),
    "<=": ("__le__", ">=", operator.le),
    ">": ("__gt__", "<", operator.gt),
    ">=": ("__ge__", "<=", operator.ge),
}
_SET_LIKE = SETS | {DICT_KEYS}


def as_condition(it: Interpreter, value: Any) -> Any:
    """A bool, a symbolic condition, or an unknown or opaque value."""
    kind = type(value)
    if kind is bool or kind in VAGUE:
        return value
    if is_foreign(value):
        if it.host.is_condition(value):
            return value
        if it.host.is_instance(value, int) is True:
            return it.host.binary("!=", value, 0)
        return it.host.condition(value)
    return truth(it, value)


def join(it: Interpreter, symbol: str, left: Any, right: Any) -> Any:
    """Two results of `as_condition`, joined by `&` or `|`."""
    neutral = symbol == "&"
    if left is neutral or right is (not neutral):
        return right
    if right is neutral or left is (not neutral):
        return left
    it.steps_left -= 15
    return vaguest(left, right) or it.host.binary(symbol, left, right)


def join_all(it: Interpreter, symbol: str, values: Iterable[Any]) -> Any:
    """`all` (with `&`) or `any` (with `|`), which stop early only at a certain answer."""
    result = neutral = symbol == "&"
    for value in values:
        it.tick(4)
        if value is not neutral:
            result = join(it, symbol, result, as_condition(it, value))
            if result is (not neutral):
                break
    return result


def compare(it: Interpreter, symbol: str, left: Any, right: Any) -> Any:
    result = try_compare(it, symbol, left, right)
    if result is not NotImplemented:
        return result
    if symbol in ("==", "!="):
        return (left is right) == (symbol == "==")
    if base := unknown_base(left) or unknown_base(right):
        return base.result()
    kinds = f"'{type_name(left)}' and '{type_name(right)}'"
    raise python_error("TypeError", f"'{symbol}' is not supported between {kinds}")


def try_compare(it: Interpreter, symbol: str, left: Any, right: Any) -> Any:
    left_kind, right_kind = type(left), type(right)
    it.steps_left -= 6
    if left_kind in SCALARS and right_kind in SCALARS:
        if left_kind is str or left_kind is bytes:
            it.steps_left -= len(left) >> 6
            if right_kind is str and left != right:
                require_real_text(left)
                require_real_text(right)
        try:
            return COMPARISONS[symbol][2](left, right)
        except TypeError:
            return NotImplemented
    if left_kind in VAGUE or right_kind in VAGUE:
        return vaguest(left, right)
    if (left_kind is list and right_kind is list) or (isinstance(left, tuple) and isinstance(right, tuple)):
        return _compare_sequences(it, symbol, left, right)
    if left_kind in OBJECTS or right_kind in OBJECTS:
        result = _by_special_methods(it, symbol, left, right)
        if result is not NotImplemented:
            return result
        if payload(left) is not left or payload(right) is not right:
            return try_compare(it, symbol, payload(left), payload(right))
    if (left_kind not in OWN_TYPES or right_kind not in OWN_TYPES) and (
        is_foreign(left) or is_foreign(right)
    ):
        it.steps_left -= 10
        return it.host.binary(symbol, left, right)
    if left_kind in _SET_LIKE and right_kind in _SET_LIKE:
        it.tick(len(left) + len(right))
        return COMPARISONS[symbol][2](left, right)
    if left_kind is right_kind and symbol in ("==", "!="):
        equal = _equal_containers(it, left, right)
        return equal if symbol == "==" else negation(it, equal)
    return NotImplemented


def _equal_containers(it: Interpreter, left: Any, right: Any) -> Any:
    kind = type(left)
    if kind is DICT_ITEMS:
        it.tick(len(left) + len(right))
        return _equal_containers(it, dict(left), dict(right))
    if kind is dict:
        it.tick(len(left))
        if left.keys() != right.keys():
            return False
        return _compare_sequences(it, "==", list(left.values()), [right[key] for key in left])
    if kind is slice:
        return compare(it, "==", (left.start, left.stop, left.step), (right.start, right.stop, right.step))
    return left == right if kind is range or kind is Method else left is right


def same(it: Interpreter, left: Any, right: Any) -> Any:
    """Equality as containers test it, as a condition."""
    if left is right and type(left) not in VAGUE:
        return True
    return as_condition(it, compare(it, "==", left, right))


def _compare_sequences(it: Interpreter, symbol: str, left: Any, right: Any) -> Any:
    it.tick(2 * min(len(left), len(right)) + 4)
    if symbol in ("==", "!="):
        if len(left) != len(right):
            return symbol == "!="
        equal: Any = True
        for a, b in zip(left, right):
            if type(a) is int and type(b) is int:
                if a != b:
                    return symbol == "!="
            elif (equal := join(it, "&", equal, same(it, a, b))) is False:
                break
        return equal if symbol == "==" else negation(it, equal)
    for a, b in zip(left, right):
        equal = same(it, a, b)
        if type(equal) in VAGUE:
            return equal
        if not truth(it, equal):
            return compare(it, symbol, a, b)
    return COMPARISONS[symbol][2](len(left), len(right))


def _by_special_methods(it: Interpreter, symbol: str, left: Any, right: Any) -> Any:
    attempts = [(left, symbol, right), (right, COMPARISONS[symbol][1], left)]
    both = type(left) is Instance and type(right) is Instance
    if both and left.cls is not right.cls and left.cls in right.cls.mro:
        attempts.reverse()
    for receiver, spelling, other in attempts:
        if type(receiver) in OBJECTS:
            result = call_special(it, receiver, COMPARISONS[spelling][0], other)
            if result is not MISSING and result is not NotImplemented:
                return result
    return NotImplemented


def keys_match(it: Interpreter, key: Instance, other: Any) -> bool:
    return type(other) in OWN_TYPES and truth(it, compare(it, "==", key, other))


def identical(it: Interpreter, left: Any, right: Any) -> Any:
    """`left is right`."""
    left_kind, right_kind = type(left), type(right)
    if left_kind in VAGUE or right_kind in VAGUE:
        # Our own layers may store and pass on an opaque value without caring what it is.
        internal = it.frame.function.code.internal
        return left is right if internal and UNKNOWN not in (left, right) else vaguest(left, right)
    if left_kind is bool and right_kind is not bool:
        left, right, left_kind, right_kind = right, left, right_kind, left_kind
    # Rules use `is True` to ask whether a condition is settled; the user's code means its value.
    undecided = right_kind is bool and left_kind not in OWN_TYPES and it.host.is_condition(left)
    if undecided and not it.frame.function.code.internal:
        return left if right else negation(it, left)
    return left is right or (left_kind is int and right_kind is int and left == right)


def contains(it: Interpreter, container: Any, item: Any) -> Any:
    """`item in container`."""
    kind, item_kind = type(container), type(item)
    if kind in VAGUE or item_kind in VAGUE:
        return vaguest(container, item)
    require_real_text(item)
    require_real_text(container)
    if kind is dict or kind in _SET_LIKE:
        if not is_foreign(item) or it.host.is_instance(item, int) is not True:
            try:
                return as_key(it, frozenset(item) if item_kind is set and kind in SETS else item) in container
            except Abandon:
                return UNKNOWN
    elif kind is str or kind is bytes:
        it.tick(len(container) >> 2)
        try:
            return payload(item) in container
        except (TypeError, ValueError) as error:
            raise translated(error) from None
    elif kind is range:
        if item_kind is int or item_kind is bool:
            return item in container
        if is_foreign(item) and container.step == 1 and it.host.is_instance(item, int) is True:
            above = compare(it, ">=", item, container.start)
            return join(it, "&", above, compare(it, "<", item, container.stop))
    elif kind in OBJECTS:
        answer = call_special(it, container, "__contains__", item)
        if answer is not MISSING:
            return as_condition(it, answer)
    elif is_foreign(container) and it.host.has_attribute(container, "__contains__"):
        return as_condition(it, it.call(it.attribute(container, "__contains__"), [item]))
    found: Any = False
    simple = item_kind is int or (item_kind is str and len(item) < 100)
    for member in iterate(it, container):
        it.tick(3)
        if simple and type(member) is item_kind:
            if member == item:
                return True
        elif (found := join(it, "|", found, same(it, member, item))) is True:
            break
    return found
