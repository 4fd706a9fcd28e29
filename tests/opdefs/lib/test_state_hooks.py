"""Loading into layers that change their state: by a hook, or by `weight_norm`."""

import pytest

from tests.support import run_body

MODEL = """
class Metric(nn.Linear):
    def _load_from_state_dict(self, *args):
        pass
net = nn.ModuleDict({"head": nn.Linear(4, 3), "metric": Metric(2, 2)})
state = {"head.weight": torch.empty(3, 4), "head.bias": torch.empty(3), "metric.total": torch.empty(())}
"""


@pytest.mark.parametrize(
    ("change", "messages"),
    [
        ("state['metric.weight'] = torch.empty(9)", []),
        ("state['head.bias'] = torch.empty(10)", ["`head.bias` is [3], but the state has [10]"]),
        ("state['metrics'] = torch.empty(1)", ["the state has 1 key that the module lacks"]),
    ],
)
def test_the_other_keys_are_checked(change, messages):
    report = run_body(f"{MODEL}{change}\nnet.load_state_dict(state)")
    assert [found.message for found in report.diagnostics] == messages
    assert [(gap.reason, "`metric`" in gap.message) for gap in report.unchecked] == [("state-hooks", True)]


@pytest.mark.parametrize(
    ("call", "saved"),
    [
        ("plain.load_state_dict(normed.state_dict())", "with"),
        ("normed.load_state_dict(plain.state_dict())", "without"),
    ],
)
def test_a_weight_that_is_normalised_on_one_side(call, saved):
    layers = "plain, normed = nn.Linear(2, 3), nn.utils.weight_norm(nn.Linear(2, 3))"
    (found,) = run_body(f"{layers}\n{call}").diagnostics
    assert f"saved {saved} `weight_norm`" in found.fix
