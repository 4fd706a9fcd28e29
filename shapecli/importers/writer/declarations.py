"""A model's inputs and symbols, as a program declares them."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from shapecli import limits
from shapecli.importers.graph.model import (
    Call,
    Model,
    Operation,
    ScalarType,
    Symbol,
    TensorType,
    Value,
    Variable,
    call,
    rewrite,
)
from shapecli.importers.graph.sizes import evaluate, parse_size, solve_linear, symbols_in
from shapecli.importers.graph.syntax import Unreadable, excerpt
from shapecli.importers.writer.proofs import Prover

# Names that PyTorch makes up for the arguments of a graph.
_GENERATED_NAME = re.compile(r"[su]\d+(_\d+)?|arg\d+_\d+|primals_\d+")
_UNBOUNDED = 2**63 - 2  # older versions write a bound near the largest int64 for "none"
_ASSUMED_MIN = 2  # what tracing takes every size to be; PyTorch enforces a minimum only above it


class TensorInput(NamedTuple):
    variable: Variable
    is_weight: bool
    dtype: str
    shape: tuple[Value, ...]
    stride: tuple[Value, ...] | None  # None if it is contiguous
    offset: Value
    device: str


@dataclass
class SymbolRange:
    name: str  # what the program would like to call it
    min: int = 1
    max: int | None = None
    hint: int | None = None


@dataclass
class Declarations:
    tensors: list[TensorInput] = field(default_factory=list)  # the user's first
    scalars: dict[Variable, Value] = field(default_factory=dict)  # int arguments, as sizes
    symbols: dict[str, SymbolRange] = field(default_factory=dict)
    guards: list[Value] = field(default_factory=list)


def declare(model: Model, meanings: Mapping[str, Value]) -> Declarations:
    """`meanings` replaces symbols of the model with sizes over other symbols. Raises `Unreadable`."""

    def translate(size: Value) -> Value:
        return rewrite(size, lambda part: meanings.get(part.name, part) if isinstance(part, Symbol) else part)

    def read(text: str) -> Value:
        return rewrite(translate(parse_size(text)), _truncation_as_floor)

    found = Declarations(guards=list(map(translate, model.guards)))
    for variable, is_weight in sorted(model.inputs, key=lambda entry: entry.is_weight):
        recorded = variable.recorded
        if isinstance(recorded, TensorType):
            if len(recorded.shape) > limits.RANK:
                raise Unreadable(f"`{excerpt(variable.name)}` has more than {limits.RANK} dimensions")
            shape = tuple(map(read, recorded.shape))
            stride = tuple(map(read, recorded.stride or ()))
            tensor = TensorInput(
                variable,
                is_weight,
                recorded.dtype,
                shape,
                None if _is_contiguous(shape, stride) else stride,
                read(recorded.offset),
                recorded.device,
            )
            found.tensors.append(tensor)
            for name in symbols_in((tensor.shape, tensor.stride, tensor.offset)):
                found.symbols.setdefault(name, _default_range(name))
        elif isinstance(recorded, ScalarType):
            found.scalars[variable] = read(recorded.expression)
    _declare_scalars(found)
    for size, hint in model.hints.items():
        for name, value in solve_linear(translate(size), hint).items():
            if name in found.symbols:
                found.symbols[name].hint = value
    _apply_ranges(found, [(translate(size), bounds.min, bounds.max) for size, bounds in model.ranges.items()])
    for guard in found.guards:
        if unknown := sorted(symbols_in(guard) - found.symbols.keys()):
            model.leave_out_guard(f"one on `{excerpt(unknown[0])}`, which is no size of an input")
    found.guards = [guard for guard in found.guards if found.symbols.keys() >= set(symbols_in(guard))]
    return found


def _default_range(name: str) -> SymbolRange:
    # A size that an earlier graph computed from data may well be 0.
    return SymbolRange(name, min=0 if re.fullmatch(r"u\d+", name) else 1)


def _truncation_as_floor(part: Value) -> Value:
    """Sizes are not negative, so the two agree; a declaration knows only the second."""
    return call("math.floor", *part.args) if isinstance(part, Call) and part.path == "math.trunc" else part


def _declare_scalars(found: Declarations) -> None:
    """An int argument that is no tensor's size becomes a symbol, under the argument's name."""
    for variable, size in found.scalars.items():
        for name in symbols_in(size):
            if re.match(r"zu?f\d", name):
                raise Unreadable(f"the input `{excerpt(variable.name)}` is a symbolic float")
            if name not in found.symbols:
                found.symbols[name] = _default_range(name)
                if isinstance(size, Symbol) and not _GENERATED_NAME.fullmatch(variable.name):
                    found.symbols[name].name = variable.name


def _apply_ranges(found: Declarations, ranges: list[tuple[Value, int | None, int | None]]) -> None:
    """The range of an expression becomes a guard. Unbacked symbols have theirs asserted in the graph."""
    bounded, known = set(), len(found.guards)
    for size, low, high in ranges:
        high = None if high is None or high >= _UNBOUNDED else high
        if low == _ASSUMED_MIN:
            low = 1
        if isinstance(size, Symbol) and size.name in found.symbols and size.name not in bounded:
            bounded.add(size.name)
            found.symbols[size.name].min = max(low or 0, 0)
            found.symbols[size.name].max = high
        elif found.symbols.keys() >= set(symbols_in(size)):
            for operator, bound in ((">=", low), ("<=", high)):
                if bound is not None:
                    found.guards.append(Operation(operator, (size, bound)))
    for name, symbol in found.symbols.items():
        # The bound of `2 * s0` is enforced, and may rule out what that of `s0` does not.
        if symbol.min == 1 and any(evaluate(guard, {name: 1}) is False for guard in found.guards[known:]):
            symbol.min = 2


def _is_contiguous(shape: tuple[Value, ...], stride: tuple[Value, ...]) -> bool:
    """Proved for sizes that are not empty, since PyTorch spells the same stride in many ways."""
    if stride and len(stride) != len(shape):
        raise Unreadable("a tensor's sizes and strides differ in number")
    prover = Prover(dict.fromkeys(symbols_in((shape, stride)), (1, None)))
    for size in shape:
        prover.learn(Operation(">=", (size, 1)))
    for dim, step in enumerate(stride):
        expected = Operation("*", (1, 1, *shape[dim + 1 :]))
        if shape[dim] != 1 and not prover.proves(Operation("==", (step, expected))):
            return False
    return True
