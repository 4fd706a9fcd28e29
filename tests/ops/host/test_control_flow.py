import pytest

from tests.ops.support import run
from tests.support import codes, guards, shapes


def cond(true, false, pred="x.sum() > 0"):
    return run(f"out = torch.cond({pred}, lambda t: {true}, lambda t: {false}, (x,))", x="f32[n, 6]")


def test_equal_sizes_stay_and_others_become_a_symbol_between_them():
    report = cond("t[:, :2].clone()", "t[:, :5].clone()")
    size = report.symbols[report.outputs["out"].shape[1]]
    assert report.outputs["out"].shape[0] == "n" and (size.min, size.max, size.fate) == (2, 5, "bound")


@pytest.mark.parametrize(
    ("false", "code"),
    [("t.long()", "dtype-mismatch"), ("t.sum(0)", "shape-mismatch"), ("(t + 1, t + 2)", "invalid-argument"),
     ("t @ torch.ones(5)", "shape-mismatch")],
)  # fmt: skip
def test_both_branches_are_checked_and_must_agree(false, code):
    assert codes(cond("t + 1", false)) == [code]


def test_a_condition_on_sizes_adds_no_guard_and_holds_within_its_branch():
    report = cond("t[4] + 1", "t[0] + 1", pred="n > 4")
    assert (shapes(report), guards(report)) == ({"out": "f32[6]"}, [])


@pytest.mark.parametrize(
    "branch", ["lambda t: t", "lambda t: t.view(-1)", "lambda t: x", "lambda t: t.add_(1).clone()"]
)
def test_with_gradients_a_branch_neither_returns_nor_writes_what_it_is_given(branch):
    call = f"out = torch.cond(x.sum() > 0, {branch}, lambda t: t + 1, (x,))"
    assert codes(run(call, x="f32[n]")) == []
    assert codes(run(f"with torch.enable_grad(): {call}", x="f32[n]")) == ["invalid-argument"]
