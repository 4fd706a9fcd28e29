"""Handing a built-in op's call with a jagged argument to the rules in opdefs/jagged/."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from shapecli.lang import Native
from shapecli.ops.calls.results import named_result
from shapecli.ops.definitions.builtin import family_of
from shapecli.ops.definitions.entries import Op
from shapecli.tensor import JaggedTensor

if TYPE_CHECKING:
    from shapecli.ops.runtime import Runtime

_Call = named_result(("family", "name", "arguments", "first", "writes", "dense"))


def run_jagged(runtime: Runtime, op: Op, values: dict[str, Any], first: JaggedTensor) -> Any:
    invoke = runtime.dispatcher.invoke
    if op.schema.name.startswith("jagged::"):
        return invoke(op, values)
    name = (op.base or op.schema.name).partition("::")[2].partition(".")[0]
    writes = any(parameter.type.written for parameter in op.schema.parameters)
    dense = Native(lambda **changes: invoke(op, values | changes), str(op))
    call = _Call((family_of(op.entry.span), name, values, first, writes, dense))
    result = runtime.rules.call_helper("jagged_rule", call)
    fields = tuple(declared.name for declared in op.schema.results)
    if isinstance(result, list):
        return named_result(fields)(result) if len(fields) > 1 and all(fields) else tuple(result)
    return result
