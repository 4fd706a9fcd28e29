"""A finding inside an installed package, told from the side of the code that the user can change."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import groupby

from shapecli import codes
from shapecli.findings import Caller, Finding, Label
from shapecli.source import InstalledSource, Span

_MOST_LABELS_IN_A_PACKAGE = 2
# The fixes of these say how to change the line of the finding.
_MENDED_IN_PLACE = (
    codes.DATA_DEPENDENT,
    codes.UNTRACEABLE,
    codes.UNBACKED_LEAK,
    codes.INVALID_VIEW,
    codes.OVERLAPPING_WRITE,
)


def at_the_users_lines(findings: Iterable[Finding], *, keep_warnings: bool) -> Iterator[Finding]:
    """Of several alike within one call of a package, the first is enough: PyTorch would stop there."""
    seen = set()
    for finding in findings:
        if finding.span is None or not _is_installed(finding.span):
            yield finding._replace(stack=_folded(finding.stack))
        elif finding.severity == "error" or keep_warnings:
            moved = _moved(finding, finding.span)
            kind = (
                finding.message if finding.severity == "warning" else finding.code.catchable or finding.code
            )
            if (key := (moved.span, moved.stack, kind)) not in seen:
                seen.add(key)
                yield moved


def _is_installed(span: Span) -> bool:
    return type(span.source) is InstalledSource


def _moved(finding: Finding, inside: Span) -> Finding:
    own_labels = [label for label in finding.labels if not _is_installed(label.span)]
    own_calls = [position for position, call in enumerate(finding.stack) if not _is_installed(call.span)]
    if own_calls:
        last = own_calls[-1]
        span, stack, depth = finding.stack[last].span, finding.stack[:last], len(finding.stack) - last
        text = "it happens here" + (f", {depth} calls down" if depth > 1 else "")
    elif own_labels:  # a warning about a symbol has no stack, but it has the declaration
        span, stack, text = own_labels.pop(0).span, (), "it happens here"
    else:
        return finding
    nearby = [label for label in finding.labels if label.span.source is inside.source]
    labels = (*own_labels, Label(inside, text), *nearby[:_MOST_LABELS_IN_A_PACKAGE])
    fix = (
        f"in the package, {finding.fix}" if finding.fix and finding.code in _MENDED_IN_PLACE else finding.fix
    )
    return finding._replace(span=span, stack=_folded(stack), labels=labels, fix=fix)


def _folded(stack: tuple[Caller, ...]) -> tuple[Caller, ...]:
    """Where a package calls back, only the last of its calls is kept."""
    kept: list[Caller] = []
    for is_installed, run in groupby(stack, lambda call: _is_installed(call.span)):
        *before, last = run
        if is_installed and before:
            kept.append(last._replace(function=f"{last.function}, {len(before) + 1} calls into the package"))
        else:
            kept += [*before, last]
    return tuple(kept)
