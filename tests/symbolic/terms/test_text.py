import pytest
from hypothesis import given

from shapecli.symbolic import evaluate, negate, parse_condition
from tests.symbolic import strategies
from tests.symbolic.strategies import EVERYWHERE, cond, parsed, printed_values, size, values_of


@pytest.mark.parametrize(
    "text",
    [
        "s % 2",
        "(h + 1) // 2",
        "min(4, s)",
        "(a // 2) % 3",
        "(3 * a) // 4",
        "(a - b) // 2",
        "(-a) % 4",
        "4 * c * (h - 2) * (w - 2)",
        "(h - 2) * (w - 2) + 1",
        "768 * a * b",
        "a ** 2",
        "16 * (side // 2 - 2) ** 2",
        "b * (2 * h - 3) ** 2",
        "b * (a // 2)",
        "64 - a",
        "math.floor(h * 1.3)",
    ],
)
def test_a_size_prints_as_written(text):
    assert str(size(text)) == text


@pytest.mark.parametrize(
    "text",
    [
        "s % 2 == 0",
        "32 <= side < 64",
        "-16 <= u0 < 16",
        "-n <= u0 < n",
        "a == b",
        "a == (a + 1) // 2 + a // 2",
        "a < b",
        "s <= 64",
        "b == 0 or a % b == 0",
        "(h - 2) * (w - 2) == 25",
    ],
)
def test_a_condition_prints_as_written(text):
    assert str(cond(text)) == text


@given(strategies.conditions)
def test_conditions_their_negations_and_their_text_keep_the_value(text):
    normal = parsed(parse_condition, text)
    if normal is None:
        return
    rows = zip(EVERYWHERE, values_of(text, EVERYWHERE), printed_values(normal, EVERYWHERE))
    reread = cond(str(normal))
    for point, value, printed in rows:
        if value is not None:
            assert value == printed == evaluate(normal, point) == evaluate(reread, point)
            assert evaluate(negate(normal), point) != value
