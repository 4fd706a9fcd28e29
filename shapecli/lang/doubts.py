"""Errors that may come from what the interpreter could not do, rather than from the program."""

from __future__ import annotations

from shapecli import codes
from shapecli.findings import Failure, Finding
from shapecli.lang.errors import Raised
from shapecli.lang.values import Value

# Python writes a size as digits, and we can only write its formula. This invisible character travels with
# such text, and with a module's `repr`: it is good for messages, but nothing may be decided by it.
INEXACT_MARK = "\u2063"


def unmarked(text: str) -> str:
    """Without the mark, also where `repr` has spelt it out."""
    return text.replace(INEXACT_MARK, "").replace(repr(INEXACT_MARK)[1:-1], "")


def require_real_text(value: object) -> None:
    if type(value) is str and INEXACT_MARK in value:
        raise _about_inexact(value)


def derived_from(text: str, result: Value) -> Value:
    """What is made of such text is no better: text stays marked, and a position or a truth is unknown."""
    if type(result) is str:
        keeps_marks = result.count(INEXACT_MARK) == text.count(INEXACT_MARK) > 0
        return result if keeps_marks else INEXACT_MARK + result + INEXACT_MARK
    if isinstance(result, (list, tuple)):
        return type(result)([derived_from(text, part) for part in result])
    raise _about_inexact(text)


def _about_inexact(text: str) -> Failure:
    message = f"the text '{unmarked(text)}' only stands for Python's, as that of a symbolic size does"
    return Failure(codes.UNSUPPORTED, message, fix="give a symbol one value, in `symbols:` or with --set")


class Doubts:
    """Turns such an error into `unsupported`."""

    def __init__(self) -> None:
        self.skipped_statements = False
        self._interrupted: dict[str, Finding] = {}

    def note_skipped(self, failure: Failure, cause: Finding, depth: int) -> None:
        """A call that a skipped statement cut short may have been about to fill a registry."""
        self.skipped_statements = True
        paths = failure.trail.user_files(depth) if failure.trail else []
        if len(paths) > 1:
            for path in paths:
                self.note_interrupted(path, cause)

    def note_interrupted(self, path: str, cause: Finding) -> None:
        self._interrupted.setdefault(path, cause)

    def weigh(self, error: Raised, finding: Finding) -> Finding:
        is_lookup = error.is_a("KeyError") or error.is_a("AttributeError")
        name = error.misspelt[0] if error.misspelt and is_lookup else ""
        if INEXACT_MARK in name:
            doubt = _about_inexact(name).finding
            return finding._replace(code=doubt.code, message=doubt.message, fix=doubt.fix)
        cause = self._interrupted.get(finding.span.source.path) if finding.span else None
        if cause and (
            is_lookup or (error.explicit and not error.inside and not error.is_a("AssertionError"))
        ):
            note = f"this may be because a call was cut short during an import: {cause.message}"
            return finding._replace(code=codes.UNSUPPORTED, notes=(*finding.notes, note), fix=cause.fix)
        return finding
