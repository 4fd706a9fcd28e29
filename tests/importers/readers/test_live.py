"""`MODULE:NAME`. The tests that export need PyTorch, and are skipped without it."""

import importlib.util
import sys

import pytest

from tests.importers.helpers import program, refusal

needs_torch = pytest.mark.skipif(importlib.util.find_spec("torch") is None, reason="needs PyTorch")


@pytest.fixture(autouse=True)
def _own_search_path(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))


def test_without_torch_the_message_says_what_to_install(monkeypatch):
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    assert "pip install torch" in refusal("models.py:Pairs", inputs=["f32[b, s, 4]"]).fix


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({}, "needs an --input"),
        ({"inputs": ["f33[4]"]}, "cannot read --input f33[4]"),
        ({"inputs": ["f32[a b]"]}, "cannot read --input"),
        ({"inputs": ["f32[b]"], "hints": {"c": 2}}, "no --input uses"),
    ],
)
def test_bad_inputs(options, cause):
    assert cause in refusal("models.py:Pairs", **options).message


def test_inputs_are_refused_for_a_file():
    assert "only for MODULE:NAME" in refusal("pairs.pt2", inputs=["f32[4]"]).message


@needs_torch
def test_a_class_with_arguments_keeps_the_users_symbols():
    loaded = program("models.py:Pairs(width=8)", inputs=["f32[batch, 2 * half, 4]"], hints={"half": 5})
    assert loaded["inputs"] == {
        "input": "f32[batch, 2 * half, 4]",
        "layers_0_weight": "f32[8, 4]",
        "layers_0_bias": "f32[8]",
    }
    assert loaded["symbols"]["half"]["hint"] == 5
    assert loaded["outputs"] == ["pairs", "hidden"]


@needs_torch
def test_a_function_with_a_keyword_argument_and_a_branch(tmp_path):
    (tmp_path / "f.py").write_text("def f(x, *, bias):\n    return x + bias if x.shape[0] % 2 == 0 else x\n")
    loaded = program(tmp_path / "f.py:f", inputs=["bias=f32[4]", "f32[n, 4]"])
    assert loaded["inputs"] == {"x": "f32[n, 4]", "bias": "f32[4]"}
    assert loaded["code"] == ["torch._check(n % 2 == 0)", "output = aten.add.Tensor(x, bias)"]


@needs_torch
def test_an_error_in_the_users_code(tmp_path):
    (tmp_path / "broken.py").write_text("\nraise ValueError('no weights')\n")
    finding = refusal(tmp_path / "broken.py:net", inputs=["f32[4]"])
    assert finding.message.endswith("failed: ValueError: no weights")
    assert finding.notes[0].endswith("broken.py:2")
