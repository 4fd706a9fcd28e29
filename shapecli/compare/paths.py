"""Comparing two sides path by path. Two paths are compared wherever the same inputs can take both."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal

from shapecli.compare import changes
from shapecli.compare.matching import View
from shapecli.compare.model import Change, Witness
from shapecli.compare.sides import Side
from shapecli.compare.witnesses import find_witness, is_inside


def output_changes(left: Side, right: Side, overlap: changes.Overlap) -> Iterator[Change]:
    if not left.basis.paths and not right.basis.paths:
        yield from changes.output_changes(overlap)
        return
    seen: set[str] = set()
    for mine in left.on_each_path:
        for theirs in right.on_each_path:
            pair = changes.Overlap(View(mine, theirs))
            found = [change for change in changes.output_changes(pair) if change.message not in seen]
            if found and pair.may_be_reached():
                seen.update(change.message for change in found)
                when = theirs.report.when or mine.report.when
                yield from (c._replace(message=f"{c.message}, where {when}") if when else c for c in found)


def witness_by_broadcast(mine: Side, theirs: Side, side: Literal["left", "right"]) -> Witness | None:
    """A path on which a size is 1 lies outside the guards. Only a run shows that the other side lacks it."""
    for path in mine.on_other_paths if mine.program and theirs.program else ():
        if not any(is_inside(View(path, other)) for other in (theirs, *theirs.on_other_paths)):
            witness = find_witness(View(path, theirs), side)
            if witness is not None and witness.ran and witness.outcome != "branch":
                return witness
    return None
