"""The stack of what stands between a call and its rule: autocast, `vmap`, jagged tensors, gradients."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from shapecli.lang import Interpreter, Native
from shapecli.ops.calls.results import named_result
from shapecli.ops.definitions.entries import Op
from shapecli.ops.definitions.overloads import OpFunction

TakeStep = Callable[[OpFunction, Sequence[Any], dict[str, Any]], Any]
RunOp = Callable[[Op, dict[str, Any]], Any]


class Interceptor:
    """Overrides one method or both. `proceed` goes on to the interceptor below, and at last to the rule."""

    is_incidental = False  # it switches nothing on; it is only not there until it is needed

    def step(
        self, function: OpFunction, args: Sequence[Any], kwargs: dict[str, Any], proceed: TakeStep
    ) -> Any:
        """Each call by the user's code, as written. Ops called from here are steps for those below."""
        return proceed(function, args, kwargs)

    def op(self, op: Op, values: dict[str, Any], proceed: RunOp) -> Any:
        """Each chosen overload with its bound arguments, at any depth, unless the call is remembered."""
        return proceed(op, values)

    def view(self, view: Any, base: Any) -> None:
        """While it follows the parts of a composite op: they made a view with the primitive."""


class Interceptors:
    def __init__(self) -> None:
        self.stack: tuple[Interceptor, ...] = ()  # the last sees a call first
        self._busy: Interceptor | None = None  # the lowest whose `step` is running

    def has(self, kind: type[Interceptor]) -> bool:
        return kind in map(type, self.stack)

    def push(self, interceptor: Interceptor) -> None:
        self.stack = (*self.stack, interceptor)

    def push_under(self, interceptor: Interceptor) -> None:
        self.stack = (interceptor, *self.stack)

    def remove(self, interceptor: Interceptor) -> None:
        """From wherever it stands, since switches need not be undone in order."""
        self.stack = tuple(other for other in self.stack if other is not interceptor)

    def step(self, last: TakeStep, function: OpFunction, args: Sequence[Any], kwargs: dict[str, Any]) -> Any:
        above = self._busy
        height = self.stack.index(above) if above in self.stack else len(self.stack)
        if not height:
            return last(function, args, kwargs)
        self._busy = self.stack[height - 1]
        try:
            return self._busy.step(function, args, kwargs, partial(self.step, last))
        finally:
            self._busy = above

    def op(self, last: RunOp, op: Op, values: dict[str, Any]) -> Any:
        proceed = last
        for interceptor in self.stack:
            proceed = partial(interceptor.op, proceed=proceed)
        return proceed(op, values)


_Called = named_result(("name", "tags"))


class InterpretedInterceptor(Interceptor):
    """A function of the interpreted library: `function(op, args, kwargs, proceed)`."""

    def __init__(self, interpreter: Interpreter, function: Any) -> None:
        self._interpreter = interpreter
        self._function = function

    def step(
        self, function: OpFunction, args: Sequence[Any], kwargs: dict[str, Any], proceed: TakeStep
    ) -> Any:
        first = function.binders[0].op
        called = _Called((first.schema.name.partition("::")[2], first.tags))
        onward = Native(partial(proceed, function), "proceed")
        return self._interpreter.call(self._function, [called, list(args), kwargs, onward])
