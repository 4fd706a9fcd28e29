"""Holding a rule's tags against what PyTorch does in the calls of its examples."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from shapecli import codes
from shapecli.findings import Finding
from shapecli.ops.definitions.builtin import is_builtin
from shapecli.optools.catalog import Rule
from shapecli.optools.verify.observations import FILLS, Conduct, Probe, PyTorch, Trial


def tag_faults(rule: Rule, trials: Sequence[Trial], pytorch: PyTorch) -> tuple[list[Finding], int]:
    """The disagreements, and how many calls were watched. Only a built-in op can lack a tag."""
    tags, span = rule.entry.tags, rule.entry.span
    if not tags and not is_builtin(span):
        return [], 0
    ops = [op for op in rule.overloads if not op.form]
    spellings = (name for op in ops for name in (op.schema.name.replace("::", "."), *op.python))
    names = frozenset(name.rpartition(".")[2] for name in spellings)
    probes = [Probe(trial._replace(fill=fill), names) for trial in trials for fill in FILLS]
    calls = [call for seen in pytorch.probe(probes) for call in seen]
    if not calls:
        return [], 0
    faults = list(_wrong_tags(tags, calls))
    if is_builtin(span):
        faults += _missing_tags(tags, calls, pytorch.tags([op.schema.full_name for op in ops]))
    return [Finding(codes.INVALID_OPDEF, f"{ops[0]} {fault}", span) for fault in faults], len(calls)


def _wrong_tags(tags: Sequence[str], calls: Sequence[Conduct]) -> Iterator[str]:
    if "view" in tags and not any(call.gives_view for call in calls):
        yield "has the tag `view`, but gives a view in none of its examples"
    if "pointwise" in tags and (breach := next(filter(None, (call.breach for call in calls)), None)):
        yield f"has the tag `pointwise`, but {breach}"


def _missing_tags(
    tags: Sequence[str], calls: Sequence[Conduct], declared: Sequence[Sequence[str]]
) -> Iterator[str]:
    if "view" not in tags and any(call.gives_view for call in calls):
        yield "gives a view, but lacks the tag `view`"
    # A few calls can look pointwise by chance, and PyTorch's own tag is on `equal` too; so it takes both.
    is_pointwise = any("pointwise" in own for own in declared) and not any(call.breach for call in calls)
    if "pointwise" not in tags and is_pointwise:
        yield "is pointwise in PyTorch, but lacks the tag `pointwise`"
