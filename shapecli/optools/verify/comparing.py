"""How a prediction differs from what PyTorch returned."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from enum import IntEnum
from typing import Any, NamedTuple

from shapecli.lang import plain
from shapecli.optools.marks import Mark
from shapecli.optools.prediction import Prediction
from shapecli.optools.verify.observations import Named, RealTensor
from shapecli.symbolic import SymBool, SymFloat, SymInt, evaluate, holds, symbol_name
from shapecli.symbolic.held import FORMAT, ORDER, SHARING, only
from shapecli.tensor import FakeTensor, Storage, show_shape
from shapecli.tensor.contents import known_values, value_range

_SYMBOLIC = (SymInt, SymBool, SymFloat)
_KINDS = {SymInt: int, SymBool: bool, SymFloat: float}


class Harm(IntEnum):
    """The worst first."""

    WRONG_RESULT = 0
    MISSED_ERROR = 1
    FALSE_ERROR = 2
    WRONG_LAYOUT = 3
    WRONG_EXCEPTION = 4


class Difference(NamedTuple):
    harm: Harm
    message: str
    mark: Mark | None = None  # of the example, if one excuses it


def _pairs(predicted: Any, real: Any) -> Iterator[tuple[Any, Any]]:
    if isinstance(predicted, list | tuple) and type(real) is list and len(predicted) == len(real):
        for pair in zip(predicted, real):
            yield from _pairs(*pair)
    else:
        yield plain(predicted), real


def shown(real: Any) -> str:
    if isinstance(real, RealTensor):
        return real.dtype + show_shape(real.shape)
    if isinstance(real, Named):
        return real.text
    return f"({', '.join(map(shown, real))})" if isinstance(real, list) else repr(real)


class Comparison:
    """An unbacked symbol that stands alone in the result takes the real size as its value."""

    def __init__(self, prediction: Prediction, sizes: Mapping[str, int], real: Any) -> None:
        self._prediction = prediction
        self._sizes = dict(sizes)
        self._pairs = list(_pairs(prediction.value, real))
        for predicted, actual in self._pairs:
            both_tensors = isinstance(predicted, FakeTensor) and isinstance(actual, RealTensor)
            for size, value in zip(predicted.shape, actual.shape) if both_tensors else [(predicted, actual)]:
                if type(size) is SymInt and type(value) is int and (name := symbol_name(size)):
                    self._sizes.setdefault(name, value)

    def _value(self, value: Any) -> Any:
        """The value at the sizes; itself if the data decides it."""
        try:
            return evaluate(value, self._sizes) if isinstance(value, _SYMBOLIC) else value
        except (KeyError, ArithmeticError, ValueError):
            return value

    def _same(self, predicted: Any, actual: Any) -> bool:
        value = self._value(predicted)
        if isinstance(value, float) and isinstance(actual, float):
            is_close = math.isclose(value, actual, rel_tol=1e-4, abs_tol=1e-6)
            return is_close or (math.isnan(value) and math.isnan(actual))
        return isinstance(value, _SYMBOLIC) or bool(value == actual)

    def _all_same(self, predicted: Any, actual: Any) -> bool:
        return len(predicted) == len(actual) and all(map(self._same, predicted, actual))

    def _listed(self, values: Any) -> str:
        return show_shape(map(self._value, values))

    def result_faults(self) -> Iterator[str]:
        for predicted, actual in self._pairs:
            if isinstance(predicted, FakeTensor) and isinstance(actual, RealTensor):
                yield from self._tensor_faults(predicted, actual)
                continue
            if isinstance(actual, Named):
                is_same = self._prediction.describe(predicted).removeprefix("torch.") == actual.text
            else:
                kind = _KINDS.get(type(predicted), type(predicted))
                is_same = kind is type(actual) and self._same(predicted, actual)
            if not is_same:
                ours = self._prediction.describe(self._value(predicted))
                yield f"PyTorch gives {shown(actual)}, but the rule gives {ours}"
        for name, info in self._prediction.env.symbols.items():
            if not info.backed and name in self._sizes:
                low, high, size = self._value(info.min), self._value(info.max), self._sizes[name]
                if (type(low) is int and size < low) or (type(high) is int and size > high):
                    yield f"PyTorch gives the size {size}, but the rule allows only {low} to {high}"

    def _tensor_faults(self, predicted: FakeTensor, actual: RealTensor) -> Iterator[str]:
        if predicted.dtype.name != actual.dtype or not self._all_same(predicted.shape, actual.shape):
            ours = predicted.dtype.name + self._listed(predicted.shape)
            yield f"PyTorch gives {shown(actual)}, but the rule gives {ours}"
            return
        claims = (
            ("the elements", known_values(predicted), actual.values),
            ("the least and greatest element", value_range(self._prediction.env, predicted), actual.bounds),
        )
        for what, claimed, real in claims:
            if claimed is not None and real is not None and not self._all_same(claimed, real):
                yield f"PyTorch gives {what} {list(real)}, but the rule records {self._listed(claimed)}"

    def layout_faults(self) -> Iterator[str]:
        """Strides matter only where a dimension has several elements; nothing matters in an empty tensor."""
        storages: list[Storage] = list(self._prediction.storages)
        inputs = len(storages)
        for predicted, actual in self._pairs:
            if not isinstance(actual, RealTensor):
                continue
            if predicted.storage not in storages:
                storages.append(predicted.storage)
            doubts = only(predicted.meta.doubts, SHARING, FORMAT, ORDER)
            if not all(holds(doubt.condition, self._sizes) for doubt in doubts):
                return
            if 0 in actual.shape:
                continue
            steps = zip(actual.shape, predicted.stride, actual.stride)
            if not all(size == 1 or self._same(ours, theirs) for size, ours, theirs in steps):
                ours = self._listed(predicted.stride)
                yield f"PyTorch gives {shown(actual)} the strides {list(actual.stride)}, but the rule {ours}"
            if not self._same(predicted.offset, actual.offset):
                offset = self._value(predicted.offset)
                yield f"PyTorch gives the offset {actual.offset}, but the rule {offset}"
            if (number := storages.index(predicted.storage)) != actual.storage:
                theirs, ours = (
                    f"the storage of tensor {n + 1}" if n < inputs else f"new storage {n - inputs + 1}"
                    for n in (actual.storage, number)
                )
                yield f"PyTorch gives {shown(actual)} {theirs}, but the rule {ours}"
