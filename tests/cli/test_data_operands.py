"""Configs and checkpoints on the command line."""

import pytest

from tests.support import run_cli, write

MODEL = """
    from torch import nn
    def build(config):
        return nn.Linear(4, config.width)
"""


@pytest.fixture(autouse=True)
def in_a_project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "net.py", MODEL)
    write(tmp_path / "config.json", '{"width": 6}')


@pytest.mark.parametrize(
    "config",
    [
        "Namespace(**json.load(open('config.json')))",
        "Namespace(**yaml.safe_load(open('config.json')))",
        "OmegaConf.load('config.json')",
    ],
)
def test_a_call_can_read_a_config(config):
    assert "f32[b, 6]" in run_cli("infer", f"net.py:build({config})", "--input", "f32[b, 4]").output


def test_a_name_of_the_file_comes_before_a_reader(tmp_path):
    write(tmp_path / "net.py", MODEL + "    class Namespace:\n        width = 3\n")
    assert "f32[b, 3]" in run_cli("infer", "net.py:build(Namespace())", "--input", "f32[b, 4]").output


@pytest.mark.parametrize(
    ("name", "fix"), [("last.pt", "torch.load('last.pt')"), ("model.safetensors", "give its folder")]
)
def test_a_checkpoint_is_no_program(tmp_path, name, fix):
    (tmp_path / name).write_bytes(b"PK\x03\x04\x00\x00\x80\xff")
    result = run_cli("infer", name)
    assert result.exit_code == 2 and "is a checkpoint" in result.output and fix in result.output


@pytest.mark.parametrize("name", ["config.json", "model_index.json"])
def test_a_folder_of_diffusers_is_named_as_one(tmp_path, name):
    write(tmp_path / "saved" / name, '{"_class_name": "Denoiser", "_diffusers_version": "0.30.0"}')
    result = run_cli("infer", "saved")
    assert result.exit_code == 2 and "diffusers.Denoiser.from_pretrained('saved')" in result.output
