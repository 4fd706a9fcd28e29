import json

import pytest

from tests.support import run_cli, write

PROGRAM = "symbols: {%s: {hint: 10}}\ninputs:\n  x: f32[%s, 8]\noutputs: [out]\nbody: out = %s\n"
NARROW = "nn.Sequential(nn.Linear(8, 16), nn.Linear(16, 2))(x)"


@pytest.fixture(autouse=True)
def programs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "old.yaml", PROGRAM % ("b", "b", NARROW))
    write(tmp_path / "renamed.yaml", PROGRAM % ("n", "n", NARROW))
    write(tmp_path / "wide.yaml", PROGRAM % ("n", "n", NARROW.replace("16", "32")))


def changes(*arguments):
    result = run_cli("diff-envs", "--format", "json", *arguments)
    (comparison,) = json.loads(result.stdout)["comparisons"]
    return result.exit_code, [
        change["message"] for change in comparison["changes"] if change["kind"] == "cost"
    ]


def test_a_wider_layer_shows_only_with_the_flag():
    assert changes("old.yaml", "wide.yaml") == (0, [])
    status, (parameters, flops, peak) = changes("--cost", "old.yaml", "wide.yaml")
    assert (status, parameters) == (1, "parameters: 178 -> 354 (+98.9%)")
    assert flops.endswith("(+100.0%) at n = 10; the formula was 320 * n, and is 640 * n")
    assert peak.startswith("peak memory")


def test_a_renamed_symbol_is_no_change():
    assert changes("--cost", "old.yaml", "renamed.yaml") == (0, [])


def test_a_saved_report_is_compared_if_it_has_a_cost(tmp_path):
    write(tmp_path / "with.json", run_cli("infer", "--cost", "--format", "json", "old.yaml").stdout)
    write(tmp_path / "without.json", run_cli("infer", "--format", "json", "old.yaml").stdout)
    assert changes("--cost", "with.json", "wide.yaml") == changes("--cost", "old.yaml", "wide.yaml")
    assert changes("--cost", "without.json", "wide.yaml")[1] == [
        "not compared: without.json has none, since it was saved without --cost"
    ]


def test_a_model_is_not_taken_for_a_revision(tmp_path):
    write(tmp_path / "model.py", "")
    result = run_cli("diff-envs", "--cost", "model.py:Net", "old.yaml")
    assert result.exit_code == 2
    assert "shapecli infer model.py:Net -o FILE.yaml" in result.output
