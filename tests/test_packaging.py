"""The built wheel carries the op library, and works away from the checkout."""

import os
import subprocess
import sys
import zipfile

import pytest

from tests.support import ROOT


@pytest.fixture
def shapecli(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    (wheel,) = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "site")

    def run(*arguments):
        env = os.environ | {
            "PYTHONPATH": str(tmp_path / "site"),
            "SHAPECLI_CACHE_DIR": str(tmp_path / "cache"),
        }
        call = [sys.executable, "-X", "importtime", "-m", "shapecli", *arguments]
        return subprocess.run(call, cwd=tmp_path, env=env, check=True, capture_output=True, text=True)

    return run


def test_the_wheel_runs_a_model_on_its_own(shapecli, tmp_path):
    assert (tmp_path / "site" / "shapecli" / "py.typed").exists()
    assert os.path.join("site", "shapecli", "opdefs") in shapecli("ops", "show", "aten::mm").stdout
    assert "f32[batch, seq, 50257]" in shapecli("infer", ROOT / "samples" / "model" / "gpt.yaml").stdout
    assert "reshape" in shapecli("explain", "invalid-view").stdout


def test_a_first_run_reads_no_op_file_unless_one_was_edited(shapecli, tmp_path):
    (tmp_path / "p.yaml").write_text("inputs:\n  x: f32[n]\nbody: |\n  out = x.view(1, -1)\noutputs: [out]\n")
    first = shapecli("infer", "p.yaml")
    assert "f32[1, n]" in first.stdout
    assert "definitions.opfile" not in first.stderr

    rules = tmp_path / "site" / "shapecli" / "opdefs" / "views" / "reshaping.yaml"
    rules.write_text(rules.read_text().replace("return viewed(self, size) ", "return viewed(self, [-1]) "))
    edited = shapecli("infer", "p.yaml")
    assert "f32[1, n]" not in edited.stdout
    assert "definitions.opfile" in edited.stderr
