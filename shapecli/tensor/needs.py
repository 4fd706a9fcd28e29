"""Conditions that an operation needs in order to run."""

from __future__ import annotations

from collections.abc import Callable

from shapecli import codes
from shapecli.findings import Failure
from shapecli.symbolic import Cond, ShapeEnv
from shapecli.symbolic.held import FORMAT, NO_DOUBTS, ORDER, only


class Unmet(Failure):
    """A need that is false for all sizes, or at the written hints."""

    def __init__(
        self, code: codes.FindingCode, message: str, condition: Cond, fix: str | None = None
    ) -> None:
        super().__init__(code, message, fix=fix)
        self.condition = condition


def require(
    env: ShapeEnv,
    condition: Cond,
    message: Callable[[], str],
    code: codes.FindingCode = codes.SHAPE_MISMATCH,
    raises: str = "",
) -> None:
    if condition is not True and (condition is False or not env.require(condition)):
        raise Unmet(code, message(), condition).as_exception(raises)


def is_hinted(env: ShapeEnv, condition: Cond) -> bool:
    """Whether the condition is known to hold, or holds at hints that the user wrote."""
    answer = env.decide(condition)
    if answer is not None:
        return answer
    return bool(env.has_written_hints(condition) and env.hinted(condition))


def require_of_layout(
    env: ShapeEnv, condition: Cond, message: str, code: codes.FindingCode, fix: str | None = None
) -> None:
    """As `require`, but a need that only a symbol of 0 or 1 could meet is a mistake, not a guard."""
    env.held.mark_read(only(env.held.pending or NO_DOUBTS, FORMAT, ORDER))
    if (
        not is_hinted(env, condition)
        and not env.choices.asker().rescued
        and env.decide_layout(condition) is False
    ):
        raise Failure(code, message, fix=fix)
    if not env.require(condition):
        raise Unmet(code, message, condition, fix)
