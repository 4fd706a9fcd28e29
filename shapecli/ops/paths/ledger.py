"""What the paths of one program came to, whether each was run in place or from the start."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Literal

from shapecli import limits
from shapecli.findings import Finding
from shapecli.lang import Interpreter
from shapecli.symbolic import Cond, ShapeEnv, SymBool
from shapecli.symbolic.choices import Choice, Imprecise, Key, Turn
from shapecli.tuples import NamedTuple

Ending = Literal["refused", "fails", "unknown"]

_STEPS_PER_CONDITION = 500


class DeadEnd(NamedTuple):
    """A path that does not get through."""

    finding: Finding
    choices: tuple[Choice, ...]
    facts: tuple[Cond, ...]  # all its guards

    @property
    def ending(self) -> Ending:
        if self.finding.code.undecided or self.finding.code.aborts:
            return "unknown"
        return "refused" if self.finding.is_deliberate else "fails"

    @property
    def stands(self) -> bool:
        """Whether it is an error whatever other paths do: no arbitrary choice led to it."""
        choices, finding = [choice for choice in self.choices if choice.kind != "broadcast"], self.finding
        if any(choice.is_forced or choice.on_data for choice in choices):
            return False
        if finding.witness or self.ending == "unknown" or all(choice.by_written_hints for choice in choices):
            return True
        contradicted = {label.span for label in finding.labels}
        return not any(
            finding.is_deliberate or c.asker.is_users or c.kind == "count" or c.origin.span in contradicted
            for c in choices
        )

    def is_avoided(self, env: ShapeEnv, ways: Iterable[Sequence[Choice]]) -> bool:
        """Whether a way that gets through makes up for it. At written hints, only one at those does."""
        if not all(choice.on_data or choice.by_written_hints for choice in self.choices if choice.is_turn):
            return True
        return any(all(c.on_data or env.hinted(c.taken) for c in way if c.is_turn) for way in ways)


class Ledger:
    def __init__(
        self,
        *,
        is_exact: bool = False,
        unrolls: bool = False,
        kept_apart: frozenset[Key] = frozenset(),
        is_hasty: bool = False,
    ) -> None:
        self.is_hasty = is_hasty  # no other arm is run
        self.is_exact = is_exact  # arms are joined only where nothing is forgotten
        self.unrolls = unrolls  # and no turn of a loop stands for others
        self.kept_apart = kept_apart  # the choices whose arms are never joined
        self.resizing_arms: dict[tuple[Key, int], SymBool] = {}  # the user's, which were joined even so
        self.allowed: list[Cond] = []  # the contract's guards
        self.dead_ends: list[DeadEnd] = []
        self.survivors: set[tuple[Hashable, int]] = set()  # the arms after which some path went on
        self.apart: dict[Hashable, set[int]] = {}  # the runs in which the ways through a region did not join
        self.joined = 0  # the paths that ran in place, beside the one that each run went on with
        self.work = 0  # spent on other paths than the first, in steps of the interpreter
        self.proofs = 0  # the steps of the solver in that
        self.has_forgotten = False  # some join did
        self.places: set[Hashable] = {None}  # of the regions that were joined, or hold a loop that was
        self.is_sparing = False  # no other place is a region

    def after(self, reason: Imprecise) -> Ledger:
        """For the next attempt, which takes fewer short cuts. The last takes none."""
        if reason.choices:
            kept_apart = self.kept_apart | reason.choices
            return Ledger(is_exact=self.is_exact, unrolls=self.unrolls, kept_apart=kept_apart)
        assert not self.unrolls
        return Ledger(is_exact=True, unrolls=self.is_exact, kept_apart=self.kept_apart)

    def for_metering(self) -> Ledger:
        """For running one of these paths again."""
        ledger = Ledger(is_exact=self.is_exact, unrolls=self.unrolls, kept_apart=self.kept_apart)
        ledger.allowed, ledger.places, ledger.is_sparing = self.allowed, set(self.places), True
        return ledger

    @contextmanager
    def on_the_side(self, it: Interpreter, env: ShapeEnv) -> Iterator[None]:
        """Other paths have a budget of their own, so that they never cost the first one its end."""
        steps, it.steps_left = it.steps_left, limits.PATH_STEPS - self.work
        allowance, proofs = it.steps_left, env.declared.work - self.proofs
        try:
            yield
        finally:
            proofs = env.declared.work - self.proofs - proofs
            self.proofs += proofs
            self.work += max(allowance - it.steps_left, 0) + limits.STEPS_PER_PROOF_STEP * proofs
            it.steps_left = steps

    def rules_out(self, env: ShapeEnv, turns: Sequence[Turn]) -> bool:
        """Whether the contract leaves no sizes to a path."""
        if not self.allowed:
            return False
        conditions = [turn.condition for turn in turns if env.is_backed(turn.condition)]
        self.work += _STEPS_PER_CONDITION * len(conditions)
        return bool(conditions) and env.implies([*self.allowed, *conditions[:-1]], ~conditions[-1])


def stops(finding: Finding) -> bool:
    """Whether the path that has this finding does not get through."""
    return finding.severity == "error" and not finding.code.still_runs


def dead_end_of(env: ShapeEnv, finding: Finding, reported_before: int) -> DeadEnd:
    """A run goes on after an error, but what it chooses then is no part of the way there."""
    choices = env.choices.made
    late = next((n for n, choice in enumerate(choices) if choice.asker.findings > reported_before), None)
    records = env.records if late is None else env.records[: choices[late].before.records]
    return DeadEnd(finding, tuple(choices[:late]), tuple(record.condition for record in records))
