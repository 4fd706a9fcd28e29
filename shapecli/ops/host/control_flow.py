"""`torch.cond`: both branches are checked, and their results merged."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from shapecli import codes
from shapecli.findings import Failure
from shapecli.lang import UNKNOWN
from shapecli.ops.definitions.overloads import INTEGERS
from shapecli.ops.definitions.targets import EXPORT, TRACERS
from shapecli.ops.host.traced_functions import call_traced
from shapecli.symbolic import Cond, Size, SymBool, eq, negate, size_max, size_min
from shapecli.tensor import FakeTensor
from shapecli.tensor.doubts import read_layout
from shapecli.tensor.layout import memory_order, strides_in_order

if TYPE_CHECKING:
    from shapecli.ops.host.primitives import RuleContext

_STEPS_PER_RESULT = 200


class Branches:
    def __init__(self, run: RuleContext) -> None:
        self._run = run
        self._interpreter = run.interpreter
        self._mode = run.mode
        self._env = run.env
        self._fates = run.fates

    def run(self, pred: Any, true_fn: Any, false_fn: Any, operands: Any = ()) -> Any:
        if pred is UNKNOWN or operands is UNKNOWN:
            return UNKNOWN
        interpreter, env = self._interpreter, self._env
        if not isinstance(operands, list | tuple):
            raise Failure(codes.INVALID_ARGUMENT, "the operands of torch.cond must be a tuple or a list")
        condition = interpreter.host.condition(pred)
        assert isinstance(condition, bool | SymBool)
        if isinstance(pred, bool | int):
            return interpreter.call(true_fn if condition else false_fn, operands)
        results, logs, meter = [], [], self._mode.meter
        start = len(meter.log) if meter else 0
        for function, supposed in ((true_fn, condition), (false_fn, negate(condition))):
            # The tracer visits a branch even where it is never taken.
            with env.supposing(True if env.decide(supposed) is False else supposed):
                is_traced = type(pred) is FakeTensor or self._fates.target in TRACERS
                results.append(self._call(function, operands, is_traced=is_traced))
            if meter:
                logs.append(meter.log[start:])
                del meter.log[start:]
        if meter:
            meter.note_join(start, [condition, negate(condition)], logs, ())
        return self._merge(condition, *results)

    def _call(self, function: Any, operands: Sequence[Any], *, is_traced: bool) -> Any:
        if not is_traced:
            return self._interpreter.call(function, operands)
        may_write = not self._mode.grad_enabled
        may_alias = may_write and (self._fates.target == EXPORT or self._fates.target not in TRACERS)
        return call_traced(self._run, "a branch of torch.cond", function, operands, may_write, may_alias)

    def _merge(self, condition: Cond, a: Any, b: Any) -> Any:
        self._interpreter.tick(_STEPS_PER_RESULT)
        if a is UNKNOWN or b is UNKNOWN:
            return UNKNOWN
        if type(a) is type(b) is FakeTensor:
            return self._merge_tensors(condition, a, b)
        if type(a) in INTEGERS and type(b) in INTEGERS:
            return self._merge_sizes(condition, a, b)
        if isinstance(a, list | tuple) and isinstance(b, list | tuple) and len(a) == len(b):
            return type(a)([self._merge(condition, x, y) for x, y in zip(a, b)])
        if isinstance(a, dict) and isinstance(b, dict) and a.keys() == b.keys():
            return {key: self._merge(condition, a[key], b[key]) for key in a}
        if a is b:
            return a
        raise self._disagreement(codes.INVALID_ARGUMENT, "structure", a, b)

    def _disagreement(self, code: codes.FindingCode, what: str, a: Any, b: Any) -> Failure:
        first, second = map(self._interpreter.describe, (a, b))
        return Failure(
            code, f"the branches of torch.cond must agree in {what}, but give {first} and {second}"
        )

    def _merge_sizes(self, condition: Cond, a: Size, b: Size) -> Any:
        env = self._env
        if env.decide(eq(a, b)):
            return a
        if (taken := env.decide(condition)) is not None:
            return a if taken else b
        # What a branch learnt of its own symbols ends with it, so only a range free of them is kept.
        low, high = (
            (0, None) if env.has_unbacked(a) or env.has_unbacked(b) else (size_min(a, b), size_max(a, b))
        )
        made = self._fates.make(low, high, f"{a} or {b}, by the branch taken")
        made.maker, made.is_data = "torch.cond", True
        return made.value

    def _merge_tensors(self, condition: Cond, a: FakeTensor, b: FakeTensor) -> FakeTensor:
        if a.dtype is not b.dtype:
            raise self._disagreement(codes.DTYPE_MISMATCH, "dtype", a, b)
        if not a.device.holds_same_memory(b.device):
            raise self._disagreement(codes.DEVICE_MISMATCH, "device", a.device, b.device)
        if a.ndim != b.ndim:
            raise self._disagreement(codes.SHAPE_MISMATCH, "rank", a, b)
        shape = [self._merge_sizes(condition, x, y) for x, y in zip(a.shape, b.shape)]
        for tensor in (a, b):
            read_layout(tensor, with_units=False)
        orders = [memory_order(self._env, tensor.meta) for tensor in (a, b)]
        long = [[dim for dim in order if 1 not in (a.shape[dim], b.shape[dim])] for order in orders]
        if long[0] != long[1]:
            raise self._disagreement(codes.INVALID_ARGUMENT, "the order of their strides", a.stride, b.stride)
        if self._fates.target in TRACERS:
            self._refuse_inner_data(a, orders[0])
        stride = a.stride if a.meta == b.meta else strides_in_order(shape, orders[0])
        merged = self._mode.new_tensor(shape, a.dtype, a.device, stride)
        if self._mode.history is not None:
            self._mode.history.inherit(merged, [a, b])
        return merged

    def _refuse_inner_data(self, result: FakeTensor, innermost_first: Sequence[int]) -> None:
        """The tracer rebuilds strides as products of sizes, and does not know `max(1, u0)` for one."""
        outermost = innermost_first[-1] if result.shape[:1] != (1,) and innermost_first else 0
        for dim, size in enumerate(result.shape):
            if dim != outermost and self._fates.is_data(self._env.simplify(size)):
                message = (
                    f"`torch.cond` cannot be traced: the data decides an inner size of its result {result}"
                )
                fix = f"return `.transpose(0, {dim}).contiguous()` from both branches, and transpose it back"
                self._interpreter.report(Failure(codes.UNTRACEABLE, message, fix=fix))
                return
