"""Floats made from sizes round as Python's do."""

import math
import operator

from hypothesis import given, settings
from hypothesis import strategies as st

from shapecli.symbolic import (
    evaluate,
    float_binary,
    float_compare,
    float_function,
    float_to_int,
    symbol,
    unknown_float,
)
from shapecli.symbolic.terms.floats import OPERATORS
from tests.symbolic.strategies import cond, env_with, printed_values, size

H = symbol("h")
POINTS = [{"h": h} for h in (*range(-12, 60), 1000, 12345, 2**20 + 1)]
steps = st.lists(
    st.tuples(
        st.sampled_from("+-*/*/") | st.sampled_from(["//", "%"]),
        st.sampled_from([2, 3, 49, 0.5, 1.5, 0.1, 1.3, -4.0]),
    ),
    min_size=1,
    max_size=3,
)


def applied(binary, value, chain):
    for op, operand in chain:
        value = binary(op, value, operand)
    return value


def real(point, chain):
    return applied(lambda op, a, b: OPERATORS[op](a, b), float(point["h"]), chain)


@settings(max_examples=120)
@given(steps, st.sampled_from(["floor", "ceil", "trunc", "round"]))
def test_rounding_agrees_with_python(chain, mode):
    rounded = float_to_int(mode, applied(float_binary, H, chain))
    whole = round if mode == "round" else getattr(math, mode)
    expected = [whole(real(point, chain)) for point in POINTS]
    assert [evaluate(rounded, point) for point in POINTS] == expected
    assert printed_values(rounded, POINTS) == expected
    assert [evaluate(size(str(rounded)), point) for point in POINTS] == expected
    low, high = env_with(h=(-12, 59)).bounds(rounded)
    assert low is None or low <= min(expected[:72])
    assert high is None or high >= max(expected[:72])


@given(
    steps,
    st.sampled_from(["lt", "le", "gt", "ge", "eq", "ne"]),
    st.sampled_from([3, 2.0, 0.3, 4.5, math.inf, math.nan]),
)
def test_comparisons_agree_with_python(chain, name, other):
    sign = {"lt": "<", "le": "<=", "gt": ">", "ge": ">=", "eq": "==", "ne": "!="}[name]
    result = float_compare(sign, applied(float_binary, H, chain), other)
    for point in POINTS:
        assert evaluate(result, point) == getattr(operator, name)(real(point, chain), other)


def test_exact_arithmetic_becomes_integer_division():
    env = env_with()
    assert float_to_int("floor", float_binary("*", H, 0.5)) is H // 2
    assert float_to_int("ceil", float_binary("/", H, 3)) is (H + 2) // 3
    assert env.simplify(float_to_int("trunc", float_binary("/", H, symbol("w")))) is size("h // w")
    assert env.simplify(float_to_int("trunc", float_function("sqrt", H * H))) is H


def test_inexact_arithmetic_stays_a_float():
    assert (
        str(float_to_int("floor", float_binary("*", float_binary("/", H, 49), 49)))
        == "math.floor((h / 49) * 49)"
    )
    assert env_with("math.floor(h * 1.3) == 13").decide(cond("h == 10")) is True


def test_data_spreads_through_floats():
    value = float_function("sqrt", float_binary("+", unknown_float(), H))
    assert float_to_int("floor", value) is None
    assert float_compare("<", value, 1) is None
