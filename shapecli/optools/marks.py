"""Marks at the end of an example, which say where its rule differs from PyTorch on purpose."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from shapecli import codes
from shapecli.findings import Failure, did_you_mean
from shapecli.source import Span

STRICTER, LOOSER, GRADIENTS, COSTS = "stricter", "looser", "other gradients", "other costs"
_START = re.compile(rf";\s*(?=(?:{STRICTER}|{LOOSER}|{GRADIENTS}|{COSTS})\b)")
_FORMS = {
    STRICTER: re.compile(rf"{STRICTER} in ([\w-]+) because \S.*"),
    LOOSER: re.compile(rf'{LOOSER} in "([^"]+)" because \S.*'),
    GRADIENTS: re.compile(rf"{GRADIENTS}() because \S.*"),
    COSTS: re.compile(rf"{COSTS}() because \S.*"),
}


class Mark(NamedTuple):
    kind: str
    subject: str  # the code of the rule's error, or words from PyTorch's

    def covers(self, error: str) -> bool:
        return self.subject in error if self.kind == LOOSER else self.subject == error

    def __str__(self) -> str:
        if self.kind in (GRADIENTS, COSTS):
            return self.kind
        return f'{self.kind} in "{self.subject}"' if self.kind == LOOSER else f"{self.kind} in {self.subject}"


def split_marks(text: str, span: Span) -> tuple[str, tuple[Mark, ...]]:
    """The example without its marks, and the marks."""
    example, *marks = _START.split(text)
    return example, tuple(_read_mark(" ".join(mark.split()), span) for mark in marks)


def _read_mark(text: str, span: Span) -> Mark:
    kind = next(kind for kind in _FORMS if text.startswith(kind))
    found = _FORMS[kind].fullmatch(text)
    if found is None:
        subject = "CODE" if kind == STRICTER else "words of PyTorch's error"
        fix = f"write `; {Mark(kind, subject)} because REASON`"
        raise Failure(codes.INVALID_OPDEF, f"cannot read the mark `{text}`", span, fix=fix)
    if kind == STRICTER and found[1] not in codes.BY_NAME:
        message = f"cannot read the mark `{text}`: `{found[1]}` is not a finding's code"
        raise Failure(codes.INVALID_OPDEF, message, span, fix=did_you_mean(found[1], codes.BY_NAME))
    return Mark(kind, found[1])


def mark_for(marks: Sequence[Mark], kind: str, error: str) -> Mark | None:
    """The mark that excuses an error which only one side gives: the rule's code, or PyTorch's message."""
    return next((mark for mark in marks if mark.kind == kind and mark.covers(error)), None)
