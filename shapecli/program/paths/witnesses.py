"""Small sizes at which something fails. Each is confirmed by running the program at just those sizes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice

from shapecli.findings import Finding, Sizes
from shapecli.program.analysis import Analysis
from shapecli.symbolic import Cond, ShapeEnv, SymBool, free_symbols, ge, holds, negate, symbol
from shapecli.symbolic.solver.search import components, find_sizes

Prober = Callable[[Sizes], Sequence[Finding]]  # the errors of a run at fixed sizes

# Small sizes read best, but 1 broadcasts and 2 hides strides, so larger ones are tried next.
_LEAST_SIZES = (0, 2, 5)
_MOST_RUNS = 12
_LONGEST_SCAN = 4096


class Witnesses:
    def __init__(self, analysis: Analysis, allowed: Sequence[Cond], prober: Prober) -> None:
        self._analysis = analysis
        self._allowed = allowed
        self._prober = prober
        self._errors: dict[Sizes, Sequence[Finding]] = {}

    def of_failure(self, finding: Finding, turns: Sequence[Cond], facts: Sequence[Cond]) -> Sizes | None:
        """Sizes that take these turns, and at which the finding comes again."""
        for sizes in self._candidates(turns, facts):
            if any(is_same_fault(error, finding) for error in self._errors_at(sizes)):
                return sizes
        return None

    def of_guard(self, guard: SymBool, *wishes: Cond) -> tuple[Sizes, Finding] | None:
        """Sizes that break the guard and no earlier one, with the error there. `wishes` are tried first."""
        guards = [earlier.condition for earlier in self._analysis.required.guards()]
        before = guards[: guards.index(guard)] if guard in guards else []
        choices = self._analysis.env.choices.made
        not_by_1 = [negate(other) for c in choices if c.kind == "broadcast" for other in c.others.values()]
        for extra in ((*wishes, *not_by_1), ()):
            for sizes in self._candidates([negate(guard)], [*before, *extra]):
                if errors := self._errors_at(sizes):
                    return sizes, errors[0]
        return None

    def _errors_at(self, sizes: Sizes) -> Sequence[Finding]:
        if sizes not in self._errors and len(self._errors) < _MOST_RUNS:
            self._errors[sizes] = self._prober(sizes)
        return self._errors.get(sizes, ())

    def _candidates(self, wanted: Sequence[Cond], facts: Sequence[Cond]) -> Iterator[Sizes]:
        env = self._analysis.env
        if False in (*wanted, *facts):
            return
        known = [c for c in (*wanted, *facts, *self._allowed) if isinstance(c, SymBool) and env.is_backed(c)]
        names = {name for cond in wanted for name in free_symbols(cond)}
        conds = [c for group in components(known) if any(names & c.symbols for c in group) for c in group]
        for least in _LEAST_SIZES:
            sizes = smallest(env, conds, least)
            if sizes is not None:
                yield Sizes({name: sizes[name] for name in self._analysis.sizes if name in sizes})


def smallest(env: ShapeEnv, conds: Sequence[SymBool], least: int = 0) -> dict[str, int] | None:
    """Values that meet the conditions, none of which could be lower alone."""
    ranges = {name: env.declared.ranges[name] for cond in conds for name in sorted(cond.symbols)}
    floors = {name: int(min(max(low, least), high)) for name, (low, high) in ranges.items()}
    wanted = [*conds, *[ge(symbol(name), floor) for name, floor in floors.items() if least]]
    sizes = find_sizes(env.declared, wanted)
    if sizes is None and len(ranges) == 1:  # the search cannot see through the rounding of floats
        ((name, (_, high)),) = ranges.items()
        sizes = _lowered(conds, {}, name, range(floors[name], int(min(high, 2**31)) + 1))
    for name in ranges if sizes else ():
        assert sizes is not None
        sizes = _lowered(conds, sizes, name, range(floors[name], sizes[name])) or sizes
    return sizes


def _lowered(
    conds: Sequence[SymBool], sizes: dict[str, int], name: str, values: Iterable[int]
) -> dict[str, int] | None:
    about = [cond for cond in conds if name in cond.symbols]
    trials = (sizes | {name: value} for value in islice(values, _LONGEST_SCAN))
    return next((trial for trial in trials if all(holds(cond, trial) for cond in about)), None)


def is_same_fault(a: Finding, b: Finding) -> bool:
    """Each run reads the files anew, and shows its own sizes in a message."""
    return a.code == b.code and str(a.span) == str(b.span)
