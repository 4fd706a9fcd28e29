"""What a program's guards cost its user, each time with sizes that were seen to fail."""

from __future__ import annotations

from shapecli import codes
from shapecli.findings import Finding, Gap, Label, Sizes
from shapecli.ops.paths.ledger import stops
from shapecli.program.analysis import Analysis, Evidence, as_one
from shapecli.program.paths.witnesses import Prober, Witnesses
from shapecli.symbolic import Guard, SymBool, both, eq, symbol
from shapecli.symbolic.algebra.kinds import CEIL, FLOOR, OR
from shapecli.symbolic.solver.search import find_sizes
from shapecli.symbolic.terms.conditions import comparisons
from shapecli.symbolic.terms.evaluation import nested_atoms
from shapecli.symbolic.terms.sizes import SymInt

_MOST_TRIED = 3


def weigh_guards(analysis: Analysis, prober: Prober, *, for_check: bool) -> None:
    """Adds the warnings about narrowed symbols, and evidence for guards."""
    if any(map(stops, analysis.findings)):  # a run would fail at any sizes
        analysis.findings += _narrowed(analysis, None)
        return
    analysis.gaps += _unmet(analysis)
    witnesses = Witnesses(analysis, (), prober)
    analysis.findings += _narrowed(analysis, witnesses)
    if analysis.coverage and (guards := list(filter(_may_be_of_an_arm, analysis.required.guards()))):
        from shapecli.program.paths.arms import weigh_arms

        narrowed = {narrowing.symbol for narrowing in analysis.required.narrowings()}
        analysis.findings += weigh_arms(analysis, guards, witnesses, narrowed)
    states_requirement = for_check and analysis.program.guards is None
    _add_evidence(analysis, witnesses, for_any=states_requirement)
    if states_requirement:
        analysis.requirement = as_one(
            [guard for guard in analysis.required.guards() if guard.kind == "requires"]
        )


def _unmet(analysis: Analysis) -> list[Gap]:
    """Guards may contradict each other in a way that the solver cannot prove. "ok" then covers no sizes."""
    env = analysis.env
    records = [record for record in env.records if env.is_backed(record.condition)]
    missed = [record for record in records if not env.hinted(record.condition)]
    if not missed or find_sizes(env.declared, [record.condition for record in records]) is not None:
        return []
    message = "no sizes were found that meet this guard and all the others, so there may be none"
    return [Gap("unmet-guards", message, missed[0].origin.span)]


def _may_be_of_an_arm(guard: Guard) -> bool:
    """What the user asserts is intended, so only the needs of ops count."""
    op = guard.origin.op
    return (
        guard.kind == "requires"
        and guard.condition.kind == OR
        and bool(op and not op.startswith("torch._check"))
    )


def _narrowed(analysis: Analysis, witnesses: Witnesses | None) -> list[Finding]:
    env, findings, allowed = analysis.required, [], analysis.runtime.explorer.ledger.allowed
    for narrowing in env.narrowings():
        guard = narrowing.guard
        if guard.kind == "branch" and allowed and env.implies(allowed, guard.condition):
            continue  # the contract says so
        if analysis.is_due_to_error(guard):
            continue
        witness, notes = None, []
        fix = "if that is intended, say so in `symbols` or in the inputs' shapes"
        if any(gap.reason == "one-count" and gap.span == narrowing.origin.span for gap in analysis.gaps):
            notes = ["other sizes may run too, but shapecli can follow this code at one count only"]
            fix = f"choose the size to check with `--set {narrowing.symbol}=SIZE`, or in `symbols`"
        elif guard.kind == "branch":
            notes = [
                f"this may take another branch at {Sizes(narrowing.failing)}, which the declarations allow"
            ]
        elif witnesses:
            at_edge = both(*[eq(symbol(name), size) for name, size in narrowing.failing.items()])
            if found := witnesses.of_guard(guard.condition, at_edge):
                witness, notes = found[0], [f"this fails at {found[0]}, which the declarations allow"]
                analysis.evidence.setdefault(guard.text, Evidence(*found))
        declared = env.symbols[narrowing.symbol].span
        findings.append(
            Finding(
                codes.NARROWED,
                narrowing.message,
                narrowing.origin.span,
                notes=tuple(notes) if narrowing.failing else (),
                fix=fix,
                labels=(Label(declared, "declared here"),) if declared else (),
                severity="warning",
                witness=witness,
            )
        )
    return findings


def _add_evidence(analysis: Analysis, witnesses: Witnesses, *, for_any: bool) -> None:
    """For each guard that rounds floats, since nobody can tell what it admits; and for any one, if asked."""
    guards = [guard for guard in analysis.required.guards() if guard.kind == "requires"]
    for guard in [guard for guard in guards if _rounds_floats(guard.condition)][:_MOST_TRIED]:
        _add(analysis, witnesses, guard)
    for guard in guards[:_MOST_TRIED] if for_any else ():
        if not analysis.evidence:
            _add(analysis, witnesses, guard)


def _add(analysis: Analysis, witnesses: Witnesses, guard: Guard) -> None:
    if guard.text not in analysis.evidence and (found := witnesses.of_guard(guard.condition)):
        analysis.evidence[guard.text] = Evidence(*found)


def _rounds_floats(condition: SymBool) -> bool:
    atoms: dict[SymInt, None] = {}
    for leaf in comparisons(condition):
        nested_atoms(leaf.size, atoms)
    return any(atom.kind in (FLOOR, CEIL) for atom in atoms)
