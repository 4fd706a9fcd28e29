"""The paths that run, taken together: what they all require, and which of them give the same results."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from shapecli.program.analysis import Analysis, as_one, guards_of, report_of_run
from shapecli.program.paths.aliasing import variants_of
from shapecli.program.paths.exploration import Exploration
from shapecli.program.paths.results import Likeness, has_same_layout, has_same_shapes, with_shapes_of
from shapecli.program.report.data import Guard, Path, Report
from shapecli.symbolic import Cond, ShapeEnv, negate
from shapecli.symbolic import Guard as LiveGuard
from shapecli.symbolic.choices import Turn, turns_of
from shapecli.symbolic.guards.unions import Exit, Route, route_of, union_of

_MOST_OPEN_PATHS = 8  # with more of them unexplored, a union would be a list of every path


class _Member(NamedTuple):
    """A path that runs."""

    env: ShapeEnv
    route: Route
    report: Report
    analysis: Analysis


class Coverage:
    def __init__(self, top: Analysis, exploration: Exploration) -> None:
        self._top = top
        self._exploration = exploration
        self.analyses = [run.analysis for run in exploration.passing]
        self.passing = [*self.analyses, *[run.analysis for run in exploration.broadcasts]]
        for analysis in self.analyses[1:] if exploration.unexplored else ():  # the budget is spent
            analysis.env.tidies_guards = False
        self.under_contract = [
            analysis
            for analysis in self.analyses
            if not exploration.ledger.rules_out(analysis.env, turns_of(analysis.env.choices.made))
        ]
        self._routes = [route_of(a.env.choices.made, a.env.records) for a in self.analyses]
        self._variants = [
            variants_of(analysis, route) for analysis, route in zip(self.analyses, self._routes)
        ]
        self._exits = [
            Exit(turns_of(run.choices), "branch" if run.dead_end.ending == "unknown" else "requires")
            for run in exploration.runs
            if run.dead_end
        ]
        left_out = exploration.excluded + exploration.unexplored
        is_whole = len(exploration.unexplored) <= _MOST_OPEN_PATHS and not exploration.has_skipped
        self._can_unite = bool(self.analyses) and is_whole
        self._exits += [Exit(plan.turns, "branch") for plan in left_out if self._can_unite]

    def attach(self) -> None:
        top = self._top
        top.coverage = self
        if self._can_unite and len(self._exploration.runs) > 1:
            own = {record.condition for record in top.env.records}
            records = union_of(top.env.declared, self._routes, self._exits)
            # Other runs have their own unbacked symbols, of which nothing can be said in this one's terms.
            top.required = top.env.with_guards(
                [r for r in records if top.env.is_backed(r.condition) or r.condition in own]
            )

    def added_to(self, report: Report) -> Report:
        """The report of the top path, with the other paths."""
        top, exploration = self._top, self._exploration
        members = [
            _Member(
                variant.env,
                variant.route,
                variant.report(report if analysis is top else report_of_run(analysis)),
                analysis,
            )
            for analysis, variants in zip(self.analyses, self._variants)
            for variant in variants
        ]
        paths = []
        for alike in _grouped(members, has_same_shapes):
            when = self._condition_of(alike, members)
            # The first has shapes that are right for all, and lends them to those with other strides.
            alike = [
                m._replace(report=with_shapes_of(m.report, alike[0].report))
                for m in members
                if _is_among(m, alike)
            ]
            for group in _grouped(alike, has_same_layout):
                paths += self._paths_of(group, members, when)
        for run in exploration.broadcasts:
            own = report_of_run(run.analysis)
            paths.append(self._path_of(own, own.guards, self._news(run.analysis.env), [run.analysis]))
        count = (
            len(self.analyses) + len(exploration.broadcasts) + exploration.ledger.joined
            if self.analyses
            else 0
        )
        if top in self.analyses:
            report = report._replace(**paths.pop(0)._asdict())
        if not paths:
            return report._replace(when="", path_count=count)
        return report._replace(paths=tuple(paths), requires=guards_of(top, top.required), path_count=count)

    def _united(self, group: Sequence[_Member], members: Sequence[_Member]) -> ShapeEnv | None:
        """The guards of the group as a whole, if they can be said in the terms of its first path."""
        env = group[0].env
        if len(group) == 1 or not self._can_unite:
            return None
        outside = [member for member in members if not _is_among(member, group)]
        exits = self._exits + [Exit(turns, "branch") for turns in _merged([m.route.turns for m in outside])]
        records = union_of(env.declared, [member.route for member in group], exits)
        return (
            env.with_guards(records)
            if all(r.condition.symbols <= env.symbols.keys() for r in records)
            else None
        )

    def _paths_of(self, group: Sequence[_Member], members: Sequence[_Member], when: str) -> list[Path]:
        united = self._united(group, members)
        if united is not None:
            return [self._path_of(group[0].report, self._guards(united), when, [m.analysis for m in group])]
        return [self._path_of(m.report, self._guards(m.env), when, [m.analysis]) for m in group]

    def _path_of(
        self, report: Report, guards: tuple[Guard, ...], when: str, runs: Sequence[Analysis]
    ) -> Path:
        """Every further field of `Path` is what a run's own report has under that name."""
        path = Path._make(getattr(report, name) for name in Path._fields)._replace(guards=guards, when=when)
        if not runs[0].account:
            return path
        from shapecli.program.costs.figures import cost_of

        return path._replace(cost=cost_of(runs, at_hints=self._top in runs))

    def _guards(self, env: ShapeEnv) -> tuple[Guard, ...]:
        """A branch whose other side fails is a requirement."""
        top = self._top
        needed = [guard.condition for guard in top.required.guards() if guard.kind == "requires"]
        return tuple(
            shown._replace(kind="requires")
            if guard.kind == "branch" and needed and top.env.implies(needed, guard.condition)
            else shown
            for guard, shown in zip(env.guards(), guards_of(top, env))
        )

    def _condition_of(self, group: Sequence[_Member], members: Sequence[_Member]) -> str:
        united = self._united(group, members)
        if united is not None:
            return self._news(united)
        conditions = [self._news(member.env) for member in group[:2]]
        more = [f"{len(group) - 2} more"] if len(group) > 2 else []
        return ", or ".join(conditions + more)

    def _news(self, env: ShapeEnv) -> str:
        """What tells some paths from the others, in one condition."""
        required = self._top.required
        turns = {choice.origin for a in self.analyses for choice in a.env.choices.made if choice.is_turn}
        # A guard that keeps out failing data may have swallowed a turn, as `u == 1` does `u >= 1`.
        turns |= {turn.origin for left in self._exits for turn in left.turns}

        def tells_apart(guard: LiveGuard) -> bool:
            if required is self._top.env or guard.kind == "runtime":
                return guard.kind == "branch" or guard.origin in turns
            return required.decide(guard.condition) is not True

        guards = list(filter(tells_apart, env.guards()))
        return as_one(guards)


def _grouped(members: Sequence[_Member], is_alike: Likeness) -> list[list[_Member]]:
    """The results of each group's first are right for all of it. The first group has the first path."""
    groups: list[list[_Member]] = []

    def covers(a: _Member, b: _Member) -> bool:
        return is_alike(a.report, b.report, b.env)

    for member in members:
        for group in groups:
            if covers(group[0], member):
                group.append(member)
                break
            if all(covers(member, other) for other in group):
                group.insert(0, member)
                break
        else:
            groups.append([member])
    return groups


def _merged(ways: Sequence[tuple[Turn, ...]]) -> list[tuple[Turn, ...]]:
    """Two ways that part only at their last turn are one, which ends before it."""
    merged: dict[tuple[Cond, ...], tuple[Turn, ...]] = {}
    for way in ways:
        taken = tuple(turn.condition for turn in way)
        while len(taken) > 1 and merged.pop((*taken[:-1], negate(taken[-1])), ()):
            taken = taken[:-1]
        merged[taken] = way[: len(taken)]
    return list(merged.values())


def _is_among(member: _Member, group: Sequence[_Member]) -> bool:
    return any(member.env is inside.env for inside in group)
