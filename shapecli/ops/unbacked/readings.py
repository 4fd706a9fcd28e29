"""With `target: eager`, the same data gives the same answer, however it is asked.

`(ids == 7).sum()` is then the length of `(ids == 7).nonzero()`, so no path takes one to be 0 and the other 2.
A tracer knows none of this, and gets a new symbol for each.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

from shapecli.ops.host.numbers import EXACT
from shapecli.ops.unbacked.fates import Fates
from shapecli.symbolic import Size
from shapecli.tensor import FakeTensor
from shapecli.tensor.contents import Data, Derived, Drawn, Named

_DEEPEST = 4


def _data_of(tensor: FakeTensor) -> Data | None:
    """Unknown integers or flags get a name when they are first asked about. A write takes it away."""
    storage, dtype = tensor.storage, tensor.dtype
    if storage.twins or dtype.is_floating_point or dtype.is_complex or storage.allocated.dtype is not dtype:
        return None
    if storage.contents is None or isinstance(storage.contents, Drawn):
        storage.contents = Named(storage.contents)
    return Data(storage.contents, tensor.meta) if isinstance(storage.contents, Named | Derived) else None


def set_derived(result: FakeTensor, source: FakeTensor, operation: str, number: Size | None) -> FakeTensor:
    """Record how a new tensor comes from unknown data."""
    data = _data_of(source) if result.storage.contents is None else None
    if data is not None:
        depth = data.contents.depth + 1 if isinstance(data.contents, Derived) else 1
        if depth <= _DEEPEST:
            result.storage.contents = Derived(operation, data, number, depth)
    return result


def read(fates: Fates, tensor: FakeTensor, question: str, answer: Callable[[], Any]) -> Any:
    """`answer()`, unless it follows from what was asked before."""
    data = _data_of(tensor)
    if data is None:
        return fates.recall(tensor, question, answer)
    return _element(fates, data, answer) if question == "item" else fates.once((data, question), answer)


def _element(fates: Fates, data: Data, answer: Callable[[], Any]) -> Any:
    if isinstance(data.contents, Derived):
        operation, source, number, _ = data.contents
        count = math.prod(source.meta.shape)
        if operation == "count":
            role = "the number of elements that are true"
            return fates.once((source, "nonzero"), lambda: fates.make(0, count, role).value)
        if count == 1:
            return EXACT[operation](_element(fates, source, lambda: _new_integer(fates, source)), number)
    return fates.once((data, "item"), answer)


def _new_integer(fates: Fates, data: Data) -> Any:
    drawn = data.contents.drawn if isinstance(data.contents, Named) else None
    low, high = drawn or (None, None)
    return fates.make(low, high, "the value of an element").value
