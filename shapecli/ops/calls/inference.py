"""Inference tensors: those made within `inference_mode`, which cannot be written outside it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from shapecli import codes
from shapecli.findings import Failure, Label
from shapecli.lang import Interpreter
from shapecli.ops.calls.interceptors import Interceptor, TakeStep
from shapecli.ops.definitions.overloads import OpFunction
from shapecli.ops.operands import leaves, tensors_in
from shapecli.ops.record import Call
from shapecli.tensor import FakeMode


class InferenceInterceptor(Interceptor):
    def __init__(self, interpreter: Interpreter, mode: FakeMode, record: Sequence[Call]) -> None:
        self._interpreter = interpreter
        self._mode = mode
        self._record = record

    def step(
        self, function: OpFunction, args: Sequence[Any], kwargs: dict[str, Any], proceed: TakeStep
    ) -> Any:
        if self._mode.inferring:
            result = proceed(function, args, kwargs)
            for tensor in tensors_in(result):
                if all(given.storage_id != id(tensor.storage) for given in self._record[-1].operands):
                    tensor.storage.is_inference = True
            return result
        operands = [t for t in tensors_in(leaves([*args, *kwargs.values()])) if t.storage.is_inference]
        before = [(tensor.storage.writes, tensor.meta) for tensor in operands]
        result = proceed(function, args, kwargs)
        for tensor, state in zip(operands, before):
            is_versioned = tensor.variable is not None and tensor.variable.is_versioned
            if (tensor.storage.writes, tensor.meta) != state and not is_versioned and self._counts_writes():
                raise self._refusal(tensor)
            for made in tensors_in(result):
                if made.storage is tensor.storage and self._detaches():
                    made.own_variable().is_versioned = True
        return result

    def _detaches(self) -> bool:
        return self._record[-1].op.schema.name in ("aten::detach", "python::data")

    def _counts_writes(self) -> bool:
        """Not so for the running statistics of a norm, say."""
        op = self._record[-1].op
        return op.entry.may_alias or any(parameter.type.written for parameter in op.schema.parameters)

    def _refusal(self, tensor: Any) -> Failure:
        maker = tensor.origin.made_by
        return Failure(
            codes.AUTOGRAD,
            f"{tensor} was made in inference mode, so it cannot be written outside it",
            labels=[Label(self._interpreter.span_of(maker.position), "made here")] if maker else [],
            notes=["a `.clone()` of it is an ordinary tensor, and so is one made under `no_grad`"],
        )
