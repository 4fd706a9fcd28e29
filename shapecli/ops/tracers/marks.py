"""`mark_dynamic` and `mark_unbacked`, which tell `torch.compile` to keep a size symbolic."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from shapecli import codes
from shapecli.findings import Finding, Label
from shapecli.ops.definitions.targets import EXPORT
from shapecli.source import Span
from shapecli.symbolic import ShapeEnv, Size, SymInt, free_symbols
from shapecli.symbolic.algebra.kinds import MIN
from shapecli.tensor import FakeTensor
from shapecli.tensor.layout import memory_order, strides_in_order
from shapecli.tuples import NamedTuple

if TYPE_CHECKING:
    from shapecli.ops.host.primitives import RuleContext

_LOOSER = "use `torch._dynamo.maybe_mark_dynamic`, which lets the tracer narrow the size"
_NO_RANGE = "leave out `min` and `max`, or give a range in which this always holds"


class Mark(NamedTuple):
    kind: str  # "dynamic", "maybe" or "unbacked"
    low: int | None = None
    high: int | None = None
    shape_id: str | None = None


class _Promise(NamedTuple):
    size: SymInt
    mark: Mark
    records: int  # how many guards there were
    calls: int
    finding: Finding  # for its place


class Marks:
    def __init__(self, run: RuleContext, target: str) -> None:
        self._run = run
        self._counts = target != EXPORT  # that takes `dynamic_shapes` instead
        self._promises: list[_Promise] = []
        self._by_id: dict[str | None, Size] = {}

    def add(self, tensor: FakeTensor, dim: int, *fields: Any) -> None:
        if not self._counts:
            return
        mark = Mark(*fields)
        if self._run.modules.innermost is not None:
            self._refuse("a size cannot be marked in traced code", "mark it before you call the model")
        elif dim not in range(tensor.ndim):
            pass  # the tracer looks for a mark only at these
        elif mark.kind == "unbacked":
            self._unbacked(tensor, dim, mark)
        elif mark.kind == "dynamic":
            self._dynamic(tensor, dim, mark)

    def _refuse(self, message: str, fix: str) -> None:
        it = self._run.interpreter
        it.report(Finding(codes.UNTRACEABLE, message, it.where(), ("torch.compile stops here",), fix))

    def _unbacked(self, tensor: FakeTensor, dim: int, mark: Mark) -> None:
        if mark.shape_id is None or mark.shape_id not in self._by_id:
            made = self._run.fates.make(mark.low or 0, mark.high, f"dimension {dim} of a marked tensor")
            made.maker, made.is_data = "mark_unbacked", True
            self._by_id[mark.shape_id] = made.value
        self._resize(tensor, dim, self._by_id[mark.shape_id])

    def _dynamic(self, tensor: FakeTensor, dim: int, mark: Mark) -> None:
        run, size, low, high = self._run, tensor.shape[dim], mark.low, mark.high
        if size in (0, 1):  # the tracer fixes these without complaint
            return
        if (low is None) != (high is None):
            return self._refuse("this mark has only one end of a range", "give both `min` and `max`")
        if low is not None and high is not None and run.env.decide((size >= low) & (size <= high)) is False:
            return self._refuse(f"the size {size} is outside the range of its mark", "widen the range")
        if isinstance(size, int):
            self._resize(tensor, dim, size := run.mode.new_symbol(f"dim{dim}", low or 2, high, size))
        assert isinstance(size, SymInt)
        place = run.interpreter.locate(Finding(codes.UNTRACEABLE, "", run.interpreter.where()))
        self._promises.append(_Promise(size, mark, len(run.env.records), len(run.dispatcher.record), place))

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
            for fault, fix, span in self._breaches(env, promise):
                finding = promise.finding._replace(
                    message=f"this size is marked as dynamic, but the code {fault}",
                    notes=("torch.compile stops with ConstraintViolationError",),
                    fix=fix,
                    labels=(Label(span, "because of this"),) if span else (),
                )
                self._run.interpreter.report(finding)
                break

    def _breaches(self, env: ShapeEnv, promise: _Promise) -> Iterator[tuple[str, str, Span | None]]:
        size, mark, names = promise.size, promise.mark, free_symbols(promise.size)
        earlier = self._run.env.records[: promise.records]
        guards = [r for r in env.records if r not in earlier and names & r.condition.symbols]
        for plain in self._run.env.choices.plain.values():
            if isinstance(plain.size, SymInt) and plain.size.symbols == names and not plain.size.depth:
                yield f"fixes it, for {plain.cause}", _LOOSER, plain.origin.span
        low, high = env.bounds(env.simplify(size))
        if guards and low is not None and low == high:
            yield f"fixes it at {low}", _LOOSER, guards[-1].origin.span
        if mark.low is None or mark.high is None:
            return
        # With a range, the tracer takes no guard on this size alone that the range does not imply.
        bare, within = env.with_guards(earlier), [size >= max(mark.low, 2), size <= mark.high]
        for condition, _, origin in guards:
            if condition.symbols == names and not bare.implies(within, condition):
                yield f"needs `{condition}`", _NO_RANGE, origin.span
        for call in self._run.dispatcher.record[promise.calls :]:
            for cut in (n for result in call.results for n in result.meta.shape if isinstance(n, SymInt)):
                if cut.kind == MIN and cut.symbols == names:
                    a, b = cut.args[:2]
                    if not (bare.implies(within, a <= b) or bare.implies(within, a >= b)):
                        span = self._run.interpreter.span_of(call.position)
                        yield f"asks which is the smaller in `{cut}`", _NO_RANGE, span
