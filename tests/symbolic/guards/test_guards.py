"""Guards as the report shows them, narrowings, and explanations of what cannot be met."""

import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from shapecli.symbolic import Origin, ShapeEnv
from tests.symbolic.strategies import cond, env_with, guard_texts


@pytest.mark.parametrize(
    ("required", "reported"),
    [
        (["768 * b * s == 1536 * b * (s // 2)"], ["s % 2 == 0"]),
        (["s // 32 == 1"], ["32 <= s < 64"]),
        (["((h - 1) // 2) // 2 >= 3"], ["h >= 13"]),
        (["min(64, s) == s"], ["s <= 64"]),
        (["s >= 2", "s >= 5", "s >= 3"], ["s >= 5"]),
        (["s % 2 == 0", "s % 4 == 0"], ["s % 4 == 0"]),
        (["s % 2 == 0", "s % 3 == 0"], ["s % 2 == 0", "s % 3 == 0"]),
        (["s % 2 == 0", "s <= 64"], ["s % 2 == 0", "s <= 64"]),
        (["2 * ((h + 1) // 2) == h", "2 * (h // 4) == h // 2"], ["h % 4 == 0"]),
        (["s != 1"], ["s >= 2"]),
        (["s % 2 != 0"], ["s % 2 == 1"]),
        (["a <= b", "a <= c", "b <= c"], ["a <= b", "b <= c"]),
        (["a * b == 1"], ["a == 1", "b == 1"]),
        (["b * (s - 4) >= 0"], ["s >= 4"]),
        (["h >= 6", "16 * ((h - 4) // 2) ** 2 == 400"], ["14 <= h < 16"]),
        (["a ** 2 == b ** 2"], ["a == b"]),
        (["a * a * b % 2 == 0"], ["(a * b) % 2 == 0"]),
        (["a * a * b * b % 12 == 0"], ["(a * b) % 6 == 0"]),
        (["max(0, d - 4) < max(0, d - 1)"], ["d >= 2"]),
        (["b == 1 or (b >= 2 and d >= 2)"], ["b == 1 or d >= 2"]),
        (["(d // 2) % 2 == 1"], ["(d // 2) % 2 == 1"]),
        (["(h // 4) % 2 == 0", "(h // 2) % 2 == 0", "h % 2 == 0"], ["h % 8 == 0"]),
        (["2 * ((h + 3) // 4) == (h + 1) // 2", "2 * ((h + 1) // 2) == h"], ["h % 4 == 0"]),
        (["2 * ((h + 3) // 4) == (h + 1) // 2"], ["((h + 1) // 2) % 2 == 0"]),
        (["b * h * w == 49 * b * (h // 7) * (w // 7)"], ["h % 7 == 0", "w % 7 == 0"]),
        (["h * w == 4 * ((h + 1) // 2) * ((w + 1) // 2)"], ["h % 2 == 0", "w % 2 == 0"]),
        (["d * h * w == 8 * (d // 2) * (h // 2) * (w // 2)"], ["d % 2 == 0", "h % 2 == 0", "w % 2 == 0"]),
        (["h * w == n * n * (h // n) * (w // n)"], ["h % n == 0", "w % n == 0"]),
        (
            ["h >= 4", "w >= 4", "49 * (h // 28) * (w // 28) == (h // 4) * (w // 4)"],
            ["h >= 4", "w >= 4", "(h // 4) % 7 == 0", "(w // 4) % 7 == 0"],
        ),
        (
            ["((h + 1) // 2) * ((w + 2) // 3) == 20 * (((h + 1) // 2) // 4) * (((w + 2) // 3) // 5)"],
            ["((h + 1) // 2) % 4 == 0", "((w + 2) // 3) % 5 == 0"],
        ),
        (["(h - 3) * (w - 3) % 25 == 0"], ["((h - 3) * (w - 3)) % 25 == 0"]),
        (["((h + 7) // 8) % 2 == 0", "((h + 7) // 16) % 2 == 0"], ["((h + 7) // 8) % 4 == 0"]),
        (["7 * ((h + 3) // 56) == (7 * ((h + 3) // 28) + 1) // 2"], ["((h + 3) // 28) % 2 == 0"]),
        (["h >= 8", "w >= 8", "(h // 2 - 3) * (w // 2 - 3) == 1"], ["h >= 8", "w >= 8", "h <= 9", "w <= 9"]),
        (["math.floor(4 * ((h // 8 + 0.1) / 4.0)) == h // 8"], []),
        (["64 % s == 0"], ["64 % s == 0"]),
    ],
)
def test_reported_guards(required, reported):
    assert guard_texts(env_with(*required)) == reported


def test_a_factor_that_can_be_zero_is_not_cancelled():
    env = env_with("768 * b * s == 1536 * b * (s // 2)", b=(0, None))
    assert guard_texts(env) == ["b == 0 or s % 2 == 0"]


@pytest.mark.parametrize("guard", ["h % n == 0", "h // n >= 2", "math.floor(1.3 * h / n) >= 1"])
def test_the_guard_that_gives_a_later_one_its_value_is_kept(guard):
    assert guard_texts(env_with("n != 0", guard, n=(0, None)))[0] == "n >= 1"


@given(st.permutations(["c >= 21", "d >= c + 2", "s >= 3", "a <= 500"]), st.integers(0, 4))
def test_guards_can_be_evaluated_in_their_order(others, place):
    dividing = ["c >= 4", "a % (c // 4) == 0", "d != c", "a // (d - c) >= 1"]
    env = env_with(*others[:place], *dividing, *others[place:])
    for a, c, d in itertools.product((1, 20), (1, 3, 4, 21), (1, 3, 4, 21, 23)):
        sizes = {"a": a, "c": c, "d": d, "s": 3}
        admitted = all(eval(text, {}, sizes) for text in guard_texts(env))
        assert admitted == (sizes == {"a": 20, "c": 21, "d": 23, "s": 3})


def test_each_guard_keeps_its_origin():
    ops = iter(["first", "second", "third"])
    env = ShapeEnv(lambda: Origin(None, next(ops)))
    s = env.declare("s")
    assert env.require(s >= 2) and env.require(cond("s % 2 == 0")) and env.branch(s >= 8)
    assert [(guard.text, guard.kind, guard.origin.op) for guard in env.guards()] == [
        ("s % 2 == 0", "requires", "second"),
        ("s >= 8", "branch", "third"),
    ]


@pytest.mark.parametrize(
    ("guard", "words", "failing"),
    [
        ("a == 4", "can only be 4", {"a": 1}),
        ("a == b", "must be equal", {"a": 1, "b": 2}),
        ("s <= 64", "max 100, but it can be at most 64", {"s": 100}),
        ("s >= 5", "min 2, but it must be at least 5", {"s": 2}),
    ],
)
def test_narrowings_give_a_size_that_fails(guard, words, failing):
    (narrowing,) = env_with(guard, s=(2, 100)).narrowings()
    assert words in narrowing.message
    assert narrowing.failing == failing


@pytest.mark.parametrize("guard", ["s % 8 == 0", "a >= 5", "a <= 64", "a <= b"])
def test_divisibility_and_unwritten_bounds_do_not_narrow(guard):
    assert env_with(guard, s=(2, 100)).narrowings() == []


def test_a_guard_between_two_symbols_can_narrow_one():
    (narrowing,) = env_with("s <= n", s=(1, 100), n=(1, 50)).narrowings()
    assert "`s` is declared with max 100, but it can be at most 50" in narrowing.message


def refused(env, text):
    before = guard_texts(env)
    assert env.require(cond(text)) is False
    assert guard_texts(env) == before
    return env.explain(cond(text))


def test_explains_a_written_hint():
    explanation = refused(env_with(s=(1, None, 12)), "b * s == 8 * b * (s // 8)")
    assert explanation.hints == {"s": 12}
    assert explanation.works == "s % 8 == 0 (for example s = 16)"


def test_explains_a_contradiction_with_the_guard_at_fault():
    explanation = refused(env_with("a >= 3", "s >= 10", "s % 2 == 0"), "s < 5")
    assert [guard.text for guard in explanation.conflicts] == ["s >= 10"]
    assert explanation.hints == {}


def test_explains_a_declared_range():
    assert refused(env_with(s=(1, 100)), "s == 128").works == "s == 128, which is outside the declared range"


@pytest.mark.parametrize(
    "text", ["64 * b * s == 65 * b * s", "a * a == 2", "2 * (a // 2) == a + 1", "a * b < a"]
)
def test_what_no_size_meets_is_refused(text):
    assert refused(env_with(), text) == ({}, None, [])
