import math

import pytest

from tests.ops.support import run
from tests.support import codes, guards


@pytest.mark.parametrize(
    "expression",
    [
        "n // 3 + n % 3 - (-n) // 2",
        "int(n / 2) + math.ceil(n / 3) + math.floor(n * 1.3)",
        "max(n, 4) - min(n, 7) + abs(5 - n)",
        "(n << 2) + (n >> 1) + (n & 3) + ~n",
        "n ** 2 + int(n ** 0.5) + round(n / 4)",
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
        "out = len([0 for _ in range(n)]), len(x.split(4))",
        "symbols: {n: {hint: 3}, m: {hint: 10}}",
        x="f32[m]",
    )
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
    assert guards(
        run("out = x\nwhile len(out) > 1:\n    out = out[::2]", "symbols: {n: {hint: 40}}", x="f32[n]")
    ) == ["33 <= n <= 64"]
