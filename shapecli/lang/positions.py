"""The stack of frames, and where in the user's files it stands."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from shapecli import codes
from shapecli.findings import Caller, Failure, Finding, Gap, Trail, did_you_mean
from shapecli.lang.doubts import unmarked
from shapecli.lang.errors import Raised
from shapecli.lang.frames import Frame, Node, Unit
from shapecli.lang.trails import FrameTrail
from shapecli.lang.values import MISSING, Value
from shapecli.source import Span

Position = tuple[Unit, Node | None]

# Seeking a close match is slow, and nobody reads this far.
_MOST_KEYS = 16
_MOST_SUGGESTIONS = 30


class Tracker:
    """Knows the running frame, and gives findings their place. Spans are built only on demand."""

    def __init__(self, root: Frame) -> None:
        self.frame = root
        self.findings: list[Finding] = []
        self.gaps: dict[Gap, None] = {}  # an ordered set
        self.module_path: Callable[[], str | None] = lambda: None
        self._reported: set[tuple[object, ...]] = set()
        self._frozen: Trail | None = None  # stands for the stack while a finding is given its module

    def position(self) -> Position:
        """A cheap token for `where()`."""
        frame = self.frame
        while frame.function.code.internal:
            back = frame.back
            if back is None or back.back is None:
                break
            frame = back
        return frame.function.code.unit, frame.at

    def span_of(self, position: Position) -> Span:
        return position[0].span(position[1])

    def where(self) -> Span:
        """The expression now running in the innermost frame of the user's code."""
        return self.span_of(self.position())

    def variable(self, name: str) -> Value:
        """The value of a name as the innermost frame of the user's code sees it, or `MISSING`."""
        frame = self.frame
        while frame.function.code.internal and frame.back is not None:
            frame = frame.back
        names = frame.function.globals
        scope: Frame | None = frame
        while scope is not None:
            if any(key.startswith(f"{name}@") for key in scope):
                # It may be a comprehension's variable here, or something else after that has ended.
                return MISSING
            if name in scope:
                return scope[name]
            scope = scope.function.outer
        return names.get(name, MISSING)

    def stack(self) -> tuple[Caller, ...]:
        """The user's calls that led to `where()`, outermost first, each with the function it is in."""
        trail = self._trail()
        return trail.callers() if trail else ()

    def frame_selves(self) -> list[Value]:
        """The first argument of each active call, outermost first."""
        trail = self._trail()
        return trail.first_arguments() if trail else []

    def _trail(self) -> Trail | None:
        """None if no interpreted code is running."""
        if self._frozen is not None:
            return self._frozen
        return None if self.frame.back is None else FrameTrail(self.frame)

    def mark(self, failure: Failure) -> None:
        """Notes the stack on a failure before it unwinds."""
        if failure.trail is None:
            failure.trail = self._trail()
        # The frame that raised it often refers to it, and that cycle would keep the callers' tensors alive.
        failure.__traceback__ = None

    def locate(self, problem: Failure | Finding) -> Finding:
        """The finding, with the span, stack and module that it lacks."""
        if isinstance(problem, Failure) and problem.is_located:
            return problem.finding
        finding = problem.finding if isinstance(problem, Failure) else problem
        finding = finding._replace(
            message=unmarked(finding.message), notes=tuple(map(unmarked, finding.notes))
        )
        trail = (problem.trail if isinstance(problem, Failure) else None) or self._trail()
        suggests = finding.fix is None and len(self.findings) < _MOST_SUGGESTIONS
        if suggests and isinstance(problem, Raised) and problem.misspelt:
            word, choices = problem.misspelt
            names = list(choices())
            finding = finding._replace(fix=did_you_mean(word, _near(word, names)))
            if finding.fix is None and problem.is_a("KeyError") and 0 < len(names) <= _MOST_KEYS:
                note = f"the keys include {', '.join(unmarked(repr(name[:40])) for name in names)}"
                finding = finding._replace(notes=(*finding.notes, note))
        if not trail:
            return finding
        if finding.span is None:
            finding = finding._replace(span=trail.user_span())
        if finding.code == codes.INVALID_ARGUMENT and trail.is_at_refusal():
            finding = finding._replace(is_deliberate=True)
        if not finding.stack:
            finding = finding._replace(stack=trail.callers())
        if finding.module is None:
            outer, self._frozen = self._frozen, trail
            try:
                finding = finding._replace(module=self.module_path())
            finally:
                self._frozen = outer
        return finding

    def report(self, problem: Failure | Finding) -> None:
        finding = self.locate(problem)
        if (identity := _identity(finding)) not in self._reported:
            self._reported.add(identity)
            self.findings.append(finding)

    def retract(self, count: int) -> list[Finding]:
        """Takes back all findings but so many."""
        taken = self.findings[count:]
        del self.findings[count:]
        self._reported.difference_update(map(_identity, taken))
        return taken

    def reinstate(self, findings: Iterable[Finding]) -> None:
        for finding in findings:
            self._reported.add(_identity(finding))
            self.findings.append(finding)

    def unchecked(self, reason: str, message: str, span: Span | None = None) -> None:
        """Lists what is taken on trust, once, at the user's running line unless `span` says where."""
        self.gaps[Gap(reason, unmarked(message), span or self.where())] = None


def _identity(finding: Finding) -> tuple[object, ...]:
    place = finding.span and (finding.span.source.path, *finding.span[1:])
    return finding.code, finding.message, place, finding.severity


def _near(word: str, choices: Iterable[Value]) -> list[str]:
    """The candidates worth comparing: a program can have tens of thousands of names."""
    names = [name for name in choices if type(name) is str and name != word and name.isidentifier()]
    return [name for name in names if abs(len(name) - len(word)) <= 4 + len(word) // 2][-2000:]
