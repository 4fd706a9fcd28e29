"""`mark_dynamic` and `mark_unbacked`, which tell `torch.compile` to keep a size symbolic."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from shapecli import codes
from shapecli.findings import Finding, Label
from shapecli.ops.definitions.targets import EXPORT
from shapecli.symbolic import ShapeEnv, Size, free_symbols
from shapecli.tensor import FakeTensor
from shapecli.tensor.layout import memory_order, strides_in_order

if TYPE_CHECKING:
    from shapecli.ops.host.primitives import RuleContext


class _Promise(NamedTuple):
    size: Size
    low: int | None
    high: int | None
    records: int  # how many guards there were
    finding: Finding  # for its place


class Marks:
    def __init__(self, run: RuleContext, target: str) -> None:
        self._run = run
        self._counts = target != EXPORT  # that takes `dynamic_shapes` instead
        self._promises: list[_Promise] = []

    def unbacked(self, tensor: FakeTensor, dim: int) -> None:
        if self._counts:
            made = self._run.fates.make(0, None, f"dimension {dim} of a marked tensor")
            made.maker, made.is_data = "mark_unbacked", True
            self._resize(tensor, dim, made.value)

    def dynamic(self, tensor: FakeTensor, dim: int, low: int | None, high: int | None) -> None:
        run, size = self._run, tensor.shape[dim]
        if not self._counts or size in (0, 1):  # the tracer fixes these without complaint
            return
        if isinstance(size, int):
            least, most = min(size, 2 if low is None else low), None if high is None else max(size, high)
            self._resize(tensor, dim, size := run.mode.new_symbol(f"dim{dim}", least, most, size))
        place = run.interpreter.locate(Finding(codes.UNTRACEABLE, "", run.interpreter.where()))
        self._promises.append(_Promise(size, low, high, len(run.env.records), place))

    def _resize(self, tensor: FakeTensor, dim: int, size: Size) -> None:
        run, meta = self._run, tensor.meta
        shape = (*meta.shape[:dim], size, *meta.shape[dim + 1 :])
        stride = strides_in_order(shape, memory_order(run.env, meta))
        run.mode.before_change(tensor)
        tensor.meta = tensor.storage.allocated = meta._replace(shape=shape, stride=stride)

    def finish(self) -> None:
        """The tracer holds the sizes that it was given to their marks, not those of other paths."""
        if self._run.env.choices.forced or not self._promises:
            return
        env = self._run.env.as_traced()
        for promise in self._promises:
            names = free_symbols(promise.size)
            earlier = self._run.env.records[: promise.records]
            guards = [r for r in env.records if r not in earlier and names & r.condition.symbols]
            fault = self._breach(env, promise) if guards else None
            if fault:
                labels = [
                    Label(g.origin.span, f"this needs `{g.condition}`") for g in guards if g.origin.span
                ]
                finding = promise.finding._replace(
                    message=f"this size is marked as dynamic, but the code {fault}",
                    notes=("torch.compile stops with ConstraintViolationError",),
                    fix="use `torch._dynamo.maybe_mark_dynamic`, which lets the tracer narrow the size",
                    labels=tuple(labels[:3]),
                )
                self._run.interpreter.report(finding)

    def _breach(self, env: ShapeEnv, promise: _Promise) -> str | None:
        low, high = env.bounds(env.simplify(promise.size))
        if low is not None and low == high:
            return f"fixes it at {low}"
        if promise.low is not None and low is not None and low > max(promise.low, 2):
            return f"needs it to be at least {low}"
        if promise.high is not None and high is not None and high < promise.high:
            return f"needs it to be at most {high}"
        return None
