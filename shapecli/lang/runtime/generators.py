"""A running generator function: resuming it, and `send`, `throw` and `close`."""

from __future__ import annotations

from collections.abc import Callable
from collections.abc import Generator as PythonGenerator
from typing import TYPE_CHECKING

from shapecli.findings import Failure
from shapecli.lang.errors import Raised, new_exception, python_error
from shapecli.lang.frames import RETURN_NONE, Frame
from shapecli.lang.runtime.protocols import advancing, iterate
from shapecli.lang.values import Iterator, Value

if TYPE_CHECKING:
    from shapecli.lang.interpreter import Interpreter


class Suspended:
    """A generator's frame and place. It follows Python's generator protocol, so `yield from` works on it."""

    __slots__ = ("frame", "handlers", "rescuing", "steps")

    def __init__(self, frame: Frame, steps: PythonGenerator[Value, Value, Value]) -> None:
        self.frame = frame
        self.steps = steps
        self.handlers = 0  # the `try` blocks that it is suspended in
        self.rescuing: list[frozenset[str]] = []  # and what they catch; see `Interpreter.rescuing`

    def __iter__(self) -> Suspended:
        return self

    def __next__(self) -> Value:
        return self._resume(self.steps.__next__)

    def send(self, value: Value) -> Value:
        if value is not None and self.steps.gi_frame and not self.steps.gi_suspended:  # type: ignore[attr-defined]
            raise python_error("TypeError", "a generator that has not started can only be sent None")
        return self._resume(lambda: self.steps.send(value))

    def throw(
        self, failure: BaseException, value: BaseException | None = None, traceback: Value = None
    ) -> Value:
        return self._resume(lambda: self.steps.throw(failure if value is None else value))

    def _resume(self, step: Callable[[], Value]) -> Value:
        if self.steps.gi_running:  # type: ignore[attr-defined]
            raise python_error("ValueError", "generator already executing")
        it = self.frame.interpreter
        handlers, handling, outer = it.handlers, it.handling, len(it.rescuing)
        it.handlers += self.handlers
        it.rescuing += self.rescuing
        try:
            return it.resume(self.frame, step)
        except StopIteration as stop:
            raise StopIteration(None if stop.value is RETURN_NONE else stop.value) from None
        except Raised as error:
            if error.is_a("StopIteration"):
                raise python_error("RuntimeError", "generator raised StopIteration") from None
            raise
        finally:
            self.handlers, self.rescuing = it.handlers - handlers, it.rescuing[outer:]
            del it.rescuing[outer:]
            it.handlers, it.handling = handlers, handling


def start(frame: Frame, steps: PythonGenerator[Value, Value, Value]) -> Iterator:
    return Iterator(Suspended(frame, steps), "generator")


def delegate(it: Interpreter, value: Value) -> PythonGenerator[Value, Value, Value]:
    """`yield from value`."""
    if type(value) is Iterator and type(value.source) is Suspended:
        advancing(it, value)
        return (yield from value.source)
    for item in iterate(it, value):
        it.tick(10)
        yield item
    return None


def stopping(step: Callable[[], Value]) -> Value:
    """Takes one step, turning the end of the stream into the interpreted `StopIteration`."""
    try:
        return step()
    except StopIteration as stop:
        exception = new_exception("StopIteration", *([] if stop.value is None else [stop.value]))
        raise Raised(exception, "", explicit=False) from None


def send(it: Interpreter, generator: Iterator, value: Value) -> Value:
    source = generator.source
    return stopping(lambda: source.send(value) if isinstance(source, Suspended) else next(generator))


def throw(it: Interpreter, generator: Iterator, failure: Exception) -> Value:
    source = generator.source
    if not isinstance(source, Suspended):
        generator.source = iter(())
        raise failure
    return stopping(lambda: source.throw(failure))


def close(it: Interpreter, generator: Iterator) -> None:
    try:
        throw(it, generator, python_error("GeneratorExit", ""))
    except Failure as error:
        if isinstance(error, Raised) and (error.is_a("GeneratorExit") or error.is_a("StopIteration")):
            return
        raise
    raise python_error("RuntimeError", "generator ignored GeneratorExit")
