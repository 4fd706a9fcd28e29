"""Python exceptions within interpreted code, and the failures that it cannot catch."""

from __future__ import annotations

import builtins
from collections.abc import Callable, Iterable

from shapecli import codes, limits
from shapecli.findings import Failure
from shapecli.lang.values import OBJECT, Class, Instance, Value
from shapecli.source import Span

INTEGER_BOUND = 1 << limits.INTEGER_BITS

BASE_EXCEPTION = Class("BaseException", (OBJECT,), {})
_exception_classes = {"BaseException": BASE_EXCEPTION}


class Abandon(Exception):
    """Control flow met `UNKNOWN`. Nothing is reported, since its cause already was."""


class Raised(Failure):
    """An exception of the interpreted program, on its way to a handler or to the report."""

    def __init__(
        self,
        exception: Instance,
        text: str,
        *,
        explicit: bool,
        code: codes.FindingCode = codes.INVALID_ARGUMENT,
    ):
        super().__init__(
            code, f"{exception.cls.name}: {text}" if text else exception.cls.name, raises=exception.cls.name
        )
        self.exception = exception
        self.explicit = explicit
        # A misspelt word and its candidates. Most such errors are caught, so the match is sought late.
        self.misspelt: tuple[str, Callable[[], Iterable[str]]] | None = None

    @property
    def place(self) -> Span | None:
        """Where it was raised, even within a rule or a library; known once it has left that frame."""
        return self.trail.innermost_span() if self.trail else None

    @property
    def inside(self) -> bool:
        """Whether it was raised within a rule or a library."""
        return self.trail is not None and self.trail.ends_inside()

    def is_a(self, name: str) -> bool:
        return exception_class(name) in self.exception.cls.mro


def exception_class(name: str) -> Class | None:
    """The interpreted twin of a builtin exception class."""
    if name not in _exception_classes:
        real = vars(builtins).get(name)
        if not (isinstance(real, type) and issubclass(real, BaseException)):
            return None
        if real.__name__ != name:
            return exception_class(real.__name__)
        base = exception_class(real.__bases__[0].__name__) or BASE_EXCEPTION
        _exception_classes[name] = Class(name, (base,), {})
    return _exception_classes[name]


def new_exception(kind: str, *args: Value) -> Instance:
    cls = exception_class(kind) or exception_class("RuntimeError")
    assert cls is not None
    exception = Instance(cls)
    exception.attrs["args"] = args
    return exception


def python_error(kind: str, message: str) -> Raised:
    """The error that Python itself would raise here, such as a `TypeError`."""
    return Raised(new_exception(kind, message), message, explicit=False)


def misspelt(kind: str, message: str, word: str, choices: Callable[[], Iterable[str]]) -> Raised:
    error = python_error(kind, message)
    error.misspelt = (word, choices)
    return error


def translated(error: Exception) -> Raised:
    """A real exception from an operation on builtin values, as the interpreted program sees it."""
    return python_error(type(error).__name__, str(error)[:500])


def unsupported(what: str, fix: str | None = None) -> Failure:
    return Failure(codes.UNSUPPORTED, f"{what} is not supported", fix=fix)


def too_long() -> Failure:
    return Failure(codes.LIMIT, f"a list or string would have more than {limits.SEQUENCE_LENGTH:,} items")


def too_large() -> Failure:
    return Failure(codes.LIMIT, f"an integer would have more than {limits.INTEGER_BITS:,} bits")


def checked_integer(value: int) -> int:
    if -INTEGER_BOUND < value < INTEGER_BOUND:
        return value
    raise too_large()
