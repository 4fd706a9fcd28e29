"""Comments that silence the findings of their line."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from shapecli import codes
from shapecli.files import Files, decode
from shapecli.findings import Failure, Finding, did_you_mean
from shapecli.program.report.data import Diagnostic, Report, diagnostic_of
from shapecli.source import Span

_COMMENT = r"#\s*shapecli:\s*ignore\b(?:\s*\[([^\]\n]*)\])?"


class _Ignore(NamedTuple):
    span: Span
    code: str


def apply_ignores(report: Report, files: Files) -> Report:
    """The report without silenced findings, and with a warning for each idle comment of the program."""
    places = [r.place for d in report.diagnostics for r in d.stack] + [d.place for d in report.diagnostics]
    ignores = {path: list(_ignores_in(path, files)) for path in {report.program, *(p.file for p in places)}}
    if not any(ignores.values()):
        return report
    kept, used = [], set()
    for diagnostic in report.diagnostics:
        silencers = list(_silencers(diagnostic, ignores))
        used.update(silencers)
        if not silencers:
            kept.append(diagnostic)
    idle = [ignore for ignore in ignores[report.program] if ignore not in used]
    if report.program.endswith(".py"):
        idle = []  # its comments may be there for programs
    if any(diagnostic.severity == "error" for diagnostic in kept):
        # An error hides what follows from it, so a well-formed comment further down may only seem idle.
        idle = [ignore for ignore in idle if ignore.code not in codes.BY_NAME]
    kept += [diagnostic_of(_unused(ignore), report.program) for ignore in idle]
    return report._replace(diagnostics=tuple(kept))


def _ignores_in(path: str, files: Files) -> Iterator[_Ignore]:
    data = files.seen.get(("read", path))
    try:
        source = decode(path, data) if isinstance(data, bytes) else None
    except Failure:
        return
    if source is None or "shapecli:" not in source.text:
        return
    for number, line in enumerate(source.text.split("\n"), 1):
        for found in re.finditer(_COMMENT, line):
            span = Span(source, number, found.start() + 1, number, found.end() + 1)
            for code in (found[1] or "").split(","):
                yield _Ignore(span, code.strip())


def _can_be_silenced(name: str) -> bool:
    """After an invalid file or a check that broke off, the program was not checked at all."""
    code = codes.named(name)
    return not (code.invalid or code.aborts or code == codes.UNUSED_IGNORE)


def _silencers(diagnostic: Diagnostic, ignores: dict[str, list[_Ignore]]) -> Iterator[_Ignore]:
    """A comment counts on the first or last line of the finding, or of a call that led to it."""
    if _can_be_silenced(diagnostic.code):
        for place in (diagnostic.place, *(call.place for call in diagnostic.stack)):
            for ignore in ignores[place.file]:
                if ignore.code == diagnostic.code and ignore.span.line in (place.line, place.end_line):
                    yield ignore


def _unused(ignore: _Ignore) -> Finding:
    fix: str | None = "remove it"
    if not ignore.code:
        message, fix = "this ignore names no code", "write the code in brackets, as in `ignore[narrowed]`"
    elif ignore.code not in codes.BY_NAME:
        message, fix = f"`{ignore.code}` is not a finding code", did_you_mean(ignore.code, codes.BY_NAME)
    elif not _can_be_silenced(ignore.code):
        message = f"`{ignore.code}` cannot be silenced"
    else:
        message = f"this line has no `{ignore.code}` finding to silence"
    return Finding(codes.UNUSED_IGNORE, message, ignore.span, fix=fix, severity="warning")
