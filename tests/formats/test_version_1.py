"""Files as the first release wrote them. Every later release must open them; never edit them."""

import json
from pathlib import Path

import pytest

from tests.support import run_cli

FROZEN = Path(__file__).parent / "version-1"
# Wording and spans may improve; these fields are what programs rely on.
STABLE = {
    "guards": ("expr", "kind", "file", "line", "op"),
    "diagnostics": ("severity", "code", "file", "line"),
}


@pytest.fixture(autouse=True)
def beside_the_files(monkeypatch):
    monkeypatch.chdir(FROZEN)


def holds(new, old):
    """Whether `new` has all that `old` has; objects may have gained fields."""
    if isinstance(old, dict):
        return isinstance(new, dict) and all(key in new and holds(new[key], old[key]) for key in old)
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


@pytest.mark.parametrize(
    ("saved", "options"), [("report.json", []), ("serve-report.json", ["--env", "serve"])]
)
def test_the_program_gives_all_that_it_gave(saved, options):
    old = json.loads(Path(saved).read_text())
    for section, fields in STABLE.items():
        old[section] = [{field: item[field] for field in fields} for item in old[section]]
    new = json.loads(run_cli("infer", "--format", "json", *options, "program.yaml").stdout)
    assert [key for key in old if not holds(new.get(key), old[key])] == []


def test_the_op_file_passes_its_examples():
    result = run_cli("ops", "test", "kernels.yaml")
    assert result.exit_code == 0, result.output


def test_the_saved_report_opens_and_equals_its_program():
    result = run_cli("diff-envs", "report.json", "program.yaml")
    assert result.exit_code == 0, result.output


def test_a_lost_field_would_be_noticed():
    assert holds({"a": [{"b": 1, "c": 2}]}, {"a": [{"b": 1}]})
    assert not holds({"a": [{"c": 2}]}, {"a": [{"b": 1}]})
