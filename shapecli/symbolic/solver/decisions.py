"""True, false or unknown: the slower reasoning for conditions that rewriting leaves open."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import product
from math import prod

from shapecli.symbolic.algebra.division import is_constant_division, modulo
from shapecli.symbolic.algebra.kinds import AND, EQ, MAX, MIN, NE, OR
from shapecli.symbolic.algebra.polynomials import split
from shapecli.symbolic.solver.assumptions import learn
from shapecli.symbolic.solver.condition_simplifier import reduce
from shapecli.symbolic.solver.facts import Facts, Point
from shapecli.symbolic.solver.intervals import INF, Interval
from shapecli.symbolic.solver.remainders import is_open_remainder
from shapecli.symbolic.terms.conditions import Cond, SymBool, comparisons, eq, ge, is_plain, negate
from shapecli.symbolic.terms.evaluation import UNDEFINED, evaluate, nested_atoms
from shapecli.symbolic.terms.sizes import SymInt, free_symbols, symbol

GRID_WIDTHS = (16, 8, 5, 3)  # by the number of symbols
SPREAD = 7
SMALL_BOX = 64
LARGE_BOX = 4096
MAX_WORK = 1500
MIN_WORK = 200
MAX_EVALUATED = 100_000  # points times the condition's length
MAX_CASES_DEEP = 12
MAX_SYMBOLS = 12
SMALL_PRIMES = (2, 3, 5, 7, 11, 13)


def decide(facts: Facts, cond: Cond) -> bool | None:
    cond = reduce(facts, cond)
    if not isinstance(cond, SymBool):
        return cond
    if len(cond.symbols) > MAX_SYMBOLS or (is_plain(cond) and not facts.related(min(cond.symbols))):
        return None
    if cond.kind in (EQ, NE) and is_open_remainder(facts, cond.size):
        return None
    names = sorted(cond.symbols)
    spans = [facts.range_of(name) for name in names]
    seen = _outcomes(facts, cond, names, _probes(facts, cond, names))
    if len(seen) < 2 and len(names) <= len(GRID_WIDTHS):
        seen |= _outcomes(facts, cond, names, _grid(spans))
    if len(seen) == 2:
        return None
    bounded = all(isinstance(end, int) for span in spans for end in span)
    box = prod(high - low + 1 for low, high in spans) if bounded else LARGE_BOX + 1
    if box > SMALL_BOX:
        for outcome in sorted(seen) or (True, False):
            if _Refutation(facts).attempt(negate(cond) if outcome else cond):
                return outcome
    if box <= SMALL_BOX or (box <= LARGE_BOX and box * cond.weight <= MAX_EVALUATED):
        everything = product(*[range(int(low), int(high) + 1) for low, high in spans])
        seen = _outcomes(facts, cond, names, everything, exhaustive=True)
        if len(seen) == 1:
            return seen.pop()
        if box <= SMALL_BOX and any(facts.related(name) for name in names):
            return next(
                (o for o in (True, False) if _Refutation(facts).attempt(negate(cond) if o else cond)), None
            )
    return None


def _probes(facts: Facts, cond: SymBool, names: list[str]) -> Iterator[list[int]]:
    """A few points that are likely to show a condition both true and false."""
    sample = Point(facts)
    usual, least, far, unusual = [], [], [], []
    for name in names:
        low, high = facts.range_of(name)
        start = int(low) if isinstance(low, int) else int(min(high, 0)) - 7
        try:
            middle = sample[name]
        except (KeyError, *UNDEFINED):
            middle = int(min(high, max(start, 0) + 12))
        end = int(high) if isinstance(high, int) else 1000 * abs(middle) + 1
        usual.append(middle)
        least.append(start)
        far.append(min(end, 4 * abs(middle)))
        unusual.append([n for n in (start, middle + 1, end, start + 1, middle - 1, 0) if low <= n <= high])
    yield usual
    yield least
    yield from _near_zero(facts, cond, names, usual)
    for at, values in enumerate(unusual):
        for value in values:
            yield [*usual[:at], value, *usual[at + 1 :]]
    for step in range(1, SPREAD):
        spread = [
            low + (max(middle, high) - low) * step // SPREAD for low, middle, high in zip(least, usual, far)
        ]
        yield spread
        yield from ([*usual[:at], value, *usual[at + 1 :]] for at, value in enumerate(spread))
    for value in (max(least), max(least) + 1, max(usual)):
        if all(low <= value <= high for low, high in map(facts.range_of, names)):
            yield [value] * len(names)


def _grid(spans: list[Interval]) -> Iterable[Iterable[int]]:
    """The smallest sizes. Trying them costs far less than a proof that fails."""
    width = GRID_WIDTHS[len(spans) - 1]
    starts = [int(low if isinstance(low, int) else min(high - width, -2)) for low, high in spans]
    return product(
        *[range(start, int(min(high + 1, start + width))) for start, (_, high) in zip(starts, spans)]
    )


def _near_zero(facts: Facts, cond: SymBool, names: list[str], usual: list[int]) -> Iterator[list[int]]:
    """Points at which a comparison tips, found by moving one symbol."""
    size = next(comparisons(cond)).size
    for at, name in enumerate(names):
        slope, rest = split(size, symbol(name))
        if isinstance(slope, int) and slope and name not in free_symbols(rest):
            low, high = facts.range_of(name)
            try:
                root = -evaluate(rest, dict(zip(names, usual))) // slope
            except UNDEFINED:
                return
            for value in (root, root - 1, root + 1):
                if low <= value <= high:
                    yield [*usual[:at], value, *usual[at + 1 :]]


def _outcomes(
    facts: Facts, cond: SymBool, names: list[str], points: Iterable[Iterable[int]], exhaustive: bool = False
) -> set[bool]:
    """The condition's values at those points that the facts allow.

    An exhaustive search may skip only points that are surely excluded; a probe skips any doubtful one.
    """
    constraints = list(dict.fromkeys(fact for name in names for fact in facts.related(name)))
    if exhaustive:
        constraints = [fact for fact in constraints if fact.symbols <= cond.symbols]
    seen: set[bool] = set()
    point = Point(facts)
    for values in points:
        point.update(zip(names, values))
        try:
            outcome = evaluate(cond, point)
            if outcome not in seen and all(evaluate(fact, point) for fact in constraints):
                seen.add(outcome)
        except (KeyError, ZeroDivisionError):
            continue
        except UNDEFINED:
            return {True, False}
        if len(seen) == 2:
            break
    return seen


class _Refutation:
    """Shows that a condition contradicts the facts, by cases."""

    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        self.depth = 0

    def attempt(self, cond: Cond) -> bool:
        """A program whose questions keep failing gets less work for each, so that it still ends soon."""
        declared = self.facts.declared
        start = declared.work
        declared.deadline = start + max(MIN_WORK, MAX_WORK // (1 + declared.wasted // (2 * MAX_WORK)))
        try:
            with self.facts.trial():  # what was cut short must not be remembered
                is_refuted = self.of(cond)
        finally:
            declared.deadline = INF
        if not is_refuted:
            declared.wasted += declared.work - start
        return is_refuted

    def of(self, cond: Cond) -> bool:
        facts = self.facts
        cond = reduce(facts, cond)
        if not isinstance(cond, SymBool):
            return not cond
        if facts.declared.work > facts.declared.deadline or self.depth > MAX_CASES_DEEP:
            return False
        if cond.kind == OR:
            return all(self.of(part) for part in cond.parts)
        with facts.trial():
            if not learn(facts, cond):
                return True
        cases = self._cases(cond)
        return bool(cases) and all(self._given(case, cond) for case in cases)

    def _given(self, case: Cond, cond: SymBool) -> bool:
        self.depth += 1
        with self.facts.trial():
            is_refuted = not learn(self.facts, case) or self.of(cond)
        self.depth -= 1
        return is_refuted

    def _cases(self, cond: SymBool) -> list[Cond]:
        """Conditions of which one must hold, and each of which makes the question simpler."""
        facts = self.facts
        related = [fact for name in sorted(cond.symbols) for fact in facts.related(name)]
        for choice in (*(cond.parts if cond.kind == AND else ()), *related):
            if choice.kind == OR and all(reduce(facts, part) is not True for part in choice.parts):
                return list(choice.parts)
        atoms: dict[SymInt, None] = {}
        # Not from inside an `or`, where a division may have no value and so no case would hold.
        for fact in (*(cond.parts or (cond,)), *related):
            if not fact.parts:
                nested_atoms(fact.size, atoms)
        for factor in atoms:
            if factor.kind in (MIN, MAX):
                first, second = factor.args[:2]
                case = ge(first, second)
                if all(reduce(facts, order) is not True for order in (case, ge(second, first))):
                    return [case, negate(case)]
        for factor in filter(is_constant_division, atoms):
            x, m = factor.args
            prime = next((p for p in SMALL_PRIMES if m % p == 0), None)
            names = [f.name for monomial, n in x.terms.items() for f in monomial if prime and n % prime]
            name = next((name for name in names if name and name not in facts.replacements), None)
            if prime and name:
                return [eq(modulo(symbol(name), prime), residue) for residue in range(prime)]
        for name in sorted(cond.symbols):
            low, high = facts.range_of(name)
            if isinstance(low, int) and isinstance(high, int) and high - low < 8:
                return [eq(symbol(name), value) for value in range(low, high + 1)]
        return []


def is_impossible(facts: Facts, cond: Cond) -> bool:
    """Like `decide(...) is False`, for a caller that has already failed to find an example."""
    return _Refutation(facts).attempt(cond) or decide(facts, cond) is False
