"""`shapecli import`."""

import json
import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from shapecli.cli.commands import group
from tests.importers.helpers import FIXTURES, printed
from tests.support import run_cli

PAIRS = FIXTURES / "pairs.pt2"


def test_the_program_is_printed_without_an_output_file():
    result = run_cli("import", PAIRS, "--rename", "s31=batch,s44=half")
    assert (result.exit_code, result.stderr) == (0, "")
    assert "  input: f32[batch, 2 * half, 4]\n" in result.stdout


def test_import_then_infer(tmp_path):
    out = tmp_path / "out.yaml"
    assert run_cli("import", PAIRS, "-o", out, "--rename", "s31=batch", "--rename", "s44=half").exit_code == 0
    report = json.loads(run_cli("infer", "--format", "json", out).stdout)
    assert report["outputs"]["pairs"]["shape"] == ["batch", "half", 12]


def test_an_op_without_a_rule_imports_and_infer_names_it(tmp_path):
    out = tmp_path / "out.yaml"
    assert run_cli("import", FIXTURES / "custom.pt2", "-o", out).exit_code == 0
    first = json.loads(run_cli("infer", "--format", "json", out).stdout)["diagnostics"][0]
    assert (first["code"], "bump" in first["message"]) == ("unknown-op", True)


@pytest.mark.parametrize("fixture", ["pairs.pt2", "pairs.graph.txt"])
def test_standard_input(fixture):
    result = CliRunner().invoke(group, ["import", "-"], input=(FIXTURES / fixture).read_bytes())
    assert result.stdout.startswith("# Imported from standard input.\nsymbols:\n")


def test_an_existing_file_is_replaced_only_with_force(tmp_path):
    out = tmp_path / "out.yaml"
    out.write_text("mine")
    result = run_cli("import", PAIRS, "-o", out)
    assert (result.exit_code, "--force" in result.stderr, out.read_text()) == (2, True, "mine")
    assert run_cli("import", PAIRS, "-o", out, "--force").exit_code == 0
    assert out.read_text().startswith("# Imported from pairs.pt2.")
    assert os.listdir(tmp_path) == ["out.yaml"]


def test_a_failed_import_leaves_the_old_file(tmp_path):
    out = tmp_path / "out.yaml"
    out.write_text("mine")
    result = run_cli("import", printed(tmp_path, 'x: "f32[4]"', "y = x +"), "-o", out, "--force")
    assert (result.exit_code, out.read_text()) == (2, "mine")
    assert "cut off" in result.stderr
    assert "graph.txt:3:9" in result.stderr.replace("\n", "")


def test_the_source_is_never_replaced(tmp_path):
    source = printed(tmp_path, 'x: "f32[4]"', "return (x,)")
    before = source.read_text()
    assert run_cli("import", source, "-o", source, "--force").exit_code == 2
    assert source.read_text() == before


def test_an_output_that_cannot_be_written(tmp_path):
    result = run_cli("import", PAIRS, "-o", tmp_path / "absent" / "out.yaml")
    assert (result.exit_code, "cannot write" in result.stderr) == (2, True)


@pytest.mark.parametrize("option", ["--rename=s31", "--rename=s31=a,s31=b", "--hint=b=x", "--hint=b=1"])
def test_bad_options(option):
    result = run_cli("import", PAIRS, option)
    assert (result.exit_code, "Invalid value" in result.stderr) == (2, True)


def test_verify_agrees():
    result = run_cli("import", PAIRS, "--verify")
    assert (result.exit_code, result.output) == (0, "3 inferred values agree with the recorded ones\n")


def test_verify_shows_a_difference_and_still_writes(tmp_path):
    source = printed(tmp_path, 'x: "f32[4]"', 'y: "f32[5]" = x * 2\nreturn (y,)')
    result = run_cli("import", source, "-o", tmp_path / "out.yaml", "--verify")
    assert result.exit_code == 1
    assert "is inferred as f32[4], but recorded as f32[5]" in result.stderr
    assert "f32[5]" not in (tmp_path / "out.yaml").read_text()


def test_the_help_warns_that_a_live_module_is_run():
    assert "RUNS YOUR CODE" in " ".join(run_cli("import", "--help").stdout.split())


def test_an_archive_needs_neither_torch_nor_sympy():
    command = [sys.executable, "-X", "importtime", "-m", "shapecli", "import", PAIRS]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
    modules = {line.rpartition("|")[2].strip() for line in lines}
    assert "shapecli.importers" in modules
    assert not modules & {"torch", "sympy", "pickle"}
