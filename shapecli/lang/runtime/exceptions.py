"""Between the exceptions that interpreted code sees and the failures that carry them up the stack."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shapecli import codes
from shapecli.findings import Failure
from shapecli.lang.errors import BASE_EXCEPTION, Raised, new_exception, python_error
from shapecli.lang.runtime.protocols import give_up
from shapecli.lang.values import VAGUE, Class, Instance, Value

if TYPE_CHECKING:
    from shapecli.lang.interpreter import Interpreter


def failure_for(it: Interpreter, value: Value) -> Exception:
    """What carries an exception, or an exception class, up the stack."""
    if type(value) is Class:
        value = it.call(value, ())
    if type(value) in VAGUE:
        return give_up(value, "this exception")
    for failure, exception in it.handling:
        if exception is value:
            return failure
    if type(value) is not Instance or BASE_EXCEPTION not in value.cls.mro:
        return python_error("TypeError", "exceptions must derive from BaseException")
    return Raised(value, it.describe(value)[:2000], explicit=True)


def is_caught(it: Interpreter, failure: Failure, exception: Instance, kind: Value) -> bool:
    """Whether `except kind` handles it. Unknown if that takes only some of the classes that it may be."""
    names = [] if isinstance(failure, Raised) else failure.finding.exceptions
    candidates = [exception, *(new_exception(name) for name in names[1:])]
    answers = {it.is_instance(candidate, kind) is True for candidate in candidates}
    if len(answers) > 1:
        message = f"it is not known whether PyTorch raises {' or '.join(names)} here"
        fix = "catch all of these in one handler"
        doubt = Failure(codes.UNSUPPORTED, message, notes=[failure.finding.message], fix=fix)
        doubt.trail = failure.trail
        raise doubt
    return answers.pop()


def exception_of(failure: Exception) -> Instance | None:
    """The exception that a handler sees; None for what cannot be caught."""
    if isinstance(failure, Raised):
        return failure.exception
    if isinstance(failure, Failure) and failure.finding.code.catchable:
        return new_exception(failure.finding.exceptions[0], failure.finding.message)
    return None
