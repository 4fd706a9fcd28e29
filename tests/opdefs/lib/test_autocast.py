"""Autocast is held to PyTorch's dispatcher, on the CPU and on fake tensors for `cuda`. This needs PyTorch."""

import ast
import contextlib
import math
import warnings

import pytest

from shapecli.ops import Registry, Runtime
from shapecli.optools.catalog import Catalog
from shapecli.optools.examples import MAKE_TENSOR, read_example, written_form
from shapecli.optools.prediction import Prediction
from shapecli.optools.verify.sizing import typical_sizes
from shapecli.source import Snippet, Source
from shapecli.symbolic import ShapeEnv
from shapecli.tensor import FakeMode
from shapecli.tensor.variable import HistoryWanted

LOWER = {"cpu": "bfloat16", "cuda": "float16"}
# These change a default, skip autocast, need chosen data or another package, or depend on the processor.
LEFT_OUT = ("set_default", "out=", "cholesky(", "torch.lstm(", "torch.ops.torchvision.")
# The same text runs in the interpreter and in Python.
SCRIPT = """
def {make}(number, shape):
    dtype = getattr(torch, {dtypes}[number])
    made = torch.zeros(shape, dtype=dtype, device="{device}")
    return made.uniform_(0.1, 0.9) if dtype.is_floating_point else made
def dtypes_of(value):
    if isinstance(value, (list, tuple)):
        return [name for item in value for name in dtypes_of(item)]
    return [str(value.dtype)] if isinstance(value, torch.Tensor) else []
def attempt(enabled):
    torch.set_autocast_enabled("{device}", enabled)
    try:
        return dtypes_of({call})
    except Exception as error:
        return "error"
    finally:
        torch.set_autocast_enabled("{device}", False)
found = attempt(False), attempt(True)
"""


@pytest.fixture(scope="module")
def torch():
    with warnings.catch_warnings(action="ignore"):
        yield pytest.importorskip("torch", minversion="2.13")


def interpreted(text, registry, **names):
    runtime = Runtime(FakeMode(ShapeEnv()), registry)
    scope = runtime.scope() | names
    try:
        runtime.interpreter.run_body(Snippet(Source("autocast", text), text), scope)
    except HistoryWanted:
        return None
    return None if runtime.findings else scope["found"]


def executed(torch, text, device, sizes):
    scope = {"torch": torch, "F": torch.nn.functional, "nn": torch.nn, "aten": torch.ops.aten, "math": math}
    scope |= {"inf": math.inf, "nan": math.nan, **sizes}
    fake = torch._subclasses.FakeTensorMode() if device == "cuda" else contextlib.nullcontext()
    torch.manual_seed(0)
    with torch.no_grad(), fake:
        exec(text, scope)
    return scope["found"]


def differences(torch, device):
    """Each example of each rule, with its floats at full precision, at the lower one, and mixed."""
    catalog = Catalog((), ())
    for rule in catalog.chosen():
        for example in map(read_example, rule.entry.examples):
            names = [dtype.name for dtype in example.call.dtypes]
            call = ast.unparse(example.call.tree)
            if example.code or "float32" not in names or any(part in call for part in LEFT_OUT):
                continue
            sizes = typical_sizes(Prediction(example, catalog.registry))
            lowered = [LOWER[device] if name == "float32" else name for name in names]
            first = names.index("float32") + 1
            for dtypes in dict.fromkeys(map(tuple, [names, lowered, lowered[:first] + names[first:]])):
                text = SCRIPT.format(make=MAKE_TENSOR, dtypes=dtypes, device=device, call=call)
                ours = interpreted(text, catalog.registry, **sizes)
                if ours is None:
                    continue
                real = executed(torch, text, device, sizes)
                # Fake tensors skip most checks of dtypes, and cannot run every op on `cuda`.
                is_comparable = ours[0] == real[0] and (device == "cpu" or "error" not in (*ours, real[1]))
                if is_comparable and ours[1] != real[1]:
                    yield f"{written_form(example.call)} on {dtypes}: {ours[1]}, not {real[1]}"


@pytest.mark.parametrize("device", LOWER)
def test_every_example_has_the_same_dtypes(torch, device):
    assert list(differences(torch, device)) == []


def registered(torch, device):
    key = {"cpu": "AutocastCPU", "cuda": "AutocastCUDA"}[device]
    names = torch._C._dispatch_get_all_op_names()
    found = [name for name in names if torch._C._dispatch_has_kernel_for_dispatch_key(name, key)]
    return {name.removeprefix("aten::").partition(".")[0] for name in found}


@pytest.mark.parametrize("device", LOWER)
def test_the_list_is_that_of_the_dispatcher(torch, device):
    text = f"from torch._autocast_policies import REGISTERED; found = REGISTERED['{device}']"
    listed = {name for names in interpreted(text, Registry()).values() for name in names.split()}
    assert listed == registered(torch, device)
