"""Finding the tensors and numbers within a call's arguments and results."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from shapecli import codes, limits
from shapecli.findings import Failure
from shapecli.lang import Instance
from shapecli.tensor import FakeTensor, JaggedTensor

TENSORS = frozenset((FakeTensor, JaggedTensor))
_DEEPEST_ARGUMENT = 64
# A list of nothing else holds nothing that anyone looks for.
_INERT = frozenset((int, float, bool, str, type(None), Instance))
_STEPS_PER_LIST = 20


def leaves(values: Iterable[Any], pay: Callable[[int], None] | None = None) -> list[Any]:
    """The values within nested lists, tuples and slices, but for lists of plain data.

    Lists may be shared or hold themselves, so the walk has a bound even if it is not paid for.
    """
    found: list[Any] = []
    steps, open_lists = 0, [iter(values)]
    while open_lists:
        for value in open_lists[-1]:
            if type(value) is slice:
                found += (value.start, value.stop, value.step)
            elif not isinstance(value, list | tuple):
                found.append(value)
            else:
                is_inert = _INERT.issuperset(map(type, value))
                steps += _STEPS_PER_LIST + len(value) * (1 if is_inert else 4)
                if steps > limits.ARGUMENT_STEPS:
                    raise Failure(codes.LIMIT, "the lists in this call hold too many items")
                if len(open_lists) > _DEEPEST_ARGUMENT:
                    raise Failure(codes.LIMIT, "the lists in this call nest too deeply, or hold themselves")
                if not is_inert:
                    open_lists.append(iter(value))
                    break
        else:
            open_lists.pop()
    if pay:
        pay(steps)
    return found


def tensors_in(value: Any) -> list[Any]:
    """The tensor itself, or those of a flat list."""
    if isinstance(value, list | tuple):
        return [item for item in value if type(item) in TENSORS]
    return [value] if type(value) in TENSORS else []
