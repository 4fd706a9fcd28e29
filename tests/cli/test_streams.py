"""Closed, full and oddly encoded streams, and signals: what only a real process shows."""

import os
import signal
import subprocess
import sys

import pytest

from tests.support import ROOT, run_cli, write

SHAPECLI = [sys.executable, "-m", "shapecli"]
FINE = ROOT / "samples/attention.yaml"
ARCHIVE = ROOT / "tests/importers/fixtures/pairs.pt2"
GRAPH = """
class GraphModule(torch.nn.Module):
    def forward(self, größe: "f32[s0, 4]"):
        # File: /net.py:12 in forward, code: y = x.relu()  # 长
        relu: "f32[s0, 4]" = torch.ops.aten.relu.default(größe)
        return (relu,)
"""
FULL = pytest.param(
    ">/dev/full", marks=pytest.mark.skipif(not os.path.exists("/dev/full"), reason="no such device")
)


def shell(line, *arguments):
    """`"$@"` in the line is shapecli with these arguments."""
    call = ["sh", "-c", line, "sh", *SHAPECLI, *map(str, arguments)]
    return subprocess.run(call, capture_output=True, text=True)


@pytest.mark.parametrize("redirection", [">&-", FULL])
@pytest.mark.parametrize(
    "call", [["infer", FINE], ["check", FINE], ["import", ARCHIVE], ["schema"], ["--version"]]
)
def test_output_that_cannot_be_written(call, redirection):
    done = shell(f'"$@" {redirection}', *call)
    (line,) = done.stderr.splitlines()
    assert (done.returncode, line.rpartition(":")[0]) == (2, "error: cannot write the output")


def test_remarks_do_not_land_in_the_output_when_standard_error_is_closed():
    done = shell('"$@" 2>&-', "check", "--format", "concise", FINE)
    assert (done.returncode, done.stdout) == (0, "")


def test_closed_input():
    done = shell('"$@" <&-', "import", "-")
    assert (done.returncode, "cannot read <stdin>" in done.stderr) == (2, True)


def test_a_working_folder_that_was_deleted(tmp_path):
    done = shell(f'mkdir "{tmp_path}/a"; cd "{tmp_path}/a"; rmdir ../a; PYTHONPATH="{ROOT}" "$@"', "check")
    assert (done.returncode, done.stderr) == (2, "error: the current folder no longer exists\n")


def test_what_is_meant_to_be_saved_is_utf_8_in_any_locale(tmp_path):
    graph, program = write(tmp_path / "graph.txt", GRAPH), tmp_path / "größe.yaml"
    shell(f'PYTHONIOENCODING=cp1252 "$@" > "{program}"', "import", graph)
    assert program.read_text(encoding="utf-8") == run_cli("import", graph).stdout
    assert "größe" in run_cli("infer", program).stdout
    shell(
        f'PYTHONIOENCODING=cp1252 "$@" > "{tmp_path}/a.md"',
        "diff-envs",
        "--format",
        "markdown",
        program,
        FINE,
    )
    assert "größe" in (tmp_path / "a.md").read_text(encoding="utf-8")


BUSY_WORKERS = """
import os, sys, time
from shapecli.cli import main
from shapecli.program.check import batch

parent, check = os.getpid(), batch.check_in_every_env

def stall_in_a_worker(*arguments):
    if os.getpid() != parent:
        os.write(1, b"working\\n")
        time.sleep(20)
        os.write(1, b"left behind\\n")
        os._exit(0)
    return check(*arguments)

import shapecli.workers
batch.check_in_every_env, shapecli.workers._cores = stall_in_a_worker, lambda: 2
main(["check", "--no-cache", sys.argv[1]])
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the workers must inherit the stall")
@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
def test_workers_end_with_the_command(tmp_path, how):
    for number in range(50):
        write(tmp_path / f"{number}.yaml", "inputs:\n  x: f32[n]\nbody: pass\n")
    with subprocess.Popen([sys.executable, "-c", BUSY_WORKERS, tmp_path], stdout=subprocess.PIPE) as process:
        assert [process.stdout.readline() for _ in range(2)] == [b"working\n"] * 2
        process.send_signal(how)
        assert process.stdout.read() == b""  # the pipe ends when the last worker does


def test_a_signal_during_a_write_leaves_no_temporary_file(tmp_path):
    script = "import os; from shapecli.files import write_atomically\n"
    script += (
        f"os.fsync = lambda _: os.kill(os.getpid(), 15); write_atomically({str(tmp_path / 'a')!r}, b'new')"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == -signal.SIGTERM
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"a": b"new"}
