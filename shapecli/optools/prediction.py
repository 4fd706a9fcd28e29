"""What the rules make of an example's call."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from shapecli import codes
from shapecli.autograd import attach
from shapecli.cost.meter import Meter
from shapecli.findings import Failure, Finding
from shapecli.lang import UNKNOWN, Native, python_error
from shapecli.ops import Registry, Runtime, declare_input
from shapecli.optools.examples import MAKE_TENSOR, Example, Expression, read_call
from shapecli.optools.variants import AS_WRITTEN, Variant, strides_of
from shapecli.symbolic import Cond, ShapeEnv, Size, SymInt, ge
from shapecli.symbolic.held import Readings
from shapecli.tensor import DTYPE_NAMES, FakeMode, FakeTensor, Storage, show_shape
from shapecli.tensor.variable import HistoryWanted

_RESULT = "_result"


class Prediction:
    """The call, run with its symbols from `least` up, or at fixed `sizes`.

    With `needs`, gradients are on, and the inputs of those numbers are computed from leaves that require one.
    Each of `unbacked` is a size that the data decides, up to the value given.
    """

    def __init__(
        self,
        example: Example,
        registry: Registry,
        variant: Variant = AS_WRITTEN,
        *,
        sizes: Mapping[str, int] | None = None,
        least: int = 1,
        needs: frozenset[int] = frozenset(),
        target: str | None = None,
        unbacked: Mapping[str, int] | None = None,
        is_metered: bool = False,
    ) -> None:
        self._is_metered = is_metered
        self._target = target
        self._unbacked = unbacked or {}
        self.example = example
        self.variant = variant
        self.is_symbolic = sizes is None and bool(example.symbols)
        self._needs = needs
        try:
            self._run(registry, sizes, least, gradients=True if needs else None)
        except HistoryWanted:
            self._run(registry, sizes, least, gradients=False)

    def _run(
        self, registry: Registry, sizes: Mapping[str, int] | None, least: int, gradients: bool | None
    ) -> None:
        """`gradients` is the mode to start in, or None if nothing follows them."""
        example = self.example
        self.env = ShapeEnv(readings=Readings())
        self.storages: list[Storage] = []  # of the call's tensors, in the order in which they were made
        self.domain: list[Cond] = []  # what it takes for those tensors to exist
        self.symbols: dict[str, Size] = {
            name: self.env.declare(name, least) if sizes is None else sizes[name] for name in example.symbols
        }
        self.inputs: dict[int, FakeTensor] = {}
        self.leaves: dict[int, FakeTensor] = {}
        self.mode = FakeMode(self.env)
        self._runtime = Runtime(self.mode, registry, target=self._target)
        if gradients is not None:
            attach(self._runtime, (), enabled=gradients)
            self._runtime.mode.starts_with_gradients = True  # an example runs in the mode that it asks for
        self.meter = Meter(self._runtime, {}) if self._is_metered else None
        for name, most in self._unbacked.items():
            count = read_call(f"torch.empty({most}).nonzero().shape[0]", example.span).call
            self.symbols[name] = self.evaluate(count, {})
        self.value = self.evaluate(example.call, {MAKE_TENSOR: Native(self._make_tensor, MAKE_TENSOR)})
        if self._runtime.dispatcher.tracer:
            self._runtime.dispatcher.tracer.finish([self.value])
        self.findings = list(self._runtime.findings)
        self.gaps = list(self._runtime.interpreter.gaps)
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
        self.inputs[number] = tensor
        if number in self._needs and self.mode.history:
            self.leaves[number] = leaf = self.mode.new_tensor(shape, dtype)
            leaf.want_gradient(True)
            self.mode.history.inherit(tensor, [leaf])
        return tensor
