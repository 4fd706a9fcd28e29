"""Running an op's rule, or a helper, in the interpreter."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from shapecli import codes
from shapecli.findings import Failure
from shapecli.lang import Raised
from shapecli.ops.calls.results import tensors_in
from shapecli.ops.definitions.builtin import is_builtin
from shapecli.ops.definitions.entries import Op
from shapecli.ops.host.rule_scope import Definitions, builtin_definitions

if TYPE_CHECKING:
    from shapecli.ops.runtime import Runtime

# A built-in rule that trips over these was given operands of a rank or size that eager refuses too.
_FAULTS_OF_ARGUMENTS = ("IndexError", "ValueError", "ZeroDivisionError", "OverflowError")


class Rules:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self.definitions = Definitions(runtime)

    def call_helper(self, name: str, *args: Any) -> Any:
        return self._runtime.interpreter.call(builtin_definitions().lookup(name), args)

    def run(self, op: Op, values: dict[str, Any]) -> Any:
        if op.form:
            return self._run_form(op, values)
        builtin = is_builtin(op.entry.meta)
        function, parameters = (builtin_definitions() if builtin else self.definitions).rule(op)
        try:
            return self._runtime.interpreter.call(function, [values.get(name) for name in parameters])
        except Raised as error:
            if error.explicit or not error.inside:
                raise
            raise self._fault(op, values, error) from None
        except (AttributeError, TypeError) as error:
            if builtin:
                raise
            message = f"the rule of {op.schema.full_name} gives a primitive the wrong kind of value: {error}"
            raise Failure(codes.INVALID_OPDEF, message, op.entry.span) from None

    def _run_form(self, op: Op, values: dict[str, Any]) -> Any:
        base = self._runtime.registry.overload(op.base)
        assert base is not None
        arguments = {p.name: values[own.name] for p, own in zip(base.schema.parameters, op.schema.parameters)}
        result = self._runtime.dispatcher.invoke(base, arguments)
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
        shown = ", ".join(
            f"{name}={self._runtime.interpreter.describe(value)}" for name, value in values.items()
        )
        if any(map(error.is_a, _FAULTS_OF_ARGUMENTS)):
            return Failure(
                codes.INVALID_ARGUMENT, f"{op} cannot take these arguments: {shown}", notes=[cause]
            )
        return Failure(codes.INTERNAL, f"the rule of {op} fails at {error.place} with {cause}", notes=[shown])
