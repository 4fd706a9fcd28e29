"""Running a program again for each path that its first run did not cover, within a budget."""

from __future__ import annotations

from collections.abc import Callable, Hashable

from shapecli import codes, limits
from shapecli.ops.paths.ledger import DeadEnd, Ledger, dead_end_of, stops
from shapecli.program.analysis import Analysis
from shapecli.symbolic.choices import Choice, Forced, Infeasible, Plan, plans_from
from shapecli.tuples import NamedTuple

Runner = Callable[[Forced, Ledger], Analysis]

# Outside its guard, a broadcast of a size that is 1 is an extra. It is looked into while runs are cheap.
_MOST_BROADCASTS, _BROADCAST_WORK = 8, 1_000_000
_MOST_COUNTS = 4
_RUNS_TO_GET_THROUGH = 5


class Run(NamedTuple):
    analysis: Analysis
    dead_end: DeadEnd | None
    forced: Forced

    @property
    def choices(self) -> tuple[Choice, ...]:
        return self.dead_end.choices if self.dead_end else tuple(self.analysis.env.choices.made)


def run_of(analysis: Analysis, forced: Forced) -> Run:
    error = next(filter(stops, analysis.findings), None)
    if error is None:
        return Run(analysis, None, forced)
    own = analysis.runtime.findings
    return Run(
        analysis, dead_end_of(analysis.env, error, own.index(error) if error in own else len(own)), forced
    )


class Exploration:
    def __init__(self, first: Analysis, ledger: Ledger, runner: Runner) -> None:
        self.ledger = ledger
        self.runs = [run_of(first, {})]  # in the order in which they were made
        self.broadcasts: list[Run] = []  # those that get through because a size is 1
        self.excluded: list[Plan] = []  # by the contract
        self.unexplored: list[Plan] = []
        self.has_skipped = False
        self._runner = runner
        self._tried: set[tuple[Hashable, int]] = set()
        self._follow_branches(self.runs[0])
        if not self.passing and not self.stands:
            self._try_other_counts()
        if self.passing and not self.stands:
            self._follow_broadcasts()

    @property
    def passing(self) -> list[Run]:
        return [run for run in self.runs if run.dead_end is None]

    @property
    def stands(self) -> bool:
        """Whether the first run's errors are the program's, whatever the other paths do."""
        dead_end = self.runs[0].dead_end
        return dead_end is not None and dead_end.stands

    @property
    def is_stuck_on_data(self) -> bool:
        """Whether no run gets through, while the first only guessed which way the data goes."""
        return not self.passing and any(choice.is_turn and choice.on_data for choice in self.runs[0].choices)

    def _is_spent(self) -> bool:
        if self.is_stuck_on_data and len(self.runs) < _RUNS_TO_GET_THROUGH:
            return False
        return len(self.runs) >= limits.PATHS or self.ledger.work >= limits.PATH_STEPS

    def _run(self, forced: Forced, ledger: Ledger) -> Run | None:
        proofs = ledger.proofs
        try:
            analysis = self._runner(forced, ledger)
        except Infeasible:
            self.ledger.work += self.runs[0].analysis.work
            return None
        self.ledger.work += analysis.work - limits.STEPS_PER_PROOF_STEP * (ledger.proofs - proofs)
        return run_of(analysis, forced)

    def _plans(self, run: Run) -> list[tuple[Plan, Forced]]:
        self._tried.update(choice.arm for choice in run.choices)
        if run.dead_end and run.dead_end.finding.code == codes.LIMIT and run.dead_end.stands:
            return []
        plans = list(plans_from(run.choices, "branch"))
        # Beside an error that stands, only further errors matter, and those come of the user's own branches.
        wanted = [plan for plan in plans if not self.stands or plan.choice.asker.is_users]
        self.has_skipped |= len(wanted) < len(plans)
        return [(plan, run.forced) for plan in wanted]

    def _follow_branches(self, start: Run) -> None:
        """Each arm is tried once before any combination of arms is."""
        pending = self._plans(start)
        while pending:
            at = next((n for n, (plan, _) in enumerate(pending) if plan.arm not in self._tried), 0)
            plan, base = pending.pop(at)
            self._tried.add(plan.arm)
            if self._is_spent():
                self.unexplored += [plan, *(plan for plan, _ in pending)]
                return
            if self.ledger.rules_out(start.analysis.env, plan.turns):
                self.excluded.append(plan)
            elif run := self._run({**base, **plan.forced}, self.ledger):
                self.runs.append(run)
                pending += self._plans(run)

    def _try_other_counts(self) -> None:
        """The count that a default hint gave was arbitrary, so its failure says little."""
        first = self.runs[0]
        plans = [p for p in plans_from(first.choices, "count") if not p.choice.by_written_hints]
        for plan in plans[:_MOST_COUNTS]:
            like = self.ledger
            ledger = Ledger(is_exact=like.is_exact, unrolls=like.unrolls, kept_apart=like.kept_apart)
            run = self._run(plan.forced, ledger) if self.ledger.work < limits.PATH_STEPS else None
            if run and run.dead_end is None:
                self.ledger, self.runs, self.excluded, self.unexplored = ledger, [run], [], []
                self._follow_branches(run)
                return

    def _follow_broadcasts(self) -> None:
        first = self.passing[0]
        pending = [(plan, first.forced) for plan in plans_from(first.choices, "broadcast")]
        work = 0
        for _ in range(_MOST_BROADCASTS):
            if not pending or (work := work + first.analysis.work) > _BROADCAST_WORK:
                return
            plan, base = pending.pop(0)
            if self.ledger.rules_out(first.analysis.env, plan.turns):
                continue
            if run := self._run({**base, **plan.forced}, Ledger(is_exact=True, unrolls=self.ledger.unrolls)):
                self.broadcasts += [] if run.dead_end else [run]
                later = (*plans_from(run.choices, "branch"), *plans_from(run.choices, "broadcast"))
                pending += [(more, run.forced) for more in later]
