"""The operands, formats and exit statuses of `diff-envs`."""

import json
import shutil

import pytest

from tests.compare.programs import comparisons, program
from tests.support import ROOT, run_cli, write


@pytest.fixture(autouse=True)
def samples(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "samples/diff", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def save(path, name="saved.json", change=lambda report: None):
    report = json.loads(run_cli("infer", "--format", "json", path).stdout)
    change(report)
    with open(name, "w") as file:
        json.dump(report, file)
    return name


def test_shared_keeps_symbols_and_fresh_splits_them():
    assert run_cli("diff-envs", "pair.yaml", "pair.yaml@shared").exit_code == 0
    result = run_cli("diff-envs", "pair.yaml@shared", "pair.yaml@fresh")
    assert result.exit_code == 1
    assert "`n` became two symbols, `x_0` and `y_0`" in result.stdout


def test_a_split_differs_even_if_a_guard_undoes_it(tmp_path):
    write(tmp_path / "sum.yaml", program("z = x + y", inputs='x: "f32[n, 8]", y: "f32[n, 8]"', outputs="z"))
    result = run_cli("diff-envs", "sum.yaml@shared", "sum.yaml@fresh")
    assert result.exit_code == 1
    assert "`n` became two symbols, `x_0` and `y_0`, which guards make equal again" in result.stdout


def test_a_symbol_of_its_own_is_only_reallocated():
    result = run_cli("diff-envs", "before.yaml", "before.yaml@fresh")
    assert result.exit_code == 0 and "`seq` was reallocated as `x_1`" in result.stdout


def test_one_operand_meets_each_of_its_environments():
    status, found = comparisons("serving.yaml")
    assert status == 1
    assert [(c["right"], c["relation"]) for c in found] == [
        ("serving.yaml@shared", "same"),
        ("serving.yaml@fresh", "same"),
        ("serving.yaml@serve", "incomparable"),
    ]


def test_a_saved_report_stands_for_its_program():
    assert comparisons(save("after.yaml"), "after.yaml")[0] == 0
    status, (found,) = comparisons("before.yaml", "saved.json")
    (witness,) = found["witnesses"]
    assert (status, found["relation"], witness["ran"], witness["line"]) == (1, "stricter", False, 7)


def test_a_file_name_may_hold_the_separators(tmp_path):
    write(tmp_path / "v1:net@old.yaml", program())
    assert comparisons("v1:net@old.yaml", "v1:net@old.yaml@shared")[0] == 0


def test_markdown_is_a_comment_with_a_table():
    result = run_cli("diff-envs", "--format", "markdown", "before.yaml", "after.yaml")
    assert result.exit_code == 1
    assert "**stricter**" in result.stdout
    assert "| guard | gained the guard steps % 2 == 0 | `after.yaml:7` |" in result.stdout


def test_markdown_does_not_obey_text_from_a_file(tmp_path):
    write(
        tmp_path / "loud.yaml", program("raise ValueError('<img src=x> @team | [a](b) \\x1b')", "a, b, 768")
    )
    text = run_cli("diff-envs", "--format", "markdown", "before.yaml", "loud.yaml").stdout
    assert r"\<img src=x\> @&#8203;team \| \[a\](b)" in text and "\x1b" not in text


def newer(report):
    report["version"] = 2


def without_guards(report):
    del report["guards"]


def with_code(report):
    report["guards"][0]["expr"] = "open('x') == 1"


def with_wrong_type(report):
    report["inputs"]["x"]["shape"] = [[1]]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (newer, "has version 2"),
        (without_guards, "lacks 'guards'"),
        (with_code, "damaged"),
        (with_wrong_type, "wrong type"),
    ],
)
def test_a_report_that_cannot_be_read(change, cause):
    result = run_cli("diff-envs", save("after.yaml", change=change), "after.yaml")
    assert result.exit_code == 2 and cause in result.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["absent.yaml", "after.yaml"], "cannot read absent.yaml"),
        (["serving.yaml@srve"], "did you mean `serve`?"),
        (["loop.yaml", "after.yaml"], "loop.yaml"),
        (["saved.json"], "a saved report has no environments"),
        (["saved.json@fresh", "after.yaml"], "has no environments"),
        (["two.json", "after.yaml"], "more than one report"),
        (["a", "b", "c"], "at most two operands"),
        (["--base", "HEAD", "after.yaml"], "--base takes no operand"),
    ],
)
def test_trouble_exits_with_2_and_the_cause(tmp_path, arguments, cause):
    save("after.yaml")
    write(tmp_path / "two.json", run_cli("infer", "--format", "json", "before.yaml", "after.yaml").stdout)
    write(tmp_path / "loop.yaml", program(inputs="x: {from: loop.yaml, output: x}"))
    result = run_cli("diff-envs", *arguments)
    assert (result.exit_code, result.stdout) == (2, "") and cause in result.stderr


def test_trouble_is_in_the_json_too():
    result = run_cli("diff-envs", "--format", "json", "absent.yaml", "after.yaml")
    data = json.loads(result.stdout)
    assert (result.exit_code, data["comparisons"], data["diagnostics"][0]["code"]) == (
        2,
        [],
        "invalid-program",
    )
