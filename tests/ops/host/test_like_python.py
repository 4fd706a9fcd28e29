"""Small model files whose outcome turns on Python, numpy or a name, rather than on an op's rule.

Each outcome is PyTorch's on an input of `[4, 8]`, and is held to it where that is installed.
"""

import sys
import textwrap
import types
import warnings

import pytest

import shapecli
from tests.support import write

HEAD = (
    "import contextlib, dataclasses, functools, math, sys\nimport numpy as np, torch\nfrom torch import nn\n"
)
PROGRAM = "symbols: {n: {hint: 4}}\ninputs: {x: 'f32[n, 8]'}\nbody: import net; y = net.f(x)\noutputs: [y]\n"
QUIET = "@contextlib.contextmanager\ndef quiet():\n    try: yield\n    except {}: pass\n"
FIELD = "@dataclasses.dataclass\nclass C:\n    'import annotations'\n    a: int = 1\n"
FUSED = """layer = nn.TransformerEncoderLayer(8, 2, 16, batch_first=True).eval()
torch.backends.mha.set_fastpath_enabled({})
with torch.autocast('cpu'): x = layer(x[None])
torch.backends.mha.set_fastpath_enabled(True)"""
CASES = {
    # Names
    "from torch._six import inf": "ModuleNotFoundError",
    "import importlib; importlib.import_module('torch._six')": "ModuleNotFoundError",
    "import importlib; importlib.import_module('torch.nn.nope')": "ModuleNotFoundError",
    "import importlib; x = importlib.import_module('torch.linalg').norm(x, dim=0)": "float32[8]",
    "from torch.nn import Nope": "ImportError",
    "from torch.optim import Lion": "ImportError",
    "from torch.optim.lr_scheduler import WarmupLR": "ImportError",
    "from collections import Mapping": "ImportError",
    "x = x[:, : np.int(2)]": "AttributeError",
    "from torch.optim import adam, swa_utils": "float32[4, 8]",
    "x = x[0, : len(list(nn.Sequential(*[nn.ReLU()] * 2).modules(remove_duplicate=False)))]": "float32[3]",
    "x = x[0] if nn.LazyLinear(2).has_uninitialized_params() else x": "float32[8]",
    "x = nn.ParameterDict({'a': torch.ones(3)}).copy().popitem()[1]": "float32[3]",
    # Functions that make another function, or write
    "@torch.func.jacrev\ndef g(x): return x * 2\nx = g(x)": "float32[4, 8, 4, 8]",
    "@np.vectorize\ndef g(v): return v / 2\nx = torch.tensor(g(np.arange(3)))": "float64[3]",
    "g = functools.singledispatch(len); g.register(torch.Tensor, lambda v: v[0]); x = g(x)": "float32[8]",
    "a = np.array([1, 2]); np.copyto(a, [3, 4]); x = x[:, : a[0]]": "float32[4, 3]",
    "any(x.unsqueeze_(0) is None or n > k for k in (0, 1))": "float32[1, 4, 8]",
    # numpy
    "x = torch.tensor(np.ones((2, 3, 4)).mean(axis=(0, 1)))": "float64[4]",
    "x = torch.from_numpy(np.arange(4)[::-1])": "ValueError",
    "x = torch.tensor(np.random.default_rng().choice(np.ones((5, 3)), 2))": "float64[2, 3]",
    "x = torch.tensor(np.random.default_rng().choice(np.ones((5, 3)), axis=1))": "float64[5]",
    "x = torch.tensor([np.random.default_rng().integers(3, 3, endpoint=True)])": "int64[1]",
    # Handlers
    "try: x = x.sum(5)\nexcept IndexError: x = x[0]": "float32[8]",
    "try: x = x.sum(5)\nexcept RuntimeError: pass": "IndexError",
    QUIET.format("RuntimeError") + "with quiet(): x = x.view(7, 0)\nx = x[0]": "float32[8]",
    QUIET.format("RuntimeError") + "with quiet(): x = x.sum(5)": "IndexError",
    "if x.shape[1] != 3: sys.exit('three channels')": "SystemExit",
    "try: sys.exit(2)\nexcept SystemExit as stop: x = x[:, : stop.code]": "float32[4, 2]",
    # The type of a number
    "x = torch.round(torch.arange(3) * max(n, 2.5))": "int64[3]",
    "x = torch.full([1], round(max(n, 2.5), 1))": "int64[1]",
    "cached = functools.cache(lambda k: []); x = x[0] if cached(n) is cached(4) else x": "float32[8]",
    FIELD + "x = x[0] if dataclasses.fields(C)[0].type is int else x": "float32[8]",
    # The encoder's kernel
    FUSED.format(True): "bfloat16[1, 4, 8]",
    FUSED.format(False): "float32[1, 4, 8]",
}


def source(body):
    """The function gives the result, or the name of the class of its error."""
    names = sorted(outcome for outcome in set(CASES.values()) if "[" not in outcome)
    handlers = "".join(f"    except {name}: return {{'{name}': 0}}\n" for name in names[::-1])
    attempt = f"    try:\n{textwrap.indent(body, ' ' * 8)}\n{handlers}"
    return f"{HEAD}def f(x):\n    n = x.shape[0]\n{attempt}    return x\n"


@pytest.mark.parametrize("body", CASES)
def test_the_outcome(tmp_path, body):
    write(tmp_path / "net.py", source(body))
    report = shapecli.infer(str(write(tmp_path / "p.yaml", PROGRAM)))
    assert (report.ok, report.unchecked) == (True, ())
    result = report.outputs["y"]
    found = (
        next(iter(result.items))
        if result.items
        else f"{result.dtype}{list(result.shape)}".replace("'n'", "4")
    )
    assert found == CASES[body]


@pytest.mark.parametrize("body", CASES)
def test_pytorch_agrees(monkeypatch, body):
    torch = pytest.importorskip("torch", minversion="2.13")
    monkeypatch.setitem(sys.modules, "net", net := types.ModuleType("net"))
    with torch.no_grad(), warnings.catch_warnings(action="ignore"):
        exec(source(body), vars(net))
        result = net.f(torch.ones(4, 8))
    found = next(iter(result)) if type(result) is dict else f"{result.dtype}{list(result.shape)}"
    assert found.removeprefix("torch.") == CASES[body]
