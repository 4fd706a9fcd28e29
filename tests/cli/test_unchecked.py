"""What was taken on trust reaches every form of a report, and changes no exit status."""

import json

import pytest

import shapecli
from tests.support import run_cli, write

MESSAGE = "the decorator `vendor.fused` is taken to leave `double` as it is"


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "net.py", "import vendor\n\n@vendor.fused\ndef double(x):\n    return x * 2\n")
    write(
        tmp_path / "p.yaml",
        """
        path: [.]
        inputs:
          x: f32[n]
        body: |
          from net import double
          y = double(double(x))
        outputs: [y]
        """,
    )


def test_the_library_lists_it_once():
    (entry,) = shapecli.infer("p.yaml").unchecked
    assert isinstance(entry, shapecli.Unchecked)
    assert (entry.reason, entry.message, entry.place[:2]) == ("unread-decorator", MESSAGE, ("net.py", 3))


def test_infer_lists_and_counts_it():
    result = run_cli("infer", "p.yaml")
    assert result.exit_code == 0
    assert f"unchecked\n  {MESSAGE}\n    net.py:3: @vendor.fused\n" in result.stdout
    assert result.stdout.endswith("p.yaml: ok, no guards; 1 thing unchecked\n")


def test_check_counts_it_also_from_the_cache():
    for _ in range(2):
        result = run_cli("check", "--strict")
        assert (result.exit_code, result.stdout) == (
            0,
            "Checked 1 program: no findings; 1 thing unchecked.\n",
        )


@pytest.mark.parametrize("env", ["shared", "fresh"])
def test_a_linked_program_passes_it_on(tmp_path, env):
    write(tmp_path / "q.yaml", f"inputs:\n  y: {{from: p.yaml, output: y, env: {env}}}\nbody: z = y + 1\n")
    assert [entry.message for entry in shapecli.infer("q.yaml").unchecked] == [MESSAGE]


def test_a_saved_report_keeps_it(tmp_path):
    saved = run_cli("infer", "--format", "json", "p.yaml").stdout
    (entry,) = json.loads(saved)["unchecked"]
    assert list(entry) == ["reason", "message", *shapecli.Place._fields]
    write(tmp_path / "saved.json", saved)
    for other in ("saved.json", "p.yaml"):
        result = run_cli("diff-envs", "saved.json", other)
        assert result.exit_code == 0
        assert result.stdout.endswith("1 comparison: 1 same; 1 thing unchecked.\n")
