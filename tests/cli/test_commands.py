import json
import os
import signal
import subprocess
import sys

import pytest

from tests.support import ROOT, run_cli, write

FINE = ROOT / "samples/attention.yaml"
NARROWED = "inputs:\n  x: f32[n]\nbody: x.view(6)\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "warns.yaml", NARROWED)
    write(tmp_path / "fails.yaml", NARROWED.replace("[n]", "[5]"))
    write(tmp_path / "invalid.yaml", NARROWED.replace("f32", "f33"))
    return tmp_path


@pytest.mark.parametrize("command", ["infer", "check"])
@pytest.mark.parametrize(
    ("files", "status"),
    [
        (["warns.yaml"], 0),
        (["fails.yaml", "warns.yaml"], 1),
        (["invalid.yaml", "fails.yaml", "gone.yaml"], 2),
    ],
)
def test_the_worst_file_sets_the_status(command, files, status):
    result = run_cli(command, "--format", "json", *files)
    assert (result.exit_code, [json.loads(line)["program"] for line in result.stdout.splitlines()]) == (
        status,
        files,
    )
    assert run_cli(command, *files).exit_code == status


@pytest.mark.parametrize(
    "call",
    [
        "infer",
        "infer a --set n",
        "infer a --set n=1 --set n=2",
        "infer a --target 2",
        "check --update --env a",
        "no",
    ],
)
def test_a_bad_call(call):
    result = run_cli(*call.split())
    assert (result.exit_code, result.stdout, "Error:" in result.stderr) == (2, "", True)


def test_strict_comes_from_the_flag_or_the_settings(folder):
    assert run_cli("check", "warns.yaml", "--strict").exit_code == 1
    write(folder / "pyproject.toml", "[tool.shapecli]\nstrict = true\n")
    assert run_cli("check", "warns.yaml").exit_code == 1
    assert run_cli("check", "warns.yaml", "--no-strict").exit_code == 0


def test_bad_settings_stop_a_check(folder):
    write(folder / "pyproject.toml", "[tool.shapecli]\nstrict = 1\n")
    result = run_cli("check", "--format", "concise")
    assert (result.exit_code, result.stdout) == (
        2,
        "pyproject.toml:2:1: invalid-program `strict` must be true or false\n",
    )


def test_a_clean_check_is_one_line():
    assert run_cli("check", FINE).output == "Checked 1 program: no findings.\n"


def test_machine_formats_keep_the_summary_out_of_stdout():
    result = run_cli("check", "--format", "sarif")
    assert len(json.loads(result.stdout)["runs"][0]["results"]) == 3
    assert result.stderr == "Checked 3 programs: 2 errors, 1 warning.\n"


def test_init_writes_a_program_that_passes_and_never_overwrites(folder):
    assert run_cli("init").exit_code == 0
    assert run_cli("check", "--strict", "model.shapes.yaml").exit_code == 0
    assert run_cli("init", "warns.yaml").exit_code == run_cli("init", "no/folder.yaml").exit_code == 2
    assert (folder / "warns.yaml").read_text() == NARROWED


def test_shell_completion():
    env = {"_SHAPECLI_COMPLETE": "bash_complete", "COMP_WORDS": "shapecli explain na", "COMP_CWORD": "2"}
    assert run_cli(env=env).stdout == "plain,narrowed\n"


def start(*arguments, **options):
    call = [sys.executable, "-m", "shapecli", *map(str, arguments)]
    return subprocess.Popen(call, **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options})


@pytest.mark.parametrize("call", ["infer --format json", "infer", "check"])
def test_a_closed_pipe_is_quiet(call):
    reader, writer = os.pipe()
    os.close(reader)
    process = start(*call.split(), "fails.yaml", stdout=writer)
    os.close(writer)
    assert (process.communicate()[1], process.returncode) == (b"", 1)


def test_ctrl_c_is_quiet():
    def accept_interrupts():
        signal.signal(signal.SIGINT, signal.default_int_handler)

    process = start("infer", "--format", "json", *["warns.yaml"] * 2000, preexec_fn=accept_interrupts)
    process.stdout.readline()
    process.send_signal(signal.SIGINT)
    assert (process.communicate()[1], process.returncode) == (b"", 130)


def test_a_terminal_that_knows_only_ascii(folder):
    write(folder / "wide.yaml", "body: 长 = 1\noutputs: 长\n")
    process = start("infer", "wide.yaml", env={**os.environ, "PYTHONIOENCODING": "ascii"})
    assert (rb"\u957f" in process.communicate()[0], process.returncode) == (True, 0)
