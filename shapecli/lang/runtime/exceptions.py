"""Between the exceptions that interpreted code sees and the failures that carry them up the stack."""

from __future__ import annotations

from typing import TYPE_CHECKING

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


def exception_of(failure: Exception) -> Instance | None:
    """The exception that a handler sees; None for what cannot be caught."""
    if isinstance(failure, Raised):
        return failure.exception
    if isinstance(failure, Failure) and failure.finding.code.catchable:
        return new_exception(failure.finding.raises, failure.finding.message)
    return None
