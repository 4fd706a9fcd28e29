"""Running an op's rule, or a helper, in the interpreter."""

from __future__ import annotations

from functools import partial
from keyword import iskeyword
from typing import TYPE_CHECKING, Any

from shapecli.findings import Failure
from shapecli.lang import Native, Raised
from shapecli.ops.builtin import builtin_layer, is_builtin
from shapecli.ops.entries import Op
from shapecli.ops.primitives import PRIMITIVES
from shapecli.ops.results import tensors_in
from shapecli.ops.schema import parse_schema
from shapecli.source import Snippet

if TYPE_CHECKING:
    from shapecli.ops.runtime import Runtime

# A built-in rule that trips over these was given operands of a rank or size that eager refuses too.
_FAULTS_OF_ARGUMENTS = ("IndexError", "ValueError", "ZeroDivisionError", "OverflowError")


class Rules:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._rules: dict[object, tuple[Any, tuple[str, ...]]] = {}
        self._helpers: dict[Snippet, Any] = {}

    def lookup(self, name: str, builtin: bool = True) -> Any:
        """A global of rules and helpers. A user's helpers never shadow those of built-in rules."""
        runtime = self._runtime
        snippet = (builtin_layer() if builtin else runtime.registry).helper(name)
        if snippet is None:
            if name in PRIMITIVES:
                return Native(partial(PRIMITIVES[name], runtime), name)
            return runtime.namespaces.predefined(name)
        if snippet not in self._helpers:
            lookup = partial(self.lookup, builtin=is_builtin(snippet))
            self._helpers[snippet] = runtime.interpreter.define_helper(snippet, lookup)
        return self._helpers[snippet]

    def call_helper(self, name: str, *args: Any) -> Any:
        return self._runtime.interpreter.call(self.lookup(name), args)

    def run(self, op: Op, values: dict[str, Any]) -> Any:
        if op.form:
            return self._run_form(op, values)
        key = op.entry.schemas, op.entry.meta
        if key not in self._rules:
            self._rules[key] = self._define(op)
        function, parameters = self._rules[key]
        try:
            return self._runtime.interpreter.call(function, [values.get(name) for name in parameters])
        except Raised as error:
            if error.explicit or not error.inside:
                raise
            raise self._fault(op, values, error) from None

    def _define(self, op: Op) -> tuple[Any, tuple[str, ...]]:
        """Overloads that share a rule share its parameters; one that an overload lacks is None."""
        schemas = [op.schema] if len(op.entry.schemas) == 1 else map(parse_schema, op.entry.schemas)
        parameters = tuple(dict.fromkeys(p.name for schema in schemas for p in schema.parameters))
        lookup = partial(self.lookup, builtin=is_builtin(op.entry.meta))
        variables = [f"{name}_" if iskeyword(name) else name for name in parameters]
        return self._runtime.interpreter.define_rule(str(op), variables, op.entry.meta, lookup), parameters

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
                "invalid-opdef",
                f"the rule of {op.schema.full_name} fails with {cause}",
                error.place if error.place and not is_builtin(error.place) else op.entry.span,
            )
        shown = ", ".join(
            f"{name}={self._runtime.interpreter.describe(value)}" for name, value in values.items()
        )
        if any(map(error.is_a, _FAULTS_OF_ARGUMENTS)):
            return Failure("invalid-argument", f"{op} cannot take these arguments: {shown}", notes=[cause])
        return Failure("internal", f"the rule of {op} fails at {error.place} with {cause}", notes=[shown])
