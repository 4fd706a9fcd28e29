"""A stand-in gives what the real thing gives, or says that it does not know."""

import pytest

from tests.ops.support import run
from tests.support import codes

START = """
import einx, sys, tqdm
from torch import distributions as D
from torch.optim import lr_scheduler as S
p = nn.Parameter(torch.ones(2))
"""


def report_of(text):
    return run(START + text, x="f32[4, 6]")


@pytest.mark.parametrize(
    "claim",
    [
        "S.ReduceLROnPlateau(torch.optim.SGD([p], 0.5))._last_lr == [0.5]",
        "S.CosineAnnealingWarmRestarts(torch.optim.SGD([p], 0.5), 3).T_i == 3",
        "[s := S.LinearLR(torch.optim.SGD([p], 1.0), 0.5, 1.0, 4), s.step(3)] and s.get_last_lr() == [0.875]",
        "tqdm.tqdm(range(5)).total == 5",
    ],
)
def test_what_holds(claim):
    assert report_of(f"out = {claim}").outputs["out"].value is True


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("S.OneCycleLR(torch.optim.Adagrad([p]), 0.1, 10)", "invalid-argument"),
        ("S.ChainedScheduler([S.ReduceLROnPlateau(torch.optim.SGD([p], 0.5))])", "invalid-argument"),
        ("D.Normal(torch.zeros(2), p).mean.sum().backward()", "autograd"),
        ("einx.sum('b [(h w)]', x, h=2)", "unsupported"),
        ("einx.add('b [c]', x, x[0])", "unsupported"),
        ("torch.zeros(tqdm.tqdm().n + 1)", "unsupported"),
        ("torch.zeros((lambda: sys._getframe().f_globals.get('WIDTH', 1))())", "unsupported"),
    ],
)
def test_what_is_refused(text, code):
    assert codes(report_of(f"out = {text}")) == [code]


def test_a_gradient_reaches_the_weights_of_a_mixture_and_what_it_saves_is_listed():
    parts = "D.Categorical(logits=p), D.Normal(torch.zeros(2), torch.ones(2))"
    report = report_of(f"D.MixtureSameFamily({parts}).mean.backward()\nout = p.grad is not None")
    assert report.outputs["out"].value is True
    assert [entry.reason for entry in report.unchecked] == ["gradient"]


@pytest.mark.parametrize(
    ("package", "real"),
    [
        *[
            ("cuda", "Stream"),
            ("xpu", "Event"),
            ("mps", "seed"),
            ("cpu", "stream"),
            ("accelerator", "memory"),
        ],
        *[("distributions", "Weibull"), ("distributed", "get_rank"), ("func", "linearize"), ("fx", "Graph")],
        *[("onnx", "export"), ("profiler", "schedule")],
    ],
)
def test_a_part_of_pytorch_has_only_its_real_names(package, real):
    module = f"torch.{package}"
    uses = [f"from {module} import made_up", f"found = {module}.made_up", f"import {module}.made_up"]
    fine = [f"from {module} import {real}", f"assert hasattr({module}, {real!r})", "out = 1"]
    assert codes(run("\n".join([*fine, *uses]))) == ["invalid-argument"] * len(uses)


@pytest.mark.parametrize("kind", ["ValueError", "IndexError", "TypeError", "RuntimeError"])
def test_a_check_raises_the_class_that_it_is_given(kind):
    text = f"try: torch._check_with({kind}, x.ndim == 3, lambda: 'no')\nexcept {kind}: out = True"
    assert report_of(text).outputs["out"].value is True
