"""The numbers that an expression has on each turn, and Python's own arithmetic over all of them at once."""

from __future__ import annotations

import math
import operator
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from itertools import compress, repeat
from typing import TYPE_CHECKING, Any, TypeVar

from shapecli.lang.values import Class, Function, Instance, Value

if TYPE_CHECKING:
    from shapecli.lang.interpreter import Interpreter

_T = TypeVar("_T")

PLAIN = frozenset({int, bool, float})
# Small integers keep the cost of every operation small and known.
_LARGEST_INTEGER = 2**64
_LARGEST_EXPONENT = 64
_FLOATS = frozenset({float})
_GIVE_FLOATS = frozenset(
    {operator.truediv, float, math.sin, math.cos, math.exp, math.pow, math.sqrt, math.log}
)
_KEEP_FLOATS = frozenset({operator.add, operator.sub, operator.mul, operator.floordiv, operator.mod})
_STEPS_PER_COLUMN, _STEPS_PER_BOX = 30, 6


class Irregular(Exception):
    """These turns cannot all be done at once."""


class Column:
    """A number for each turn. With a `box`, each stands for the float within an instance of that class."""

    __slots__ = ("box", "kinds", "values")

    def __init__(self, values: list[Any], kinds: frozenset[type], box: Class | None = None) -> None:
        self.values = values  # never changed
        self.kinds = kinds
        self.box = box


class Specimen:
    """One array for those that the turns make. Each turn's has its shape, and elements of its own."""

    __slots__ = ("array", "is_like_all")

    def __init__(self, array: Value, is_like_all: bool) -> None:
        self.array = array
        self.is_like_all = is_like_all  # nothing that is known of it, such as an offset, is one turn's only


def box_of(value: Value) -> Class | None:
    """The library can mark a subclass of `float` whose operators are Python's but keep the class."""
    if type(value) is Instance and type(value.payload) is float and is_box(value.cls):
        return value.cls
    return value.box if type(value) is Column else None


def is_box(cls: Class) -> bool:
    add = cls.attrs.get("__add__")
    return cls.attrs.get("_is_plain_float") is True and type(add) is Function and add.code.internal


def kinds_of(value: Value) -> frozenset[type]:
    if type(value) is Column:
        return value.kinds
    if type(value) in PLAIN:
        return frozenset({type(value)})
    if box_of(value):
        return _FLOATS
    raise Irregular


def number_in(value: Value) -> Any:
    return value.payload if type(value) is Instance else value


def _is_huge(value: Value) -> bool:
    return type(value) is int and abs(value) > _LARGEST_INTEGER


def _each(value: Value, count: int) -> Iterable[Any]:
    return value.values if type(value) is Column else repeat(number_in(value), count)


class Columns:
    """Makes columns, and keeps those of the last batch: the rows of a table share most of their work."""

    def __init__(self, it: Interpreter) -> None:
        self._it = it
        self._current: dict[tuple[Any, ...], Any] = {}
        self._earlier: dict[tuple[Any, ...], Any] = {}

    def start_batch(self) -> None:
        self._earlier, self._current = self._current, {}

    def _remembered(self, key: tuple[Any, ...], count: int, make: Callable[[], _T]) -> _T:
        found: _T | None = self._current.get(key) or self._earlier.get(key)
        if found is None:
            self._it.tick(_STEPS_PER_COLUMN + count)
            found = make()
        self._current[key] = found
        return found

    def of_range(self, items: range) -> Column:
        return self._remembered((items,), len(items), lambda: self.of_list(list(items)))

    def of_list(self, values: list[Any], box: Class | None = None) -> Column:
        kinds = frozenset(map(type, values))
        if not kinds <= PLAIN or (box and kinds != _FLOATS):
            raise Irregular
        if int in kinds:
            integers = values if float not in kinds else [value for value in values if type(value) is int]
            if max(integers) > _LARGEST_INTEGER or min(integers) < -_LARGEST_INTEGER:
                raise Irregular
        return Column(values, kinds, box)

    def apply(self, function: Callable[..., Any], *operands: Value, box: Class | None = None) -> Value:
        """`function` of each turn's numbers. If the operands are the same on every turn, so is the result."""
        # The text of a number tells 1 from 1.0, and 0.0 from -0.0.
        key: list[object] = [function, box]
        count = 0
        for operand in operands:
            if type(operand) is Column:
                count = len(operand.values)
            elif (type(operand) not in PLAIN and not box_of(operand)) or _is_huge(operand):
                raise Irregular
            key.append(operand if type(operand) is Column else repr(number_in(operand)))
        if count:
            return self._remembered(tuple(key), count, lambda: self._computed(function, operands, count, box))
        (number,) = self._computed(function, operands, 1, box).values
        return Instance(box, number) if box else number

    def _computed(
        self, function: Callable[..., Any], operands: Sequence[Value], count: int, box: Class | None
    ) -> Column:
        has_floats = _FLOATS in map(kinds_of, operands)
        may_explode = function in (operator.pow, operator.lshift) and not has_floats
        if may_explode and not self.bounds(operands[-1])[1] <= _LARGEST_EXPONENT:
            raise Irregular
        try:
            values = list(map(function, *[_each(operand, count) for operand in operands]))
        except (ArithmeticError, TypeError, ValueError):
            raise Irregular from None
        if function in _GIVE_FLOATS or (has_floats and function in _KEEP_FLOATS):
            return Column(values, _FLOATS, box)
        return self.of_list(values, box)

    def as_floats(self, value: Value, box: Class | None = None) -> Value:
        if type(value) is Column and value.kinds == _FLOATS:
            return self._remembered((float, box, value), 0, lambda: Column(value.values, _FLOATS, box))
        return self.apply(float, value, box=box)

    def bounds(self, value: Value) -> tuple[Any, Any]:
        """The least and the greatest number. They leave out a NaN, unless they are one."""
        if type(value) is not Column:
            return number_in(value), number_in(value)
        values = value.values
        return self._remembered((min, value), len(values), lambda: (min(values), max(values)))

    def limits(self, value: Value) -> tuple[Any, Any]:
        """Like `bounds`, but quicker, as they need not be reached. Any NaN makes them NaN."""
        if type(value) is not Column or float not in value.kinds:
            return self.bounds(value)
        self._it.steps_left -= len(value.values) >> 1
        length = math.hypot(*value.values)
        return -length, length

    def index_bounds(self, key: Value) -> tuple[int, int]:
        if kinds_of(key) != {int}:
            raise Irregular
        return self.bounds(key)

    def where(self, value: Value, mask: Column) -> Value:
        """The value on the turns that the mask picks."""
        if type(value) is not Column:
            return value
        return self._remembered(
            (compress, value, mask),
            len(mask.values),
            lambda: Column(list(compress(value.values, mask.values)), value.kinds, value.box),
        )

    def merged(self, mask: Column, picked: Value, others: Value) -> Column:
        """The inverse of `where`, by the mask and by its negation."""
        if box_of(picked) is not box_of(others):
            raise Irregular
        kinds = kinds_of(picked) | kinds_of(others)
        if _is_huge(picked) or _is_huge(others):
            raise Irregular
        self._it.tick(_STEPS_PER_COLUMN + len(mask.values))
        streams = [iter(_each(value, len(mask.values))) for value in (others, picked)]
        return Column(list(map(next, map(streams.__getitem__, mask.values))), kinds, box_of(picked))

    def values(self, value: Value, count: int) -> list[Value]:
        """What the program gets. It may keep them, so their memory is paid for here."""
        self._it.tick(count * (_STEPS_PER_BOX if type(value) is Column and value.box else 2))
        if type(value) is Specimen:
            raise Irregular
        if type(value) is not Column:
            return [value] * count
        if value.box is None:
            return value.values
        boxes: list[Any] = list(map(Instance.__new__, repeat(Instance, count)))
        # Numbers have no attributes of their own, so one empty table serves them all.
        for slot, contents in (("cls", repeat(value.box)), ("attrs", repeat({})), ("payload", value.values)):
            deque(map(setattr, boxes, repeat(slot), contents), maxlen=0)
        return boxes
