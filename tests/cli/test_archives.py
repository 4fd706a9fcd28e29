"""Archives as operands of `infer`, `diff-envs` and `import`."""

import json

import pytest

from tests.compare.programs import comparisons
from tests.importers.helpers import FIXTURES, document, printed, program, zipped
from tests.support import run_cli, write

ROWS = "L['x'].size()[0]"


@pytest.fixture
def archive(tmp_path):
    def make(name, **graphs):
        content = {f"a/models/{title}.json": json.dumps(graph).encode() for title, graph in graphs.items()}
        return str(zipped(tmp_path, content).rename(tmp_path / f"{name}.pt2"))

    return make


def graph(*guards, least=1):
    """The graph of `x: f32[s77, 4]`, under these guards."""
    ranges = {"s77": {"min_val": least, "max_val": None}}
    return document("branch.pt2") | {"guards_code": list(guards), "range_constraints": ranges}


def report(*arguments):
    return json.loads(run_cli("infer", "--format", "json", *arguments).stdout)


def test_every_graph_is_compared_with_its_namesake(archive):
    old = archive("old", encode=graph(), decode=graph(), gone=graph())
    new = archive("new", encode=graph(), added=graph(), decode=graph(f"{ROWS} <= 9"))
    status, found = comparisons(old, new)
    relations = {c["right"].partition("(graph ")[2][:-1]: c["relation"] for c in found}
    assert (status, relations) == (
        1,
        {"encode": "same", "decode": "stricter", "gone": "removed", "added": "new"},
    )


def test_the_graph_named_model_is_the_usual_one_and_the_rest_are_unchecked(archive, tmp_path):
    path = archive("two", first=graph(), model=graph(f"{ROWS} <= 9"))
    assert [guard["expr"] for guard in report(path)["guards"]] == ["s77 <= 9"]
    assert [entry["reason"] for entry in report(path)["unchecked"]] == ["unread-graph"]
    saved = write(tmp_path / "saved.yaml", run_cli("import", path).stdout)
    assert "# This is number 2 of 2 graphs" in saved.read_text()
    assert "1 same; 1 thing unchecked" in run_cli("diff-envs", path, saved).stdout


def test_a_guard_on_a_product_is_kept(archive):
    content = document("pairs.pt2")
    other = content | {"guards_code": ["L['input'].size()[0] * L['input'].size()[1] != 3074"]}
    status, (found,) = comparisons(archive("old", model=content), archive("new", model=other))
    assert (status, found["relation"], found["witness"]["input"][:2]) == (1, "stricter", [29, 106])


def test_a_guard_that_cannot_be_read_is_unchecked(archive):
    (entry,) = report(archive("odd", model=graph("odd(L['x'])")))["unchecked"]
    assert (entry["reason"], "odd(L['x'])" in entry["message"]) == ("unread-guard", True)
    assert (
        "Not all of the code was checked"
        in run_cli("dims", archive("odd", model=graph("odd(L['x'])"))).stdout
    )


@pytest.mark.parametrize(("written", "enforced"), [(0, 0), (1, 1), (2, 1), (3, 3)])
def test_a_minimum_of_two_is_none(archive, written, enforced):
    assert report(archive("a", model=graph(least=written)))["symbols"]["s77"]["min"] == enforced


@pytest.mark.parametrize(("stride", "declared"), [("Max(1, s0)", False), ("Max(512, s0)", True)])
def test_an_input_is_contiguous_only_if_that_is_proved(tmp_path, stride, declared):
    path = printed(tmp_path, f'x: "f32[4, s0][{stride}, 1]cpu"', "return (x,)")
    assert ("stride" in program(path)["inputs"]["x"]) == declared


@pytest.mark.parametrize("call", [["infer"], ["import"], ["diff-envs", FIXTURES / "pairs.pt2"]])
@pytest.mark.parametrize("name", ["model.pt2", "model.yaml"])
def test_a_pointer_of_git_lfs_is_called_one(tmp_path, call, name):
    path = write(
        tmp_path / name, f"version https://git-lfs.github.com/spec/v1\noid sha256:{'a' * 64}\nsize 9\n"
    )
    result = run_cli(*call, path)
    assert (result.exit_code, "git lfs pull" in result.output) == (2, True)
