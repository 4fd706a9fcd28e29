"""Logging what a run allocates, computes and frees."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

from shapecli.autograd.derivation import all_tensors
from shapecli.autograd.entries import has_key
from shapecli.autograd.functions import FunctionNode
from shapecli.autograd.graph import Saved, Tensor, next_number
from shapecli.cost.events import Bill, Block, Event, Moment, Turns, Ways, blocks_in
from shapecli.cost.gradients import Gradients, Repeated
from shapecli.cost.memory import Memory, blocks_of
from shapecli.cost.prices import Price, Prices, states
from shapecli.cost.turns import Folding
from shapecli.findings import Gap
from shapecli.lang import UNKNOWN, Instance, Native, Opaque
from shapecli.ops import Runtime
from shapecli.ops.calls.interceptors import Interceptor, TakeStep
from shapecli.ops.calls.memo import Unkeyable
from shapecli.ops.calls.results import named_result
from shapecli.ops.definitions.entries import Op
from shapecli.ops.definitions.overloads import OpFunction
from shapecli.ops.modules import ModuleCall, is_module
from shapecli.ops.operands import TENSORS
from shapecli.source import Span
from shapecli.symbolic import Cond, Size, product, total
from shapecli.tensor import FakeTensor, Metadata, Storage
from shapecli.tensor.metering import EarlierTurns, TurnStart

# The methods of a module that build or convert it. That is mostly done on another device than the run.
_BUILDING = frozenset(("__init__", "_apply", "load_state_dict"))
_APPLY = "Module.apply"  # a subclass may mean something else by that name
_FOR_THE_LIBRARY = ("note_step", "leave_out", "repeat", "keep_cast", "drop_casts")


class Meter(Interceptor):
    """Implements `metering.Meter`."""

    def __init__(self, runtime: Runtime, inputs: Mapping[str, Any]) -> None:
        self._interpreter = runtime.interpreter
        self._dispatcher = runtime.dispatcher
        self._modules = runtime.modules
        self._env = runtime.mode.env
        self.memory = Memory()
        self.gaps: dict[Gap, None] = {}
        self.calls: list[ModuleCall] = []  # as `--trace` lists them
        self.functions = named_result(_FOR_THE_LIBRARY)(Native(getattr(self, n), n) for n in _FOR_THE_LIBRARY)
        self._prices = Prices(runtime, self.memory, self.leave_out)
        self._known: dict[tuple[object, tuple[bool, ...]], Price] = {}
        self.gradients = Gradients(self.memory, runtime.modules, self.leave_out)
        self._casts: dict[Block, FakeTensor] = {}  # by the block of the weight
        self._first_step: tuple[Span | None, int] | None = None  # and how many backward passes came before
        self._is_trial_call = False  # the outermost module that runs was called by a constructor
        runtime.mode.meter = self
        runtime.dispatcher.interceptors.push(self)
        runtime.modules.around_call = self._around_call
        for name, tensor in inputs.items():
            for part in _dense_parts(tensor):
                part.move_to(part.storage)
                part.storage.block.name = name

    @property
    def log(self) -> list[Event]:
        return self.memory.log

    def lease(self, storage: Storage) -> object:
        return self.memory.lease(storage)

    def release(self, kept: list[Any]) -> None:
        self.memory.is_releasing = True
        kept.clear()
        self.memory.is_releasing = False

    def leave_out(self, what: str) -> None:
        self._leave_out_at(self._interpreter.where(), what)

    def _leave_out_at(self, span: Span | None, what: str) -> None:
        self.gaps[Gap("cost", f"the cost leaves out {what}", span)] = None

    def _moment(self, op: str, flops: Size = 0, temporaries: Iterable[Metadata] = ()) -> list[Event]:
        position, module = self._interpreter.position(), self._modules.innermost
        return self.memory.moment(op, position, module, flops * self.memory.repeats, temporaries)

    def finish(self) -> None:
        """A program may run no op, or make tensors after its last."""
        self.log.extend(self._moment(""))
        if self._first_step and self._first_step[1] == self.gradients.passes:
            what = "the optimiser's state until this step makes it; take two steps to see what training needs"
            self._leave_out_at(self._first_step[0], what)

    # Forward

    def step(
        self, function: OpFunction, args: Sequence[Any], kwargs: dict[str, Any], proceed: TakeStep
    ) -> Any:
        start = len(self.log)
        result = proceed(function, args, kwargs)
        if result is UNKNOWN or self._is_building():
            return result
        if type(result) is Opaque:
            self._leave_out_at(None, "the ops on values that cannot be read, and their results")
            return result
        op = self._dispatcher.record[-1].op
        price = self._price(op, function, args, kwargs, result)
        if states(op, "flops") and has_key(op, "composite"):
            self._bill_whole(self.log[start:], function, args, kwargs, result)
        name = str(op).removeprefix("aten.")
        if price.temporaries:
            self.log[start:start] = self._moment(name, temporaries=price.temporaries)
        self.log.extend(self._moment(name, price.flops))
        return result

    def _is_building(self) -> bool:
        return self._is_trial_call if self._modules.innermost else self._is_in_constructor()

    def _is_in_constructor(self) -> bool:
        frame = self._interpreter.frame
        while frame.back is not None:
            code = frame.function.code
            is_building = code.name in _BUILDING or code.qualified_name == _APPLY
            if is_building and code.positional and is_module(frame.get(code.positional[0])):
                return True
            frame = frame.back
        return False

    def _price(
        self, op: Op, function: OpFunction, args: Sequence[Any], kwargs: dict[str, Any], result: Any
    ) -> Price:
        """It is worked out once for the calls that the memo takes for one."""
        memo = self._dispatcher.memo
        try:
            call, tensors = memo.key(function, args, kwargs)
        except Unkeyable:
            return self._prices.of_call(op, function, args, kwargs, result)
        self.memory.note_operands(tensors)
        key = memo.token(call), tuple([tensor.requires_grad for tensor in tensors])
        if key[0] is None or key not in self._known:
            self._known[key] = self._prices.of_call(op, function, args, kwargs, result)
        return self._known[key]

    def _around_call(self, call: ModuleCall, module: Instance, work: Callable[[], Any]) -> Any:
        journal = self._interpreter.journal
        if journal is None or journal.trial is None:
            self.calls.append(call)
        if call.caller is None:
            self._is_trial_call = self._is_in_constructor()
        try:
            return work()
        finally:
            if call.caller is None and not self._is_trial_call:  # only now has a lazy module its parameters
                self.memory.note_model(module)

    # What the forward pass leaves for the backward pass

    def note_saved(self, saved: Saved) -> None:
        self.memory.saved.add(saved)

    def note_function(self, node: FunctionNode) -> None:
        self.memory.functions.add(node)

    def bill(
        self, op: Op, values: dict[str, Any], operands: Sequence[Tensor], saved: Sequence[Saved] = ()
    ) -> Bill | None:
        if any(one.is_own and one.tensor is None for one in saved):
            self.leave_out("tensors of unknown sizes that this call saves for the backward pass")
        if not op.entry.cost:
            return None
        self.log.append(bill := self._prices.bill(op, values, operands))
        return bill

    def _bill_whole(
        self, parts: Sequence[Event], function: OpFunction, args: Sequence[Any], kwargs: Any, result: Any
    ) -> None:
        """A composite op that states its FLOPs does so because its parts leave some out."""
        made = all_tensors(result)[0].variable
        if made is None or made.edge is None:
            return
        for part in parts:
            if type(part) is Bill:
                part.by_operand, part.whole = {}, 0
        operands = all_tensors(args, tuple(kwargs.values()))

        def billed() -> Bill:
            op, values = self._dispatcher.bind(function, args, kwargs)
            return self._prices.bill(op, {"result": result, **values}, operands)

        bill = made.edge[0].bill = self._prices.rehearse(billed)
        self.log.append(bill)
        bill.whole += total([flops for n, flops in bill.by_operand.items() if operands[n].requires_grad])
        bill.by_operand = {}

    # Paths

    def note_join(
        self,
        start: int,
        conditions: Sequence[Cond],
        logs: Sequence[Sequence[Event]],
        stand_ins: Sequence[tuple[Storage, Sequence[Storage]]],
    ) -> None:
        """The log has the first way's events from `start` on, and perhaps the births of stand-ins."""
        blocks = [(whole.block, [part.block for part in parts]) for whole, parts in stand_ins]
        del self.log[start:]
        if blocks or any(type(event) is not Moment or event.flops != 0 for log in logs for event in log):
            self.log.append(Ways(tuple(conditions), logs, blocks))

    def begin_turn(self) -> TurnStart:
        return TurnStart(len(self.log), next_number())

    def end_turns(
        self,
        start: TurnStart,
        earlier: EarlierTurns,
        carried: Sequence[tuple[Storage, Storage]],
        kept: Iterable[Any],
    ) -> None:
        staying = {*self.memory.graph_blocks(), *blocks_of(kept)}
        # What a turn takes over is what the one before it left, and must not count twice.
        self._fold(start, earlier, staying - {old.block for old, new in carried if new.block in staying})

    def _fold(self, start: TurnStart, earlier: EarlierTurns, staying: set[Block]) -> None:
        last, self.log[start.events :] = self.log[start.events :], []
        self.log.append(turns := Turns(last=last, **earlier._asdict()))
        folding, nodes = Folding(turns), range(start.nodes + 1, next_number())
        if nodes:
            what = "some of the backward pass through this loop, whose last turn can be its smallest"
            warn = partial(self._leave_out_at, self._interpreter.where(), what)
            shrinks = folding.can_shrink(self._env)
            own = [block for block in blocks_in(last) if block in staying]
            self.gradients.repeated.append(
                Repeated(nodes, turns.before_last + 1, own, warn if shrinks else None)
            )
        folding.fold(staying)

    # For the interpreted library

    def note_step(
        self, name: str, state: Sequence[Any], parameters: Sequence[Tensor], count: int, one_by_one: bool
    ) -> None:
        """An optimiser updates the parameters, and holds `count` tensors like each meanwhile."""
        for block in blocks_of(state):
            if block.kind != "optimizer":
                self._first_step = self._interpreter.where(), self.gradients.passes
            block.kind = "optimizer"
        metas = [parameter.meta for parameter in parameters]
        if one_by_one:
            metas = [max(metas, key=lambda meta: self._env.hinted(product(meta.shape)) or 0)]
        events = self._moment(name, temporaries=metas * count)
        for event in events:
            if type(event) is Block:
                event.kind = "optimizer"
        self.log.extend(events)

    def repeat(self, count: Size, at_once: bool, work: Any) -> Any:
        """A batch holds the tensors of all its calls. Calls in a row leave only what they saved."""
        start = self.begin_turn()
        result = self._interpreter.call(work, ())
        log = self.log[start.events :]
        staying = blocks_in(log) if at_once else self.memory.graph_blocks()
        self._fold(start, EarlierTurns((), log, "", (), count - 1), set(staying))
        return result

    def keep_cast(self, weight: FakeTensor, copy: FakeTensor) -> None:
        """Autocast keeps it until its outermost block ends."""
        self._casts[weight.storage.block] = copy

    def drop_casts(self) -> None:
        self._casts.clear()


def _dense_parts(value: Any) -> list[FakeTensor]:
    if type(value) not in TENSORS:
        return []
    return [value] if type(value) is FakeTensor else [value.values, value.offsets]
