import ast

import pytest

from shapecli.optools.verify.reach import OutOfReach
from shapecli.optools.verify.walking import Walker


def value_of(text):
    return Walker({"a": 7, "items": [1, 2, 3]}, getattr).visit(ast.parse(text, mode="eval").body)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("-a // 2 + a % 4 * 2 ** 3", 20),
        ("(1 < a <= 7, 9 < a < missing, a not in items)", (True, False, True)),
        ("0 or a and None", None),
        ("[*items[::-1], items[0]]", [3, 2, 1, 1]),
        ("(x := a + 1) * x", 64),
        ("sorted(items, key=lambda n: -n, reverse=True)", [1, 2, 3]),
        ("sum(n * m for n in items if n > 1 for m in range(n))", 11),
        ("a.bit_length() if items else missing", 3),
    ],
)
def test_expressions_mean_what_they_do_in_python(text, value):
    assert value_of(text) == value


@pytest.mark.parametrize(
    "text", ["open('file')", "getattr(a, 'real')", "f'{a}'", "max(**items)", "lambda *n: n"]
)
def test_all_else_is_refused(text):
    with pytest.raises(OutOfReach):
        value_of(text)
