"""The library gives what eager PyTorch 2.13 and einops 0.8 gave, as recorded in `recorded/`.

A file holds statements to start from, then examples as in a doctest. Where PyTorch is installed,
the records are checked against it too.
"""

import ast
import doctest
import math
import warnings
from pathlib import Path

import pytest

from shapecli.autograd import attach
from shapecli.ops import Registry, Runtime
from shapecli.source import Snippet, Source
from shapecli.symbolic import ShapeEnv
from shapecli.tensor import FakeMode
from shapecli.tensor.variable import HistoryWanted

FOLDER = Path(__file__).parent / "recorded"
FILES = sorted(path.name for path in FOLDER.glob("*.txt"))
STARTS_AGAIN = object()  # following gradients, as the other run of the test does
HELPERS = (FOLDER / "helpers.py").read_text()


def examples_of(name):
    """Each example's source, the code that runs it and sets `result`, and what it must show."""
    start, *parts = doctest.DocTestParser().parse((FOLDER / name).read_text())
    examples = [part for part in parts if isinstance(part, doctest.Example)]
    assert examples
    for example in examples:
        tree = ast.parse(example.source)
        last = ast.unparse(tree.body.pop())
        yield example.source, f"{start}\n{ast.unparse(tree)}\nresult = show({last})", example.want.strip()


def interpreted(runtime, scope, code):
    earlier = len(runtime.findings)
    try:
        runtime.interpreter.run_body(Snippet(Source(code, code), code), scope)
    except HistoryWanted:
        return STARTS_AGAIN
    for finding in runtime.findings[earlier:]:
        return "error" if finding.code.catchable else finding.message
    return scope.get("result")


@pytest.mark.parametrize("follows_gradients", [False, True])
@pytest.mark.parametrize("name", FILES)
def test_the_library_agrees(name, follows_gradients):
    runtime = Runtime(FakeMode(ShapeEnv()), Registry())
    if follows_gradients:
        attach(runtime, (), enabled=False)
    scope = runtime.scope()
    assert interpreted(runtime, scope, HELPERS) is None
    found = [
        (source, interpreted(runtime, dict(scope), code), want) for source, code, want in examples_of(name)
    ]
    assert [case for case in found if case[1] not in (case[2], STARTS_AGAIN)] == []


@pytest.mark.parametrize("name", FILES)
def test_pytorch_agrees(name):
    torch = pytest.importorskip("torch", minversion="2.13")
    if name == "einops.txt":
        pytest.importorskip("einops")
    for source, code, want in examples_of(name):
        scope = {"F": torch.nn.functional, "math": math, "__name__": "example"}
        with torch.no_grad(), warnings.catch_warnings(action="ignore"):
            try:
                exec(HELPERS + code, scope)
            except Exception:
                scope["result"] = "error"
        assert scope["result"] == want, source
