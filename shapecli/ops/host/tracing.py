"""The primitives through which rules and the interpreted library meet the target's tracer."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from shapecli.symbolic import Cond, DataDependent
from shapecli.tensor import FakeTensor

if TYPE_CHECKING:
    from shapecli.ops.host.primitives import RuleContext


def tracer_assumes(run: RuleContext, condition: Cond, instead: str | None = None) -> bool:
    """A branch that the tracer takes on trust where the data decides. Eager PyTorch needs a guard for it."""
    env = run.env
    if run.dispatcher.tracer and run.fates.is_data(condition) and env.require(condition):
        return True
    try:
        return env.branch(condition)
    except DataDependent as error:
        error.instead = instead
        raise


def tracer_sees(run: RuleContext, tensor: FakeTensor) -> bool:
    """Whether the target's tracer, if there is one, has the known values of this tensor too."""
    if run.dispatcher.tracer:
        run.dispatcher.memo.note_state()  # it turns on where the tensor comes from
        return run.dispatcher.tracer.sees_values(tensor)
    return True


def tracer_doubts(run: RuleContext, condition: Cond) -> bool:
    """Whether it once could not tell, and so never will, whatever is checked since."""
    if run.dispatcher.tracer:
        run.dispatcher.memo.note_state()
    return run.fates.first_doubt(condition) is not None


def traced_by(run: RuleContext, ever: bool = False) -> str | None:
    """The target whose tracer runs the present line, or with `ever` any line."""
    tracer = run.dispatcher.tracer
    return tracer.target if tracer and (ever or tracer.is_tracing()) else None


def untraceable(run: RuleContext, subject: str, reason: str, fix: str) -> None:
    if run.dispatcher.tracer:
        run.dispatcher.tracer.refuse(subject, reason, fix)


def see_message(run: RuleContext, subject: str) -> None:
    if run.dispatcher.tracer:
        run.dispatcher.tracer.in_module.see_message(subject)


def see_break(run: RuleContext, name: str, fix: str | None = None) -> None:
    if run.dispatcher.tracer:
        run.dispatcher.tracer.in_module.see_break(name, fix)


def see_conversion(run: RuleContext) -> None:
    if run.dispatcher.tracer:
        run.dispatcher.tracer.in_module.see_conversion()


def mark_size(run: RuleContext, tensor: Any, dim: int, *mark: Any) -> None:
    if run.dispatcher.tracer and type(tensor) is FakeTensor:
        run.dispatcher.tracer.marks.add(tensor, dim, *mark)


def call_traced(run: RuleContext, *args: Any) -> Any:
    from shapecli.ops.host import traced_functions

    return traced_functions.call_traced(run, *args)
