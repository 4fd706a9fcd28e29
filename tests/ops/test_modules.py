import textwrap

import pytest

from tests.support import infer_text

NET = """
class Apply(nn.Module):
    def forward(self, layer, x):
        return layer(x)

class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.run, self.head = Apply(), nn.Linear(3, 3)
        self.stack = nn.Sequential(nn.ReLU(), nn.Linear(3, 3))
        shared = nn.Linear(4, 5)
        self.twice = nn.Sequential(nn.Sequential(shared), nn.Sequential(shared))

    def forward(self, x):
        return self.work(x)

    def work(self, x):
        BODY
"""


@pytest.mark.parametrize("start", ["Net()(x)", "Net().work(x)"])
@pytest.mark.parametrize(
    ("body", "path"),
    [
        ("self.run(self.head, x)", "head"),
        ("self.stack[1:](x)", "stack.1"),
        ("nn.Sequential(self.head)(x)", "head"),
        ("self.twice(x)", "twice.1.0"),
        ("nn.ReLU()(x); self.stack.append(nn.Linear(2, 2)); self.stack[2](x)", "stack.2"),
    ],
)
def test_the_trace_and_a_finding_give_a_module_its_path_from_the_outermost(start, body, path):
    code = textwrap.indent(NET.replace("BODY", body) + start, "  ")
    report = infer_text(f"inputs: {{x: 'f32[2, 4]'}}\nbody: |{code}", trace=True)
    (finding,) = report.diagnostics
    assert (report.modules[-1].path, finding.module) == (path, path)
