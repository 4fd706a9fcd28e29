"""Sizes that round one base again and again keep their value, and stay short."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shapecli.symbolic import SymBool, eq, evaluate, holds, size_max, size_min, symbol
from shapecli.symbolic.algebra.staircases import as_staircase
from shapecli.symbolic.solver.intervals import INF, Intervals
from shapecli.symbolic.solver.univariate import solve
from tests.symbolic.strategies import env_with

STEPS = {
    "down": lambda x, n, most, least: x // n * n,
    "up": lambda x, n, most, least: x + -x % n,
    "crop": lambda x, n, most, least: x - n,
    "pool": lambda x, n, most, least: x // n,
    "stretch": lambda x, n, most, least: x * n,
    "mirror": lambda x, n, most, least: n - x,
    "add": lambda x, n, most, least: x + x // n,
    "rest": lambda x, n, most, least: x % n,
    "floor": lambda x, n, most, least: most(x, n),
    "cap": lambda x, n, most, least: least(x, 10 * n),
}
UNCLAMPED = [name for name in STEPS if name not in ("floor", "cap")]


def chains(names, longest):
    return st.lists(st.tuples(st.sampled_from(names), st.sampled_from([2, 3, 4, 7])), max_size=longest)


def applied(chain, x):
    most, least = (max, min) if isinstance(x, int) else (size_max, size_min)
    for name, n in chain:
        x = STEPS[name](x, n, most, least)
    return x


@settings(max_examples=300)
@given(chains([*STEPS, "up", "down", "up", "down"], 12), st.booleans())
def test_nested_rounding_keeps_its_value(chain, of_a_sum):
    a, b = symbol("a"), symbol("b")
    size = applied(chain, a + 2 * b if of_a_sum else a)
    for n in range(-50, 100):
        assert evaluate(size, {"a": n, "b": 3}) == applied(chain, n + 6 * of_a_sum)


@settings(max_examples=300)
@given(chains(UNCLAMPED, 5), st.integers(-30, 30), st.integers(0, 90))
def test_a_staircase_has_the_values_and_the_range_of_its_size(chain, low, width):
    size = applied(chain, symbol("a"))
    stairs = None if isinstance(size, int) else as_staircase(size)
    if stairs is None:
        return
    values = [applied(chain, n) for n in range(low, low + width + 1)]
    assert [stairs.at(n) for n in range(low, low + width + 1)] == values
    for span in ((low, low + width), (low, INF), (-INF, low + width), (-INF, INF)):
        least, most = Intervals({"a": span}.__getitem__).of(size)
        assert least <= min(values) and max(values) <= most
    if len(size.terms) > 1:
        assert Intervals({"a": (low, low + width)}.__getitem__).of(size) == (min(values), max(values))


@settings(max_examples=150)
@given(
    chains(UNCLAMPED, 3), chains(UNCLAMPED, 3), st.integers(-3, 3), st.sampled_from([2, 4]), st.integers(0, 2)
)
def test_sizes_keep_their_value_under_a_guard_on_a_quotient(first, second, shift, stride, residue):
    env = env_with(f"((a + {shift}) // {stride}) % 3 == {residue}", a=(None, None))
    inner = (symbol("a") + shift) // stride
    size = applied(first, inner) - applied(second, inner)
    for n in range(-60, 120):
        if evaluate(inner, {"a": n}) % 3 == residue:
            assert evaluate(env.simplify(size), {"a": n}) == evaluate(size, {"a": n})


@given(chains(UNCLAMPED, 3), st.integers(2, 7), st.integers(0, 2), st.integers(-5, 5))
def test_a_condition_on_a_remainder_is_solved_from_one_period(chain, modulus, residue, low):
    cond = eq(applied(chain, symbol("a")) % modulus, residue)
    if isinstance(cond, SymBool):
        solution = solve(cond, (low, INF))
        for sizes in ({"a": n} for n in range(low, 200)):
            truth, solved = holds(cond, sizes), holds(solution.cond, sizes)
            assert solved == truth or (solved and not solution.exact)
            assert solution.window is None or holds(solution.window, sizes) == truth


@pytest.mark.parametrize(
    "one_round",
    [
        [("down", 7), ("up", 3)],
        [("crop", 2), ("up", 7), ("crop", 4), ("up", 3)],
        [("crop", 4), ("floor", 0), ("up", 7), ("crop", 3), ("floor", 0), ("up", 3)],
    ],
)
def test_rounds_of_cropping_and_padding_do_not_lengthen_a_size(one_round):
    assert applied(100 * one_round, symbol("a")).weight <= 30
