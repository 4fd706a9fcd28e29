"""Large nested lists of numbers, as arrays are made from. They are read a row at a time, not by the item."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import chain
from operator import attrgetter
from typing import TYPE_CHECKING, Any

from shapecli.lang.values import Instance, Value

if TYPE_CHECKING:
    from shapecli.lang.interpreter import Interpreter

_SEQUENCES = frozenset({list, tuple, range})
_PLAIN = frozenset({bool, int, float})
_STEPS_PER_ROW = 20


def telling_numbers(it: Interpreter, data: Value, shape: Sequence[int]) -> list[Value] | None:
    """A few of the numbers, which have all their classes and their extremes; a NaN too, if there is one.

    None unless the data has just this shape and holds only concrete numbers.
    """
    it.tick(math.prod(shape) + _STEPS_PER_ROW * math.prod(shape[:-1]))
    rows: list[Any] = [data]
    for depth, size in enumerate(shape):
        if depth:
            rows = list(chain.from_iterable(rows))
        if not _SEQUENCES.issuperset(map(type, rows)) or set(map(len, rows)) != {size}:
            return None
    items = list(chain.from_iterable(rows))
    kinds = set(map(type, items))
    if not kinds - {Instance} <= _PLAIN:
        return None
    plain = [n for kind in sorted(kinds & _PLAIN, key=str) for n in _extremes(_of_kind(items, kind, kinds))]
    if Instance not in kinds:
        return plain
    boxes = _of_kind(items, Instance, kinds)
    numbers = list(map(attrgetter("payload"), boxes))
    if len(set(map(attrgetter("cls"), boxes))) > 1 or set(map(type, numbers)) not in ({int}, {float}):
        return None
    return [*plain, *(Instance(boxes[0].cls, number) for number in _extremes(numbers))]


def _of_kind(items: list[Any], kind: type, kinds: set[type]) -> list[Any]:
    return items if len(kinds) == 1 else [item for item in items if type(item) is kind]


def _extremes(numbers: list[Any]) -> list[Any]:
    has_nan = type(numbers[0]) is float and any(map(math.isnan, numbers))
    extremes = [min(numbers), max(numbers)]
    return [*extremes, math.nan] if has_nan else extremes
