"""PyTorch 2.13 refuses `mark_dynamic` and a named `Dim` wherever these expect a warning."""

import pytest

from tests.program.paths.support import run

SYMBOLS = "{b: {hint: 7}, s: {min: 1, max: 64, hint: 7}}"
ALIKE = "out = x.neg() if {} else x.abs()"
APART = "out = x[0] if {} else x"


def warnings(body, top="", symbols=SYMBOLS):
    report = run(body, top, symbols)
    assert report.ok
    return [found.message for found in report.diagnostics]


@pytest.mark.parametrize("body", [ALIKE, APART], ids=["joined", "apart"])
@pytest.mark.parametrize(
    ("test", "loss"),
    [
        ("s == 7", "`s` is declared as a symbol, but it can only be 7"),
        ("s != 7", "`s` is declared as a symbol, but it can only be 7"),
        ("s > 32", "`s` is declared with max 64, but it can be at most 32"),
        ("s == b", "`b` and `s` are declared apart, but they must be equal"),
        ("s == 9", None),
        ("s > 1", None),
        ("s % 8", None),
        ("b > 32", None),
    ],
)
def test_the_hints_arm_narrows_what_a_trace_holds_for(body, test, loss):
    assert warnings(body.format(test)) == [f"{loss} once traced"] * bool(loss)


def test_the_program_itself_keeps_all_its_sizes():
    report = run(ALIKE.format("s == 7"), symbols=SYMBOLS)
    assert (report.guards, report.path_count, str(report.outputs["out"])) == ((), 2, "f32[b, s, 8]")


@pytest.mark.parametrize("top", ["target: eager", "guards: [s == 7]"])
def test_nothing_is_said_without_a_tracer_or_if_it_is_intended(top):
    assert warnings(ALIKE.format("s == 7"), top) == []


def test_a_branch_off_the_hints_path_does_not_count():
    assert warnings("out = x\nif b > 32:\n    " + ALIKE.format("s == 7")) == []


def test_the_choice_of_an_op_does_not_count():
    assert warnings("out = x.squeeze(1)", symbols="{s: {hint: 1}}") == []


def test_a_requirement_is_not_said_again():
    assert warnings("if s != 7:\n    raise ValueError\nout = x") == [
        "`s` is declared as a symbol, but it can only be 7"
    ]
