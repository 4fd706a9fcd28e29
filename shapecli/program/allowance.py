"""A bound on the work of many runs together. It is counted, not timed, so it always ends at one point."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from shapecli import limits
from shapecli.ops import Runtime
from shapecli.symbolic.solver.facts import Declarations

# A unit of work is about a microsecond. These were fitted to the times of scans.
_RUN, _CALL, _PROOF_STEP = 70_000, 135, 18
_STEPS_PER_UNIT = 20
_FEW_SYMBOLS, _SYMBOL, _DEAREST_CALL = 50, 3, 1000  # a call gets slower with each size that came from data


class Spent(BaseException):
    """The allowance is used up. That is no fault of the program, so nothing on the way may catch it."""


class Allowance:
    def __init__(self, limit: float) -> None:
        self._limit = limit
        self._paid = 0
        self._solvers: set[Declarations] = set()  # one for each run; it works on once that has ended

    @property
    def used(self) -> int:
        return self._paid + sum(_RUN + _PROOF_STEP * solver.work for solver in self._solvers)

    def _pay(self, work: int) -> None:
        self._paid += work
        if self.used > self._limit:
            raise Spent

    @contextmanager
    def paying_for(self, runtime: Runtime) -> Iterator[None]:
        """Ops and proofs are paid for at once. Plain steps have a budget of their own, and can wait."""
        interpreter, ledger = runtime.interpreter, runtime.explorer.ledger

        def steps() -> int:
            return interpreter.steps_taken + ledger.work - limits.STEPS_PER_PROOF_STEP * ledger.proofs

        def pay_for_call() -> None:
            self._pay(min(_CALL + _SYMBOL * max(0, len(env.symbols) - _FEW_SYMBOLS), _DEAREST_CALL))

        env = runtime.explorer.context.env
        self._solvers.add(env.declared)
        runtime.dispatcher.on_call, before = pay_for_call, steps()
        try:
            yield
        finally:
            self._paid += (steps() - before) // _STEPS_PER_UNIT
        self._pay(0)
