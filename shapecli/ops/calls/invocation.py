"""Running one overload's rule in the interpreter, with the checks around it."""

from __future__ import annotations

from typing import Any, Protocol

from shapecli import codes
from shapecli.findings import Failure
from shapecli.lang import Interpreter, Raised
from shapecli.ops.calls.results import checked_result
from shapecli.ops.definitions.builtin import is_builtin
from shapecli.ops.definitions.entries import Op
from shapecli.ops.definitions.registry import Registry
from shapecli.ops.operands import tensors_in
from shapecli.ops.step import Step
from shapecli.ops.unbacked.fates import Fates
from shapecli.symbolic.choices import Imprecise
from shapecli.symbolic.held import HeldChoices
from shapecli.tensor import FakeTensor, Metadata
from shapecli.tensor.elementwise import common_device
from shapecli.tensor.layout import in_doubt

# A built-in rule that trips over these was given operands of a rank or size that eager refuses too.
_FAULTS_OF_ARGUMENTS = ("IndexError", "ValueError", "ZeroDivisionError", "OverflowError")


class RuleFunctions(Protocol):
    def rule(self, op: Op) -> tuple[Any, tuple[str, ...]]:
        """The function and its parameters. Overloads share them; one that an overload lacks is None."""

    def helper(self, name: str) -> Any:
        """A built-in helper."""


def written_by(op: Op, values: dict[str, Any]) -> list[tuple[FakeTensor, Metadata | None]]:
    """The arguments marked `(a!)`, each with its present metadata unless it is an `out=`."""
    return [
        (tensor, None if parameter.keyword_only else tensor.meta)
        for parameter in op.schema.parameters
        if parameter.type.written
        for tensor in tensors_in(values[parameter.name])
        if type(tensor) is FakeTensor
    ]


class Invoker:
    def __init__(
        self,
        interpreter: Interpreter,
        registry: Registry,
        step: Step,
        fates: Fates,
        functions: RuleFunctions,
        held: HeldChoices,
    ) -> None:
        self._held = held
        self._interpreter = interpreter
        self._registry = registry
        self._step = step
        self._fates = fates
        self._functions = functions

    def call_helper(self, name: str, *args: Any) -> Any:
        return self._interpreter.call(self._functions.helper(name), args)

    def invoke(self, op: Op, values: dict[str, Any]) -> Any:
        """Run one overload on bound arguments."""
        entry, fates, held = op.entry, self._fates, self._held
        tensors = [tensor for value in values.values() for tensor in tensors_in(value)]
        if len(tensors) > 1 and not entry.mixed_devices:
            common_device(tensors)
        targets = written_by(op, values)
        for tensor, _ in targets:
            tensor.mode.before_change(tensor, by_op=True)
        pending = len(fates.pending)
        self._step.ops.append(op)
        outer = held.enter_rule(is_builtin(entry.meta))
        try:
            result = self._run_form(op, values) if op.form else self._run_rule(op, values)
            if held.pending and not targets:
                result = in_doubt(result, held.pending, tensors)
        finally:
            held.pending, held.is_trusting = outer
            self._step.ops.pop()
        result = checked_result(op, values, result)
        for tensor, meta in targets:
            # An op such as `squeeze_` changes the view and leaves the data alone; `out=` does both.
            if meta is None or tensor.meta is meta:
                tensor.storage.mark_written()
            elif tensor.has_double:
                raise Imprecise
        if entry.consumes_unbacked and len(fates.pending) > pending:
            fates.consume(pending, entry.consumes_unbacked, result)
        return result

    def _run_rule(self, op: Op, values: dict[str, Any]) -> Any:
        function, parameters = self._functions.rule(op)
        try:
            return self._interpreter.call(function, [values.get(name) for name in parameters])
        except Raised as error:
            if error.explicit or not error.inside:
                raise
            raise self._fault(op, values, error).as_exception(" ".join(op.entry.raises)) from None
        except Failure as failure:
            raise failure.as_exception(" ".join(op.entry.raises)) from None
        except (AttributeError, TypeError) as error:
            if is_builtin(op.entry.meta):
                raise
            message = f"the rule of {op.schema.full_name} gives a primitive the wrong kind of value: {error}"
            raise Failure(codes.INVALID_OPDEF, message, op.entry.span) from None

    def _run_form(self, op: Op, values: dict[str, Any]) -> Any:
        base = self._registry.overload(op.base)
        assert base is not None
        arguments = {p.name: values[own.name] for p, own in zip(base.schema.parameters, op.schema.parameters)}
        result = self.invoke(base, arguments)
        inputs = [tensor for value in arguments.values() for tensor in tensors_in(value)]
        if op.form != "out":
            return self.call_helper(f"{op.form}_form", inputs[0], result, inputs[1:], op.entry.writes_apart)
        outs = [values[parameter.name] for parameter in op.schema.parameters[len(arguments) :]]
        if op.entry.inplace is not None and inputs and outs[0] is inputs[0]:
            del inputs[0]  # then this is the in-place form by another name
        for out, value in zip(outs, result if len(outs) > 1 else [result]):
            self.call_helper("out_form", out, value, inputs, op.entry.out_casts, op.entry.writes_apart)
        return outs if len(outs) > 1 else outs[0]

    def _fault(self, op: Op, values: dict[str, Any], error: Raised) -> Failure:
        """A Python error within a rule."""
        cause = error.finding.message
        if not is_builtin(op.entry.meta):
            return Failure(
                codes.INVALID_OPDEF,
                f"the rule of {op.schema.full_name} fails with {cause}",
                error.place if error.place and not is_builtin(error.place) else op.entry.span,
            )
        shown = ", ".join(f"{name}={self._interpreter.describe(value)}" for name, value in values.items())
        if any(map(error.is_a, _FAULTS_OF_ARGUMENTS)):
            return Failure(
                codes.INVALID_ARGUMENT, f"{op} cannot take these arguments: {shown}", notes=[cause]
            )
        return Failure(codes.INTERNAL, f"the rule of {op} fails at {error.place} with {cause}", notes=[shown])
