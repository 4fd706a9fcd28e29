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
