"""With gradients on, programs give what eager PyTorch 2.13 gave, as recorded in `recorded/`."""

import math
import warnings
from pathlib import Path

import pytest

from shapecli.autograd import attach
from shapecli.ops import Registry, Runtime
from shapecli.symbolic import ShapeEnv
from shapecli.tensor import FakeMode
from tests.opdefs.lib import test_recorded as library

FOLDER = Path(__file__).parent / "recorded"
FILES = sorted(path.name for path in FOLDER.glob("*.txt"))
HELPERS = library.HELPERS + (FOLDER / "helpers.py").read_text()


def ours(code):
    runtime = Runtime(FakeMode(ShapeEnv()), Registry())
    attach(runtime, (), enabled=True)
    scope = runtime.scope()
    assert library.interpreted(runtime, scope, HELPERS) is None
    result = library.interpreted(runtime, scope, code)
    trusted = "a distribution's parameters" if "distributions" in code else ()
    assert [gap for gap in runtime.interpreter.gaps if not gap.message.startswith(trusted)] == []
    return result


def pytorchs(code):
    import torch

    scope = {"F": torch.nn.functional, "aten": torch.ops.aten, "math": math, "__name__": "example"}
    with torch.enable_grad(), warnings.catch_warnings(action="ignore"):
        try:
            exec(HELPERS + code, scope)
        except Exception:
            return "error"
    return scope["result"]


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("run", [ours, pytorchs])
def test_the_records_hold(name, run):
    if run is pytorchs:
        pytest.importorskip("torch", minversion="2.13")
    found = [(source, run(code), want) for source, code, want in library.examples_of(FOLDER / name)]
    assert [case for case in found if case[1] != case[2]] == []
