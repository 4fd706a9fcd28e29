"""A comparison, as plain data."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, NamedTuple

from shapecli.program import Place, Unchecked

Relation = Literal["same", "stricter", "looser", "incomparable", "unknown", "new", "removed"]
ChangeKind = Literal["input", "symbol", "range", "guard", "unbacked", "output", "finding", "cost"]
Outcome = Literal["fails", "branch", "undeclared"]


class Change(NamedTuple):
    kind: ChangeKind
    message: str
    place: Place | None = None
    differs: bool = True  # False for another way to say the same, of which the relation is the judge


class Witness(NamedTuple):
    """Inputs that one side accepts, and what the other does with them."""

    shapes: dict[str, list[int]]
    values: dict[str, int]  # of symbols that no input has
    accepted_by: Literal["left", "right"]
    outcome: Outcome
    message: str
    reason: str
    place: Place | None
    ran: bool  # whether the sides were run at these sizes; a saved report cannot be


class Comparison(NamedTuple):
    left: str
    right: str
    relation: Relation
    witnesses: tuple[Witness, ...] = ()
    changes: tuple[Change, ...] = ()
    kept: tuple[tuple[str, str], ...] = ()  # the symbols that both sides have, by their names on each
    note: str | None = None  # why the relation is unknown, or that both sides fail
    unchecked: tuple[Unchecked, ...] = ()  # of either side

    @property
    def is_same(self) -> bool:
        return self.relation == "same" and not any(change.differs for change in self.changes)


def exit_status_of(comparisons: Sequence[Comparison]) -> int:
    return int(not all(comparison.is_same for comparison in comparisons))
