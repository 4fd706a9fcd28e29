"""Finding the tensors and numbers within a call's arguments and results."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from shapecli.tensor import FakeTensor, JaggedTensor

TENSORS = frozenset((FakeTensor, JaggedTensor))
_DEEPEST_ARGUMENT = 64


def leaves(values: Iterable[Any], depth: int = 0) -> list[Any]:
    """The values within nested lists, tuples and slices."""
    found: list[Any] = []
    for value in values if depth < _DEEPEST_ARGUMENT else ():
        if type(value) is slice:
            found += (value.start, value.stop, value.step)
        elif isinstance(value, list | tuple):
            found += leaves(value, depth + 1)
        else:
            found.append(value)
    return found


def tensors_in(value: Any) -> list[Any]:
    """The tensor itself, or those of a flat list."""
    if isinstance(value, list | tuple):
        return [item for item in value if type(item) in TENSORS]
    return [value] if type(value) in TENSORS else []
