"""Trying a rule's examples on real PyTorch at many sizes, dtypes and strides."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from shapecli import codes
from shapecli.findings import Failure, Finding
from shapecli.ops import Registry
from shapecli.ops.definitions.builtin import is_builtin
from shapecli.optools.catalog import Rule
from shapecli.optools.examples import Example, read_example, written_form
from shapecli.optools.marks import LOOSER, STRICTER, Mark, mark_for
from shapecli.optools.prediction import Prediction
from shapecli.optools.variants import AS_WRITTEN, variants_of
from shapecli.optools.verify import sizing
from shapecli.optools.verify.comparing import Comparison, Difference, Harm, shown
from shapecli.optools.verify.costs.faults import cost_faults
from shapecli.optools.verify.declarations import declaration_faults
from shapecli.optools.verify.gradients import gradient_faults
from shapecli.optools.verify.neighbours import neighbours_of
from shapecli.optools.verify.observations import FILLS, Observation, PyTorch, Refused, Returned, Trial
from shapecli.optools.verify.tags import tag_faults
from shapecli.optools.verify.tracers.faults import tracer_faults
from shapecli.source import Span

_NO_CLAIM = (codes.UNSUPPORTED, codes.UNKNOWN_OP, codes.DATA_DEPENDENT, codes.LIMIT, codes.UNBACKED_LEAK)
_FAULTS_OF_THE_RULE = (codes.INTERNAL, codes.INVALID_OPDEF)
_LAYOUT_QUESTIONS = ("stride", "storage_offset", "is_alias_of", "is_contiguous")
_MOST_VARIANTS_SHOWN = 8


class Verdict(NamedTuple):
    findings: list[Finding]
    calls: int  # how many were compared
    skipped: list[Finding]  # a warning for each example, and each key of the entry, that could not be tried


class _Case(NamedTuple):
    """A trial, and the predictions that speak for it: symbolic ones, and the one at these very sizes."""

    trial: Trial
    predictions: list[Prediction]

    @property
    def is_accepted(self) -> bool:
        return any(prediction.error is None for prediction in self.predictions)

    @property
    def depends_on_data(self) -> bool:
        return any(not info.backed for p in self.predictions for info in p.env.symbols.values())


def verify_rule(
    rule: Rule, registry: Registry, pytorch: PyTorch, *, explore: bool = False, tracers: bool = False
) -> Verdict:
    """With `explore`, the calls that are one edit away from an example are tried too.

    With `tracers`, examples go to every tracer, not only to those that `untraceable` names.
    """
    entry, findings = rule.entry, list(declaration_faults(rule, pytorch))
    verdicts, of_gradients, of_costs, of_tracers, trials = [], [], [], [], []
    for snippet in entry.examples:
        try:
            example = read_example(snippet)
        except Failure as failure:
            findings.append(failure.finding)
            continue
        cases = list(_cases(example, registry))
        verdicts.append(_verdict(example, cases, pytorch))
        trials += [case.trial for case in cases[:1] if case.is_accepted]
        if example.code:
            continue
        if is_builtin(entry.span) or entry.backward:
            of_gradients.append(Verdict(*gradient_faults(example, registry, pytorch), []))
        if is_builtin(entry.span) or entry.cost:
            of_costs.append(Verdict(*cost_faults(entry, example, registry, pytorch), []))
        if tracers or entry.untraceable:
            of_tracers.append(Verdict(*tracer_faults(entry, example, registry, pytorch, in_full=tracers), []))
        if explore and not _asks_about_layout(example):
            verdicts += [_explored(other, registry, pytorch) for other in neighbours_of(example, registry)]
    of_tags = [Verdict(*tag_faults(rule, trials, pytorch), [])]
    for is_claimed, subject, own in (
        (entry.backward, "gradients", of_gradients),
        (any(code != "..." for _, code in entry.cost), "costs", of_costs),
        (entry.untraceable, "tracers", of_tracers),
        (entry.tags, "its tags", of_tags),
    ):
        verdicts += own
        if is_claimed and not any(verdict.calls for verdict in own):
            verdicts.append(_skipped(f"no example could be compared on {subject}", entry.span))
    return Verdict(
        findings + [finding for verdict in verdicts for finding in verdict.findings],
        sum(verdict.calls for verdict in verdicts),
        [finding for verdict in verdicts for finding in verdict.skipped],
    )


def _skipped(reason: str, span: Span) -> Verdict:
    return Verdict([], 0, [Finding(codes.UNSUPPORTED, f"not verified: {reason}", span, severity="warning")])


def _explored(neighbour: Example, registry: Registry, pytorch: PyTorch) -> Verdict:
    general = Prediction(neighbour, registry)
    sizes = sizing.typical_sizes(general)
    predictions = _with_claims([general] if sizing.admits(general, sizes) else [])
    if not predictions or min(sizes.values(), default=2) < 2:
        predictions = _with_claims([Prediction(neighbour, registry, sizes=sizes)])
    cases = [_Case(Trial(neighbour.call, AS_WRITTEN, sizes), predictions)] if predictions else []
    findings, calls, _ = _verdict(neighbour, cases, pytorch)
    note = f"the call is {written_form(neighbour.call)}"
    return Verdict([found._replace(notes=(note, *found.notes[:-1])) for found in findings], calls, [])


def _with_claims(predictions: list[Prediction]) -> list[Prediction]:
    return [p for p in predictions if not p.error or p.error.code not in _NO_CLAIM]


def _asks_about_layout(example: Example) -> bool:
    names = (node.attr for node in ast.walk(example.call.tree) if isinstance(node, ast.Attribute))
    return any(name.endswith(_LAYOUT_QUESTIONS) for name in names)


def _cases(example: Example, registry: Registry) -> Iterator[_Case]:
    least = 2 if _asks_about_layout(example) else 0
    for variant in variants_of(example.call):
        general = Prediction(example, registry, variant)
        symbolic = {1: general} if example.symbols else {}
        candidates = [sizing.typical_sizes(general)]
        if variant is AS_WRITTEN and example.symbols:
            symbolic[0] = Prediction(example, registry, least=0)
            candidates = sizing.varied_sizes(general)
        elif variant.layouts:
            candidates = sizing.sizes_for_layouts(general)
        for sizes in candidates:
            smallest = min(sizes.values(), default=2)
            # An error may rest on a symbol not being 0 or 1, which need not hold here.
            predictions = [
                prediction
                for low, prediction in symbolic.items()
                if smallest >= (2 if prediction.error else low) and sizing.admits(prediction, sizes)
            ]
            if not variant.dtypes or not predictions:
                predictions.append(Prediction(example, registry, variant, sizes=sizes) if sizes else general)
            predictions = _with_claims(predictions)
            if predictions and smallest >= least:
                yield _Case(Trial(example.call, variant, sizes), predictions)


def _observe(cases: Sequence[_Case], pytorch: PyTorch) -> list[list[Observation]]:
    """Other data is tried where the data may be to blame for an error, or decides a size."""
    observed = [[first] for first in pytorch.observe([case.trial for case in cases])]
    for fill in FILLS[1:]:
        again = [
            (case, seen)
            for case, seen in zip(cases, observed)
            if case.is_accepted and (case.depends_on_data or not _results(seen))
        ]
        for (_, seen), more in zip(again, pytorch.observe([c.trial._replace(fill=fill) for c, _ in again])):
            seen.append(more)
    return observed


def _results(seen: Sequence[Observation]) -> list[object]:
    return [observation.outcome.value for observation in seen if isinstance(observation.outcome, Returned)]


def _differences(case: _Case, seen: Sequence[Observation], example: Example) -> Iterator[Difference]:
    sizes, results, first = case.trial.sizes, _results(seen), seen[0]
    for prediction in case.predictions:
        error = prediction.error
        if error and error.code in _FAULTS_OF_THE_RULE:
            yield Difference(Harm.WRONG_RESULT, f"the rule itself fails: {error.message}")
        elif error:
            # PyTorch skips many of its checks on empty tensors; an example of a mistake is still one.
            if results and not (first.has_empty_input and (example.code or case.trial.variant.dtypes)):
                message = (
                    f"PyTorch gives {shown(results[0])}, but the rule says {error.code}: {error.message}"
                )
                yield Difference(
                    Harm.FALSE_ERROR, message, mark_for(example.marks, STRICTER, error.code.name)
                )
            elif not results and is_builtin(example.span) and not _has_two_faults(example, case, error):
                yield from (Difference(Harm.WRONG_EXCEPTION, fault) for fault in _class_faults(error, first))
        elif not results:
            refusals = [o.outcome for o in seen if isinstance(o.outcome, Refused)]
            is_guarded = any(guard.kind == "runtime" for guard in prediction.guards)
            if all(refusal.cause == "call" for refusal in refusals) and not is_guarded:
                message = f"the rule accepts a call that PyTorch refuses with {refusals[0].message}"
                yield Difference(
                    Harm.MISSED_ERROR, message, mark_for(example.marks, LOOSER, refusals[0].message)
                )
        for result in () if error else results:
            comparison = Comparison(prediction, sizes, result)
            if fault := next(comparison.result_faults(), None):
                yield Difference(
                    Harm.WRONG_LAYOUT if _asks_about_layout(example) else Harm.WRONG_RESULT, fault
                )
            elif not prediction.is_symbolic or min(sizes.values()) >= 2:
                yield from (Difference(Harm.WRONG_LAYOUT, fault) for fault in comparison.layout_faults())


def _has_two_faults(example: Example, case: _Case, error: Finding) -> bool:
    """With another dtype in a call that is wrong anyway, PyTorch may come upon either fault first."""
    may_be_wrong = error.code != codes.DTYPE_MISMATCH or example.code or example.guards
    return bool(case.trial.variant.dtypes and may_be_wrong)


def _class_faults(error: Finding, observation: Observation) -> Iterator[str]:
    refusal = observation.outcome
    if not isinstance(refusal, Refused) or refusal.cause != "call" or not error.code.catchable:
        return
    # No handler sees a process die, and an empty tensor often fails another check first.
    is_comparable = refusal.builtin_class and not observation.has_empty_input
    if is_comparable and refusal.builtin_class not in error.exceptions:
        yield f"PyTorch raises {refusal.message}, but the rule raises {' or '.join(error.exceptions)}"


def _verdict(example: Example, cases: Sequence[_Case], pytorch: PyTorch) -> Verdict:
    observed = _observe(cases, pytorch)
    tried = [(case, seen) for case, seen in zip(cases, observed) if not _obstacle(case, seen)]
    if not tried:
        reason = _obstacle(cases[0], observed[0]) if cases else "the rules make no claim about the call"
        return _skipped(reason, example.span)
    faults = []
    needless = [mark for mark in example.marks if mark.kind in (STRICTER, LOOSER)]
    for case, seen in tried:
        differences = list(_differences(case, seen, example))
        needless = [mark for mark in needless if all(found.mark != mark for found in differences)]
        if unmarked := [found for found in differences if found.mark is None]:
            faults.append((min(unmarked), case, seen[0]))
    findings = [_smallest(faults, len(tried), example)] if faults else []
    return Verdict(findings + [_needless(mark, len(tried), example) for mark in needless], len(tried), [])


def _needless(mark: Mark, calls: int, example: Example) -> Finding:
    message = f"the mark `{mark}` is needless: the rule differs so in none of {calls} calls"
    return Finding(codes.INVALID_OPDEF, message, example.span, fix="remove the mark")


def _obstacle(case: _Case, seen: Sequence[Observation]) -> str:
    """Why PyTorch's answer says nothing about the rule; empty if it does."""
    causes = ("unavailable", "data") if case.is_accepted else ("unavailable",)
    refusals = [o.outcome for o in seen if isinstance(o.outcome, Refused) and o.outcome.cause in causes]
    return refusals[0].message if refusals and not _results(seen) else ""


def _smallest(
    faults: Sequence[tuple[Difference, _Case, Observation]], calls: int, example: Example
) -> Finding:
    def weight(fault: tuple[Difference, _Case, Observation]) -> tuple[int, ...]:
        difference, case, observation = fault
        is_varied = case.trial.variant is not AS_WRITTEN
        return difference.harm, is_varied, observation.has_empty_input, sum(case.trial.sizes.values())

    difference, case, observation = min(faults, key=weight)
    sizes = ", ".join(f"{name} = {size}" for name, size in case.trial.sizes.items())
    setting = "; ".join(filter(None, [sizes, ", ".join(observation.inputs) or str(case.trial.variant)]))
    variants = list(dict.fromkeys(str(case.trial.variant) or "as written" for _, case, _ in faults))
    listed = "; ".join(variants[:_MOST_VARIANTS_SHOWN]) + "; ..." * (len(variants) > _MOST_VARIANTS_SHOWN)
    notes = [f"at {setting}"] * bool(setting) + [f"{len(faults)} of {calls} calls disagree: {listed}"]
    return Finding(codes.INVALID_OPDEF, difference.message, example.span, tuple(notes))
