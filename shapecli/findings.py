"""What shapecli tells the user about a program, as data."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Literal, Protocol

from shapecli.codes import DTYPE_MISMATCH, FindingCode
from shapecli.source import Span
from shapecli.tuples import NamedTuple

Severity = Literal["error", "warning"]


class Label(NamedTuple):
    """A second place that explains a finding."""

    span: Span
    text: str


class Caller(NamedTuple):
    """One level of the call stack at a finding."""

    span: Span
    function: str


class Repair(NamedTuple):
    """A change of the source that may mend a finding. Its advice is shown only if a run with it succeeds."""

    advice: str
    edits: tuple[tuple[Span, str], ...]  # within one file, and apart from each other


class Sizes(dict[str, int]):
    """Values for some symbols. Nobody changes them, so they can be part of a finding."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def __str__(self) -> str:
        return ", ".join(f"{name} = {size}" for name, size in self.items())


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
    repairs: Callable[[], Iterable[Repair]] | None = None  # the likeliest first
    edits: tuple[tuple[Span, str], ...] = ()  # those of the repair that `fix` describes
    raises: str = ""  # the builtin exception of a catchable code, or those that it may be; see `exceptions`
    witness: Sizes | None = None  # sizes at which it was seen to happen
    is_deliberate: bool = False  # the project's own `raise` or `assert`

    @property
    def exceptions(self) -> list[str]:
        # PyTorch has two ways to say that a kernel lacks a dtype, and one is a subclass of the other.
        named = self.raises.split() or ["RuntimeError"]
        lacks_kernel = self.code == DTYPE_MISMATCH and "RuntimeError" in named
        return [*named, "NotImplementedError"] if lacks_kernel else named


class Gap(NamedTuple):
    """Something that was taken on trust: an entry of the report's `unchecked`. It is no finding."""

    reason: str  # a short, stable word; docs/report.md lists them
    message: str
    span: Span | None = None


class Trail(Protocol):
    """The calls of interpreted code that were active at one moment. Spans are built only on demand."""

    def innermost_span(self) -> Span:
        """What was running, even within a rule or a library."""

    def ends_inside(self) -> bool:
        """Whether that was within a rule or a library."""

    def is_at_refusal(self) -> bool:
        """Whether that was a `raise` or an `assert` of the project's own."""

    def user_span(self) -> Span:
        """What was running in the user's innermost call, if there was one."""

    def callers(self) -> tuple[Caller, ...]:
        """The user's calls that led to `user_span`, outermost first."""

    def user_files(self, depth: int) -> list[str]:
        """The file of each of the user's calls that was nested at least so deeply."""

    def first_arguments(self) -> list[object]:
        """The first argument of each call, outermost first."""


class Failure(Exception):
    """Stops the work in hand with a finding. Without a span, whoever catches it supplies the place."""

    trail: Trail | None = None  # set as it first leaves a call of interpreted code, or meets a handler
    is_located = False  # the finding is of an earlier moment, and has that moment's stack and module

    def __init__(
        self,
        code: FindingCode,
        message: str,
        span: Span | None = None,
        *,
        notes: Iterable[str] = (),
        fix: str | None = None,
        labels: Iterable[Label] = (),
        raises: str = "",
    ) -> None:
        super().__init__(message)
        self.finding = Finding(code, message, span, tuple(notes), fix, tuple(labels), raises=raises)

    def as_exception(self, raises: str) -> Failure:
        """Says which builtin exception this is, unless that is said already."""
        if not self.finding.raises:
            self.finding = self.finding._replace(raises=raises)
        return self


def did_you_mean(word: str, choices: Iterable[str]) -> str | None:
    """A fix that names the closest choice, if one is close."""
    from difflib import get_close_matches

    matches = get_close_matches(word[:100], list(choices), n=1)
    return f"did you mean `{matches[0]}`?" if matches else None
