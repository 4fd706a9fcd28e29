import pytest

from shapecli.cost.amounts import largest_of, sum_below
from shapecli.cost.pieces import as_data, from_data, renamed, value_at
from shapecli.symbolic import ShapeEnv, evaluate, symbol

n, k, b = symbol("n"), symbol("k"), symbol("b")


@pytest.mark.parametrize("term", [7, b * k, (k + 1) * (k + b), k * k * k - k])
def test_a_sum_over_turns_is_exact(term):
    formula = sum_below(term, "k", n)
    for count in range(7):
        expected = sum(evaluate(term, {"k": turn, "b": 3}) for turn in range(count))
        assert evaluate(formula, {"n": count, "b": 3}) == expected


def test_a_sum_that_is_no_polynomial():
    assert sum_below(k // 2, "k", n) is None


def test_only_what_is_largest_somewhere_stays():
    env = ShapeEnv()
    size = env.declare("n", 1)
    assert as_data(largest_of(env, [size * size, 100 * size, 50 * size, 3])) in (
        "max(n ** 2, 100 * n)",
        "max(100 * n, n ** 2)",
    )


def test_a_formula_with_cases_survives_as_text():
    text = "4 * n if n >= 8 else max(b * n, 20)"
    amount = from_data(text)
    assert [value_at(amount, {"n": size, "b": 5}) for size in (2, 7, 8)] == [20, 35, 32]
    assert from_data(as_data(amount)) == amount
    assert renamed(amount, {"n": 9}) == 36


def test_putting_sizes_in_drops_what_can_no_longer_be_largest():
    assert renamed(from_data("max(b * n + 5, 3 * b + 5)"), {"n": 8}) == 8 * b + 5
