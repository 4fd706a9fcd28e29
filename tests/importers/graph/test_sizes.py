"""Reading sympy's text."""

import pytest

from shapecli.importers.graph.sizes import evaluate, parse_size, solve_linear
from shapecli.importers.graph.syntax import Unreadable

S = "Symbol('s', positive=True, integer=True)"


@pytest.mark.parametrize(
    ("text", "value"),
    [
        (f"Add(Mul(Integer(3), {S}), Integer(-1))", 20),
        (f"FloorDiv(Pow({S}, Integer(2)), Integer(4))", 12),
        (f"TruncToInt(Mul(Float('1.5', precision=53), ToFloat({S})))", 10),
        (f"And(StrictLessThan({S}, Integer(8)), Not(Equality({S}, Integer(1))), true)", True),
        ("CeilToInt(IntTrueDiv(s, 3))", 3),
        ("-(((-s)//2))", 4),
        ("Max(4, Mod(s, 4), Min(s, 5))", 5),
        ("2 <= s < 7", False),
        ("s // (s - 7)", None),
        ("s ** 10 ** 9", None),
        ("other + 1", None),
    ],
)
def test_values_at_seven(text, value):
    assert evaluate(parse_size(text), {"s": 7}) == value


@pytest.mark.parametrize(
    "text", ["__import__('os')", "s.real", "lambda: 1", "s +", "s; s", "'s'", "Mod(s)", ""]
)
def test_anything_else_is_refused(text):
    with pytest.raises(Unreadable, match="cannot read the size"):
        parse_size(text)


def test_solving_for_the_symbol_of_a_derived_size():
    assert solve_linear(parse_size("3*k + 1"), 10) == {"k": 3}
    assert solve_linear(parse_size("3*k + 1"), 11) == {}
    assert solve_linear(parse_size("a + b"), 10) == {}
    assert solve_linear(parse_size("a + b"), 10, {"a": 4}) == {"b": 6}
