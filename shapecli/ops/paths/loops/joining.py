"""Ops that are given a series. Those that put tensors side by side need only one of each kind."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from shapecli.ops.calls.interceptors import Interceptor, TakeStep
from shapecli.ops.definitions.overloads import OpFunction
from shapecli.ops.paths.loops.series import Counted, choose, fixed, is_series, parts_of
from shapecli.ops.record import snapshot_of
from shapecli.symbolic import Size, free_symbols, total
from shapecli.tensor import FakeTensor
from shapecli.tensor.layout import memory_order, strides_in_order

if TYPE_CHECKING:
    from shapecli.ops.host.primitives import RuleContext

# Each further tensor of a kind adds the same to the result's sizes.
_ADDITIVE = frozenset({"cat", "concat", "concatenate", "stack", "hstack", "vstack", "dstack", "row_stack"})


class SeriesInterceptor(Interceptor):
    is_incidental = True

    def __init__(self, context: RuleContext) -> None:
        self._context = context

    def step(
        self, function: OpFunction, args: Sequence[Any], kwargs: dict[str, Any], proceed: TakeStep
    ) -> Any:
        name = function.binders[0].op.schema.name.partition("::")[2]
        if name in _ADDITIVE and args and is_series(args[0]) and "out" not in kwargs:
            result = self._joined(
                parts_of(args[0]), lambda items: proceed(function, [items, *args[1:]], kwargs)
            )
            if result is not None:
                return result
        return proceed(
            function, self._fixed(args), {key: self._fixed(value) for key, value in kwargs.items()}
        )

    def _fixed(self, value: Any, depth: int = 3) -> Any:
        if type(value) in (list, tuple) and depth:
            items = [self._fixed(item, depth - 1) for item in value]
            return value if all(new is old for new, old in zip(items, value)) else type(value)(items)
        return fixed(self._context.interpreter, value)

    def _joined(self, parts: Sequence[Counted], join: Any) -> Any:
        env, record = self._context.env, self._context.dispatcher.record
        if not all(part.is_uniform for part in parts):
            return None
        # A kind of which the hints have none must not fail the op for them.
        parts = [part for part in parts if env.hinted(part.length) != 0 or choose(env, part.length > 0)]
        if not choose(env, total([part.length for part in parts]) > 0):
            return join([])
        known = set(env.symbols)
        items = [part.item(0) for part in parts]
        if any(type(item) is not FakeTensor for item in items) or len({i.dtype for i in items}) > 1:  # type: ignore[attr-defined]
            return None
        result = join(items)
        shape: list[Size] = list(result.shape) if type(result) is FakeTensor else []
        for part in parts if type(result) is FakeTensor else ():
            if part.length != 1:
                longer = join([*items, part.item(0)])
                if type(longer) is not FakeTensor:
                    return longer
                record.pop()
                for dim, (more, base) in enumerate(zip(longer.shape, result.shape)):
                    shape[dim] += self._growth(env.simplify(more - base), part.length - 1, known)
        return self._resized(result, tuple(map(env.simplify, shape))) if shape else result

    def _resized(self, sample: FakeTensor, shape: tuple[Size, ...]) -> FakeTensor:
        """It takes the place of the result for one item of each kind, in the record and in the graph."""
        mode, storage, call = sample.mode, sample.storage, sample.origin.made_by
        stride = strides_in_order(shape, memory_order(mode.env, sample.meta))
        storage.allocated, storage.contents = sample.meta._replace(shape=shape, stride=stride), None
        if storage.block:
            storage.block.meta = storage.allocated
        whole = FakeTensor(mode, storage.allocated, storage)
        call.results = (snapshot_of(whole, call),)
        if mode.history:
            mode.history.inherit(whole, [sample])
        return whole

    def _growth(self, each: Size, count: Size, known: set[str]) -> Size:
        if free_symbols(each) <= known:
            return each * count
        made: Size = self._context.fates.make(0, None, "the length of the other items together").value
        return made


def expect_series(context: RuleContext) -> None:
    """Until a run has a series, no call pays for looking for one."""
    interceptors = context.dispatcher.interceptors
    if not interceptors.has(SeriesInterceptor):
        interceptors.push(SeriesInterceptor(context))
