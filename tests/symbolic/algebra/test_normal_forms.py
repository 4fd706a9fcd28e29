"""The normal form: every rewrite keeps the value, and equal forms are one object."""

import gc

import pytest
from hypothesis import given, settings

from shapecli.findings import Failure
from shapecli.symbolic import (
    ceil_div,
    evaluate,
    exact_quotient,
    free_symbols,
    parse_size,
    product,
    substitute,
    symbol,
    symbol_name,
    total,
)
from shapecli.symbolic.algebra import polynomials
from shapecli.symbolic.algebra.factors import factors
from tests.symbolic import strategies
from tests.symbolic.strategies import EVERYWHERE, parsed, printed_values, size, values_of


@settings(max_examples=300)
@given(strategies.sizes)
def test_normal_form_and_its_text_keep_the_value(text):
    normal = parsed(parse_size, text)
    expected = values_of(text, EVERYWHERE)
    if normal is None:
        assert set(expected) == {None}
        return
    for point, value, printed in zip(EVERYWHERE, expected, printed_values(normal, EVERYWHERE)):
        assert value is None or value == evaluate(normal, point) == printed


@given(strategies.sizes, strategies.small_sizes)
def test_substitution_keeps_the_value(text, inner):
    outer, replacement = parsed(parse_size, text), parsed(parse_size, inner)
    expected = values_of(f"(lambda a, b: {text})({inner}, b)", EVERYWHERE)
    if outer is None or replacement is None or set(expected) == {None}:
        return
    result = substitute(outer, {"a": replacement})
    assert all(value is None or value == evaluate(result, at) for at, value in zip(EVERYWHERE, expected))


@given(strategies.small_sizes, strategies.small_sizes, strategies.small_sizes)
def test_products_divide_and_factor(first, second, third):
    parts = [parsed(parse_size, text) for text in (first, second, third)]
    if None in parts or isinstance(whole := product(parts), int):
        return
    assert exact_quotient(whole, parts[0]) == product(parts[1:])
    scale, found = factors(whole)
    assert product([scale, *found]) is whole


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("2 * (a // 2) + a % 2", "a"),
        ("(a // 2) // 3", "a // 6"),
        ("(a % 4) % 2", "a % 2"),
        ("max(a, b)", "max(b, a)"),
        ("min(a, min(b, 4) + 1)", "min(5, b + 1, a)"),
        ("((h - 1) // 2 + 1 - 1) // 2 + 1", "(h + 3) // 4"),
        ("-(-a // 4)", "(a + 3) // 4"),
        ("(768 * a * b) // (12 * a)", "64 * b"),
        ("((h - 2) * (w - 2)) // (w - 2)", "h - 2"),
        ("((h - 2) * a) // ((h - 2) * b)", "a // b"),
        ("(6 * a + 4) // 2", "3 * a + 2"),
    ],
)
def test_identities_need_no_environment(left, right):
    assert size(left) is size(right)


def test_constants_are_plain_integers():
    a = symbol("a")
    assert [type(value) for value in (a - a, a * 0, (2 * a) % 2, a**0)] == [int] * 4
    assert (a < a + 1) is True


def test_sizes_have_no_truth_value():
    with pytest.raises(TypeError, match="no truth value"):
        bool(symbol("a"))
    with pytest.raises(TypeError, match="no truth value"):
        bool(symbol("a") > 1)


def test_helpers():
    a, b = symbol("a"), symbol("b")
    assert total([a, 2, b, a]) is size("2 * a + b + 2")
    assert evaluate(ceil_div(a, b), {"a": 7, "b": 2}) == 4
    assert free_symbols(a // b) == {"a", "b"} and free_symbols(3) == set()
    assert (symbol_name(a), symbol_name(a + 1), symbol_name(1)) == ("a", None, None)
    assert exact_quotient(a + 1, a) is None
    with pytest.raises(ZeroDivisionError):
        a // 0


@pytest.mark.parametrize(
    "grow",
    [lambda x: x * x, lambda x: x * 2**64, lambda x: x // symbol("b"), lambda x: x % 7 * x // 3],
    ids=["power", "bits", "nesting", "length"],
)
def test_a_runaway_size_is_a_limit(grow):
    value = symbol("a")
    with pytest.raises(Failure) as caught:
        for _ in range(100):
            value = grow(value)
    assert caught.value.finding.code.name == "limit"


def test_too_many_terms_is_a_limit():
    with pytest.raises(Failure, match="10,000 terms"):
        total(symbol(f"s{n}") for n in range(10_001))


def test_unused_sizes_are_freed(monkeypatch):
    monkeypatch.setattr(polynomials, "MEMO_ENTRIES", 100)
    gc.collect()
    before = len(polynomials._interned)
    for n in range(3000):
        (symbol(f"passing{n}") + 1) * 3 // 2
    gc.collect()
    assert len(polynomials._interned) < before + 1000
