"""Gradients where arms are joined. PyTorch runs each path of the same bodies."""

import itertools
import json
import re

import pytest

from shapecli.program.report.json_form import report_from_json, report_to_json
from tests.program.paths.support import errors, program, reasons, run
from tests.support import run_cli, write

START = """
from torch.utils.checkpoint import checkpoint
a, b = bool(flags[0]), bool(flags[1])
net, other = nn.Linear(4, 4, bias=False), nn.Linear(4, 4, bias=False)
w, plain = net.weight, torch.empty(4, 4)
y = w + 1
"""
CHECKPOINTED = "f = lambda t: checkpoint(lambda u: other(u).sin(), t, use_reentrant={})\n"
TOP = "target: eager\ngrad: true\noutputs: []"
SPARSE = "s = F.embedding(torch.arange(2), w, sparse=True).sum()\n{}.backward()\ntorch.optim.{}([w]).step()"
FAILING = [
    SPARSE.format("(s if a else y.sum())", "Adam"),
    SPARSE.format("(s if a else y.sum())", "SparseAdam"),
    SPARSE.format("(s + y.sum() if a else s * 2)", "Adam"),
    "h = y.relu() if a else y * 2\nh.add_(1)\nh.sum().backward()",
    "h = y * 2 if a else y.relu()\nh.add_(1)\nh.sum().backward()",
    "(w if a else y).add_(1)",
    "(y[2:] if a else w[:2]).add_(1)",
    "(y[:2] if a else y.chunk(2)[0]).add_(1)",
    "(y if a else y.detach()).sum().backward()",
    "torch.autograd.grad((other(y) if a else y).sum(), other.weight)",
    "loss = ((plain * 2 if a else plain) * w).sum()\nplain.add_(1)\nloss.backward()",
    "if a:\n m = plain + 1\n h = m * w\nelse:\n m = plain + 2\n h = m + w\nm.add_(1)\nh.sum().backward()",
    "if a:\n m = plain + 1\n h = m + w\nelse:\n m = plain + 2\n h = m * w\nm.add_(1)\nh.sum().backward()",
    "(other(y) if a else y).sum().backward()\nother.weight.grad.norm()",
    "if a:\n y.retain_grad()\ny.sum().backward()\ny.grad.norm()",
    "if not a:\n y.retain_grad()\ny.sum().backward()\ny.grad.norm()",
    "for row in x * y[0, 0]:\n row += 1",
    "(x * y[0, 0]).unbind(1)[0].add_(1)",
    "h = x * y[0, 0]\nrows = h.split(1, 1)\nh.add_(1)\nrows[0] * 2",
]
PASSING = [
    SPARSE.format("(s if a else other(plain).sum())", "SparseAdam"),
    SPARSE.format("(s + y.sum() if a else other(plain).sum())", "Adam"),
    "half = y.chunk(2)[0]\nif a:\n half * 2\nelse:\n y.add_(1)",
    "half = y.chunk(2)[0]\nif a:\n y.add_(1)\nelse:\n half * 2",
    "h, k = (y.sin(), y + 2) if a else (y + 1, y)\nk.add_(1)\n(h + k).sum().backward()",
    "h = other(y) if a else y + 1\nh += 1\nh.sum().backward()",
    "p = w if a else other.weight\np.sum().backward()\np.grad.norm()\ntorch.optim.SGD([p])",
    "h = plain + 1\npart = h[:2] if a else h[2:]\npart += y[:2]\nh.sum().backward()",
    "(other(y) if a else y).sum().backward()\nif a:\n other.weight.grad.norm()",
    "rows = (x * y[0, 0]).unbind(1)\nwith torch.no_grad():\n row = rows[0]\nrow.sum().backward()",
    *[
        CHECKPOINTED.format(is_reentrant) + use
        for is_reentrant in (True, False)
        for use in (
            "(f(y) if a else f(y) + 1).sum().backward()",
            "for _ in range(x.shape[1]):\n y = f(y)\ny.sum().backward()",
            "torch.stack([f(y) for _ in range(x.shape[1])]).sum().backward()",
        )
    ],
]


@pytest.mark.parametrize("body", FAILING + PASSING)
def test_an_error_is_found_if_some_path_has_it(body):
    report = run(START + body, TOP)
    assert (bool(errors(report)), reasons(report)) == (body in FAILING, [])
    assert "unsupported" not in [diagnostic.code for diagnostic in report.diagnostics]


@pytest.mark.parametrize("body", FAILING + PASSING)
def test_pytorch_agrees(body):
    torch = pytest.importorskip("torch", minversion="2.13")

    def fails(flags):
        try:
            with torch.enable_grad():
                exec(
                    START + body,
                    {
                        "torch": torch,
                        "nn": torch.nn,
                        "F": torch.nn.functional,
                        "flags": flags,
                        "x": torch.ones(2, 16, 8),
                    },
                )
        except (RuntimeError, AttributeError):
            return True
        return False

    assert any(map(fails, itertools.product([False, True], repeat=2))) == (body in FAILING)


@pytest.mark.parametrize(
    ("loss", "when"),
    [
        ("other(y) if s > 100 else y", "s <= 100"),
        ("(other(y) if s > 100 else y) + (other(y) if x.shape[0] > 4 else y)", "b <= 4 and s <= 100"),
        ("(other(y) if a else y) + (y if a else other(y))", None),
        ("checkpoint(other, y, use_reentrant=True) if s > 100 else y", "s <= 100"),
    ],
)
def test_when_a_parameter_gets_no_gradient(loss, when):
    report = run(f"{START}({loss}).sum().backward()", TOP)
    assert report.without_gradient == ("other.weight",) * bool(when)
    assert report.without_gradient_when == (when and {"other.weight": when})
    assert report_from_json(json.loads(json.dumps(report_to_json(report)))) == report


@pytest.mark.parametrize("arm", ["other(y)", "other(y)[0]"], ids=["joined", "apart"])
@pytest.mark.parametrize(("test", "when"), [("s > 100", "s <= 100"), ("s <= 100", "s >= 101")])
def test_the_text_names_the_path(arm, test, when, tmp_path):
    body = f"{START}h = {arm} if {test} else y\nh.sum().backward()"
    printed = run_cli("infer", write(tmp_path / "p.yaml", program(body, TOP.replace("[]", "[h]")))).stdout
    assert f"parameters without a gradient\n  other  weight  if {when}\n" in printed


def test_many_layers_that_may_be_dropped_stay_joined():
    body = """
        layers = nn.ModuleList([nn.Linear(8, 8, bias=False) for _ in range(8)])
        h = x * torch.ones((), requires_grad=True)
        for n, layer in enumerate(layers):
            if flags[n]:
                h = layer(h)
        h.sum().backward()
        torch.optim.Adam(layers.parameters()).step()
    """
    report = run(body, TOP)
    assert list(report.without_gradient_when.values()) == [f"u{n} != 1" for n in range(8)]
    assert (report.path_count, reasons(report)) == (9, [])
    assert reasons(run(body + "    layers[0].weight.grad.norm()", TOP)) == ["gradient"]


def test_the_text_gives_a_random_condition_as_a_fraction(tmp_path):
    body = f"""import random{START}h = y if random.random() < 0.1 else other(y)
h.sum().backward()
h = h[0] if 0.25 < random.random() <= 0.5 else h"""
    printed = run_cli("infer", write(tmp_path / "p.yaml", program(body, TOP.replace("[]", "[h]")))).stdout
    assert re.search(r"other  weight  if random\(\) < 0.1 at line \d+\n", printed)
    assert re.search(r"\n  0.25 < random\(\) <= 0.5 at line \d+  ", printed)


@pytest.mark.parametrize(
    "use", ["E(w).backward()\nw.grad.norm()", "E(w * 2).backward()", "torch.autograd.grad(E(w), w)"]
)
def test_other_uses_of_a_sparse_gradient_are_listed(use):
    report = run(f"{START}E = lambda t: F.embedding(torch.arange(2), t, sparse=True).sum()\n{use}", TOP)
    assert (errors(report), reasons(report)) == ([], ["gradient"])


def test_the_gradient_of_a_joined_tensor_has_its_shape_on_each_arm():
    body = f"{START}h = w.repeat(2, 1) if a else w.repeat(3, 1)\n(g,) = torch.autograd.grad(h.sum(), h)"
    outputs = run(body, TOP.replace("[]", "[h, g]")).outputs
    assert outputs["g"].shape == outputs["h"].shape == ("u2", 4)
