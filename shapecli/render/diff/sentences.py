"""The sentences that the text and the Markdown of a comparison share."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from shapecli.compare import Comparison
from shapecli.render.escape import count
from shapecli.render.summary import unchecked_clause

MOST_CHANGES = 40
NOT_RUN = "found from the guards alone: a side could not be run at these sizes"
_MEANINGS = {
    "same": "the same input shapes are accepted",
    "stricter": "fewer input shapes are accepted",
    "looser": "more input shapes are accepted",
    "incomparable": "each side accepts shapes that the other does not",
    "new": "the program is new since the base",
    "removed": "the program is gone since the base",
}


def meaning(comparison: Comparison) -> str:
    if comparison.relation == "same" and not comparison.is_same and comparison.note is None:
        is_cost_only = all(change.kind == "cost" for change in comparison.changes if change.differs)
        return f"{_MEANINGS['same']}, {'at another cost' if is_cost_only else 'with other results'}"
    return comparison.note or _MEANINGS[comparison.relation]


def kept_text(comparison: Comparison) -> str:
    names = [name if name == other else f"{name} (now {other})" for name, other in comparison.kept]
    return ", ".join(names[:12]) + (f" and {len(names) - 12} more" if len(names) > 12 else "")


def is_quiet(comparison: Comparison) -> bool:
    return comparison.relation == "same" and not comparison.changes


def summary(comparisons: Sequence[Comparison]) -> str:
    if not comparisons:
        return "No programs to compare."
    words = Counter("changed" if c.relation == "same" and not c.is_same else c.relation for c in comparisons)
    verdicts = ", ".join(f"{number} {word}" for word, number in words.items())
    unchecked = list({entry for comparison in comparisons for entry in comparison.unchecked})
    return f"{count(len(comparisons), 'comparison')}: {verdicts}{unchecked_clause(unchecked)}."
