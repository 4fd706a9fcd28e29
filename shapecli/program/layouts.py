"""The held choices that a run's report and contracts read. See `symbolic/held.py`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import Any

from shapecli.program.analysis import Analysis
from shapecli.program.model import Contract, DictSpec, ListSpec, TensorSpec
from shapecli.program.report.values import children_of
from shapecli.symbolic.held import Doubt
from shapecli.tensor import FakeTensor, JaggedTensor
from shapecli.tensor.doubts import about_long_strides, about_sharing

SHORT_RUN = 100  # calls of ops


def read_outputs(analysis: Analysis) -> None:
    """A report gives strides and aliasing for symbols of at least 2, so it reads what is in doubt there."""
    env = analysis.env
    doubts = {*_doubts_of_strides(analysis), *_doubts_of_aliasing(analysis)}
    env.held.mark_read(doubt for doubt in sorted(doubts, key=str) if not env.decide_layout(doubt.condition))


def _doubts_of_strides(analysis: Analysis) -> Iterator[Doubt]:
    """Unless a contract asks, the report only lists those that are costly to follow up.

    They are those of a long run, and those behind a memory format: each stage of a convolutional network
    has some, about feature maps of one pixel.
    """
    is_short, listed = len(analysis.runtime.record) <= SHORT_RUN, analysis.env.held.behind_formats
    for name, output in analysis.program.outputs.items():
        is_asked = _has_layout(output.contract)
        for tensor in _tensors(analysis.outputs[name]):
            for doubt in about_long_strides(tensor.meta):
                if is_asked or (is_short and doubt.condition not in listed):
                    yield doubt


def _doubts_of_aliasing(analysis: Analysis) -> Iterator[Doubt]:
    inputs = [t for t in analysis.inputs.values() if type(t) is FakeTensor and t.storage.twins]
    outputs = [tensor for tensor in _tensors(analysis.outputs) if tensor.storage.twins]
    sharers = Counter(tensor.storage.twins for tensor in {*inputs, *outputs})
    for tensor in outputs:
        if (twins := tensor.storage.twins) and (twins.is_shifted or sharers[twins] > 1):
            yield from about_sharing(tensor.meta)
    for tensor in inputs:
        if (twins := tensor.storage.twins) and twins.writes:
            yield from twins.doubts


def _has_layout(contract: Contract) -> bool:
    if isinstance(contract, ListSpec):
        return any(map(_has_layout, contract.items))
    if isinstance(contract, DictSpec):
        return any(map(_has_layout, contract.items.values()))
    return isinstance(contract, TensorSpec) and (contract.stride, contract.offset) != (None, None)


def _tensors(value: Any) -> Iterator[FakeTensor]:
    seen, stack = {}, [value]
    while stack:
        value = stack.pop()
        if isinstance(value, FakeTensor | JaggedTensor):
            yield value if isinstance(value, FakeTensor) else value.values
        elif id(value) not in seen and (children := children_of(value)) is not None:
            seen[id(value)] = value
            stack += children.values() if isinstance(children, dict) else children
