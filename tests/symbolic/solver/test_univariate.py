"""Solving for one symbol gives the same values as trying them."""

from hypothesis import given, settings
from hypothesis import strategies as st

from shapecli.symbolic import SymBool, holds, parse_condition
from shapecli.symbolic.solver.intervals import INF
from shapecli.symbolic.solver.univariate import solve
from tests.symbolic import strategies
from tests.symbolic.strategies import parsed, values_of

spans = st.sampled_from([(1, INF), (0, 40), (-INF, INF), (-INF, 5), (3, 9)])


@settings(max_examples=300)
@given(strategies.conditions, strategies.conditions, st.sampled_from(["and", "or"]), spans)
def test_a_solution_admits_the_same_values(first, second, word, span):
    text = f"{first} {word} {second}".replace("b", "a")
    cond = parsed(parse_condition, text)
    if not isinstance(cond, SymBool):
        return
    solution = solve(cond, span)
    assert solution.window is None or all(
        holds(solution.window, {"a": a}) == holds(cond, {"a": a})
        for a in range(-60, 120)
        if span[0] <= a <= span[1]
    )
    points = [{"a": a} for a in range(-60, 120) if span[0] <= a <= span[1]]
    for point, value in zip(points, values_of(text, points)):
        if value or (value is not None and solution.exact):
            assert holds(solution.cond, point) == value
