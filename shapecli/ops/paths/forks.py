"""Running the other ways through a region in place, and going on from all of them at once.

That is what makes independent choices add up rather than multiply. Where the ways leave different things
behind, the first is put back, and its choices stay open for a larger region or for another run.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence

from shapecli import codes, limits
from shapecli.findings import Failure
from shapecli.lang import Abandon, Value
from shapecli.lang.journal import Irreversible
from shapecli.ops.paths.joins import Join
from shapecli.ops.paths.ledger import Ledger
from shapecli.ops.paths.states import Apart, OldObjects
from shapecli.ops.paths.timeline import Outcome, Timeline
from shapecli.ops.record import Aside
from shapecli.symbolic import both
from shapecli.symbolic.choices import Infeasible, Plan, plans_from, turns_of
from shapecli.symbolic.guards.unions import Exit, route_of, union_of


class Fork:
    def __init__(
        self,
        timeline: Timeline,
        ledger: Ledger,
        work: Callable[[], Value],
        live: Collection[str] | None,
        old_objects: OldObjects,
    ) -> None:
        self._timeline = timeline
        self._env = timeline.context.env
        self._it = timeline.context.interpreter
        self._ledger = ledger
        self._work = work
        self._live = live
        self._old_objects = old_objects
        self._survivors: list[Outcome] = []
        self._failed: list[Outcome] = []
        self._exits: list[Exit] = []
        self.is_joined = False

    def settle(self, result: Value, raised: Failure | Abandon | None) -> Value:
        """Takes over where the first way has ended, and returns or raises what the region should."""
        it, timeline, ledger = self._it, self._timeline, self._ledger
        dead_end = timeline.dead_end(raised)
        if not (isinstance(raised, Abandon) or self._escapes(raised) or (dead_end and dead_end.stands)):
            first = timeline.rewind(result, raised)
            known = len(ledger.dead_ends), ledger.joined
            try:
                with ledger.on_the_side(it, self._env):
                    return self._explore(first)
            except (Apart, Irreversible):
                del ledger.dead_ends[known[0] :]
                ledger.joined = known[1]
                timeline.replay(first)
        if raised:
            raise raised
        return result

    def _escapes(self, raised: Failure | Abandon | None) -> bool:
        return isinstance(raised, Failure) and (
            raised.finding.code == codes.LIMIT or self._it.would_catch(raised)
        )

    def _explore(self, first: Outcome) -> Value:
        pending = self._admit(first)
        for _ in range(limits.PATHS):
            if not pending:
                return self._join(first)
            plan = pending.pop()
            if self._ledger.rules_out(self._env, plan.turns):
                self._exits.append(Exit(plan.turns, "branch"))
            elif outcome := self._follow(plan):
                pending += self._admit(outcome)
                if pending and outcome.dead_end is None and len(self._survivors) > 1:
                    self._compare([self._survivors[0], outcome])
                    self._timeline.rewind()
        raise Apart

    def _follow(self, plan: Plan) -> Outcome | None:
        choices = self._env.choices
        if self._it.steps_left < 0 or self._ledger.work > limits.PATH_STEPS:
            raise Apart
        taken = {name for outcome in self._survivors + self._failed for name in outcome.stretch.symbols}
        outer, choices.reserved = choices.reserved, {**choices.reserved, plan.choice.key: taken}
        try:
            outcome = self._timeline.trial(self._work, plan.forced)
        except Infeasible:
            return None
        finally:
            choices.reserved = outer
        self._it.steps_left -= limits.STEPS_PER_PATH + limits.STEPS_PER_CALL * len(outcome.calls)
        is_on_plan = any(choice.key == plan.choice.key for choice in outcome.choices)
        if not is_on_plan or isinstance(outcome.raised, Abandon) or self._escapes(outcome.raised):
            raise Apart
        return outcome

    def _admit(self, outcome: Outcome) -> list[Plan]:
        """Notes how a way ended, and gives those that part from it."""
        choices, end = outcome.choices, outcome.dead_end
        if end is None:
            self._survivors.append(outcome)
        else:
            choices = end.choices[self._timeline.mark.env.choices :]
            if not turns_of(choices):
                raise Apart
            self._failed.append(outcome)
            self._exits.append(Exit(turns_of(choices), "branch" if end.ending == "unknown" else "requires"))
        return list(plans_from(choices, "branch"))

    def _compare(self, outcomes: Sequence[Outcome]) -> tuple[Join, Value]:
        """Leaves the environment with the facts up to the first open choice, and the symbols of all ways."""
        timeline, env = self._timeline, self._env
        base = outcomes[0]
        env.replay(base.stretch)
        env.rollback(next(c for c in base.choices if c.is_turn and c.key not in env.choices.forced).before)
        for outcome in reversed([base, *self._survivors, *self._failed]):
            env.adopt(outcome.stretch)
            timeline.context.fates.symbols.update(outcome.unbacked)
        join = Join(timeline, outcomes, self._old_objects, self._ledger)
        try:
            result = join.value([outcome.result for outcome in outcomes])
            join.walk(self._live)
        except BaseException:
            timeline.rewind()
            raise
        return join, result

    def _join(self, first: Outcome) -> Value:
        timeline, env, ledger, survivors = self._timeline, self._env, self._ledger, self._survivors
        if not survivors or (
            first.dead_end and not first.dead_end.is_avoided(env, [s.choices for s in survivors])
        ):
            raise Apart
        join, result = self._compare(survivors)
        base, start = survivors[0], timeline.mark.env
        timeline.replay_objects(base)
        join.apply()
        if meter := timeline.context.mode.meter:
            conditions = [join.condition_of(way) for way in range(len(survivors))]
            meter.note_join(timeline.mark.events, conditions, [o.events for o in survivors], join.stand_ins)
        routes = [route_of(o.choices, o.stretch.records, start.records) for o in survivors]
        shared = env.choices.made[start.choices :]
        if not env.choices.forced:
            env.choices.joined += [c for c in base.choices if c.is_turn and env.is_backed(c.taken)]
        for record in union_of(env.declared, routes, self._exits):
            env.impose(record)
        for way, outcome in enumerate(survivors):
            ledger.survivors.update(choice.arm for choice in outcome.choices)
            for choice in outcome.choices if way in join.resizing else ():
                if choice.is_turn and choice.asker.is_users and not choice.on_data:
                    ledger.resizing_arms[choice.key, choice.answer] = choice.taken
            env.note_again(
                [c for c in outcome.choices if not c.is_turn and c.key not in {s.key for s in shared}]
            )
        for outcome in survivors[1:]:
            condition = both(*[turn.condition for turn in turns_of(outcome.choices)])
            aside = Aside(timeline.mark.calls, condition, 1, outcome.calls, outcome.choices)
            timeline.context.dispatcher.asides.append(aside)
            said = {(finding.code, finding.span) for finding in self._it.findings}
            self._it.reinstate([f for f in outcome.findings if (f.code, f.span) not in said])
        ledger.dead_ends += [outcome.dead_end for outcome in self._failed if outcome.dead_end]
        ledger.joined += len(survivors) - 1
        ledger.has_forgotten |= join.has_forgotten
        self.is_joined = True
        return result
