import importlib.util
import re
import sys

import pytest

from tests.support import ROOT, run_cli, write

needs_torch = pytest.mark.skipif(importlib.util.find_spec("torch") is None, reason="needs PyTorch")
GUIDE = (ROOT / "docs" / "custom-ops.md").read_text()


@pytest.fixture(autouse=True)
def files_of_the_guide(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in re.findall(r"(?ms)^```\w+ file=(\S+)\n(.*?)^```", GUIDE):
        write(tmp_path / name, text)


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_list_counts_each_family():
    assert re.search(
        r"(?m)^mylib +1 op +1 overload +0 Python names +3 examples\nin all",
        run_cli("ops", "list", "--opdefs", "mylib.yaml").stdout,
    )


def test_show_gives_the_tags():
    assert "\ntags\n  view\n" in run_cli("ops", "show", "permute").stdout


def test_show_gives_the_place_the_schema_and_the_rule():
    lines = run_cli("ops", "show", "pair_mean", "--opdefs", "mylib.yaml").stdout.splitlines()
    assert lines[:4] == [
        "mylib.yaml:2",
        "mylib::pair_mean(Tensor x, SymInt dim) -> Tensor",
        "rule",
        "  require_dtype(x, INEXACT)",
    ]


def test_a_failing_example_is_shown_at_its_line(tmp_path):
    edit(tmp_path / "mylib.yaml", "f32[a, n // 2]", "f32[a, n]")
    result = run_cli("ops", "test", "mylib.yaml")
    assert result.exit_code == 1
    assert "mylib.yaml:9:9" in result.stdout
    assert result.stdout.endswith("3 examples of 1 rule: 1 failed\n")


def test_a_file_without_examples_does_not_pass(tmp_path):
    write(tmp_path / "bare.yaml", "ops: [{schema: 'mylib::f() -> ()', meta: pass}]")
    result = run_cli("ops", "test", "bare.yaml")
    assert (result.exit_code, result.stdout.splitlines()[0]) == (1, "no examples for mylib.f")


@pytest.mark.parametrize("command", ["list", "show", "test", "verify"])
@pytest.mark.parametrize(
    ("operand", "message"),
    [("block.yaml", "block.yaml:1:1"), ("missing.yaml", "missing.yaml"), ("cumsun", "did you mean `cumsum`")],
)
def test_a_bad_operand_is_explained(command, operand, message):
    result = run_cli("ops", command, operand)
    assert result.exit_code == 2
    assert message in result.stderr


def test_verify_without_torch_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    result = run_cli("ops", "verify", "mylib.yaml")
    assert result.exit_code == 2
    assert "pip install torch" in result.stderr


@needs_torch
class TestWithPyTorch:
    def verify(self):
        return run_cli("ops", "verify", "mylib.yaml", "--import", "kernels.py", "--show-skipped")

    def test_the_guides_rule_agrees(self):
        result = self.verify()
        assert result.exit_code == 0
        assert result.stdout.partition(" ")[2] in GUIDE

    def test_the_guides_mistake_is_found(self, tmp_path):
        edit(tmp_path / "mylib.yaml", "      require_dtype(x, INEXACT)\n", "")
        result = self.verify()
        assert result.exit_code == 1
        assert re.search(r"= note: at .*", result.stdout)[0] in GUIDE

    @pytest.mark.parametrize(
        ("tag", "fault"),
        [("view", "gives a view in none of its examples"), ("pointwise", "where its operands broadcast to")],
    )
    def test_a_wrong_tag_is_found(self, tmp_path, tag, fault):
        edit(tmp_path / "mylib.yaml", "    meta:", f"    tags: [{tag}]\n    meta:")
        result = self.verify()
        assert result.exit_code == 1
        assert fault in " ".join(result.stdout.split())

    def test_an_op_that_only_keeps_the_shape_is_not_pointwise(self, tmp_path):
        entries = [
            f"  - {{schema: 'python::{name}(Tensor x, Any a) -> Tensor', python: [Tensor.{name}],"
            f" meta: return new_like(x), examples: ['f32[2, 3].{name}(0) -> _']}}"
            for name in ("softmax", "cumsum", "triu", "clamp_min")
        ]
        write(tmp_path / "tagged.yaml", "\n".join(["tags: [pointwise]", "ops:", *entries]))
        printed = run_cli("ops", "verify", "tagged.yaml", "--format", "concise").stdout
        assert re.findall(r"Tensor\.(\w+) has the tag", printed) == ["softmax", "cumsum", "triu"]

    def test_a_kernel_that_ends_the_process_is_a_disagreement(self, tmp_path):
        edit(tmp_path / "kernels.py", "    dim %=", "    import os\n    x.numel() or os._exit(9)\n    dim %=")
        assert "refuses with a fault: the process exits with status 9" in self.verify().stdout

    @pytest.mark.parametrize(
        ("reach", "reason"),
        [("torch.os.mkdir", "`os` is not an op"), ("torch.os.mkdir('made')", "the rules make no claim")],
    )
    def test_examples_reach_only_ops(self, tmp_path, reach, reason):
        edit(tmp_path / "mylib.yaml", "torch.ops.mylib.pair_mean(i64[4], 0)", f"({reach}, f32[1].view(2))")
        assert reason in self.verify().stdout
        assert not (tmp_path / "made").exists()

    def test_a_kernel_that_is_not_imported_is_named(self):
        result = run_cli("ops", "verify", "mylib.yaml")
        assert result.exit_code == 1
        assert "with `--import`" in result.stdout

    def test_a_module_that_fails_is_named(self):
        result = run_cli("ops", "verify", "mylib.yaml", "--import", "missing")
        assert result.exit_code == 2
        assert "cannot import missing" in result.stderr
