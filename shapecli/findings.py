"""What shapecli tells the user about a program, as data."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal, NamedTuple

from shapecli.codes import FindingCode
from shapecli.source import Span

Severity = Literal["error", "warning"]


class Label(NamedTuple):
    """A second place that explains a finding."""

    span: Span
    text: str


class Caller(NamedTuple):
    """One level of the call stack at a finding."""

    span: Span
    function: str


class Finding(NamedTuple):
    """An error or a warning. Notes state facts; the fix says what to do."""

    code: FindingCode
    message: str
    span: Span | None = None
    notes: tuple[str, ...] = ()
    fix: str | None = None
    labels: tuple[Label, ...] = ()
    severity: Severity = "error"
    stack: tuple[Caller, ...] = ()  # the user's calls that led to `span`, outermost first
    module: str | None = None  # the path of the `nn.Module` that was running


class Failure(Exception):
    """Stops the work in hand with a finding. Without a span, whoever catches it supplies the place."""

    def __init__(
        self,
        code: FindingCode,
        message: str,
        span: Span | None = None,
        *,
        notes: Iterable[str] = (),
        fix: str | None = None,
        labels: Iterable[Label] = (),
    ) -> None:
        super().__init__(message)
        self.finding = Finding(code, message, span, tuple(notes), fix, tuple(labels))


def did_you_mean(word: str, choices: Iterable[str]) -> str | None:
    """A fix that names the closest choice, if one is close."""
    from difflib import get_close_matches

    matches = get_close_matches(word[:100], list(choices), n=1)
    return f"did you mean `{matches[0]}`?" if matches else None
