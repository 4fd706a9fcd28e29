"""Errors that may come from what the interpreter could not do, rather than from the program."""

from __future__ import annotations

from shapecli.findings import Failure, Finding
from shapecli.lang.errors import Raised


class Doubts:
    """Turns such an error into `unsupported`."""

    def __init__(self) -> None:
        self.symbolic_texts: set[str] = set()  # how sizes were written where Python would write digits
        self.skipped_statements = False
        self._interrupted: dict[str, Finding] = {}

    def note_skipped(self, failure: Failure, cause: Finding, depth: int) -> None:
        """A call that a skipped statement cut short may have been about to fill a registry."""
        self.skipped_statements = True
        trail = [step for step in failure.__dict__.get("trail", ()) if step[0].depth >= depth]
        units = [unit for _, unit, _ in trail if not unit.internal]
        if len(units) > 1:
            for unit in units:
                self._interrupted.setdefault(unit.snippet.source.path, cause)

    def weigh(self, error: Raised, finding: Finding) -> Finding:
        is_lookup = error.is_a("KeyError") or error.is_a("AttributeError")
        name = error.misspelt[0] if error.misspelt and is_lookup else ""
        if any(text in name for text in self.symbolic_texts):
            message = f"the key or name '{name}' may be made from a symbolic size"
            fix = "give the symbol one value, in `symbols:` or with --set"
            return finding._replace(code="unsupported", message=message, fix=fix)
        cause = self._interrupted.get(finding.span.source.path) if finding.span else None
        if cause and (
            is_lookup or (error.explicit and not error.inside and not error.is_a("AssertionError"))
        ):
            note = f"this may be because a call was cut short during an import: {cause.message}"
            return finding._replace(code="unsupported", notes=(*finding.notes, note), fix=cause.fix)
        return finding
