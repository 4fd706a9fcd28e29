import pytest

from tests.lints.support import edits_of, warnings_of
from tests.support import run_cli, write

COLUMN = "p: f32[n, 1]; y: f32[n]"


@pytest.mark.parametrize(
    ("inputs", "body", "edit"),
    [
        (COLUMN, "out = F.mse_loss(p, y)", "p.squeeze(1)"),
        (COLUMN, "out = nn.SmoothL1Loss()(y, p)", "p.squeeze(1)"),
        (COLUMN, "out = F.huber_loss(target=y, input=p)", "p.squeeze(1)"),
        (COLUMN, "out = F.l1_loss(y.view(-1, 1), y * 2)", "y.view(-1, 1).squeeze(1)"),
        (COLUMN, "out = (y - p.sigmoid()).abs().mean()", "p.sigmoid().squeeze(1)"),
        (COLUMN, "out = torch.where(p > 0, y, 0)", "(p > 0).squeeze(1)"),
        (COLUMN, "out = torch.distributions.Normal(p, 1).log_prob(y)", "p.squeeze(1)"),
        (COLUMN, "out = (p * y)[:, 0]", "y.unsqueeze(1)"),
        (COLUMN, "target = y + 0.9 * p\nout = F.mse_loss(y, target)", "(0.9 * p).squeeze(1)"),
        ("p: f32[32, 1]; y: f32[32]", "out = F.mse_loss(p, y)", "p.squeeze(1)"),
        ("p: f32[n, 3]; y: f32[n, 1]", "out = F.mse_loss(p, y)", "y.expand_as(p)"),
        ("p: f32[n, 1, h, w]; y: f32[n, h, w]", "out = (p * y).sum()", "p.squeeze(1)"),
        ("p: f32[b, t, 1]; y: f32[t]", "out = (p * y).sum()", "p.squeeze(2)"),
        ("p: f32[n, 1, 1, 1]; y: f32[n]", "out = p - y", "p.squeeze(1, 2, 3)"),
        ("p: f32[n, t, 1]; y: f32[n]", "last = p[:, -1]\nout = last - y", "last.squeeze(1)"),
        ("q: f32[n, 4]; a: i64[n]", "v = q.gather(1, a[:, None])\nout = v - a", "v.squeeze(1)"),
        ("q: f32[n, 4]; a: i64[n]", "v = q.topk(1).indices\nout = v.eq(a).sum()", "v.squeeze(1)"),
    ],
)
def test_a_bug_is_found_once_with_its_fix(inputs, body, edit):
    (found,) = warnings_of(inputs, body)
    assert (found.code, found.severity, edits_of(found)) == ("silent-broadcast", "warning", [edit])


@pytest.mark.parametrize(
    "body",
    [
        "out = y[:, None] - y",
        "out = (y.unsqueeze(1).float() * 2).exp() - y",
        "out = y.reshape(-1, 1) == y",
        "out = p - p.T",
        "out = p - p.squeeze(1)",
        "out = p * x",
        "out = p * x[0]",
        "out = torch.ones(n, 1) * y",
        "out = (x * x).sum(1, keepdim=True) + (x * x).sum(1) - 2 * x @ x.T",
        "out = (p > y).triu()",
        "out = F.mse_loss(y[:, None], y[None], reduction='none')",
        "out = F.mse_loss(x, y[:, None])",
        "out = F.mse_loss(x, torch.tensor(0.0))",
        "out = F.mse_loss(y[None], y)",
        "out = F.mse_loss(p.squeeze(), y)",
        "out = F.binary_cross_entropy_with_logits(x, x, pos_weight=x[0])",
    ],
)
def test_what_is_meant_is_left_alone(body):
    assert warnings_of(f"{COLUMN}; x: f32[n, 3]", body) == []


def test_each_of_two_bugs_is_reported():
    found = warnings_of(COLUMN, "a = p - y\nb = p * y\nout = a + b")
    assert [diagnostic.place.line for diagnostic in found] == [5, 6]


def test_an_arm_that_the_hints_do_not_take():
    (found,) = warnings_of(COLUMN, "out = (p - y).mean() if n > 1000 else y.mean()")
    assert found.message == "`sub` broadcasts [n, 1] and [n] to [n, n]"


def test_in_a_model_it_names_the_module_and_can_be_silenced(tmp_path):
    source = """
        from torch import nn

        class Net(nn.Module):
            def __init__(self):
                super().__init__()
                self.head, self.loss = nn.Linear(8, 1), nn.MSELoss()

            def forward(self, x):
                guess = self.head(x)
                return self.loss(guess, x[:, 0])
    """
    write(tmp_path / "net.py", source)
    text = "inputs: {x: 'f32[n, 8]'}\nbody: |\n  from net import Net\n  out = Net()(x)\noutputs: [out]\n"
    program = write(tmp_path / "net.shapes.yaml", text)
    result = run_cli("check", "--strict", program)
    assert result.exit_code == 1
    assert "this is [n, 1]" in result.stdout and "write `guess.squeeze(1)` for `guess`" in result.stdout
    assert "loss" in run_cli("infer", program).stdout.partition("module")[2]
    write(tmp_path / "net.py", source.replace("0])", "0])  # shapecli: ignore[silent-broadcast]"))
    assert run_cli("check", "--strict", program).exit_code == 0
