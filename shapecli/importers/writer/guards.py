"""Picking out the guards of an export that say something.

PyTorch records every question that it asked about sizes, and nearly all have the same answer throughout
the declared ranges. A guard is left out only if the ranges and the guards before it prove it.
"""

from __future__ import annotations

from shapecli.importers.graph.model import Value
from shapecli.importers.writer.declarations import Declarations
from shapecli.importers.writer.proofs import Prover

_MOST_EXAMINED = 2000  # the rest are kept unexamined
_MOST_LEARNT = 100  # each makes later proofs slower


def telling_guards(declarations: Declarations) -> list[Value]:
    guards = list(dict.fromkeys(declarations.guards))
    prover = Prover({name: (symbol.min, symbol.max) for name, symbol in declarations.symbols.items()})
    kept: list[Value] = []
    for guard in guards[:_MOST_EXAMINED]:
        if not prover.proves(guard):
            kept.append(guard)
            if len(kept) <= _MOST_LEARNT:
                prover.learn(guard)
    return kept + guards[_MOST_EXAMINED:]
