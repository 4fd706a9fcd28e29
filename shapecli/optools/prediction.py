"""What the rules make of an example's call."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from shapecli import codes
from shapecli.findings import Failure, Finding
from shapecli.lang import UNKNOWN, Native, python_error
from shapecli.ops import Registry, Runtime, declare_input
from shapecli.optools.examples import MAKE_TENSOR, Example, Expression
from shapecli.optools.variants import AS_WRITTEN, Variant, strides_of
from shapecli.symbolic import Cond, ShapeEnv, Size, SymInt, ge
from shapecli.tensor import DTYPE_NAMES, FakeMode, FakeTensor, Storage, show_shape

_RESULT = "_result"


class Prediction:
    """The call, run with its symbols from `least` up, or at fixed `sizes`."""

    def __init__(
        self,
        example: Example,
        registry: Registry,
        variant: Variant = AS_WRITTEN,
        *,
        sizes: Mapping[str, int] | None = None,
        least: int = 1,
    ) -> None:
        self.example = example
        self.variant = variant
        self.is_symbolic = sizes is None and bool(example.symbols)
        self.env = ShapeEnv()
        self.storages: list[Storage] = []  # of the call's tensors, in the order in which they were made
        self.domain: list[Cond] = []  # what it takes for those tensors to exist
        self.symbols: dict[str, Size] = {
            name: self.env.declare(name, least) if sizes is None else sizes[name] for name in example.symbols
        }
        self._runtime = Runtime(FakeMode(self.env), registry)
        self.value = self.evaluate(example.call, {MAKE_TENSOR: Native(self._make_tensor, MAKE_TENSOR)})
        self.findings = list(self._runtime.findings)
        self.guards = self.env.guards()

    @property
    def error(self) -> Finding | None:
        return next((finding for finding in self._runtime.findings if finding.severity == "error"), None)

    def evaluate(self, expression: Expression, names: dict[str, Any]) -> Any:
        """The value in the same environment; a failure gives UNKNOWN and sets `error`."""
        scope = self._runtime.scope() | self.symbols | names
        interpreter = self._runtime.interpreter
        try:
            interpreter.run_body(self.example.assignment(_RESULT, expression), scope)
        except Failure as failure:
            interpreter.report(failure)
        except Exception as error:
            message = f"shapecli failed: {type(error).__name__}: {error}"
            self._runtime.findings.append(Finding(codes.INTERNAL, message, self.example.span))
        return scope.get(_RESULT, UNKNOWN)

    def describe(self, value: Any) -> str:
        return self._runtime.interpreter.describe(value)

    def _make_tensor(self, number: int, shape: Sequence[Size]) -> FakeTensor:
        if not all(type(size) in (int, SymInt) for size in shape):
            raise python_error("TypeError", f"sizes must be integers, not {self.describe(list(shape))}")
        for exists in (ge(size, 0) for size in shape):
            if self.env.decide(exists) is False:
                raise Failure(codes.INVALID_ARGUMENT, f"the shape {show_shape(shape)} has a negative size")
            self.domain.append(exists)
            self.env.assume(exists)
        changed = self.variant.dtypes.get(number)
        dtype = DTYPE_NAMES[changed] if changed else self.example.call.dtypes[number]
        strides = [self.env.simplify(step) for step in strides_of(shape, self.variant.layouts.get(number))]
        tensor = self._runtime.mode.new_tensor(shape, dtype, stride=strides)
        declare_input(tensor, self.example.span)
        self.storages.append(tensor.storage)
        return tensor
