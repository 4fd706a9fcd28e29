"""The target's tracer: it sees each step of the traced code, and reports where the real one would stop."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from shapecli import codes
from shapecli.findings import Finding
from shapecli.lang import UNKNOWN, Instance
from shapecli.ops.calls.interceptors import Interceptor, TakeStep
from shapecli.ops.definitions.overloads import OpFunction
from shapecli.ops.definitions.targets import BACKWARD, COMPILE, EVERY, EXPORT
from shapecli.ops.modules import is_module
from shapecli.ops.operands import leaves, tensors_in
from shapecli.ops.record import snapshot_of
from shapecli.ops.tracers.marks import Marks
from shapecli.ops.tracers.refusals import Refusals
from shapecli.ops.tracers.replays import Replays
from shapecli.ops.tracers.truths import Truths
from shapecli.symbolic import Cond, SymBool, SymFloat, SymInt
from shapecli.tensor import FakeTensor

if TYPE_CHECKING:
    from shapecli.lang.frames import Frame
    from shapecli.lang.positions import Position
    from shapecli.ops.host.primitives import RuleContext

_DEEPEST_OUTPUT = 4
_OF_PLAIN_NUMBERS = ("math.log", "math.log10", "math.exp", "math.pow")  # both tracers run these as Python


class Tracer(Interceptor):
    def __init__(self, run: RuleContext, target: str, *, only: str | None = None) -> None:
        """`only` names the one function that it traces, with no pass after Dynamo's."""
        self.target = target
        self.only = only
        self.marks = Marks(run, target)
        self._run = run
        self._it = run.interpreter
        self._rules = run.rules
        self._is_compile = target != EXPORT
        self._audiences = (EVERY, COMPILE, target) if self._is_compile else (EVERY, target)
        self._replays = Replays(run, target, self.is_tracing) if self._is_compile and not only else None
        self.truths = Truths(run, target)
        self._in_backward: dict[Position, Finding] = {}

    def is_tracing(self) -> bool:
        """Importing and building a model come before the tracer starts."""
        if self.only or self._run.modules.innermost is not None:
            return True
        frame, calls = self._it.frame, []
        while frame.back is not None:
            code = frame.function.code
            if code.name == "<module>" or (code.name == "__init__" and any(map(is_module, frame.values()))):
                return False
            calls.append(frame)
            frame = frame.back
        return len(calls) < 2 or not _prepares(calls[-2])  # the last is the body itself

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
            if refusal:
                self._lend_fix(refusal, findings)
            return result
        if kwargs.get("requires_grad") is True and not function.name.startswith("Tensor."):
            self.see_new_leaf()
        if outs and not refusal and self.is_tracing():
            refusal = Refusals(run, self.target).of_out(function, outs, shapes)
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
        return self._run.dispatcher.rehearse(
            lambda: refusals.of_call(self._rules, function, args, kwargs, audiences)
        )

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
            self._report(Refusals(self._run, self.target).finding(subject, reason, fix))

    def see_new_leaf(self) -> None:
        """Only a module's call counts: in the body, such a tensor stands for a model's weight."""
        if not self._is_compile or self._run.modules.innermost is None:
            return
        frame: Frame | None = self._it.frame
        while (
            frame is not None and frame.function.code.name != "initialize_parameters"
        ):  # of a lazy layer; not traced
            frame = frame.back
        if frame is None:
            reason = "it makes a parameter, or sets `requires_grad`, while a module runs"
            self.refuse("this line", reason, "do that in `__init__`, or before the model is called")

    def see_builtin(self, name: str, value: Any) -> None:
        """`torch.export` runs the code as Python, which wants real numbers from these."""
        if self._is_compile and name in _OF_PLAIN_NUMBERS:
            self.see_plain(value, f"`{name}`")
        if self.target == EXPORT and self._is_traced_line():
            if name in ("len", "int", "float", "math.sqrt", *_OF_PLAIN_NUMBERS):
                is_length = name == "len" and type(value) is FakeTensor and value.shape
                self.see_plain(value.shape[0] if is_length else value, f"`{name}`")
            found = Refusals(self._run, self.target).of_builtin(name, value)
            if found:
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
        tensors = list(_tensors_within(outputs, _DEEPEST_OUTPUT))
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


def _prepares(call: Frame) -> bool:
    """Whether the body calls a library's factory or a module's method, and gives it no tensor."""
    code = call.function.code
    given = [
        call.get(name) for name in (*code.positional, *code.keyword_only, code.star, code.star_star) if name
    ]
    is_foreign = code.unit.role == "dependency" or any(map(is_module, given[:1]))
    return is_foreign and next(_tensors_within(given, 1), None) is None


def _tensors_within(values: Iterable[Any], depth: int) -> Iterator[FakeTensor]:
    for value in leaves(values):
        if type(value) is FakeTensor:
            yield value
        elif depth and type(value) is dict:
            yield from _tensors_within(value.values(), depth - 1)
        elif depth and type(value) is Instance and not is_module(value):
            yield from _tensors_within(value.attrs.values(), depth - 1)
