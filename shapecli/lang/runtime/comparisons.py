"""Comparisons. Over symbolic sizes they build one condition rather than decide each part."""

from __future__ import annotations

import ast
import operator
from _collections_abc import dict_items, dict_keys
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any

from shapecli import codes
from shapecli.findings import Failure
from shapecli.lang.doubts import INEXACT_MARK, require_real_text
from shapecli.lang.errors import Abandon, python_error, translated
from shapecli.lang.harmless import writes
from shapecli.lang.runtime.operators import negation
from shapecli.lang.runtime.protocols import as_key, call_special, iterate, truth, type_name, unknown_base
from shapecli.lang.values import (
    MISSING,
    OBJECTS,
    OWN_TYPES,
    SCALARS,
    SETS,
    SIZED,
    UNKNOWN,
    VAGUE,
    Function,
    Instance,
    Iterator,
    Method,
    Object,
    Opaque,
    Value,
    is_foreign,
    payload,
    vaguest,
)

if TYPE_CHECKING:
    from shapecli.lang.interpreter import Interpreter

# For each operator: its method, the operator with the sides swapped, and Python's own.
COMPARISONS: dict[str, tuple[str, str, Callable[[Any, Any], Value]]] = {
    "==": ("__eq__", "==", operator.eq),
    "!=": ("__ne__", "!=", operator.ne),
    "<": ("__lt__", ">", operator.lt),
    "<=": ("__le__", ">=", operator.le),
    ">": ("__gt__", "<", operator.gt),
    ">=": ("__ge__", "<=", operator.ge),
}
_SET_LIKE = (set, frozenset, dict_keys)
_STEPS_PER_NEST = 100  # lists can share their items, and then these comparisons are all that a run does
_KEYED = (dict, *_SET_LIKE)


def as_condition(it: Interpreter, value: Value) -> Value:
    """A bool, a symbolic condition, or an unknown or opaque value."""
    if type(value) is bool or type(value) in VAGUE:
        return value
    if is_foreign(value):
        if it.host.is_condition(value):
            return value
        if it.host.is_instance(value, int) is True:
            return it.host.binary("!=", value, 0)
        return it.host.condition(value)
    return truth(it, value)


def join(it: Interpreter, symbol: str, left: Value, right: Value) -> Value:
    """Two results of `as_condition`, joined by `&` or `|`."""
    neutral = symbol == "&"
    if left is neutral or right is (not neutral):
        return right
    if right is neutral or left is (not neutral):
        return left
    it.steps_left -= 15
    return vaguest(left, right) or it.host.binary(symbol, left, right)


def holds(it: Interpreter, condition: Value) -> bool | None:
    """Its truth, as a branch decides it. None where that depends on the data."""
    try:
        return truth(it, condition)
    except Failure as failure:
        if failure.finding.code != codes.DATA_DEPENDENT:
            raise
        return None


def join_all(it: Interpreter, symbol: str, values: Iterable[Value]) -> Value:
    """`all` (with `&`) or `any` (with `|`), which stop early only at a certain answer."""
    neutral = symbol == "&"
    result: Value = neutral
    call = it.frame.at
    for value in values:
        it.tick(4)
        if value is not neutral:
            value = as_condition(it, value)
            if is_foreign(value) and type(values) is Iterator and _stream_writes(it, call):
                value = value if (settled := holds(it, value)) is None else settled
            it.frame.at = call
            it.host.see_truth(value)
            result = join(it, symbol, result, value)
            if result is (not neutral):
                break
    return result


def _stream_writes(it: Interpreter, call: ast.AST | None) -> bool:
    """Whether making the next item of the call's argument may change something."""
    nodes = list(ast.walk(call)) if call is not None and not it.frame.function.code.internal else []
    it.tick(10 * len(nodes))
    named = [it.variable(node.id) for node in nodes if type(node) is ast.Name]
    bodies = [f.code.node for f in named if type(f) is Function and f.code.node and not f.code.internal]
    nodes += [node for body in bodies for node in ast.walk(body)]
    return any(writes(node, it.host) for node in nodes)


def compare(it: Interpreter, symbol: str, left: Value, right: Value) -> Value:
    result = try_compare(it, symbol, left, right)
    if result is not NotImplemented:
        return result
    if symbol in ("==", "!="):
        return (left is right) == (symbol == "==")
    if base := unknown_base(left) or unknown_base(right):
        return base.result()
    kinds = f"'{type_name(left)}' and '{type_name(right)}'"
    raise python_error("TypeError", f"'{symbol}' is not supported between {kinds}")


def try_compare(it: Interpreter, symbol: str, left: Value, right: Value) -> Value:
    left_kind, right_kind = type(left), type(right)
    it.steps_left -= 6
    if left_kind in SCALARS and right_kind in SCALARS:
        if type(left) is str or type(left) is bytes:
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
    if (type(left) is list and type(right) is list) or (isinstance(left, tuple) and isinstance(right, tuple)):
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
    if isinstance(left, _SET_LIKE) and isinstance(right, _SET_LIKE):
        it.tick(len(left) + len(right))
        return COMPARISONS[symbol][2](left, right)
    if left_kind is right_kind and symbol in ("==", "!="):
        equal = _equal_containers(it, left, right)
        return equal if symbol == "==" else negation(it, equal)
    return NotImplemented


def _equal_containers(it: Interpreter, left: Value, right: Value) -> Value:
    if type(left) is dict_items and type(right) is dict_items:
        it.tick(len(left) + len(right))
        return _equal_containers(it, dict(left), dict(right))
    if type(left) is dict and type(right) is dict:
        it.tick(len(left))
        if left.keys() != right.keys():
            return False
        return _compare_sequences(it, "==", list(left.values()), [right[key] for key in left])
    if type(left) is slice and type(right) is slice:
        return compare(it, "==", (left.start, left.stop, left.step), (right.start, right.stop, right.step))
    return left == right if type(left) in (range, Method) else left is right


def same(it: Interpreter, left: Value, right: Value) -> Value:
    """Equality as containers test it, as a condition."""
    if left is right and type(left) not in VAGUE:
        return True
    it.steps_left -= _STEPS_PER_NEST if type(left) in SIZED else 0
    return as_condition(it, compare(it, "==", left, right))


def _compare_sequences(it: Interpreter, symbol: str, left: Sequence[Value], right: Sequence[Value]) -> Value:
    it.tick(2 * min(len(left), len(right)) + 4)
    if symbol in ("==", "!="):
        if len(left) != len(right):
            return symbol == "!="
        equal: Value = True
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


def _by_special_methods(it: Interpreter, symbol: str, left: Value, right: Value) -> Value:
    attempts = [(left, symbol, right), (right, COMPARISONS[symbol][1], left)]
    if type(left) is Instance and type(right) is Instance and left.cls in right.cls.mro[1:]:
        attempts.reverse()
    for receiver, spelling, other in attempts:
        if isinstance(receiver, Object):
            result = call_special(it, receiver, COMPARISONS[spelling][0], other)
            if result is not MISSING and result is not NotImplemented:
                return result
    return NotImplemented


def keys_match(it: Interpreter, key: Instance, other: Value) -> bool:
    return type(other) in OWN_TYPES and truth(it, compare(it, "==", key, other))


def identical(it: Interpreter, left: Value, right: Value) -> Value:
    """`left is right`."""
    left_kind, right_kind = type(left), type(right)
    if left_kind in VAGUE or right_kind in VAGUE:
        vague = vaguest(left, right)
        if type(vague) is not Opaque or not it.frame.function.code.internal:
            return vague
        # Only a constant is in doubt: unread code cannot make one of the library's own markers.
        other = right if vague is left else left
        if not isinstance(other, (Instance, Opaque)):
            it.trust.value(vague, f"not to be `{it.describe(other)}`")
        return left is right
    if left_kind is bool and right_kind is not bool:
        left, right, left_kind, right_kind = right, left, right_kind, left_kind
    # Rules use `is True` to ask whether a condition is settled; the user's code means its value.
    undecided = right_kind is bool and left_kind not in OWN_TYPES and it.host.is_condition(left)
    if undecided and not it.frame.function.code.internal:
        return left if right else negation(it, left)
    is_foreign_pair = left_kind not in OWN_TYPES or right_kind not in OWN_TYPES
    if is_foreign_pair and not it.frame.function.code.internal and _is_int(it, left) and _is_int(it, right):
        return compare(it, "==", left, right)
    if is_foreign_pair and left is not right and it.explorer is not None:
        it.explorer.before_identity(left, right)
    return left is right or (left_kind is int and right_kind is int and left == right)


def _is_int(it: Interpreter, value: Value) -> bool:
    if is_foreign(value):
        return it.host.is_instance(value, int) is True and not it.host.is_condition(value)
    return type(value) is int


def contains(it: Interpreter, container: Value, item: Value) -> Value:
    """`item in container`."""
    kind, item_kind = type(container), type(item)
    if type(item) is str and type(container) is dict and INEXACT_MARK not in item:
        return item in container
    if kind in VAGUE or item_kind in VAGUE:
        return vaguest(container, item)
    require_real_text(item)
    require_real_text(container)
    if isinstance(container, _KEYED):
        if not is_foreign(item) or it.host.is_instance(item, int) is not True:
            try:
                return (
                    as_key(it, frozenset(item) if type(item) is set and kind in SETS else item) in container
                )
            except Abandon:
                return UNKNOWN
    elif type(container) is str or type(container) is bytes:
        it.tick(len(container) >> 2)
        try:
            return operator.contains(container, payload(item))
        except (TypeError, ValueError) as error:
            raise translated(error) from None
    elif type(container) is range:
        if item_kind is int or item_kind is bool:
            return item in container
        if is_foreign(item) and container.step == 1 and it.host.is_instance(item, int) is True:
            above = compare(it, ">=", item, container.start)
            return join(it, "&", above, compare(it, "<", item, container.stop))
    elif isinstance(container, Object):
        answer = call_special(it, container, "__contains__", item)
        if answer is not MISSING:
            return as_condition(it, answer)
    elif is_foreign(container) and it.host.has_attribute(container, "__contains__"):
        return as_condition(it, it.call(it.attribute(container, "__contains__"), [item]))
    found: Value = False
    simple = item_kind is int or (type(item) is str and len(item) < 100)
    for member in iterate(it, container):
        it.tick(3)
        if simple and type(member) is item_kind:
            if member == item:
                return True
        elif (found := join(it, "|", found, same(it, member, item))) is True:
            break
    return found
