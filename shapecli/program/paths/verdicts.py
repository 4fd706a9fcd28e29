"""What a path that does not get through means: an error, a requirement, or something unchecked."""

from __future__ import annotations

from collections.abc import Sequence

from shapecli import codes
from shapecli.findings import Finding, Gap, Label, Sizes
from shapecli.ops.paths.ledger import DeadEnd, stops
from shapecli.program.analysis import Analysis, Evidence
from shapecli.program.paths.coverage import Coverage
from shapecli.program.paths.exploration import Exploration
from shapecli.program.paths.witnesses import Prober, Witnesses, is_same_fault
from shapecli.symbolic import SymBool, SymInt, holds, negate
from shapecli.symbolic.choices import Choice, Imprecise
from shapecli.symbolic.guards.records import Record, reported
from shapecli.symbolic.guards.unions import route_of

_MOST_ERRORS = 6
_MOST_EVIDENCE = 3


def concluded(exploration: Exploration, prober: Prober | None) -> Analysis:
    """The analysis of the hints' path, or else of the first that runs, with what all paths add to it."""
    return _Judge(exploration, prober).conclude()


class _Judge:
    def __init__(self, exploration: Exploration, prober: Prober | None) -> None:
        self._exploration = exploration
        self._ledger = ledger = exploration.ledger
        self._first = exploration.runs[0]
        self._witnesses = prober and Witnesses(self._first.analysis, ledger.allowed, prober)
        self._prober = prober
        self._dead_ends = [run.dead_end for run in exploration.runs if run.dead_end] + ledger.dead_ends
        # An arm has not failed whenever it is taken, as long as something behind it is open.
        open_ways = [
            *(run.choices for run in exploration.passing),
            *(end.choices for end in self._dead_ends if end.ending == "unknown"),
            *(plan.earlier for plan in {id(p.found_in): p for p in exploration.unexplored}.values()),
        ]
        self._survivors = ledger.survivors | {choice.arm for way in open_ways for choice in way}
        self._survivors |= {plan.arm for plan in exploration.unexplored}

    def conclude(self) -> Analysis:
        exploration, first = self._exploration, self._first
        self._insist_on_precision()
        self._part_lost_arms()
        errors = self._errors()
        is_first_wrong = first.dead_end is not None and (
            exploration.stands
            or any(is_same_fault(error, first.dead_end.finding) for error in errors)
            or not (errors or exploration.passing)
            or not first.dead_end.is_avoided(first.analysis.env, [run.choices for run in exploration.passing])
        )
        top = first.analysis if is_first_wrong or not exploration.passing else exploration.passing[0].analysis
        findings = [finding for finding in top.findings if is_first_wrong or not stops(finding)]
        findings = [next((e for e in errors if is_same_fault(e, finding)), finding) for finding in findings]
        others = [f for run in exploration.passing if run.analysis is not top for f in run.analysis.findings]
        for finding in (*errors, *others):
            if not any(is_same_fault(finding, known) for known in findings):
                findings.append(finding)
        # A joined graph of gradients has the faults of all its arms, and of every mixture of them.
        is_mixed = self._ledger.joined and any(finding.code == codes.AUTOGRAD for finding in findings)
        if (
            (self._ledger.has_forgotten or is_mixed)
            and not self._ledger.is_exact
            and any(map(stops, findings))
        ):
            raise Imprecise
        top.findings = list(map(self._unless_guessed, findings))
        for run in exploration.passing:
            top.gaps += run.analysis.gaps if run.analysis is not top else []
            top.gaps += [_one_count(choice) for choice in run.choices if self._is_open_count(choice)]
            top.written = list(dict.fromkeys([*top.written, *run.analysis.written]))
        top.gaps += self._gaps(findings)
        Coverage(top, exploration).attach()
        if self._prober and not any(map(stops, findings)):
            self._explain_guards(top, Witnesses(top, self._ledger.allowed, self._prober))
        return top

    def _unless_guessed(self, finding: Finding) -> Finding:
        """Other data, for which the budget left no run, may well get past the first run's error."""
        exploration, end = self._exploration, self._first.dead_end
        if not (end and finding is end.finding and exploration.unexplored and exploration.is_stuck_on_data):
            return finding
        is_everywhere = all(is_same_fault(finding, other.finding) for other in self._dead_ends)
        if end.ending == "unknown" or (end.ending == "fails" and is_everywhere):
            return finding
        message = f"no path within the budget gets through. On one, the data leads here: {finding.message}"
        return finding._replace(code=codes.LIMIT, message=message)

    def _insist_on_precision(self) -> None:
        """A number that stands for several arms has values that none gives, and hides which of them fails."""
        failing = [choice.taken for end in self._dead_ends if end.ending == "fails" for choice in end.choices]
        for run in self._exploration.passing:
            env = run.analysis.env
            widened = {name for name, made in run.analysis.unbacked.items() if made.stands_for_arms}
            if widened:
                needs = [need.condition for need, _ in route_of(env.choices.made, env.records).needs]
                pinned = [choice.taken for choice in env.choices.made if isinstance(choice.key[1], SymInt)]
                if any(not widened.isdisjoint(cond.symbols) for cond in (*needs, *pinned, *failing)):
                    raise Imprecise

    def _part_lost_arms(self) -> None:
        """What a later op needs may rule out the size that one arm made. Alone, the arm shows its error."""
        exploration, ledger = self._exploration, self._ledger
        records = (record for run in exploration.passing for record in run.analysis.env.records)
        has_needs = any(record.kind == "requires" and record.origin.op for record in records)
        if has_needs and not ledger.kept_apart and not exploration.unexplored:
            env = self._first.analysis.env
            arms = ((key, side) for (key, _), side in ledger.resizing_arms.items() if env.is_backed(side))
            if lost := [key for key, side in arms if not self._is_possible(side)]:
                raise Imprecise(lost[:_MOST_ERRORS])

    def _culprit(self, end: DeadEnd) -> Choice | None:
        """The last branch of the user's on the way that fails whenever it is taken."""
        turns = [choice for choice in end.choices if choice.is_turn]
        for choice in reversed(turns) if end.ending == "fails" else ():
            question = choice.key[1]
            if not choice.asker.is_users or not isinstance(question, SymBool):
                continue
            if choice.arm not in self._survivors:
                return choice
            # The same line may have run well elsewhere, as for another layer. Different tests of the data
            # may be tied in ways that nothing shows, so a failure that needs several of them is no error.
            if choice.on_data and all(turn.arm == choice.arm or _is_typical(turn) for turn in turns):
                return choice
            side = question if choice.answer else negate(question)
            if not choice.on_data and not self._exploration.unexplored and not self._is_possible(side):
                return choice
        return None

    def _is_possible(self, side: SymBool | bool) -> bool:
        envs = [run.analysis.env for run in self._exploration.passing]
        return not envs or any(env.decide(side) is not False for env in envs)

    def _errors(self) -> list[Finding]:
        errors: list[Finding] = []
        for end in self._dead_ends:
            if len(errors) == _MOST_ERRORS or any(is_same_fault(end.finding, error) for error in errors):
                continue
            if end.ending == "unknown" and self._is_for_tracer(end):
                errors.append(end.finding)
            elif (culprit := self._culprit(end)) and (error := self._blamed(end, culprit)):
                errors.append(error)
        return errors

    def _is_for_tracer(self, end: DeadEnd) -> bool:
        """A tracer stops at a branch on data on whichever path it meets one."""
        return end.finding.code == codes.DATA_DEPENDENT and self._first.analysis.runtime.has_tracer

    def _blamed(self, end: DeadEnd, culprit: Choice) -> Finding | None:
        """None if no sizes could be shown to get there."""
        finding, is_first = end.finding, end is self._first.dead_end
        if not self._exploration.passing and (is_first or self._is_reported_first(finding)):
            return finding if is_first else None  # the fault is not the branch's
        turns = [choice.taken for choice in end.choices if choice.is_turn]
        env = self._first.analysis.env
        witness: Sizes | None = None
        if self._witnesses and any(map(env.is_backed, turns)):
            witness = self._witnesses.of_failure(finding, turns, end.facts)
            if witness is None and not is_first:
                return None
        when = "for some data" if culprit.on_data else f"when {culprit.taken}"
        labels = [Label(span, f"goes this way {when}") for span in [culprit.origin.span] if span]
        notes = [f"this fails at {witness}, and whenever the branch goes that way"] if witness else []
        return finding._replace(
            notes=(*finding.notes, *notes),
            labels=(*(label for label in finding.labels if label.span != culprit.origin.span), *labels),
            witness=witness or finding.witness,
        )

    def _is_reported_first(self, finding: Finding) -> bool:
        return any(is_same_fault(finding, own) for own in self._first.analysis.findings)

    def _is_open_count(self, choice: Choice) -> bool:
        env, allowed = self._first.analysis.env, self._ledger.allowed
        is_pinned = bool(allowed) and env.is_backed(choice.taken) and env.implies(allowed, choice.taken)
        return choice.kind == "count" and not is_pinned

    def _gaps(self, findings: Sequence[Finding]) -> list[Gap]:
        gaps = []
        for end in self._dead_ends:
            finding = end.finding
            if any(is_same_fault(finding, known) for known in findings) or end.ending == "refused":
                continue
            turns = [choice for choice in end.choices if choice.is_turn]
            way = self._wording([choice for choice in turns if not choice.on_data])
            on_data = any(choice.on_data for choice in turns)
            way = " and ".join(filter(None, [way, "the data takes another branch" * on_data]))
            if end.ending == "unknown":
                gaps.append(
                    Gap("unread-path", f"where {way}, the check stops: {finding.message}", finding.span)
                )
            elif on_data:
                message = f"the data is taken never to lead here, where this would fail: {finding.message}"
                gaps.append(Gap("failing-data", message, finding.span))
        exploration = self._exploration
        if exploration.unexplored:
            message = f"the budget ended after {len(exploration.runs)} runs, with more paths from here on"
            gaps.append(Gap("path-budget", message, exploration.unexplored[0].choice.origin.span))
        return gaps

    def _wording(self, turns: Sequence[Choice]) -> str:
        records = [Record(choice.taken, "branch", choice.origin) for choice in turns]
        return " and ".join(
            guard.text for guard in reported(self._first.analysis.env.declared, records, None)
        )

    def _explain_guards(self, top: Analysis, witnesses: Witnesses) -> None:
        """Where a guard keeps out a path that was seen to fail, it gets such sizes and the error."""
        guards = [guard for guard in top.required.guards() if guard.kind == "requires"]
        ends = [end for end in self._dead_ends if end.ending == "fails" and end.choices]
        for end in [end for end in ends if end.choices[-1].asker.is_in_project][:_MOST_EVIDENCE]:
            turns = [choice.taken for choice in end.choices if choice.is_turn]
            sizes = witnesses.of_failure(end.finding, turns, end.facts) if turns else None
            for guard in guards if sizes else ():
                assert sizes is not None
                if guard.condition.symbols <= sizes.keys() and not holds(guard.condition, sizes):
                    top.evidence.setdefault(guard.text, Evidence(sizes, end.finding))
                    break


def _is_typical(choice: Choice) -> bool:
    return choice.by_written_hints and not choice.on_data


def _one_count(choice: Choice) -> Gap:
    message = f"`{choice.key[1]}` must be a plain number here, so it is checked only as {choice.answer}"
    return Gap("one-count", message, choice.origin.span)
