"""Branches that cost a tracer declared sizes. The program runs on the other arm, but a trace has only one."""

from __future__ import annotations

from collections.abc import Iterator

from shapecli import codes
from shapecli.findings import Finding, Label, Sizes
from shapecli.ops.paths.ledger import stops
from shapecli.program.analysis import Analysis
from shapecli.symbolic import Guard, Narrowing, ge, symbol
from shapecli.symbolic.guards.narrowings import find_narrowings


def narrowed_by_tracing(analysis: Analysis) -> Iterator[Finding]:
    """Of the user's own branches on the hints' path, beyond what all paths require."""
    env, allowed = analysis.env, analysis.runtime.explorer.ledger.allowed
    turns = {
        choice.taken: Guard(choice.taken, str(choice.taken), "branch", choice.origin)
        for choice in (*env.choices.joined, *env.choices.made)
        if choice.is_turn and choice.asker.is_users and env.is_backed(choice.taken)
    }
    if not turns or any(map(stops, analysis.findings)):
        return
    required = analysis.required.guards()
    for narrowing in find_narrowings(env.declared, env.symbols, [*required, *turns.values()]):
        guard = narrowing.guard
        if guard in required or analysis.required.implies(allowed, guard.condition):
            continue
        if not _is_traced_apart_anyway(analysis, narrowing):
            yield _warning(analysis, narrowing)


def _is_traced_apart_anyway(analysis: Analysis, narrowing: Narrowing) -> bool:
    """A tracer keeps no size of 0 or 1 symbolic, so `if s > 1` costs nothing on its usual arm."""
    return analysis.required.implies([ge(symbol(narrowing.symbol), 2)], narrowing.guard.condition)


def _warning(analysis: Analysis, narrowing: Narrowing) -> Finding:
    declared, guard = analysis.env.symbols[narrowing.symbol].span, narrowing.guard
    elsewhere = f"at {Sizes(narrowing.failing)}" if narrowing.failing else "at other sizes"
    return Finding(
        codes.NARROWED,
        f"{narrowing.message} once traced",
        guard.origin.span,
        notes=(
            f"a tracer follows only the path of its example, so this trace needs `{guard.text}`",
            f"{elsewhere} the program takes another path, which needs a trace of its own",
        ),
        fix=f"if that is intended, list `{guard.text}` under `guards:`; with no tracer, say `target: eager`",
        labels=(Label(declared, "declared here"),) if declared else (),
        severity="warning",
    )
