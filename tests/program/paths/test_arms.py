import pytest

from tests.program.paths.support import required, run

CACHE = {"inputs": 'k: "f32[b, p, 8]"', "symbols": "{}"}
FORGOT_TO_TRANSPOSE = """
if s == 1:
    {}
    out = (x @ k).sum(-1)
else:
    out = (x @ k.mT).sum(-1)
"""


@pytest.mark.parametrize("first", ["pass", "x = x[0]"], ids=["joined", "apart"])
def test_an_arm_that_works_at_one_size_only_is_a_warning(first):
    report = run(FORGOT_TO_TRANSPOSE.format(first) + ("" if first == "pass" else "z = x.dim()"), **CACHE)
    (found,) = report.diagnostics
    assert (found.code, found.severity, found.place.line) == ("narrowed", "warning", 6)
    assert found.message == "`p` is declared as a symbol, but it can only be 8 when s == 1"
    assert [(label.place.line, label.text) for label in found.labels] == [(4, "goes this way when s == 1")]
    assert found.witness["s"] == 1
    assert found.witness["p"] != 8


def test_an_assert_says_that_it_is_intended():
    report = run(FORGOT_TO_TRANSPOSE.format("assert p == 8"), **CACHE)
    assert (report.diagnostics, required(report)) == ((), [("p == 8 or s >= 2", "requires")])


def test_so_does_a_contract():
    assert run(FORGOT_TO_TRANSPOSE.format("pass"), "guards: [p == 8 or s >= 2]", **CACHE).diagnostics == ()


def test_a_guard_of_one_arm_has_sizes_that_fail():
    report = run("if s > 512:\n    x.view(b, s // 2, 16)\nout = x")
    (guard,) = report.required
    assert (report.diagnostics, guard.witness["s"]) == ((), 513)


def test_an_arm_that_leaves_a_symbol_many_values_is_no_warning():
    report = run("if s == 1:\n    k[:, 3]\nout = x", **CACHE)
    assert (report.diagnostics, required(report)) == ((), [("p >= 4 or s >= 2", "requires")])


def test_a_count_that_shapecli_fixed_is_not_laid_to_the_program():
    (found,) = run("out = nn.utils.rnn.pad_sequence([row for row in x])").diagnostics
    assert found.fix == "choose the size to check with `--set b=SIZE`, or in `symbols`"
    assert "other sizes may run too" in found.notes[0]
