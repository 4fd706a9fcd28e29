"""What needs a tensor's history, and so is more than one expression."""

import pytest

from shapecli.ops import Registry
from tests.ops.support import run

ENABLED = "with torch.enable_grad():\n    y = nn.Linear(4, 4)(x)\n"


@pytest.mark.parametrize(
    ("body", "is_refused"),
    [
        ("nn.Linear(4, 4).weight.register_hook(abs).remove()", False),
        ("nn.Linear(4, 4).weight.t().register_hook(abs)", False),
        ("nn.Linear(4, 4).requires_grad_(False).weight.register_hook(abs)", True),
        ("nn.Linear(4, 4).weight.detach_().retain_grad()", True),
        ("nn.Linear(4, 4)(x).retain_grad()", True),
        (ENABLED + "y.retain_grad()", False),
        (ENABLED + "x.retain_grad()", True),
        (ENABLED + "y.long().retain_grad()", True),
        ("with torch.enable_grad():\n    torch.zeros(4).add_(nn.Linear(4, 4).bias).retain_grad()", False),
        ("x.t().detach_()", True),
        ("x.t().clone().detach_()\nx.clone().t().detach_()", True),
        ("import copy\ncopy.deepcopy(x.t()).detach_()", False),
        ("with torch.inference_mode():\n    (x + 1).t().detach_()", False),
    ],
)
def test_hooks_and_detaching(body, is_refused):
    codes = [found.code for found in run(body, outputs="[x]", x="f32[b, 4]").diagnostics]
    assert len(codes) == is_refused
    assert set(codes) <= {"autograd"}


def test_only_the_plain_form_of_a_view_op_is_a_view():
    tags = [Registry().overload(name).tags for name in ("aten::t", "aten::t_", "aten::t_copy", "aten::neg_")]
    assert tags == [("view",), (), (), ("pointwise",)]
