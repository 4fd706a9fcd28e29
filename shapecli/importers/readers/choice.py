"""Choosing one of the graphs in a file."""

from __future__ import annotations

from collections.abc import Sequence

from shapecli import codes
from shapecli.findings import Failure

_LISTED = 20


def choose_graph(
    path: str, titles: Sequence[str], number: int | None, usual: int = 0
) -> tuple[int, list[str]]:
    """The index of the graph, and notes that name the others if the user did not choose."""
    listing = [f"--graph {n}: {title}" for n, title in enumerate(titles[:_LISTED], 1)]
    if number is None:
        which = f"number {usual + 1}" if usual else "the first"
        notes = [f"This is {which} of {len(titles)} graphs in the file.", *listing]
        return usual, notes if len(titles) > 1 else []
    if not 1 <= number <= len(titles):
        raise Failure(
            codes.INVALID_PROGRAM, f"{path} has no graph {number}: it has {len(titles)}", notes=listing
        )
    return number - 1, []
