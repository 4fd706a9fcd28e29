"""The way around click must not be seen from outside."""

import os
import subprocess
import sys

import pytest

from shapecli.cli.shortcut import plain_infer
from tests.support import ROOT, run_cli

SHAPECLI = [sys.executable, "-m", "shapecli"]
FINE = str(ROOT / "samples/attention.yaml")


@pytest.mark.parametrize(
    ("line", "call"),
    [
        ("infer a b", (["a", "b"], "text")),
        ("infer --format json a", (["a"], "json")),
        ("infer a --format json b", (["a", "b"], "json")),
        ("", None),
        ("check a", None),
        ("infer", None),
        ("infer --format json", None),
        ("infer a --format", None),
        ("infer --format xml a", None),
        ("infer --format json --format text a", None),
        ("infer -- --format json a", None),
        ("infer --env --format json a", None),
        ("infer a -h", None),
    ],
)
def test_only_files_and_a_format_are_read(line, call):
    assert plain_infer(line.split()) == call


@pytest.mark.parametrize("words", [[FINE], ["--format", "json", FINE, "missing.yaml"]])
def test_it_answers_as_click_does(words):
    done = subprocess.run([*SHAPECLI, "infer", *words], capture_output=True, text=True)
    wanted = run_cli("infer", *words)
    assert (done.returncode, done.stdout, done.stderr) == (wanted.exit_code, wanted.stdout, wanted.stderr)


@pytest.mark.parametrize("words", [[FINE], ["--trace", FINE]])
def test_a_reader_that_has_left_is_no_error_to_print(words):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as pipe:
        done = subprocess.run([*SHAPECLI, "infer", *words], stdout=pipe, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (1, b"")
