"""The target's tracer: it sees each step of the traced code, and reports where the real one would stop."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from shapecli import codes
from shapecli.findings import Finding
from shapecli.lang import UNKNOWN
from shapecli.ops.calls.interceptors import Interceptor, TakeStep
from shapecli.ops.definitions.overloads import OpFunction
from shapecli.ops.definitions.targets import BACKWARD, COMPILE, EVERY, EXPORT
from shapecli.ops.operands import leaves, tensors_in
from shapecli.ops.record import snapshot_of
from shapecli.ops.tracers import builtin_calls
from shapecli.ops.tracers.in_module import InModule
from shapecli.ops.tracers.marks import Marks
from shapecli.ops.tracers.refusals import Refusals, refusal_of_out
from shapecli.ops.tracers.replays import Replays
from shapecli.ops.tracers.stops import stop
from shapecli.ops.tracers.traced_code import is_import, is_preparation, tensors_within
from shapecli.ops.tracers.truths import Truths
from shapecli.symbolic import Cond, SymBool, SymFloat, SymInt
from shapecli.tensor import FakeTensor

if TYPE_CHECKING:
    from shapecli.lang.positions import Position
    from shapecli.ops.host.primitives import RuleContext

_DEEPEST_OUTPUT = 4


class Tracer(Interceptor):
    def __init__(self, run: RuleContext, target: str, *, only: str | None = None) -> None:
        """`only` names the one function that it traces, with no pass after Dynamo's."""
        self.target = target
        self.only = only
        self.marks = Marks(run, target)
        self.in_module = InModule(run, target, self.refuse)
        self._run = run
        self._it = run.interpreter
        self._is_compile = target != EXPORT
        self._audiences = (EVERY, COMPILE, target) if self._is_compile else (EVERY, target)
        self._replays = Replays(run, target, self.is_tracing) if self._is_compile and not only else None
        self.truths = Truths(run, target)
        self._in_backward: dict[Position, Finding] = {}

    def is_tracing(self) -> bool:
        if self.only or self._run.modules.innermost is not None:
            return not is_import(self._it.frame)
        return not is_preparation(self._it.frame)

    def step(
        self, function: OpFunction, args: Sequence[Any], kwargs: dict[str, Any], proceed: TakeStep
    ) -> Any:
        run, given = self._run, leaves([*args, *kwargs.values()])
        tensors = [value for value in given if type(value) is FakeTensor]
        refusal = backward = None
        outs = tensors_in(leaves([kwargs["out"]])) if "out" in kwargs and self._is_compile else []
        shapes = [out.shape for out in outs]
        if self._may_refuse(function, given) and self.is_tracing():
            refusal = self._hear(function, args, kwargs, self._audiences)
            if self._is_compile and run.mode.records and any(tensor.requires_grad for tensor in tensors):
                backward = self._hear(function, args, kwargs, (BACKWARD,))
        findings, symbols = len(self._it.findings), len(run.fates.symbols)
        writes = [tensor.storage.writes for tensor in tensors]
        result = proceed(function, args, kwargs)
        if result is UNKNOWN:
            if refusal and refusal.fix:
                self._lend_fix(refusal, findings)
            return result
        self.in_module.see_step(function.name, tensors, kwargs, result)
        if outs and not refusal and self.is_tracing():
            refusal = refusal_of_out(run, function, outs, shapes)
        if refusal:
            later = self._it.retract(findings)  # the tracer never comes to a leak of this step
            self._it.reinstate(found for found in later if found.code != codes.UNBACKED_LEAK)
            self._report(refusal)
        elif backward:
            self._in_backward.setdefault(self._it.position(), self._it.locate(backward))
        if self._replays:
            self._replays.follow(tensors, writes, result, len(run.fates.symbols) - symbols)
        return result

    def _may_refuse(self, function: OpFunction, given: Sequence[Any]) -> bool:
        return (
            bool(self._run.fates.symbols)
            or any(binder.op.entry.untraceable for binder in function.binders)
            or any(type(v) in (SymBool, SymInt) or (type(v) is FakeTensor and not v.shape) for v in given)
        )

    def _hear(
        self, function: OpFunction, args: Sequence[Any], kwargs: dict[str, Any], audiences: Sequence[str]
    ) -> Finding | None:
        refusals = Refusals(self._run, self.target, in_backward=BACKWARD in audiences)
        return self._run.dispatcher.rehearse(lambda: refusals.of_call(function, args, kwargs, audiences))

    def _lend_fix(self, refusal: Finding, count: int) -> None:
        """The rule itself found that the data decides. The op's entry knows better what to do about it."""
        for finding in self._it.retract(count):
            is_same = finding.code == codes.DATA_DEPENDENT
            self._it.reinstate([finding._replace(fix=refusal.fix) if is_same else finding])

    def _report(self, finding: Finding) -> None:
        """Once for a place: `t[u, 2] += 1` is refused as a read and as a write."""
        if not any(old.code == finding.code and old.span == finding.span for old in self._it.findings):
            self._it.report(finding)

    def refuse(self, subject: str, reason: str, fix: str) -> None:
        if self.is_tracing():
            self._report(stop(self._run, subject, reason, fix))

    def see_builtin(self, name: str, args: Sequence[Any]) -> None:
        plain = builtin_calls.made_plain(name, args, by_compile=self._is_compile)
        if plain and self._is_traced_line():
            for number in plain:
                self.see_plain(number, f"`{name}`")
            if found := builtin_calls.refusal_of(self._run, name, args, plain):
                self._report(found)

    def see_plain(self, size: Any, cause: str) -> None:
        """The tracer makes a plain number of it. That is no refusal, but it fixes a dynamic size."""
        if type(size) in (SymInt, SymFloat) and self.is_tracing():
            self._run.env.note_plain(size, cause)

    def see_assertion(self, condition: Cond) -> None:
        if self._is_traced_line() and (found := self.truths.of_assertion(condition)):
            self._report(found)

    def see_truth(self, condition: Cond) -> None:
        if self._is_traced_line():
            self.truths.see(condition)

    def _is_traced_line(self) -> bool:
        return not self._it.frame.function.code.internal and self.is_tracing()

    def sees_values(self, tensor: FakeTensor) -> bool:
        """The tracer computes only with `torch.tensor` of one number, and what comes from such alone."""
        pending, seen = [snapshot_of(tensor)], set()
        while pending and self.is_tracing():
            snapshot = pending.pop()
            call = snapshot.made_by
            if any(size != 1 for size in snapshot.meta.shape):
                return False
            if call and call not in seen:
                if not call.operands and not call.op.schema.name.endswith("tensor"):
                    return False
                seen.add(call)
                pending += call.operands
        return True

    def finish(self, outputs: Iterable[Any]) -> None:
        """What shows only once the tracer has the whole graph."""
        tensors = list(tensors_within(outputs, _DEEPEST_OUTPUT))
        if self._replays:
            self._replays.finish(tensors)
            self._finish_backward(tensors)
        self.marks.finish()
        self.truths.finish()

    def _finish_backward(self, outputs: Sequence[FakeTensor]) -> None:
        """`torch.compile` traces the backward pass of its outputs, whether or not it will be run."""
        history = self._run.mode.history
        met = history.derivatives_for(outputs) if history else {}
        for position, finding in self._in_backward.items():
            if position in met or not outputs:
                self._it.report(finding)
        if any(found.code == codes.AUTOGRAD for found in self._it.findings):
            return  # the program's own pass has said it
        note = f"torch.compile on {self.target} traces that pass for each output that needs a gradient"
        for position, lack in met.items():
            if lack:
                span = self._it.span_of(position)
                self._report(lack._replace(code=codes.UNTRACEABLE, span=span, notes=(note,), labels=()))
