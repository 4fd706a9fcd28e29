"""Annotations that a program's run meets."""

import pytest

from shapecli import infer
from tests.support import codes, guards, infer_text, write


def run(*lines, inputs="f32[b, d]", more=""):
    body = "".join(f"  {line}\n" for line in ("from jaxtyping import *", "T = torch.Tensor", *lines))
    return infer_text(f"inputs: {{x: '{inputs}'}}\n{more}\nbody: |\n{body}")


def test_an_argument_is_a_requirement_at_the_call():
    report = run('def f(y: Float[T, "n 4"]): return y', "f(x)")
    assert [(guard.expr, guard.place.source.strip()) for guard in report.guards] == [("d == 4", "f(x)")]


def test_an_argument_that_cannot_fit_blames_the_caller():
    (error,) = run('def f(y: Float[T, "n n"]): return y', "f(x)", inputs="f32[2, 3]").diagnostics
    assert (error.code, error.place.source.strip()) == ("contract", "f(x)")
    assert (error.notes, error.labels[0].text) == (
        ("dimension 1 is 3, but `n` is 2 in `y`",),
        "annotated here",
    )


@pytest.mark.parametrize(
    ("more", "body", "found", "needs"),
    [
        ("", "y[:, ::2].repeat(1, 2)", ["contract"], []),
        ("guards: [d % 2 == 0]", "y[:, ::2].repeat(1, 2)", [], ["d % 2 == 0"]),
        ("", "y.unflatten(1, (-1, 2)).flatten(1)", [], ["d % 2 == 0"]),
    ],
)
def test_a_result_must_hold_for_all_sizes_that_are_left(more, body, found, needs):
    report = run(f'def f(y: Float[T, "n m"]) -> Float[T, "n m"]: return {body}', "f(x)", more=more)
    assert (codes(report), guards(report)) == (found, needs)


def test_sizes_that_are_too_small_give_a_guard():
    report = run('y: Float[T, "_ 200"] = x[:, :200]')
    assert (codes(report), guards(report)) == ([], ["d >= 200"])


@pytest.mark.parametrize(("other", "found"), [("y * 2", []), ("y[1:]", ["contract"])])
def test_arms_that_are_joined_are_each_held_to_it(other, found):
    function = [
        'def f(y: Float[T, "n m"]) -> Float[T, "n m"]:',
        f"  z = {other} if y.sum() > 0 else y",
        "  return z",
    ]
    assert codes(run(*function, "f(x)", more="target: eager")) == found


def test_a_default_of_none_needs_no_optional():
    assert codes(run('def f(y: Float[T, "n"] = None): return y', "f()", "f(None)")) == []


def test_braces_read_the_arguments():
    lines = ["class A:", "  w = 4", '  def f(self, y: Float[T, "n {self.w}+1"]): return y', "A().f(x)"]
    assert guards(run(*lines)) == ["d == 5"]


@pytest.mark.parametrize("axes", ["a,b", "*a *b", "a# b", "a *4", "a ...b", "a b+"])
def test_what_jaxtyping_refuses_is_an_error(axes):
    (error,) = run(f'y: Float[T, "{axes}"] = x').diagnostics
    assert "is not valid" in error.message


@pytest.mark.parametrize("annotation", ['Float[T, f"{b} d"]', 'Float[Array, "n"]'])
def test_what_cannot_be_compared_is_listed(annotation):
    report = run(f"y: {annotation} = x")
    assert (codes(report), [entry.reason for entry in report.unchecked]) == ([], ["unread-annotation"])


@pytest.mark.parametrize(
    "header",
    [
        "from kinds import Rows",
        "from kinds import *",
        "if 0:\n  import jaxtyping as j, torch\nRows = \"j.Float[torch.Tensor, 'n d']\"",
    ],
)
def test_aliases_are_followed(tmp_path, header):
    write(tmp_path / "kinds.py", "import jaxtyping as jt, torch\nRows = jt.Float[torch.Tensor, 'n d']")
    (tmp_path / "model.py").write_text(f"{header}\ndef f(x: Rows) -> Rows:\n  return x.T\n")
    program = write(tmp_path / "p.yaml", "inputs: {x: 'f32[a, b]'}\nbody: from model import f; f(x)")
    assert codes(infer(program)) == ["contract"]
