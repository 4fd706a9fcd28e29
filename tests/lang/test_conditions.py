"""Symbolic values are joined into one condition wherever Python's meaning allows, and decided only once."""

import pytest

from tests.lang.support import run


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("(a, 3, b) == (6, 3, b)", "(a == 6)"),
        ("[a, b] == [b, 4]", "((a == b) & (b == 4))"),
        ("(a, b) != (6, 4)", "~((a == 6) & (b == 4))"),
        ("(a, 1) == (6, 2)", "False"),
        ("a in (1, 6)", "((1 == a) | (6 == a))"),
        ("a not in {1: 0}", "~(1 == a)"),
        ("a in range(2, 9)", "((a >= 2) & (a < 9))"),
        ("0 <= b < a", "((0 <= b) & (b < a))"),
        ("not a > b", "~(a > b)"),
        ("all(n > 1 for n in (a, 2, b))", "((a > 1) & (b > 1))"),
        ("any([a == 1, True])", "True"),
        ("bool(a)", "(a != 0)"),
        ("max(a, 2, b), min([1, a])", "(max(max(a, 2), b), min(1, a))"),
        ("sum([a, b]), divmod(a, 2)", "(((0 + a) + b), ((a // 2), (a % 2)))"),
        ("f'{a:>4} {[b]}', '%d' % a", "('a [b]', 'a')"),
        ("(a > 1) is False", "~(a > 1)"),
    ],
)
def test_builds_a_term_without_deciding(text, expected):
    result = run(f"show(({text}))")
    assert (result.shown, result.host.decided, result.findings) == ([expected], [], [])


@pytest.mark.parametrize(
    ("text", "decided", "expected"),
    [
        ("1 if a > 1 and b > 9 else 2", ["((a > 1) & (b > 9))"], "2"),
        ("1 if not (a == 1 or b == 1) else 2", ["~((a == 1) | (b == 1))"], "1"),
        ("1 if a > 9 and abs(1 // 0) else 2", ["(a > 9)"], "2"),
        ("1 if a > 9 and [][0] else 2", ["(a > 9)"], "2"),
        ("a or b", ["a"], "a"),
        ("list(range(b))", ["b == 4"], "[0, 1, 2, 3]"),
        ("[0] * b", ["b == 4"], "[0, 0, 0, 0]"),
        ("{(6, 1): 'six'}[a, 1]", ["a == 6"], "'six'"),
        ("(b, 6).index(a)", ["(b == a)", "(6 == a)"], "1"),
        ("sorted([a, b])", ["(b < a)"], "[b, a]"),
    ],
)
def test_asks_the_host_where_an_answer_is_needed(text, decided, expected):
    result = run(f"show({text})")
    assert (result.shown, result.host.decided, result.findings) == ([expected], decided, [])


def test_an_assertion_requires_the_whole_condition():
    result = run("assert a % 2 == 0 and (b == 1 or abs(-b if False else 4) == b), missing_name")
    assert result.host.required == ["(((a % 2) == 0) & ((b == 1) | (4 == b)))"]
    assert (result.host.decided, result.findings) == ([], [])


@pytest.mark.parametrize(
    "call",
    [
        "check({})",
        "check({}, 'message')",
        "check({}, message='text')",
        "other = check; other({})",
        "class Holder: any_name = check\nHolder.any_name({})",
        "[check][0]({})",
    ],
)
def test_a_check_of_the_host_gets_one_condition_however_it_is_reached(call):
    result = run(call.format("not (a > 9 and (b == 1 or len([]) < b))"))
    assert result.host.required == ["~((a > 9) & ((b == 1) | (0 < b)))"]
    assert (result.host.decided, result.findings) == ([], [])


def test_one_call_site_serves_a_check_and_a_plain_function():
    result = run("for function in (check, show): function(a or b)")
    assert (result.host.required, result.shown) == (["((a != 0) | (b != 0))"], ["a"])


def test_nested_calls_with_compound_arguments_compile_in_linear_time():
    result = run("same = lambda value: value\nshow(" + "same(None or " * 40 + "8" + ")" * 41)
    assert (result.shown, result.findings) == (["8"], [])


def test_an_operand_that_python_reaches_does_fail():
    assert run("x = 1 if a > 1 and [][0] else 2").finding.message.startswith("IndexError")


def test_a_failed_assertion_gives_its_message_or_its_text():
    assert run("assert a == 1, f'got {a}'").finding.message == "AssertionError: got a"
    assert run("assert 1 > 2").finding.message == "AssertionError: `1 > 2` does not hold"


def test_a_cache_does_not_pin_a_size():
    result = run("""
        import functools
        double = functools.cache(lambda n: [n * 2])
        show(double(a), double(a) is double(a), double(b))
    """)
    assert (result.shown, result.host.decided) == (["[(a * 2)] True [(b * 2)]"], ["(b == a)"])


@pytest.mark.parametrize("text", ["{'size_6': 1}[f'size_{a}']", "class C: n6 = 1\ngetattr(C, 'n' + str(a))"])
def test_a_name_made_from_a_symbolic_size_is_not_called_missing(text):
    assert run(text).finding.code.name == "unsupported"
