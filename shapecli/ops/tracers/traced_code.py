"""Which code a tracer sees. Importing and building a model come before it starts."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from shapecli.lang import Instance
from shapecli.ops.modules import is_module
from shapecli.ops.operands import leaves
from shapecli.tensor import FakeTensor

if TYPE_CHECKING:
    from shapecli.lang.frames import Frame


def _calls(frame: Frame) -> Iterator[Frame]:
    """From the innermost to the body."""
    while frame.back is not None:
        yield frame
        frame = frame.back


def is_preparation(frame: Frame) -> bool:
    """For a frame outside the calls of modules."""
    calls = list(_calls(frame))
    return any(map(_builds, calls)) or (len(calls) >= 2 and _prepares(calls[-2]))


def is_import(frame: Frame) -> bool:
    """A package's top level may run late, when a model first needs it."""
    return any(call.function.code.name == "<module>" for call in _calls(frame))


def is_lazy_initialisation(frame: Frame) -> bool:
    """A lazy layer makes its weights in its first call, but not under the tracer."""
    return any(call.function.code.name == "initialize_parameters" for call in _calls(frame))


def _builds(call: Frame) -> bool:
    name = call.function.code.name
    return name == "<module>" or (name == "__init__" and any(map(is_module, call.values())))


def _prepares(call: Frame) -> bool:
    """Whether the body calls a library's factory or a module's method, and gives it no tensor."""
    code = call.function.code
    given = [
        call.get(name) for name in (*code.positional, *code.keyword_only, code.star, code.star_star) if name
    ]
    is_foreign = code.unit.role == "dependency" or any(map(is_module, given[:1]))
    return is_foreign and next(tensors_within(given, 1), None) is None


def tensors_within(values: Iterable[Any], depth: int) -> Iterator[FakeTensor]:
    for value in leaves(values):
        if type(value) is FakeTensor:
            yield value
        elif depth and type(value) is dict:
            yield from tensors_within(value.values(), depth - 1)
        elif depth and type(value) is Instance and not is_module(value):
            yield from tensors_within(value.attrs.values(), depth - 1)
