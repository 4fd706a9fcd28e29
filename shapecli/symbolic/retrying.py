"""Other default hints for a run that failed after a branch followed the first ones."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from shapecli.source import Span
from shapecli.symbolic.algebra.kinds import EQ
from shapecli.symbolic.guards.records import Record
from shapecli.symbolic.hints import Hints
from shapecli.symbolic.solver.search import find_sizes
from shapecli.symbolic.terms.conditions import Cond, SymBool, conjuncts, eq, is_plain, negate
from shapecli.symbolic.terms.evaluation import holds, substitute
from shapecli.symbolic.terms.sizes import symbol

MOST_WISHES = 16
MOST_BRANCHES = 2


def _ways_around(records: Sequence[Record], dead_end: Span) -> Iterator[Cond]:
    """The other side of each branch that stands above the place in its file, the nearest first."""
    above = [
        (span.line, at, record.condition)
        for at, record in enumerate(records)
        if record.kind == "branch" and record.origin.op is None and (span := record.origin.span) is not None
        if span.source is dead_end.source and span.line <= dead_end.line
    ]
    for _, _, cond in sorted(above, key=lambda item: item[:2], reverse=True)[:MOST_BRANCHES]:
        yield negate(cond)


def other_defaults(
    hints: Hints,
    records: Sequence[Record],
    refused: Sequence[SymBool],
    numbers: Iterable[int],
    dead_end: Span | None,
) -> Iterator[tuple[dict[str, int], Cond]]:
    """Hints that avoid the dead end, meet a refused condition, or give a fixed symbol one of the numbers."""
    declared, written = hints.declared, hints.written
    branches = [record.condition for record in records if record.kind == "branch"]
    branches = [cond for cond in branches if not cond.symbols <= written.keys()]
    if not branches:
        return
    pieces = [piece for cond in branches for piece in conjuncts(cond) if isinstance(piece, SymBool)]
    fixed = [min(piece.symbols) for piece in pieces if piece.kind == EQ and is_plain(piece)]
    wishes: list[Cond] = [cond for cond in refused if not declared.any_unbacked(cond)]
    if dead_end is not None:
        wishes = [*_ways_around(records, dead_end), *wishes]
    wishes += [eq(symbol(name), number) for number in dict.fromkeys(numbers) for name in fixed]
    required = [substitute(record.condition, written) for record in records if record.kind == "requires"]
    for wish in wishes[:MOST_WISHES]:
        if isinstance(wish, SymBool):
            found = find_sizes(declared, [*required, substitute(wish, written)], hints.values)
            if found and not all(holds(cond, hints.values | found) for cond in branches):
                yield found, wish
