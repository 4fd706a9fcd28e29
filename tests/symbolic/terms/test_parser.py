import pytest

from shapecli.findings import Failure
from shapecli.symbolic import parse_condition, parse_size, symbol

NAMES = {"seq": symbol("seq"), "d": 768}


def test_names_come_from_a_table_or_a_function():
    assert parse_size(" 3 * d ", NAMES) == 2304
    assert parse_size("rows + 1", symbol) is symbol("rows") + 1
    assert parse_condition("not 1 <= d < 4", NAMES) is True


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("seq +", "invalid syntax"),
        ("seq / 2", "not a whole number"),
        ("seq // 0", "divides by zero"),
        ("sq", "no symbol `sq`"),
        ("if", "keyword"),
        ("__import__('os')", "only integers"),
        ("open(seq)", "may be called"),
        ("seq.real", "only integers"),
        ("True", "only integers"),
        ("math.floor(math.inf)", "infinity"),
    ],
)
def test_bad_text_says_why(text, cause):
    with pytest.raises(Failure, match=cause) as caught:
        parse_size(text, NAMES)
    assert caught.value.finding.code.name == "invalid-program"


def test_a_misspelt_name_gets_a_suggestion():
    with pytest.raises(Failure) as caught:
        parse_size("2 * sq", NAMES)
    assert caught.value.finding.fix == "did you mean `seq`?"


def test_a_size_is_no_condition():
    with pytest.raises(Failure, match="expected a comparison"):
        parse_condition("seq % 2", NAMES)


@pytest.mark.parametrize(
    "text", ["9 ** 9 ** 9", "seq ** 1000", "-" * 20_000 + "1", "1+" * 200_000 + "1"], ids=len
)
def test_huge_text_is_a_limit(text):
    with pytest.raises(Failure) as caught:
        parse_size(text, NAMES)
    assert caught.value.finding.code.name == "limit"
