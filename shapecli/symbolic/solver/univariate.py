"""Solving a condition on one symbol into a range, a remainder and a few gaps."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from math import gcd, lcm

from shapecli.symbolic.algebra.division import floor_div, modulo
from shapecli.symbolic.algebra.kinds import AND, DIV, EQ, GE, MAX, MIN
from shapecli.symbolic.algebra.polynomials import remember
from shapecli.symbolic.algebra.staircases import as_staircase
from shapecli.symbolic.solver.intervals import INF, Interval, Intervals
from shapecli.symbolic.terms.conditions import Cond, SymBool, both, comparisons, either, eq, ge, le, ne
from shapecli.symbolic.terms.evaluation import holds, map_atoms, substitute
from shapecli.symbolic.terms.sizes import Size, SymInt, symbol
from shapecli.tuples import NamedTuple

MAX_PERIOD = 1024
SHORT_PERIOD = 8
MAX_STEPS = 600
MAX_WORK = 12_000  # steps times the condition's length
MAX_WEIGHT = 200
MAX_GAPS = 3
SMALL_BLOCK = 8
FAR = 2**64


class Solution(NamedTuple):
    cond: Cond
    exact: bool  # otherwise `cond` is implied by the condition, and weaker
    window: Cond | None = None  # the same values, if they are one stretch of every period
    steps: int = 0  # what it cost


_solutions: dict[tuple[SymBool, Interval], Solution] = {}


class _TooHard(Exception):
    pass


def solve(cond: SymBool, span: Interval) -> Solution:
    """The values within `span` at which a condition with one symbol holds."""
    found = _solutions.get((cond, span))
    return remember(_solutions, (cond, span), _solve(cond, span)) if found is None else found


def _solve(cond: SymBool, span: Interval) -> Solution:
    (name,) = cond.symbols
    if (repeats := _repeats_after(cond)) is not None and span[1] - span[0] >= repeats:
        classes = [[_whole_class(r, repeats, span)] if holds(cond, {name: r}) else [] for r in range(repeats)]
        return _described(symbol(name), classes, span)._replace(steps=repeats // 16)
    period = lcm(*[_period(leaf.size) for leaf in comparisons(cond)])
    attempts = [period] if period <= SHORT_PERIOD else [1, period] if period <= MAX_PERIOD else [1]
    unlimited = Intervals(lambda _: (0, INF))
    if 1 < period <= MAX_PERIOD and any(_repeats(leaf.size, unlimited) for leaf in comparisons(cond)):
        attempts = [period, 1] if span[1] - span[0] > period else attempts
    spent = 0
    for step in attempts:
        allowed = min(MAX_STEPS + 4 * step, MAX_WORK // cond.weight)
        budget = iter(range(allowed))
        try:
            classes = [_runs(cond, name, step, residue, span, budget) for residue in range(step)]
        except (_TooHard, OverflowError):
            spent += allowed
            continue
        return _described(symbol(name), classes, span)._replace(steps=spent + next(budget, allowed))
    return Solution(True, False, None, spent)


def _repeats_after(cond: SymBool) -> int | None:
    """The period of a condition on remainders alone, whose truth one turn then shows."""
    period = 1
    for leaf in comparisons(cond):
        stairs = as_staircase(leaf.size)
        if stairs is None or stairs.rise or not stairs.base.name:
            return None
        period = lcm(period, stairs.period)
    return period if period <= MAX_PERIOD else None


def _whole_class(residue: int, step: int, span: Interval) -> Interval:
    """The first and last value in the span that have this remainder."""
    return residue - step * _floor(residue - span[0], step), residue + step * _floor(span[1] - residue, step)


def _repeats(size: SymInt, unlimited: Intervals) -> bool:
    """Whether it is like a remainder, which no range of the symbol settles."""
    return INF not in map(abs, unlimited.of(size)) and any(factor.kind == DIV for factor in size.atoms)


def _period(size: SymInt) -> int:
    """A step of the symbol after which every division by a constant repeats its remainder."""
    period = 1
    for factor in size.atoms:
        inner = lcm(*[_period(arg) for arg in factor.args if isinstance(arg, SymInt)])
        divides = factor.kind == DIV and isinstance(factor.args[1], int)
        period = lcm(period, inner * factor.args[1] if divides else inner)
    return period


def _truth(cond: Cond, intervals: Intervals) -> bool | None:
    if not isinstance(cond, SymBool):
        return cond
    if cond.parts:
        answers = {_truth(part, intervals) for part in cond.parts}
        decisive = cond.kind != AND
        return decisive if decisive in answers else None if None in answers else not decisive
    low, high = intervals.of(_settled(cond.size, intervals))
    if cond.kind == GE:
        return True if low >= 0 else False if high < 0 else None
    if low > 0 or high < 0 or low == high:
        return (low == 0 == high) == (cond.kind == EQ)
    return None


def _settled(size: Size, intervals: Intervals) -> Size:
    """Replace each minimum and maximum by the argument that wins throughout the block, if one does."""

    def winner(factor: SymInt) -> Size:
        if factor.kind not in (DIV, MIN, MAX):
            return factor
        args = [_settled(arg, intervals) for arg in factor.args]
        if factor.kind == DIV:
            return factor if args[1] == 0 else floor_div(*args)
        sign = 1 if factor.kind == MAX else -1
        wins = (arg for arg in args if all(intervals.of(sign * (arg - other))[0] >= 0 for other in args))
        return next(wins, factor)

    return (
        size
        if isinstance(size, int) or not size.depth or size.weight > MAX_WEIGHT
        else map_atoms(size, winner)
    )


def _floor(end: float, step: int) -> float:
    return end // step if isinstance(end, int) else end


def _runs(
    cond: SymBool, name: str, step: int, residue: int, span: Interval, budget: Iterator[int]
) -> list[Interval]:
    """The first and last value of each unbroken run of solutions among `step * k + residue`."""
    local = cond if step == 1 else substitute(cond, {name: step * symbol(name) + residue})
    runs: list[Interval] = []
    blocks = [(-_floor(residue - span[0], step), _floor(span[1] - residue, step))]
    while blocks:
        if next(budget, None) is None:
            raise _TooHard
        low, high = block = blocks.pop()
        if low > high:
            continue
        truth = _truth(local, Intervals({name: block}.__getitem__))
        if truth is None and high - low >= SMALL_BLOCK:
            middle = _middle(low, high)
            blocks += [(middle + 1, high), (low, middle)]
            continue
        found = [block] if truth else []
        if truth is None:
            found = [(k, k) for k in range(int(low), int(high) + 1) if holds(local, {name: k})]
        for first, last in found:
            if runs and runs[-1][1] == first - 1:
                first = runs.pop()[0]
            runs.append((first, last))
    return [(step * first + residue, step * last + residue) for first, last in runs]


def _middle(low: float, high: float) -> float:
    if low == -INF and high == INF:
        return 0
    if FAR < low < high == INF or -INF == low < high < -FAR:
        raise _TooHard
    if high == INF:
        return low + 3 * abs(low) + 4
    return high - 3 * abs(high) - 5 if low == -INF else (low + high) // 2


def _described(x: SymInt, classes: list[list[Interval]], span: Interval) -> Solution:
    step = len(classes)
    runs = sorted(run for found in classes for run in found)
    if not runs:
        return Solution(False, True)
    low, high = runs[0][0], max(last for _, last in runs)
    if low == high:
        return Solution(eq(x, int(low)), True)
    members = [
        next((end for end in run if isinstance(end, int)), residue)
        for residue, found in enumerate(classes)
        for run in found
    ]
    spacing = gcd(*[member - members[0] for member in members])
    if any(first != last for first, last in runs):
        spacing = gcd(spacing, step)
    elif len(runs) == 2 and spacing > 1:
        return Solution(either(eq(x, int(low)), eq(x, int(high))), True)
    hull = both(
        eq(modulo(x, spacing), members[0] % spacing),
        low == -INF or low - spacing < span[0] or ge(x, int(low)),
        high == INF or high + spacing > span[1] or le(x, int(high)),
    )
    gaps = _gaps(runs, step, spacing)
    if gaps is None or len(gaps) > MAX_GAPS:
        return Solution(hull, False, _window(x, classes, span))
    outside = [
        ne(x, before + spacing) if after - before == 2 * spacing else either(le(x, before), ge(x, after))
        for before, after in gaps
    ]
    return Solution(both(hull, *outside), True)


def _window(x: SymInt, classes: list[list[Interval]], span: Interval) -> Cond | None:
    """`((x + 7) // 8) % 4 == 0`, for the last 8 of every 32 values."""
    step = len(classes)
    is_whole = [
        len(runs) == 1 and runs[0][0] <= span[0] + step - 1 and runs[0][1] >= span[1] - step + 1
        for runs in classes
    ]
    if span[1] - span[0] < step or any(runs and not whole for runs, whole in zip(classes, is_whole)):
        return None
    period = next(n for n in range(1, step + 1) if is_whole == is_whole[:n] * (step // n))
    starts = [at for at in range(period) if is_whole[at] and not is_whole[at - 1]]
    if len(starts) != 1:
        return None
    shifted, width = x + -starts[0] % period, sum(is_whole[:period])
    if period % width:
        return None if width == period - 1 else le(modulo(shifted, period), width - 1)
    return eq(modulo(shifted // width, period // width), 0)


def _gaps(runs: list[Interval], step: int, spacing: int) -> list[tuple[int, int]] | None:
    """The neighbouring solutions that are more than `spacing` apart; None if there is no end of them."""
    if step == spacing or all(first == last for first, last in runs):
        pairs = [(int(a[1]), int(b[0])) for a, b in pairwise(runs)]
        return [(before, after) for before, after in pairs if after - before > spacing]
    # The runs interleave. Between two consecutive ends, the same runs are under way.
    gaps = []
    ends = sorted({end for run in runs for end in run})
    previous: int | None = None
    for start, stop in pairwise(ends):
        active = [run for run in runs if run[0] <= start and stop <= run[1]]
        if len(active) * spacing == step:
            inside = [value for value in (start, stop) if isinstance(value, int)]
            if previous is not None and inside[0] - previous > spacing:
                gaps.append((previous, inside[0]))
            previous = inside[-1] if inside else None
            continue
        if active and stop - start > 4 * step:
            return None
        inside = [int(start), int(stop)]
        for first, last in active:
            anchor = first if isinstance(first, int) else last
            if not isinstance(anchor, int):
                return None
            inside += range(int(start) + (anchor - int(start)) % step, int(stop), step)
        for value in sorted(inside):
            if previous is not None and value - previous > spacing:
                gaps.append((previous, value))
            previous = value
    return gaps
