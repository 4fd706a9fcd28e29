"""A failed `assert` shows what it compared."""

import pytest

from tests.ops.support import only_finding, run


@pytest.mark.parametrize(
    ("test", "note"),
    [
        ("x.shape == (b, s, heads)", "`x.shape` is torch.Size([b, s, 8]) and `(b, s, heads)` is (b, s, 4)"),
        ("x.size(2) == 4, 'narrow'", "`x.size(2)` is 8"),
        ("x.size(1) % 8 == 0", "`x.size(1) % 8` is s % 8"),
        ("x.ndim == 2 or not 1 < heads < len(x.shape) + 2", "`x.ndim` is 3 and `heads` is 4 and `len("),
    ],
)
def test_both_sides_are_shown(test, note):
    report = run(f"heads = 4\nassert {test}\nout = x", "symbols: {s: {hint: 12}}", x="f32[b, s, 8]")
    assert only_finding(report).notes[0].startswith(note)


def test_an_operand_runs_once():
    finding = only_finding(run("sizes = [1, 2]\nassert sizes.pop() == 1\nout = 0"))
    assert finding.notes == ("`sizes.pop()` is 2",)


def test_a_failure_within_an_operand_gets_no_such_note():
    assert only_finding(run("n = 1\nassert n == [][0]\nout = 0")).notes == ()
