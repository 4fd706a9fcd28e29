"""What one call costs, from the keys of its op's entry or from the parts of a composite op."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

from shapecli import codes
from shapecli.autograd.derivation import all_tensors
from shapecli.autograd.entries import Entries, has_key
from shapecli.cost.events import Bill, Block
from shapecli.cost.memory import Memory
from shapecli.findings import Failure
from shapecli.ops import Runtime
from shapecli.ops.calls.interceptors import Interceptor, TakeStep
from shapecli.ops.definitions.builtin import is_builtin
from shapecli.ops.definitions.entries import Op
from shapecli.ops.definitions.overloads import OpFunction
from shapecli.ops.operands import TENSORS
from shapecli.symbolic import DataDependent, Size, SymInt, total
from shapecli.tensor import Metadata

_T = TypeVar("_T")
_TYPICAL_BYTES = 1024  # of a block whose size the data decides


class Price(NamedTuple):
    flops: Size = 0
    temporaries: Sequence[Metadata] = ()  # all that its parts hold where that is most, results included


def states(op: Op, key: str) -> bool:
    return any(own == key for own, _ in op.entry.cost)


def has_parts(op: Op) -> bool:
    return has_key(op, "composite") and not any(p.type.written for p in op.schema.parameters)


class Prices(Interceptor):
    """It follows the parts of a composite op, which are run again for that."""

    def __init__(self, runtime: Runtime, memory: Memory, leave_out: Callable[[str], None]) -> None:
        self._runtime = runtime
        self._dispatcher = runtime.dispatcher
        self._entries = Entries(runtime.interpreter, runtime.rules)
        self._memory = memory
        self._leave_out = leave_out
        self._flops: list[Size] = []
        self._fullest: tuple[int, Sequence[Metadata]] = 0, ()

    def of_call(
        self, op: Op, function: OpFunction, args: Sequence[Any], kwargs: dict[str, Any], result: Any
    ) -> Price:
        if not (states(op, "flops") or has_key(op, "composite")):
            if not is_builtin(op.entry.meta):
                self._leave_out(f"the FLOPs of `{op}`, whose entry has no `flops`")
            elif op.schema.name == "library::custom_op":
                self._leave_out("the FLOPs of this custom op")
            if not states(op, "temporaries"):
                return Price()
        log, self._memory.log = self._memory.log, []
        self._flops, self._fullest = [], (0, ())
        try:
            self.rehearse(lambda: self._add(function, args, kwargs, result))
        except (Failure, DataDependent) as error:
            self._give_up(op, error)
        finally:
            self._memory.log = log
        return Price(total(self._flops), self._fullest[1])

    def rehearse(self, work: Callable[[], _T]) -> _T:
        """A layout that only the cost turns on must not add paths to the report."""
        with self._runtime.mode.env.held.unobserved():
            return self._dispatcher.rehearse(work)

    def step(
        self, function: OpFunction, args: Sequence[Any], kwargs: dict[str, Any], proceed: TakeStep
    ) -> Any:
        self._dispatcher.follower = None
        try:
            born = len(self._memory.log)
            result = proceed(function, args, kwargs)
            # The inner parts make the results once more, so these come to life only afterwards.
            made, self._memory.log[born:] = self._memory.log[born:], []
            self._add(function, args, kwargs, result)
            self._memory.log += made
            self._weigh()
            return result
        finally:
            self._dispatcher.follower = self

    def _add(self, function: OpFunction, args: Sequence[Any], kwargs: dict[str, Any], result: Any) -> None:
        op, values = self._dispatcher.bind(function, args, kwargs)
        scope = {"result": result, **values}
        if temporaries := self._like(op, "temporaries", scope):
            self._weigh([*temporaries, *[tensor.meta for tensor in all_tensors(result)]])
        if states(op, "flops"):
            self._flops += self._counts(op, scope)
        elif has_parts(op) or (op.form == "out" and has_key(op, "composite")):
            self._dispatcher.follower = self
            try:
                self._entries.parts(op, values)
            finally:
                self._dispatcher.follower = None

    def _weigh(self, besides: Sequence[Metadata] = ()) -> None:
        blocks = [block for block in self._memory.log if type(block) is Block and block.is_alive]
        blocks += map(Block, besides)
        sizes = [self._runtime.mode.env.hinted(block.size) for block in blocks]
        weight = sum(_TYPICAL_BYTES if size is None else size for size in sizes)
        if weight > self._fullest[0]:
            self._fullest = weight, [block.meta for block in blocks]

    def bill(self, op: Op, values: dict[str, Any], operands: Sequence[Any]) -> Bill:
        """`values` has the `result` too. It must be called within a step or a rehearsal."""
        bill = Bill(self._runtime.modules.innermost)
        try:
            passing = self._listed(op, "passes_gradient", values)
            bill.passing = {n for n, operand in enumerate(operands) if operand in passing}
            bill.temporaries = self._like(op, "backward_temporaries", values)
            forward = total(self._counts(op, values))
            charged = self._listed(op, "backward_flops", values) if states(op, "backward_flops") else operands
            bill.by_operand = {n: forward for n, operand in enumerate(operands) if operand in charged}
            bill.whole = total(_as_counts([item for item in charged if type(item) not in TENSORS]))
        except (Failure, DataDependent) as error:
            self._give_up(op, error)
        return bill

    def _listed(self, op: Op, key: str, values: dict[str, Any]) -> list[Any]:
        code = dict(op.entry.cost).get(key)
        return self._entries.listed(op, code, values) if code else []

    def _like(self, op: Op, key: str, values: dict[str, Any]) -> list[Metadata]:
        return [tensor.meta for tensor in self._listed(op, key, values) if type(tensor) in TENSORS]

    def _counts(self, op: Op, values: dict[str, Any]) -> list[Size]:
        counts = self._listed(op, "flops", values)
        if any(count is Ellipsis for count in counts):
            self._leave_out(f"the FLOPs of `{op}`")
        return _as_counts([count for count in counts if count is not Ellipsis])

    def _give_up(self, op: Op, error: Failure | DataDependent) -> None:
        if isinstance(error, Failure) and error.finding.code == codes.LIMIT:
            raise error
        if isinstance(error, Failure) and not is_builtin(op.entry.meta):
            message = f"what the entry of {op} says of its cost fails: {error.finding.message}"
            self._runtime.interpreter.report(Failure(codes.INVALID_OPDEF, message, op.entry.span))
        else:
            self._leave_out(f"some of `{op}`, whose cost is not known for these operands")


def _as_counts(values: list[Any]) -> list[Size]:
    for value in values:
        if type(value) not in (int, SymInt):
            raise Failure(codes.INVALID_OPDEF, f"a count of FLOPs must be an integer, not {value}")
    return values
