"""Handing a built-in op's call with a jagged argument to the rules in opdefs/jagged/."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from shapecli.lang import Native
from shapecli.ops.calls.interceptors import Interceptor, RunOp
from shapecli.ops.calls.results import named_result
from shapecli.ops.definitions.builtin import is_builtin
from shapecli.ops.definitions.entries import Op
from shapecli.ops.operands import leaves
from shapecli.tensor import JaggedTensor

_Call = named_result(("tags", "name", "arguments", "first", "writes", "dense"))


class JaggedInterceptor(Interceptor):
    def __init__(self, call_helper: Callable[..., Any]) -> None:
        self._call_helper = call_helper

    def op(self, op: Op, values: dict[str, Any], proceed: RunOp) -> Any:
        first = next((value for value in leaves(values.values()) if type(value) is JaggedTensor), None)
        if first is None or not is_builtin(op.entry.meta) or op.schema.name.startswith("jagged::"):
            return proceed(op, values)
        name = (op.base or op.schema.name).partition("::")[2].partition(".")[0]
        writes = any(parameter.type.written for parameter in op.schema.parameters)
        dense = Native(lambda **changes: proceed(op, values | changes), str(op))
        result = self._call_helper("jagged_rule", _Call((op.tags, name, values, first, writes, dense)))
        fields = tuple(declared.name for declared in op.schema.results)
        if isinstance(result, list):
            return named_result(fields)(result) if len(fields) > 1 and all(fields) else tuple(result)
        return result
