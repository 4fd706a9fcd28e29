"""Inferred shapes against recorded ones."""

import pytest

from shapecli.importers import import_program
from shapecli.importers.verification import verify
from tests.importers.helpers import FIXTURES, printed

X = 'x: "f32[s0, 4]"'


def verdict_of(path, **options):
    return verify(import_program(str(path), **options), "out.yaml")


def verdict_for(folder, body, **options):
    return verdict_of(printed(folder, X, body), **options)


@pytest.mark.parametrize(
    "fixture",
    ["pairs.pt2", "pairs.colour.txt", "arguments.pt2", "writes.pt2", "regions.pt2", "regions.program.txt",
     "kinds.pt2", "unbacked.pt2", "branch.pt2", "compiled.log.txt"],
)  # fmt: skip
def test_real_graphs_agree(fixture):
    verdict = verdict_of(FIXTURES / fixture)
    in_branches = 2 if fixture.startswith("regions") else 0
    assert (verdict.problem, verdict.uncompared) == (None, in_branches)
    assert verdict.agreeing > 0


def test_the_first_difference_is_shown_in_the_users_names(tmp_path):
    body = 'a: "f32[s0, 4]" = x * 2\nb: "f32[s0 + 1, 4]" = a * 2\nc: "f32[9]" = b * 2\nreturn (c,)'
    verdict = verdict_for(tmp_path, body, renames={"s0": "rows"})
    assert verdict.agreeing == 1
    assert verdict.problem.message == "`b` is inferred as f32[rows, 4], but recorded as f32[rows + 1, 4]"
    assert verdict.problem.place.source.strip() == "b = a * 2"
    assert verdict.problem.notes[0].startswith("at rows = ")


@pytest.mark.parametrize(
    ("recorded", "code"),
    [
        ("f64[s0, 4]", "dtype-mismatch"),
        ("f32[s0]", "shape-mismatch"),
        ("f32[Min(s0, 9), 4]", "shape-mismatch"),
    ],
)
def test_differences(tmp_path, recorded, code):
    assert verdict_for(tmp_path, f'y: "{recorded}" = x * 2\nreturn (y,)').problem.code == code


def test_formulas_that_agree_under_the_guards(tmp_path):
    body = """
        n: "Sym(s0)" = torch.ops.aten.sym_size.int(x, 0)
        y: "f32[(s0//2), 4*((s0//((s0//2))))]" = x.view(n // 2, 8)
        return (y,)
    """
    assert verdict_for(tmp_path, body) == (1, 0, None)


def test_unbacked_symbols_are_matched_by_where_they_appear(tmp_path):
    body = 'a: "i64[u7, 2]" = x.nonzero()\nb: "i64[{}, 2]" = a * 2\nreturn (b,)'
    assert verdict_for(tmp_path, body.format("u7")) == (2, 0, None)
    assert verdict_for(tmp_path, body.format("2*u7")).problem.code == "shape-mismatch"


def test_a_size_that_cannot_be_read_is_counted(tmp_path):
    assert verdict_for(tmp_path, 'y: "f32[Mystery(s0), 4]" = x * 2\nreturn (y,)') == (0, 1, None)


def test_an_op_without_a_rule_is_named():
    problem = verdict_of(FIXTURES / "custom.pt2").problem
    assert (problem.code, "bump" in problem.message) == ("unknown-op", True)
