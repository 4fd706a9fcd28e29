"""The built wheel carries the op library, and works away from the checkout."""

import os
import subprocess
import sys
import zipfile

from tests.support import ROOT


def test_the_wheel_runs_a_model_on_its_own(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    (wheel,) = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        assert "shapecli/py.typed" in archive.namelist()
        archive.extractall(tmp_path / "site")

    def shapecli(*arguments):
        env = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
        call = [sys.executable, "-m", "shapecli", *arguments]
        return subprocess.run(call, cwd=tmp_path, env=env, check=True, capture_output=True, text=True).stdout

    assert os.path.join("site", "shapecli", "opdefs") in shapecli("ops", "show", "aten::mm")
    assert "f32[batch, seq, 50257]" in shapecli("infer", ROOT / "samples" / "model" / "gpt.yaml")
    assert "reshape" in shapecli("explain", "invalid-view")
