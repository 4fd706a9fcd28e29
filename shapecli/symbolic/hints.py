"""The typical sizes that branches follow. Those the user did not write move to meet the guards."""

from __future__ import annotations

from collections.abc import Iterable

from shapecli.symbolic.solver.facts import Declarations, Facts
from shapecli.symbolic.solver.search import find_sizes
from shapecli.symbolic.terms.conditions import Cond, SymBool
from shapecli.symbolic.terms.evaluation import holds, substitute

FIRST_DEFAULT = 64
DEFAULT_STEP = 32


class Hints:
    def __init__(self, declared: Declarations, facts: Facts) -> None:
        self.declared = declared
        self.facts = facts
        self.values: dict[str, int] = {}
        self.written: dict[str, int] = {}
        self._constraints: dict[str, list[SymBool]] = {}
        self._defaults: set[int] = set()
        self._next_default = FIRST_DEFAULT

    def add(self, name: str, low: int | None, high: int | None, hint: int | None) -> None:
        if hint is not None:
            self.values[name] = self.written[name] = hint
            return
        value = self._next_default
        self._next_default += DEFAULT_STEP
        if low is not None and value <= low:
            value += low // DEFAULT_STEP * DEFAULT_STEP
        if high is not None and value > high:
            least = 2 if low is None else max(low, 2)
            options = [high // unit * unit - n * unit for unit in (32, 8, 2, 1) for n in range(4)]
            value = next((n for n in options if n >= least and n not in self._defaults), high)
        self._defaults.add(value)
        self.values[name] = value

    def constrain(self, cond: SymBool) -> None:
        """Keep a condition true whenever hints move. A rollback of the facts releases it."""
        for name in cond.symbols:
            self.facts.append(self._constraints, name, cond)

    def meet(self, cond: SymBool) -> bool:
        """Make a condition on backed symbols true at the hints, moving as few as will do."""
        if holds(cond, self.values):
            return True
        movable = sorted(cond.symbols - self.written.keys(), key=self.declared.rank, reverse=True)
        if len(movable) > 1 and any(self._move({name}, cond) for name in movable[:3]):
            return True
        group = set(movable)
        while group:
            if self._move(group, cond):
                return True
            wider = {name for other in self._about(group) for name in other.symbols} - self.written.keys()
            if wider <= group:
                break
            # Doubling the group keeps the work linear along a chain of guards.
            size = len(group)
            while not wider <= group and len(group) < 2 * size:
                group |= wider
                wider = {name for other in self._about(group) for name in other.symbols} - self.written.keys()
        return False

    def _about(self, names: Iterable[str]) -> list[SymBool]:
        return list(dict.fromkeys(c for name in sorted(names) for c in self._constraints.get(name, ())))

    def _move(self, names: set[str], cond: SymBool) -> bool:
        conds: list[Cond] = [
            substitute(other, {name: self.values[name] for name in other.symbols - names})
            for other in (cond, *self._about(names))
        ]
        found = find_sizes(self.declared, conds, self.values)
        if found is not None:
            self.values.update(found)
        return found is not None
