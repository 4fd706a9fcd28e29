"""Random sizes and conditions as Python text, and their values by Python's own integers."""

import ast
import itertools
import math

from hypothesis import strategies as st

from shapecli.findings import Failure
from shapecli.symbolic import ShapeEnv, parse_condition, parse_size, symbol

NAMES = ("a", "b")
REACH = 9  # how far an unbounded range is tried
EVERYWHERE = [dict(zip(NAMES, values)) for values in itertools.product(range(-6, 8), repeat=2)]


def _larger(smaller):
    divisors = st.sampled_from(["2", "3", "4", "6", "-2"])
    return st.one_of(
        st.builds("({} {} {})".format, smaller, st.sampled_from(["//", "%"]), divisors),
        st.builds("({} {} {})".format, smaller, st.sampled_from(["+", "-", "*", "//", "%"]), smaller),
        st.builds("({} * {})".format, divisors, smaller),
        st.builds("{}({}, {})".format, st.sampled_from(["min", "max"]), smaller, smaller),
    )


def _either_or_larger(smaller):
    return st.one_of(_larger(smaller), smaller)


_leaves = st.sampled_from([*NAMES * 4, "-1", "0", "1", "2", "3", "5"])
small_sizes = _either_or_larger(_leaves)
sizes = _larger(_either_or_larger(small_sizes))
_signs = st.sampled_from(["==", "!=", "<", "<=", ">", ">="])
_comparisons = st.one_of(
    st.builds("{} {} {}".format, _either_or_larger(small_sizes), _signs, small_sizes),
    st.builds("{} % {} == {}".format, small_sizes, st.sampled_from("234b"), st.sampled_from("001")),
)
conditions = st.one_of(
    _comparisons,
    st.builds("({} {} {})".format, _comparisons, st.sampled_from(["and", "or"]), _comparisons),
)
_range = st.builds(
    lambda low, width: (low, None if width is None else (low or 0) + width),
    st.sampled_from([1, 0, 2, -3, None]),
    st.sampled_from([None, 1, 3, 8]),
)
ranges = st.tuples(_range, _range)


def values_of(text, points):
    """Python's value at each point; None where any part of the text divides by zero."""
    tree = ast.parse(text, mode="eval")
    parts = [node for node in ast.walk(tree) if isinstance(node, ast.Compare)]
    whole = ast.Expression(ast.Tuple([tree.body, *parts], ast.Load()))
    code = compile(ast.fix_missing_locations(whole), "<test>", "eval")
    return [_value(code, point, lambda values: values[0]) for point in points]


def printed_values(value, points):
    """The same for what shapecli prints, which may rely on `or` and `and` stopping early."""
    code = compile(str(value), "<printed>", "eval")
    return [_value(code, point, lambda value: value) for point in points]


def _value(code, point, pick):
    try:
        return pick(eval(code, {"math": math}, point))
    except ZeroDivisionError:
        return None


def parsed(parse, text):
    """None for a text that divides by zero everywhere."""
    try:
        return parse(text, symbol)
    except Failure as failure:
        assert "divides by zero" in str(failure)
        return None


def points_in(spans):
    axes = [range(-4 if low is None else low, 1 + (REACH if high is None else high)) for low, high in spans]
    return [dict(zip(NAMES, values)) for values in itertools.product(*axes)]


def env_with(*guards, **declared):
    """Symbols a, b, c, d, h, n, s, w, from 1 up unless given as (min, max) or (min, max, hint)."""
    env = ShapeEnv()
    for name in "abcdhnsw":
        span = declared.get(name, (1, None))
        env.declare(name, *span, written=(name in declared, span[1] is not None))
    for guard in guards:
        assert env.require(cond(guard))
    return env


def size(text):
    return parse_size(text, symbol)


def cond(text):
    return parse_condition(text, symbol)


def guard_texts(env):
    return [guard.text for guard in env.guards()]
