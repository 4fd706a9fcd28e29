"""Calling ops: choosing the overload, running its rule, and closing the user's step."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from shapecli import codes
from shapecli.findings import Failure
from shapecli.lang import UNKNOWN, Opaque
from shapecli.ops.calls.memo import Replay, Unkeyable, aliasing, freeze, recipe
from shapecli.ops.calls.results import checked_result, tensors_in
from shapecli.ops.definitions.builtin import is_builtin
from shapecli.ops.definitions.entries import Op
from shapecli.ops.definitions.overloads import Mismatch, TensorAsNumber, map_leaves
from shapecli.ops.definitions.registry import OpFunction
from shapecli.symbolic import DataDependent
from shapecli.tensor import FakeTensor, JaggedTensor, Metadata
from shapecli.tensor.elementwise import common_device

if TYPE_CHECKING:
    from shapecli.ops.runtime import Runtime

_DEEPEST_ARGUMENT = 64
# What a call, and explaining its failure, take from the interpreter's step budget.
_CALL_COST, _FAILURE_COST = 100, 5000


def leaves(values: Any, depth: int = 0) -> list[Any]:
    """The values within nested lists, tuples and slices."""
    found: list[Any] = []
    for value in values if depth < _DEEPEST_ARGUMENT else ():
        if type(value) is slice:
            found += (value.start, value.stop, value.step)
        elif isinstance(value, list | tuple):
            found += leaves(value, depth + 1)
        else:
            found.append(value)
    return found


def _written_by(op: Op, values: dict[str, Any]) -> list[tuple[FakeTensor, Metadata | None]]:
    """The arguments marked `(a!)`, each with its present metadata unless it is an `out=`."""
    return [
        (tensor, None if parameter.keyword_only else tensor.meta)
        for parameter in op.schema.parameters
        if parameter.type.written
        for tensor in tensors_in(values[parameter.name])
        if type(tensor) is FakeTensor
    ]


class Dispatcher:
    """A *step* is a call made by the user's code. The ops that its rule calls are part of it."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._memo: dict[tuple[Any, ...], tuple[Replay, list[int]]] = {}
        self._effects = 0
        self.in_step = False
        self.running: list[Op] = []  # outermost first
        self.hook: Any = None  # rewrites the arguments of each step; autocast is one

    def note_effect(self) -> None:
        """The running ops did something that their arguments' metadata does not determine."""
        self._effects += 1

    def forget(self) -> None:
        """What remembered calls rest on, such as a guard or the default dtype, no longer holds."""
        self._memo.clear()

    def culprit(self) -> str | None:
        """The op to name as the cause of a guard: the outermost that the user could look up."""
        public = (op for op in self.running if str(op).startswith("aten.") or not is_builtin(op.entry.meta))
        op = next(public, self.running[0] if self.running else None)
        return None if op is None else str(op)

    def call(self, function: OpFunction, args: Sequence[Any], kwargs: dict[str, Any]) -> Any:
        if self.hook is not None and not self.in_step and function.binders:
            args, kwargs = self._hooked(function, args, kwargs)
        parts: list[Any] = [function, *kwargs]
        tensors: list[FakeTensor] = []
        key: tuple[Any, ...] | None
        try:
            freeze(args, parts, tensors)
            if kwargs:
                parts.append(dict)
                freeze(kwargs.values(), parts, tensors)
        except Unkeyable:
            found = leaves([*args, *kwargs.values()])
            if any(value is UNKNOWN for value in found):
                return UNKNOWN
            key, tensors = None, tensors_in(found)
        else:
            if len(tensors) > 1 and len({tensor.storage for tensor in tensors}) < len(tensors):
                parts.append(aliasing(tensors))
            key = tuple(parts)
        env = self._runtime.env
        for tensor in tensors:
            if tensor.mode.env is not env:
                message = f"{tensor} belongs to another shape environment; re-fakeify it into this one first"
                raise Failure(codes.INVALID_ARGUMENT, message)
        self._runtime.interpreter.steps_left -= _CALL_COST
        remembered = self._memo.get(key) if key else None
        if remembered is not None:
            replay, written = remembered
            for position in written:
                tensors[position].storage.mark_written()
            result = replay(tensors, {})
        elif self.in_step:
            return self._run(function, args, kwargs, key, tensors)
        else:
            result = self._step(function, args, kwargs, key, tensors)
        if not self.in_step:
            origin = (self._runtime.interpreter.position(), tensors)
            for made in (result,) if type(result) is FakeTensor else tensors_in(result):
                if made.origin is None and made not in tensors:
                    made.origin = origin
        return result

    def _hooked(self, function: OpFunction, args: Sequence[Any], kwargs: dict[str, Any]) -> Any:
        hook, self.hook = self.hook, None
        try:
            name = function.binders[0].op.schema.name.partition("::")[2]
            return self._runtime.interpreter.call(hook, [name, list(args), kwargs])
        finally:
            self.hook = hook

    def _step(
        self,
        function: OpFunction,
        args: Sequence[Any],
        kwargs: dict[str, Any],
        key: Any,
        tensors: list[FakeTensor],
    ) -> Any:
        runtime = self._runtime
        mark = runtime.env.checkpoint()
        self.in_step = True
        try:
            result = self._run(function, args, kwargs, key, tensors)
            if runtime.fates.pending:
                runtime.fates.close_step(result, lambda: self._run(function, args, kwargs, None, tensors))
            return result
        except (Failure, DataDependent) as error:
            from shapecli.ops.calls.diagnosis import explain_step

            runtime.interpreter.steps_left -= _FAILURE_COST
            failure = explain_step(runtime, error, function, args, kwargs)
            runtime.fates.abandon_step(mark)
            if runtime.interpreter.catching or failure.finding.code == codes.LIMIT:
                raise failure from None
            runtime.interpreter.report(failure)
            return UNKNOWN
        finally:
            self.in_step = False

    def _run(
        self,
        function: OpFunction,
        args: Sequence[Any],
        kwargs: dict[str, Any],
        key: Any,
        tensors: list[FakeTensor],
    ) -> Any:
        effects, writes = self._effects, [tensor.storage.writes for tensor in tensors]
        op, values = self._select(function, args, kwargs)
        if key is None:
            found = leaves(values.values())
            if opaque := next((value for value in found if type(value) is Opaque), None):
                for tensor, _ in _written_by(op, values):
                    tensor.storage.mark_written()
                return opaque.result()
            jagged = next((value for value in found if type(value) is JaggedTensor), None)
            if jagged and is_builtin(op.entry.meta):
                from shapecli.ops.calls.jagged import run_jagged

                return run_jagged(self._runtime, op, values, jagged)
        result = self.invoke(op, values)
        if function.from_python and type(result) is list and op.schema.results[0].type.base == "Tensor":
            result = tuple(result)
        if key is not None and effects == self._effects:
            written = [n for n, tensor in enumerate(tensors) if tensor.storage.writes != writes[n]]
            try:
                self._memo[key] = recipe(result, tensors), written
            except Unkeyable:
                self.note_effect()
        return result

    def _select(
        self, function: OpFunction, args: Sequence[Any], kwargs: dict[str, Any]
    ) -> tuple[Op, dict[str, Any]]:
        mismatches: list[tuple[Op, Mismatch]] = []
        for lenient in (False, True):
            mismatches.clear()
            for binder in function.binders:
                try:
                    values = binder.bind(args, kwargs, lenient)
                except Mismatch as mismatch:
                    mismatches.append((binder.op, mismatch))
                else:
                    return binder.op, (self._read_numbers(binder.op, values) if lenient else values)
        from shapecli.ops.calls.diagnosis import no_overload, no_rule

        if not mismatches:
            raise no_rule(self._runtime, function, args, kwargs)
        raise no_overload(function, mismatches)

    def _read_numbers(self, op: Op, values: dict[str, Any]) -> dict[str, Any]:
        def read(value: Any) -> Any:
            return self._runtime.fates.read_number(value.tensor) if type(value) is TensorAsNumber else value

        self.running.append(op)
        try:
            return {name: map_leaves(value, read) for name, value in values.items()}
        finally:
            self.running.pop()

    def invoke(self, op: Op, values: dict[str, Any]) -> Any:
        """Run one overload on bound arguments."""
        runtime, entry = self._runtime, op.entry
        tensors = [tensor for value in values.values() for tensor in tensors_in(value)]
        if len(tensors) > 1 and not entry.mixed_devices:
            common_device(tensors)
        targets = _written_by(op, values)
        pending = len(runtime.fates.pending)
        self.running.append(op)
        try:
            result = runtime.rules.run(op, values)
        finally:
            self.running.pop()
        result = checked_result(op, values, result)
        for tensor, meta in targets:
            # An op such as `squeeze_` changes the view and leaves the data alone; `out=` does both.
            if meta is None or tensor.meta is meta:
                tensor.storage.mark_written()
        if entry.consumes_unbacked and len(runtime.fates.pending) > pending:
            runtime.fates.consume(pending, entry.consumes_unbacked, result)
        return result
