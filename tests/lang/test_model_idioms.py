"""Habits of published model files. The expected results are eager PyTorch's."""

import textwrap

import pytest

from shapecli import infer
from tests.support import codes, guards, shapes, write


@pytest.fixture
def check(tmp_path):
    """The report of `text` as the body of a function of `x` in an imported file."""

    def run(text, stubs="{}"):
        header = "import numpy as np\nimport torch\nfrom torch import nn\ndef f(x):\n"
        write(tmp_path / "net.py", f"{header}{textwrap.indent(textwrap.dedent(text), '    ')}\n")
        program = f"inputs: {{x: 'f32[b, 4]'}}\nstubs: {stubs}\noutputs: [out]\n"
        return infer(write(tmp_path / "p.yaml", program + "body: |\n  from net import f\n  out = f(x)\n"))

    return run


@pytest.mark.parametrize(
    ("text", "shape"),
    [
        ("return torch.tensor([np.exp(-n / 2) for n in range(3)])", "f64[3]"),
        ("return torch.tensor(1 / np.sqrt(len(x)))", "f64[]"),
        ("return torch.tensor(float(np.sqrt(2)))", "f32[]"),
        ("return torch.tensor(np.float32(2))", "f32[]"),
        ("return np.sqrt(2) * x / np.log(len(x) + 1)", "f32[b, 4]"),
        ("return x + np.ones(4)", "f64[b, 4]"),
        ("return torch.LongTensor(np.random.randint(0, 9, len(x)))", "i64[b]"),
        ("return x[:, 0] * np.random.beta(1.0, 1.0) * torch.tensor(np.random.beta(1, 1, len(x)))", "f64[b]"),
        ("return nn.__dict__['Linear'](4, 2)(x)", "f32[b, 2]"),
        ("return x if 'silu' in dir(nn.functional) and 'sulu' not in dir(nn.functional) else 0", "f32[b, 4]"),
        ("class A: a = 1\nreturn 0 if 'a' in dir(super(A, A())) else x", "f32[b, 4]"),
        ("return eval('nn.Linear')(4, 2, device=eval('None'))(x)", "f32[b, 2]"),
        ("return torch.functional.norm(x, dim=1)", "f32[b]"),
        (
            "return nn.quantized.FloatFunctional().cat([torch.ao.quantization.QuantStub()(x), x])",
            "f32[2 * b, 4]",
        ),
        ("return x if isinstance(x.cuda(), torch.cuda.FloatTensor) else 0", "f32[b, 4]"),
        ("return 0 if isinstance(x, torch.cuda.FloatTensor) else x", "f32[b, 4]"),
        ("return x if type(nn.Parameter(x)) is nn.Parameter and type(x) is torch.Tensor else 0", "f32[b, 4]"),
        (
            "return x if isinstance(np.sqrt(2), np.floating) and not isinstance(2.0, np.float64) else 0",
            "f32[b, 4]",
        ),
        ("a = np.eye(2)\na[0, 1] = np.linalg.norm(a)\nreturn torch.from_numpy(a)", "f64[2, 2]"),
        ("a = np.eye(2)\nnp.fill_diagonal(a, 3)\nreturn x[:, : int(a[1, 1])]", "f32[b, 3]"),
        (
            "from torch.nn.parallel.distributed import DistributedDataParallel as D\nreturn D(nn.ReLU())(x)",
            "f32[b, 4]",
        ),
        ("import os\nos.environ['WIDTH'] = '3'\nreturn x[:, : int(os.getenv('WIDTH', '1'))]", "f32[b, 3]"),
        ("import sys\nassert __name__ in sys.modules\nreturn x", "f32[b, 4]"),
        ("def g(): 'abc'\nreturn x[:, : len(g.__doc__)] if f.__doc__ is None else 0", "f32[b, 3]"),
        (
            "import logging, sys\nreturn x if sys.stderr and logging.StreamHandler() else 0",
            "f32[b, 4]",
        ),
        ("return np.maximum(np.sqrt(x), 0)", "f32[b, 4]"),
        ("torch.Tensor.first_column = lambda t: t[:, 0]\nreturn x.first_column()", "f32[b]"),
        ("class C:\n  def __hash__(self): return hash(open('f'))\nkept = hash(C())\nreturn x", "f32[b, 4]"),
        ("return 0 if torch.cuda._initialized else x", "f32[b, 4]"),
        ("with torch.random.fork_rng(): return x", "f32[b, 4]"),
        ("nn.Module().register_buffer('heads', x.to_sparse())\nreturn x", "f32[b, 4]"),
        ("if x.isnan().any() or x.isinf().any(): print('diverged')\nreturn x", "f32[b, 4]"),
    ],
)
def test_gives_the_shape_without_a_guard(check, text, shape):
    report = check(text)
    assert (shapes(report), guards(report)) == ({"out": shape}, [])


def test_a_transposed_array_is_not_contiguous(check):
    assert codes(check("return torch.from_numpy(np.ones((2, 3)).T).view(6)")) == ["invalid-view"]


@pytest.mark.parametrize("array", ["np.ones((2, 3)).T", "torch.ones(2, 3).t().numpy()"])
def test_ascontiguousarray_makes_it_so(check, array):
    assert codes(check(f"return torch.from_numpy(np.ascontiguousarray({array})).view(6)")) == []


@pytest.mark.parametrize(
    "text",
    [
        "assert (x > 0).all()",
        "assert not x.isnan().any()",
        "if x.isnan().any() or x.isinf().any():\n  print(x)\n  raise ValueError('diverged')",
    ],
)
def test_a_check_of_the_data_is_a_runtime_guard(check, text):
    report = check(f"{text}\nreturn x")
    assert shapes(report) == {"out": "f32[b, 4]"}
    assert {guard.kind for guard in report.guards} == {"runtime"}


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("if x.isnan().any(): x = x[0]", "data-dependent"),
        ("try:\n  if x.isnan().any(): raise ValueError\nexcept ValueError: x = x[0]", "data-dependent"),
        ("if torch.tensor(3) > 2: raise ValueError", "invalid-argument"),
        ("assert torch.tensor(3) < 2", "invalid-argument"),
        ("x = eval('x[0]')", "unsupported"),
        ("x = x.to_sparse()", "unsupported"),
        ("x = x[: len(list(nn.__dict__))]", "unsupported"),
    ],
)
def test_is_not_passed_over(check, text, code):
    assert codes(check(f"{text}\nreturn x")) == [code]


@pytest.mark.parametrize(
    ("text", "name"), [("x.to_sparse()", "torch.Tensor.to_sparse"), ("torch.load(x)", "torch.load")]
)
def test_the_suggested_stub_settles_a_part_of_pytorch(check, text, name):
    assert f"stubs: {{{name}:" in check(f"return {text}").diagnostics[0].fix
    assert shapes(check(f"return {text}", f"{{{name}: 'lambda t: t[0]'}}")) == {"out": "f32[4]"}


def test_the_environment_is_unknown_until_a_stub_gives_it(check):
    text = "import os\nreturn x[:, : int(os.getenv('WIDTH', '1'))]"
    assert 'stubs: {os.environ: "{}"}' in check(text).diagnostics[0].fix
    assert shapes(check(text, "{os.environ: '{}'}")) == {"out": "f32[b, 1]"}


def run_files(folder, files, body):
    for name, text in files.items():
        write(folder / name, text)
    program = (
        f"path: [repo]\ninputs: {{x: 'f32[b, 4]'}}\noutputs: [out]\nbody: |\n{textwrap.indent(body, '  ')}"
    )
    return infer(write(folder / "p.yaml", program))


def test_a_lazy_package_finds_its_members(tmp_path):
    package = """
        import importlib, math, sys, types
        class Lazy(types.ModuleType):
            def __getattr__(self, name):
                return getattr(importlib.import_module(".inner", self.__name__), name)
        assert isinstance(math, types.ModuleType) and not isinstance(math, Lazy)
        if open("settings").read(): sys.modules["other"] = math
        sys.modules[__name__] = Lazy(__name__)
    """
    files = {"repo/zoo/__init__.py": package, "repo/zoo/inner.py": "def f(x): return x[0]"}
    assert shapes(run_files(tmp_path, files, "from zoo import f\nout = f(x)")) == {"out": "f32[4]"}


def test_star_imports_of_torch_and_numpy(tmp_path):
    imports = "".join(
        f"from {name} import *\n" for name in ("numpy", "torch", "torch.nn", "torch.nn.functional")
    )
    text = imports + "def f(x):\n  with no_grad(): return relu(Linear(4, ndim([[1]]))(cat([x, x]))).to(half)"
    report = run_files(tmp_path, {"repo/net.py": text}, "from net import f\nout = f(x)")
    assert shapes(report) == {"out": "f16[2 * b, 2]"}


@pytest.mark.parametrize(
    ("folder", "found"),
    [
        ("os.path.join(os.path.dirname(os.path.abspath(__file__)), '..', 'lib')", True),
        ("'lib'", True),
        ("'../outside'", False),
    ],
)
def test_sys_path_grows_within_the_path(tmp_path, folder, found):
    files = dict.fromkeys(["repo/lib/layers.py", "outside/layers.py"], "def f(x): return x[0]")
    files["repo/models/net.py"] = f"import os, sys\nsys.path.append({folder})\nfrom layers import f"
    report = run_files(tmp_path, files, "from models.net import f\nout = f(x)")
    assert codes(report) == ([] if found else ["unsupported"])
