"""Every true or false answer, simplified size and bound holds at all the sizes that the guards allow."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shapecli.symbolic import evaluate, parse_condition, parse_size
from tests.symbolic import strategies
from tests.symbolic.strategies import cond, env_with, parsed, points_in, printed_values, size, values_of


def guarded(spans, texts):
    """An environment with as many of the conditions as it accepts, and the points that meet those."""
    env, points = env_with(a=spans[0], b=spans[1]), points_in(spans)
    for text in texts:
        condition = parsed(parse_condition, text)
        if condition is None or None in values_of(text, points_in(spans)):
            continue
        allowed = [point for point, value in zip(points, values_of(text, points)) if value]
        if env.require(condition):
            points = allowed
        else:
            assert not allowed, f"{text} was refused"
    return env, points


@settings(max_examples=250)
@given(
    strategies.ranges, st.lists(strategies.conditions, max_size=2), strategies.conditions, strategies.sizes
)
def test_answers_hold_wherever_the_guards_do(spans, guards, question, text):
    env, points = guarded(spans, guards)
    if (condition := parsed(parse_condition, question)) is not None:
        answer, layout = env.decide(condition), env.decide_layout(condition)
        for point, value in zip(points, values_of(question, points)):
            assert None in (answer, value) or answer == value
            assert None in (layout, value) or layout == value or min(point.values()) < 2
    if (normal := parsed(parse_size, text)) is not None:
        simple, (low, high) = env.simplify(normal), env.bounds(normal)
        for point, value in zip(points, values_of(text, points)):
            if value is not None:
                assert evaluate(simple, point) == value
                assert (low is None or low <= value) and (high is None or value <= high)


@settings(max_examples=150)
@given(strategies.ranges, st.lists(strategies.conditions, min_size=1, max_size=3))
def test_reported_guards_admit_exactly_what_was_required(spans, guards):
    env, points = guarded(spans, guards)
    everywhere = points_in(spans)
    tables = [printed_values(guard.text, everywhere) for guard in env.guards()]
    assert [point for point, *values in zip(everywhere, *tables) if all(values)] == points
    if points:
        assert all(env.hinted(guard.condition) for guard in env.guards())


@pytest.mark.parametrize(
    ("guards", "question", "answer"),
    [
        ([], "a * b >= a", True),
        ([], "a // b <= a", True),
        ([], "(a + 1) // 2 + a // 2 == a", True),
        ([], "a % b < b", True),
        ([], "a * (a + 1) % 2 == 0", True),
        ([], "min(a, b) + max(a, b) == a + b", True),
        ([], "a + (-a) % 4 >= a", True),
        ([], "c * (a % 4) >= 0", True),
        ([], "a * a == 2", False),
        ([], "a % (2 * a * b) == 0", False),
        ([], "a == b", None),
        ([], "a * b % 2 == 0", None),
        (["a <= b", "b <= c"], "a <= c", True),
        (["a <= b", "b <= a"], "a == b", True),
        (["a <= b", "a != b"], "a < b", True),
        (["s % 2 == 0"], "2 * (s // 2) == s", True),
        (["s % 2 == 0", "s % 3 == 0"], "s % 6 == 0", True),
        (["s % 2 == 0"], "s == 7", False),
        (["a * b % 2 == 0"], "a * b * c % 2 == 0", True),
        (["a * b == c * d"], "a * b * s == c * d * s", True),
        (["h // 2 == w // 2"], "h // 4 == w // 4", True),
        (["a == 1 or b == 1", "a >= 2"], "b == 1", True),
        (["a == 1 or a == b"], "a <= b", True),
        (["s != 1", "s != 2"], "s >= 3", True),
        (["a * b % 6 == 0"], "a * b >= 6", True),
        ([], "3 * a // 2 == a + a // 2", True),
        (["a * b % 4 == 0", "a * b % 25 == 0"], "a * b % 100 == 0", True),
        (["2 * a == 3 * b"], "a % 3 == 0", True),
    ],
)
def test_what_is_proved(guards, question, answer):
    assert env_with(*guards).decide(cond(question)) is answer


def test_a_small_box_is_tried_in_full():
    env = env_with(a=(2, 6), b=(2, 6))
    assert env.decide(cond("(a * a + b * b) % 7 != 0")) is True
    assert env.decide(cond("a * b == 7")) is False


@pytest.mark.parametrize(
    ("guards", "text", "simple"),
    [
        (["s % 2 == 0"], "b * s * 768 // (b * (s // 2))", "1536"),
        (["s % 2 == 0"], "1536 * (s // 2)", "768 * s"),
        (["s % 2 == 0"], "s // 2", "s // 2"),
        (["n % 4 == 0"], "n // (n // 4)", "4"),
        (["d % h == 0"], "h * (d // h)", "d"),
        (["a == b"], "b + 1", "a + 1"),
        (["a == b", "b == 4"], "a * c", "4 * c"),
        (["s >= 4"], "min(4, s)", "4"),
        (["a <= b"], "max(0, b - a)", "b - a"),
        (["a < b"], "a % b", "a"),
        (["n == h * w"], "n", "n"),
        (["n == h * w"], "n // h", "w"),
        ([], "s - max(0, s - 3)", "min(3, s)"),
        ([], "(max(0, b - 2) + 2) // 3", "b // 3"),
        ([], "max(0, min(12, max(0, s - 9) - 2))", "max(0, min(12, s - 11))"),
        (["b % 2 == 0"], "max(0, b * b // 4 - b * b // 16)", "(b ** 2) // 4 - (b ** 2) // 16"),
        ([], "h // 4 - h // 8", "(h + 4) // 8"),
        (["(h // 4) % 7 == 0"], "(h // 4 + 6) // 7 - h // 28", "0"),
        (["h % 7 == 0", "w % 7 == 0"], "math.floor(b * (h // 7) * (w // 7) / (h * w / 7 / 7))", "b"),
        ([], "min(64, a) + 1 - max(0, min(64, a) + 1 - 64)", "min(64, a + 1)"),
        (["b < 4"], "(4 * a + b) // 8", "a // 2"),
    ],
)
def test_simplify(guards, text, simple):
    assert str(env_with(*guards).simplify(size(text))) == simple
