"""Guards that bind on one arm of a branch only, where a bug can pass for a requirement."""

from __future__ import annotations

from collections.abc import Container, Iterator
from itertools import islice

from shapecli import codes
from shapecli.findings import Finding, Label
from shapecli.program.analysis import Analysis, Evidence
from shapecli.program.paths.witnesses import Witnesses
from shapecli.symbolic import Guard, SymBool, negate, symbol
from shapecli.symbolic.choices import Turn
from shapecli.symbolic.guards.records import Record

_MOST_ARMS = 16
_MOST_GUARDS = 3


def weigh_arms(
    analysis: Analysis, guards: list[Guard], witnesses: Witnesses, narrowed: Container[str]
) -> list[Finding]:
    """Adds evidence for these guards, and warns where one narrows a symbol that is free on other arms."""
    findings: dict[Guard, Finding] = {}
    allowed = analysis.runtime.explorer.ledger.allowed
    guards = [g for g in guards if not (allowed and analysis.required.implies(allowed, g.condition))]
    tried: set[Guard] = set()
    for arm in islice(_users_arms(analysis), _MOST_ARMS):
        for guard in guards:
            if guard in findings or not _binds(analysis, guard, arm):
                continue
            if guard not in tried and len(tried) == _MOST_GUARDS:
                continue
            tried.add(guard)
            message = _narrowing(analysis, guard, arm, narrowed)
            if message is None and guard.text in analysis.evidence:
                continue
            if found := witnesses.of_guard(guard.condition, arm.condition):
                analysis.evidence[guard.text] = Evidence(*found)
                if message:
                    findings[guard] = _warning(analysis, message, guard, arm)
    return list(findings.values())


def _users_arms(analysis: Analysis) -> Iterator[Turn]:
    """Both sides of each branch that the user wrote on sizes, whether or not they were joined."""
    runs = analysis.coverage.analyses if analysis.coverage else [analysis]
    choices = [choice for run in runs for choice in run.env.choices.made]
    choices += [choice for run in runs for aside in run.runtime.dispatcher.asides for choice in aside.choices]
    seen: set[SymBool] = set()
    for choice in choices:
        if choice.is_turn and choice.asker.is_users and analysis.env.is_backed(choice.taken):
            for side in (choice.taken, negate(choice.taken)):
                if isinstance(side, SymBool) and side not in seen:
                    seen.add(side)
                    yield Turn(side, choice.origin)


def _binds(analysis: Analysis, guard: Guard, arm: Turn) -> bool:
    """Whether the guard holds of itself on the other side."""
    shares_symbols = not arm.condition.symbols.isdisjoint(guard.condition.symbols)
    return shares_symbols and analysis.env.implies([negate(arm.condition)], guard.condition)


def _narrowing(analysis: Analysis, guard: Guard, arm: Turn, narrowed: Container[str]) -> str | None:
    records = [Record(arm.condition, "branch", arm.origin), Record(guard.condition, "requires", guard.origin)]
    env = analysis.env.with_guards(records)
    found = (n for n in env.narrowings() if n.origin == guard.origin and n.symbol not in narrowed)
    return next((narrowing.message for narrowing in found), None)


def _warning(analysis: Analysis, message: str, guard: Guard, arm: Turn) -> Finding:
    sizes, error = analysis.evidence[guard.text]
    way = _wording(analysis, arm)
    return Finding(
        codes.NARROWED,
        f"{message} when {way}",
        guard.origin.span,
        notes=(f"this fails at {sizes}: {error.message}",),
        fix=f"if that is intended, assert it on this arm, or list `{guard.text}` under `guards:`",
        labels=tuple(Label(span, f"goes this way when {way}") for span in [arm.origin.span] if span),
        severity="warning",
        witness=sizes,
    )


def _wording(analysis: Analysis, arm: Turn) -> str:
    """`s == 1`, where `s <= 1` leaves no other size."""
    env = analysis.env.with_guards([Record(arm.condition, "branch", arm.origin)])
    name, *others = arm.condition.symbols
    low, high = env.bounds(symbol(name))
    return f"{name} == {low}" if not others and low is not None and low == high else str(arm.condition)
