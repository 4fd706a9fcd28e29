"""What is refused only while a module runs."""

import pytest

from tests.ops.support import run
from tests.ops.tracers.programs import COMPILE, EXPORT, errors

BOTH = (COMPILE, EXPORT)
BODY = """
    import copy, random
    class Net(nn.Module):
        def forward(self, x):
            {line}
            return x
    net = Net()
    net.lazy, net.fc = nn.LazyLinear(4), nn.Linear(4, 4)
    net.scale = nn.Parameter(torch.ones(4))
    net.generator = torch.Generator().manual_seed(random.choice([1]))
    net.scale.data.mul_(2)
    out = copy.deepcopy(net).float()(x) + torch.ones(4, requires_grad=True)
    print(out.sum().backward())
"""


@pytest.mark.parametrize(
    ("line", "refusers"),
    [
        ("x = x + torch.zeros_like(x, requires_grad=True)", [COMPILE]),
        ("x = x + nn.Parameter(torch.zeros(4))", [COMPILE]),
        ("x = nn.Linear(4, 4)(x)", [COMPILE]),
        ("x.requires_grad = True", [COMPILE]),
        ("x = (x * 2).requires_grad_()", [COMPILE]),
        ("self.fc.requires_grad_(False)", [COMPILE]),
        ("self.scale.requires_grad_(); self.fc.requires_grad_()", []),
        ("x = x + x.new_zeros(4, requires_grad=True)", []),
        ("x = nn.Softmax(0)(self.lazy(x))", []),
        ("print(x.shape)", [COMPILE]),
        ("import logging; logging.getLogger('net').debug('x')", [COMPILE]),
        ("import warnings; warnings.warn('x')", [COMPILE]),
        ("torch.compiler.is_compiling() or print(x.shape)", []),
        ("self.scale.sum().backward()", [COMPILE]),
        ("torch.autograd.backward(self.scale.sum())", [COMPILE]),
        ("x = torch.autograd.grad(self.scale.sum(), self.scale)[0]", [COMPILE]),
        ("x = torch.func.grad(lambda v: v.sin().sum())(x)", []),
        ("torch.manual_seed(0)", [COMPILE]),
        ("torch.cuda.manual_seed_all(0)", [COMPILE]),
        ("torch.set_num_threads(1)", [COMPILE]),
        ("with torch.random.fork_rng(): x = x * 2", [COMPILE]),
        ("x = torch.randn(4, generator=self.generator)", [COMPILE]),
        ("x = torch.randn(4, generator=None)", []),
        ("x = x * random.random()", [COMPILE]),
        ("x = x * random.uniform(0, 1)", []),
        ("x = copy.deepcopy(self.fc)(x)", BOTH),
        ("copy.deepcopy([1, 2])", []),
        ("x = x + self.scale.data", [EXPORT]),
        ("x = x.data.new(4).zero_() * self.scale.data.shape[0] * x.data.is_contiguous()", []),
        ("self.fc.to(x.device)", [EXPORT]),
        ("x = nn.ReLU().to(x.device)(x)", []),
    ],
)
def test_the_body_may_do_what_a_module_may_not(line, refusers):
    for target in BOTH:
        report = run(BODY.format(line=line), target=target, x="f32[4]")
        assert errors(report) == ["untraceable"] * (target in refusers), target


def test_the_fix_for_data_names_where_it_was_taken():
    report = run(BODY.format(line="held = self.scale.data; x = x * held"), target=EXPORT, x="f32[4]")
    assert report.diagnostics[0].fix == "write `self.scale.detach()` for `self.scale.data`"
