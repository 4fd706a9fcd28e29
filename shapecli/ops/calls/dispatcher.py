"""The way of one call: through the interceptors and the memo to its rule, and into the record."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from shapecli import codes
from shapecli.findings import Failure
from shapecli.lang import UNKNOWN, Interpreter, Opaque
from shapecli.ops.calls.interceptors import Interceptor, Interceptors
from shapecli.ops.calls.invocation import Invoker, written_by
from shapecli.ops.calls.memo import Key, Memo, Unkeyable
from shapecli.ops.definitions.entries import Op
from shapecli.ops.definitions.overloads import OpFunction, TensorAsNumber, choose_overload, map_leaves
from shapecli.ops.definitions.registry import Registry
from shapecli.ops.modules import ModuleCalls
from shapecli.ops.operands import TENSORS, leaves, tensors_in
from shapecli.ops.record import Aside, Call, snapshot_of
from shapecli.ops.step import Step
from shapecli.ops.unbacked.fates import Fates
from shapecli.symbolic import DataDependent
from shapecli.tensor import FakeMode, FakeTensor

if TYPE_CHECKING:
    from shapecli.ops.tracers.tracer import Tracer

# What a call, and explaining its failure, take from the interpreter's step budget.
_CALL_COST, _FAILURE_COST = 100, 5000

_T = TypeVar("_T")


class Dispatcher:
    def __init__(
        self,
        interpreter: Interpreter,
        mode: FakeMode,
        registry: Registry,
        step: Step,
        fates: Fates,
        invoker: Invoker,
        modules: ModuleCalls,
        memo: Memo,
    ) -> None:
        self._interpreter = interpreter
        self._mode = mode
        self._env = mode.env
        self._registry = registry
        self._step = step
        self._fates = fates
        self._invoker = invoker
        self._modules = modules
        self.memo = memo
        self.interceptors = Interceptors()
        self.record: list[Call] = []
        self.asides: list[Aside] = []
        self.distinct: list[Call] = []  # those that ran their rule; the others repeat the metadata of one
        self.split_on_failure: Callable[[Callable[[], Any]], None] = lambda attempt: None
        self.on_call: Callable[[], None] | None = None  # it may end the run
        self.follower: Interceptor | None = None  # while set, it sees the calls within an open step
        self.tracer: Tracer | None = None  # among the interceptors, if the target has one
        if mode.has_jagged:
            self.expect_jagged()

    def expect_jagged(self) -> None:
        """Until a run has a jagged tensor, no call pays for looking for one."""
        from shapecli.ops.calls.jagged import JaggedInterceptor

        if not self.interceptors.has(JaggedInterceptor):
            self.interceptors.push_under(JaggedInterceptor(self._invoker.call_helper))

    def expect_inference(self) -> None:
        from shapecli.ops.calls.inference import InferenceInterceptor

        if not self.interceptors.has(InferenceInterceptor):
            self.interceptors.push_under(InferenceInterceptor(self._interpreter, self._mode, self.record))

    def call(self, function: OpFunction, args: Sequence[Any], kwargs: dict[str, Any]) -> Any:
        if self.interceptors.stack and function.binders:
            if not self._step.is_open:
                return self.interceptors.step(self._dispatch, function, args, kwargs)
            if self.follower:
                return self.follower.step(function, args, kwargs, self._dispatch)
        return self._dispatch(function, args, kwargs)

    def call_named(self, name: str, *args: Any) -> Any:
        return self.call(self._registry.function(name), args, {})

    def _dispatch(self, function: OpFunction, args: Sequence[Any], kwargs: dict[str, Any]) -> Any:
        key: Key | None
        try:
            key, tensors = self.memo.key(function, args, kwargs)
        except Unkeyable:
            found = leaves([*args, *kwargs.values()], self._interpreter.tick)
            if any(value is UNKNOWN for value in found):
                return UNKNOWN
            key, tensors = None, tensors_in(found)
        for tensor in tensors:
            if tensor.mode.env is not self._env:
                message = f"{tensor} belongs to another shape environment; re-fakeify it into this one first"
                raise Failure(codes.INVALID_ARGUMENT, message)
        self._interpreter.steps_left -= _CALL_COST
        if self.on_call:
            self.on_call()
        remembered = self.memo.replay(key, tensors)
        if self._step.is_open:
            return (remembered or self._run(function, args, kwargs, key, tensors))[1]
        operands = [snapshot_of(tensor) for tensor in tensors]
        outcome = remembered or self._take_step(function, args, kwargs, key, tensors)
        if outcome is None:
            return UNKNOWN
        op, result = outcome
        if type(result) is tuple:
            self._interpreter.steps_left -= _CALL_COST * len(result)
        if kwargs and kwargs.get("requires_grad") is True and type(result) in TENSORS:
            result.want_gradient(True)
        self.record.append(Call(op, operands, result, self._interpreter.position(), self._modules.innermost))
        if not remembered:
            self.distinct.append(self.record[-1])
        return result

    def _take_step(
        self,
        function: OpFunction,
        args: Sequence[Any],
        kwargs: dict[str, Any],
        key: Key | None,
        tensors: list[FakeTensor],
    ) -> tuple[Op, Any] | None:
        """The op and its result, or None once its failure is reported."""
        interpreter, fates = self._interpreter, self._fates
        mark = self._env.checkpoint()
        self._step.is_open = True
        try:
            if interpreter.rescuing:
                self.split_on_failure(lambda: self._run(function, args, kwargs, None, tensors))
            op, result = self._run(function, args, kwargs, key, tensors)
            if fates.pending and (leaked := fates.close_step(result)):
                from shapecli.ops.unbacked.leaks import Leak

                def rerun() -> Any:
                    return self._run(function, args, kwargs, None, tensors)[1]

                Leak(interpreter, self._env, fates, leaked, result, rerun).report()
            return op, result
        except (Failure, DataDependent) as error:
            from shapecli.ops.calls.diagnosis import Diagnosis

            interpreter.steps_left -= _FAILURE_COST
            failure = Diagnosis(interpreter, self._env, fates).of_step(error, function, args, kwargs)
            chosen = self._env.choices.made[mark.choices :]
            fates.abandon_step(mark)
            self._env.choose_again(chosen)
            if interpreter.catching or failure.finding.code == codes.LIMIT:
                raise failure from None
            interpreter.report(failure)
            return None
        finally:
            self._step.is_open = False

    def rehearse(self, work: Callable[[], _T]) -> _T:
        """Runs `work` like a step that leaves no trace: no guard, no symbol and no entry in the record."""
        mark = self._env.checkpoint()
        self._step.is_open = True
        try:
            return work()
        finally:
            self._fates.abandon_step(mark)
            self._step.is_open = False

    def _run(
        self,
        function: OpFunction,
        args: Sequence[Any],
        kwargs: dict[str, Any],
        key: Key | None,
        tensors: list[FakeTensor],
    ) -> tuple[Op, Any]:
        before = self.memo.begin(tensors)
        op, values = self.bind(function, args, kwargs)
        if key is None and (opaque := next((v for v in leaves(values.values()) if type(v) is Opaque), None)):
            for tensor, _ in written_by(op, values):
                tensor.storage.mark_written()
            self._interpreter.trust.value(opaque, "to suit the ops that it is given to")
            return op, opaque.result()
        if self.interceptors.stack:
            result = self.interceptors.op(self._invoker.invoke, op, values)
        else:
            result = self._invoker.invoke(op, values)
        if function.from_python and type(result) is list and op.schema.results[0].type.base == "Tensor":
            result = tuple(result)
        if key is not None:
            self.memo.keep(key, tensors, before, op, result)
        return op, result

    def bind(
        self, function: OpFunction, args: Sequence[Any], kwargs: dict[str, Any]
    ) -> tuple[Op, dict[str, Any]]:
        if not function.binders:
            from shapecli.ops.calls.missing_rules import no_rule

            raise no_rule(self._interpreter, self._registry, function, args, kwargs)
        op, values, lenient = choose_overload(function, args, kwargs)
        if not lenient:
            return op, values

        def read(value: Any) -> Any:
            return self.read_number(value.tensor) if type(value) is TensorAsNumber else value

        self._step.ops.append(op)
        try:
            return op, {name: map_leaves(value, read) for name, value in values.items()}
        finally:
            self._step.ops.pop()

    def read_number(self, tensor: FakeTensor, own_step: bool = False) -> Any:
        """A tensor's one value. Read in a step of its own, its symbol is bound whatever follows."""
        pending = self._fates.pending
        before = len(pending)
        value = self.call_named("aten::item", tensor)
        if own_step:
            del pending[before:]
        for made in pending[before:]:
            made.passed_as_number = True
        return value
