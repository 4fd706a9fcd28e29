import math

import pytest

from tests.ops.support import run
from tests.support import codes, guards, shapes


@pytest.mark.parametrize(
    "expression",
    [
        "n // 3 + n % 3 - (-n) // 2",
        "int(n / 2) + math.ceil(n / 3) + math.floor(n * 1.3)",
        "max(n, 4) - min(n, 7) + abs(5 - n)",
        "(n << 2) + (n >> 1) + (n & 3) + ~n",
        "((n + 7) & ~7) + (0b10110 & n) + ((n - 20) | 5) * (n ^ -6) + (n & 0)",
        "int(100 / (n * 0.3)) + int(9 / math.sqrt(n / 3)) + int(math.log(n / 7 + 1e-3) + 5 / (n**0.5 + 0.1))",
        "n ** 2 + int(n ** 0.5) + int(math.pow(n, 3)) + round(n / 4)",
        "sum(divmod(n, 4)) + math.prod([n, 2, n])",
    ],
)
def test_arithmetic_on_a_size_is_pythons_own_and_needs_no_guard(expression):
    report = run(f"out = {expression}", x="f32[n]")
    assert guards(report) == []
    for n in range(1, 40):
        names = {"n": n, "math": math}
        assert eval(str(report.outputs["out"]), names) == eval(expression, names)


def test_a_symbolic_divisor_must_not_be_0():
    assert guards(run("out = 12 // (n - 3)", x="f32[n]")) == ["n != 3"]
    assert codes(run("out = n // 0", x="f32[n]")) == ["invalid-argument"]


def test_a_count_that_must_be_concrete_is_taken_at_the_hints():
    report = run(
        "out = len([0] * n), len(list(x.split(4)))",
        "symbols: {n: {hint: 3}, m: {hint: 10}}",
        x="f32[m]",
    )
    assert [entry.reason for entry in report.unchecked] == ["one-count", "one-count"]
    assert (str(report.outputs["out"]), guards(report)) == ("[3, 3]", ["n == 3", "9 <= m <= 12"])


def test_sizes_and_tensors_have_their_python_types():
    body = """
        assert isinstance(n, int) and isinstance(n / 2, float) and type(n > 1) is bool
        assert isinstance(x, torch.Tensor) and isinstance(x.shape[1:], torch.Size)
        assert not isinstance((1, 2), torch.Size) and not hasattr(x, "logits") and hasattr(x, "view")
        out = x.shape.numel()
    """
    assert run(body, x="f32[n, 2]").diagnostics == ()


def test_the_integer_root_of_a_square_needs_no_guard():
    report = run("out = math.isqrt(16 * n * n)", x="f32[n]")
    assert (report.outputs["out"].value, guards(report)) == ("4 * n", [])


def test_the_tests_of_one_loop_give_one_range():
    body = "out = 0\nwhile len(x) > 1:\n    x, out = x[::2], out + 1"
    report = run(body, "symbols: {n: {hint: 40, max: 100}}", x="f32[n]")
    assert guards(report) == ["33 <= n <= 64"]


@pytest.mark.parametrize(
    "expression",
    [
        "2.0 / float(n - 1)",
        "1 / ((n - 3) / 2)",
        "1 % ((n - 2) * 0.37)",
        "1 / math.sqrt(n)",
        "1 / math.log(n + 1)",
        "n ** -0.5",
        "(n - 4) ** -2",
        "math.pow(n, -1)",
        "math.sqrt(n - 5)",
        "math.log(n)",
        "math.log(8, n)",
        "math.log2(n / 3 - 1)",
        "math.acos(n / 8)",
    ],
)
def test_float_arithmetic_is_guarded_exactly_where_python_raises(expression):
    report = run(f"out = {expression}", "symbols: {n: {min: 0}}", x="f32[n]")
    assert report.ok
    for n in range(12):
        names = {"n": n, "math": math}
        if all(eval(guard, names) for guard in guards(report)):
            assert isinstance(eval(expression, names), float)
        else:
            with pytest.raises((ZeroDivisionError, ValueError)):
                eval(expression, names)


def test_a_root_that_never_exists_is_an_error_with_its_reason():
    (finding,) = run("out = math.sqrt(-n)", x="f32[n]").diagnostics
    assert (finding.code, finding.message) == (
        "invalid-argument",
        "math.sqrt takes only a number >= 0, not -n",
    )
    assert "no sizes in range" in finding.notes[0]


@pytest.mark.parametrize(
    ("expression", "result"),
    [
        ("math.isnan(n), math.isinf(n / 2), math.isfinite(n)", "[False, False, True]"),
        ("math.isclose(x.sum().item(), 1)", "u1 == 1"),
        ("math.isnan(x.sum().item())", "u1 == 1"),
        ("int(math.fabs(-n)) == n.real == n.__index__()", "True"),
    ],
)
def test_questions_about_numbers_have_their_python_types(expression, result):
    assert shapes(run(f"out = {expression}", x="f32[n]")) == {"out": result}


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        ("F.dropout(x, 2 / n)", ["n >= 2"]),
        ("F.dropout(x, 1 / n)", []),
        ("F.dropout(x, x.sum().item())", []),
        ("torch.normal(x, n - 2.0)", ["n >= 2"]),
        ("torch.normal(x, n ** -0.5), x.half().masked_fill(x > 0, 1 / n)", []),
        ("x.byte().fill_(50 * n)", ["n <= 5"]),
        ("x.int().fill_(50 * n)", []),
    ],
)
def test_an_op_checks_a_number_made_of_sizes(call, expected):
    report = run(f"out = {call}", x="f32[n]")
    assert report.ok and guards(report) == expected


def test_a_shape_is_called_a_size_in_messages():
    assert "for a Size of length 1" in run("out = x.shape[3]", x="f32[n]").diagnostics[0].message


@pytest.mark.parametrize(
    "use",
    [
        "len(str(n))",
        "f'{n}' == '64'",
        "int(f'{n}')",
        "{'k64': 1}.get(f'k{n}')",
        "'%s' % n in ('4', '8')",
        "'6' in str(n)",
        "len(repr(nn.Linear(3, 4)))",
    ],
)
def test_nothing_is_decided_by_text_that_is_not_exactly_pythons(use):
    assert codes(run(f"out = {use}", x="f32[n]")) == ["unsupported"]


def test_a_message_shows_the_formula_of_a_size():
    (finding,) = run("out = 1\nraise ValueError(f'got {n + 1} in {x.shape}')", x="f32[n]").diagnostics
    assert finding.message == "ValueError: got n + 1 in torch.Size([n])"


@pytest.mark.parametrize(
    "claim",
    [
        "type(max(n, 0.5)) is int and type(min(n, 0.5)) is float and type(max(n, True)) is int",
        "~(n > 0) == -2 and not isinstance(n, torch.SymInt)",
        "isinstance(x.shape[:1] * 2, torch.Size) and isinstance(2 * x.shape, torch.Size)",
        "f'layer{n}.weight'.startswith('layer') and f'{n}px'.endswith('px') and not f'a{n}'.startswith('b')",
        "not any(seen.append(k) or k < n for k in (0, 1)) or seen == [0]",
    ],
)
def test_a_size_is_an_int_like_any_other(claim):
    report = run(f"seen = []\nout = bool({claim})", x="f32[n]")
    assert (report.outputs["out"].value, guards(report)) == (True, [])


def test_the_greater_of_an_int_and_a_float_is_a_branch_unless_its_type_is_lost():
    assert shapes(run("out = torch.full([1], max(n + 3, 2.5))", x="f32[n]")) == {"out": "i64[1]"}
    assert guards(run("out = torch.full([1], max(n, 2.5))", x="f32[n]")) == ["n >= 3"]
    report = run("out = int(2 * max(n / 4, 1)), x / max(n, 2.5)", x="f32[n]")
    assert (guards(report), report.unchecked) == ([], ())


@pytest.mark.parametrize(
    "expression",
    ["str(n).endswith('n')", "str(n)[0] == '1'", "f'{n}x{n}'.split('x')[1] == '4'", "str(n / 2).isdigit()"],
)
def test_the_text_of_a_size_decides_nothing(expression):
    assert codes(run(f"out = {expression}", x="f32[n]")) == ["unsupported"]


@pytest.mark.parametrize("field", ["x:.3f", "n / 2:d", "n:s"])
def test_a_format_must_suit_its_value(field):
    assert codes(run(f"out = len([f'{{{field}}}'])", x="f32[n]")) == ["invalid-argument"]
