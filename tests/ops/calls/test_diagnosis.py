import textwrap

import pytest

from tests.ops.support import only_finding, run
from tests.support import shapes


def test_each_disagreeing_size_is_traced_to_where_it_first_appeared():
    body = """
        wide = x.repeat(1, 2)
        h = wide.relu()
        out = h @ w
    """
    finding = only_finding(run(body, x="f32[n, 5]", w="f32[7, 3]"))
    assert {(label.place.line, label.text) for label in finding.labels} == {
        (3, "size 10 comes from here"),
        (1, "size 7 comes from here"),
    }
    assert "h: f32[n, 10], w: f32[7, 3]" in finding.notes[0]


def test_a_need_that_is_false_at_the_hints_says_which_sizes_would_work():
    finding = only_finding(run("out = x.view(-1, 4)", "symbols: {n: {hint: 6}}", x="f32[n]"))
    notes = " ".join(finding.notes)
    assert "n = 6" in notes and "would work" in notes and "n % 4 == 0" in notes


def test_a_check_that_contradicts_an_earlier_one_points_at_both():
    finding = only_finding(run("out = i.item()\ntorch._check(out > 3)\ntorch._check(out < 2)", i="i32[]"))
    assert (finding.code, finding.place.line, finding.labels[0].place.line) == ("invalid-argument", 5, 4)


def test_a_data_dependent_choice_names_the_maker_and_a_check_that_settles_it():
    body = "rows = x[mask]\n{}\nout = 1 if rows.shape[0] > 2 else 2"
    finding = only_finding(run(body.format(""), x="f32[8]", mask="bool[8]"))
    assert (finding.code, finding.place.line, finding.labels[0].place.line) == ("data-dependent", 5, 3)
    check = finding.fix.split("`")[1]
    assert shapes(run(body.format(check), x="f32[8]", mask="bool[8]")) == {"out": "1"}


@pytest.mark.parametrize(
    "call", ["torch.ops.my.op(x, [1, 2], scale=0.5)", "torch.frobnicate(x, None)", "x.frob(2)"]
)
def test_the_skeleton_for_an_unknown_op_works_when_pasted(call):
    finding = only_finding(run(f"out = {call}", x="f32[n]"))
    assert finding.code == "unknown-op" and "f32[n]" in finding.notes[0]
    skeleton = textwrap.dedent(finding.fix.partition("\n")[2])
    assert shapes(run(f"out = {call}", skeleton, x="f32[n]")) == {"out": "f32[n]"}


@pytest.mark.parametrize(
    ("arguments", "declared"),
    [("x=x", "Tensor x"), ("3, x=x", "SymInt arg0, Tensor x"), ("x, [1, n]", "Tensor x, SymInt[] arg1")],
)
def test_the_skeleton_declares_keywords_and_lists_of_sizes(arguments, declared):
    fix = only_finding(run(f"out = torch.ops.my.op({arguments})", x="f32[n]")).fix
    assert f"my::op({declared}) -> Tensor" in fix and "x.new_empty(x.shape)" in fix


def test_several_sizes_of_one_tensor_share_a_label():
    finding = only_finding(run("out = x.view(b, s, 65)", x="f32[b, s, 64]"))
    assert [label.text for label in finding.labels] == ["sizes b, s and 64 come from here"]


def test_a_misspelt_op_gets_a_suggestion():
    assert "did you mean `Tensor.reshape`?" in only_finding(run("out = x.reshap(-1)", x="f32[n]")).notes


def test_bad_arguments_show_the_nearest_overload():
    finding = only_finding(run("out = x.transpose(0, 'last')", x="f32[n, n]"))
    assert finding.code == "invalid-argument" and "`dim1` must be int, not str" in finding.message


@pytest.mark.parametrize("index", ["(i + 1).item()", "i + 1"])
def test_a_fix_for_a_value_without_a_name_says_to_give_it_one(index):
    finding = only_finding(run(f"out = x[{index}] = torch.ones(4)", x="f32[8, 4]", i="i32[]"))
    assert finding.fix == (
        f"add `n = (i + 1).item()` and `torch._check(n >= 0)` before this line, and write `n` for `{index}`"
    )
    mended = "n = (i + 1).item()\ntorch._check(n >= 0)\nout = x[n] = torch.ones(4)"
    assert not run(mended, x="f32[8, 4]", i="i32[]").diagnostics


@pytest.mark.parametrize("test", ["all(i)", "any(i)", "max(i)"])
def test_a_fix_does_not_take_a_builtin_for_the_elements_that_it_reads(test):
    finding = only_finding(run(f"out = 1 if {test} else 2", i="bool[2]"))
    assert f"{test}.item()" not in finding.fix


def test_a_misspelt_layer_gets_a_suggestion_in_place_of_a_skeleton():
    finding = only_finding(run("out = nn.Lineer(3, 4)"))
    assert (finding.code, finding.fix) == ("unknown-op", "did you mean `torch.nn.Linear`?")


def likely_causes(first, last):
    finding = next(
        finding
        for finding in run(f"{first}\ny = x.relu()\n{last}", x="f32[b, s, 8]", mask="f32[b, s]").diagnostics
        if finding.severity == "error"
    )
    return [(label.place.line, label.text) for label in finding.labels if "likely" in label.text]


@pytest.mark.parametrize(
    "last",
    [
        "out = y[:, 1:] + y",
        "out = torch.cat([y, y], 1) + y",
        "torch._check(b <= 8)\nassert s >= 16\nout = y",
        "out = y + torch.zeros(128, 8) + torch.zeros(4, 1, 8)",
    ],
)
def test_the_op_that_made_two_symbols_equal_is_the_likely_cause_of_a_later_error(last):
    (label,) = likely_causes("scores = x @ x.mT + mask", last)
    assert label == (3, "the likely cause: this made `b` and `s` equal")


def test_an_equality_is_not_blamed_if_it_was_stated_or_the_error_is_about_other_sizes():
    assert likely_causes("torch._check(b == s)", "out = y[:, 1:] + y") == []
    assert likely_causes("scores = x @ x.mT + mask", "out = y @ torch.zeros(4, 4)") == []
