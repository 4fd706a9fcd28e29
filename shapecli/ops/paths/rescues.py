"""Finding out where an op would fail, so that a `try` around it can be followed both ways."""

from __future__ import annotations

from collections.abc import Callable

from shapecli.lang import Value
from shapecli.lang.journal import Irreversible
from shapecli.ops.paths.timeline import Timeline
from shapecli.symbolic import Cond, DataDependent, both, either
from shapecli.symbolic.choices import Infeasible


def needs_of(timeline: Timeline, attempt: Callable[[], Value]) -> Cond:
    """What the op requires, whatever the hints. It is true where there is nothing to branch on."""
    env = timeline.context.env

    def at_any_hints() -> Value:
        env.leave_hints()
        return attempt()

    try:
        outcome = timeline.trial(at_any_hints)
    except (DataDependent, Infeasible, Irreversible):
        return True
    stretch = outcome.stretch
    by_1 = {c.taken: either(c.taken, *c.others.values()) for c in stretch.choices if c.kind == "broadcast"}
    needs = [record.condition for record in stretch.records if record.kind != "branch" and not outcome.raised]
    return both(*[by_1.get(need, need) for need in needs if need.symbols.isdisjoint(stretch.symbols)])
