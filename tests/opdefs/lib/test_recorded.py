"""The library gives what eager PyTorch 2.13, einops 0.8 and einx 0.4 gave, as recorded in `recorded/`.

A file holds statements to start from, then examples as in a doctest. Where PyTorch is installed,
the records are checked against it too.
"""

import ast
import doctest
import math
import textwrap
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
PACKAGES = {"einops.txt": "einops", "einx.txt": "einx"}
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
    torch.distributions.Distribution.set_default_validate_args(True)  # an earlier `compile` turns it off
    if name in PACKAGES:
        pytest.importorskip(PACKAGES[name])
    for source, code, want in examples_of(name):
        scope = {"F": torch.nn.functional, "math": math, "__name__": "example"}
        with torch.no_grad(), warnings.catch_warnings(action="ignore"):
            try:
                exec(HELPERS + code, scope)
            except Exception:
                scope["result"] = "error"
        assert scope["result"] == want, source


CLASSES = (
    "NotImplementedError",
    "IndexError",
    "ValueError",
    "TypeError",
    "AssertionError",
    "AttributeError",
    "KeyError",
)
# Calls so far from right that PyTorch trips over them before any check.
STUMBLES = ("Cell(6, 5", "d.variance", "rearrange((x, x)", "d.log_prob(L(3))", "(q, q, q, causal)")


def class_raised_by(code):
    """Code that sets `result` to the class of the error, as far as a handler can tell."""
    handlers = "".join(f"except {name}: result = '{name}'\n" for name in (*CLASSES, "Exception"))
    return f"try:\n{textwrap.indent(code, ' ')}\n{handlers}"


@pytest.mark.parametrize("name", FILES)
def test_an_error_has_the_class_that_pytorch_gives_it(name):
    torch = pytest.importorskip("torch", minversion="2.13")
    if name in PACKAGES:
        pytest.importorskip(PACKAGES[name])
    torch.distributions.Distribution.set_default_validate_args(True)
    runtime = Runtime(FakeMode(ShapeEnv()), Registry())
    attach(runtime, (), enabled=False)
    scope, faults = runtime.scope(), []
    interpreted(runtime, scope, HELPERS)
    for source, code, want in examples_of(name):
        if want == "error" and not any(part in source for part in STUMBLES):
            real = {"F": torch.nn.functional, "math": math, "__name__": "example"}
            with torch.no_grad(), warnings.catch_warnings(action="ignore"):
                exec(HELPERS + class_raised_by(code), real)
            ours = interpreted(runtime, dict(scope), class_raised_by(code))
            if ours != real["result"] and not ours.startswith("it is not known whether"):
                faults.append((source, ours, real["result"]))
    assert faults == []
