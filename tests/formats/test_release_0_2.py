"""Files with the keys that 0.2 added. Every later release must open them; never edit them."""

import json
from pathlib import Path

import pytest

from tests.formats.test_version_1 import STABLE, holds
from tests.support import run_cli


@pytest.fixture(autouse=True)
def beside_the_files(monkeypatch):
    monkeypatch.chdir(Path(__file__).parent / "release-0.2")


def test_the_program_gives_all_that_it_gave():
    old = json.loads(Path("report.json").read_text())
    for section, fields in (STABLE | {"unchecked": ("reason", "file", "line")}).items():
        old[section] = [{field: item[field] for field in fields} for item in old[section]]
    del old["cost"]["fit"]["message"]
    options = ["--format", "json", "--trace", "--memory", "1MB", "--fit", "batch"]
    new = json.loads(run_cli("infer", *options, "program.yaml").stdout)
    assert [key for key in old if not holds(new.get(key), old[key])] == []


def test_the_program_passes_the_exporter():
    assert run_cli("infer", "--env", "exported", "program.yaml").exit_code == 0


def test_the_op_file_passes_its_examples():
    result = run_cli("ops", "test", "kernels.yaml")
    assert result.exit_code == 0, result.output


def test_the_saved_report_opens_and_equals_its_program():
    result = run_cli("diff-envs", "--cost", "report.json", "program.yaml")
    assert (result.exit_code, "not compared" in result.output) == (0, False), result.output
