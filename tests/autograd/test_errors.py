"""Where an error points, and which fix it shows."""

import pytest

from shapecli import infer
from shapecli.program import repairs
from tests.ops.support import only_finding, run
from tests.support import write

START = "net = nn.Linear(8, 8)\n"


def finding_of(body):
    return only_finding(run(START + body, "grad: true", outputs="[]", x="f32[b, 8]"))


def text_at(place):
    return place.source[place.column - 1 : place.end_column - 1]


def test_a_write_to_a_saved_tensor_names_all_three_places():
    found = finding_of("h = net(x).relu()\nh += x\nh.sum().backward()")
    assert (found.code, text_at(found.place)) == ("autograd", "h += x")
    assert [text_at(label.place) for label in found.labels] == ["net(x).relu()", "h.sum().backward()"]


@pytest.mark.parametrize(
    ("body", "fix"),
    [
        ("h = net(x).relu()\nh += x\nh.sum().backward()", "write `h = h + x` for `h += x` at line 5"),
        ("h = net(x).exp()\nh *= x - 1\nh.sum().backward()", "write `h = h * (x - 1)`"),
        ("h = net(x).exp()\nh.clamp_(\n    min=0)\nh.sum().backward()", "write `h = h.clamp( min=0)`"),
        ("net(x).exp().add_(1).sum().backward()", "write `add` for `add_`"),
        ("F.relu(net(x).exp(), inplace=True).sum().backward()", "write `inplace=False` for `inplace=True`"),
        ("nn.ReLU(True)(net(x).exp()).sum().backward()", "write `nn.ReLU(False)` for `nn.ReLU(True)`"),
        ("h = net(x).exp()\nh[0] = 0\nh.sum().backward()", "put `h = h.clone()` before line 5"),
        ("h = net(x)\nx.mul_(2)\nh.sum().backward()", "write `x = x.mul(2)`"),
        (
            "opt = torch.optim.SGD(net.parameters())\ny = net(net(x)).sum()\ny.backward(retain_graph=True)\n"
            "opt.step()\ny.backward()",
            "move `opt.step()` after the backward pass at line 8",
        ),
        ("y = net(x).sum()\ny.backward()\ny.backward()", "pass `retain_graph=True` at line 5"),
        ("for _ in range(2):\n    x = net(x)\n    x.sum().backward()", "put `x = x.detach()` after line 6"),
        (
            "rnn, state = nn.LSTM(8, 8), None\nfor _ in range(2):\n    out, state = rnn(x, state)\n"
            "    out.sum().backward()",
            "put `state = tuple(part.detach() for part in state)` after line 7",
        ),
        (
            "cell, h, c = nn.LSTMCell(8, 8), x, x\nfor _ in range(2):\n    h, c = cell(x, (h, c))\n"
            "    loss = h.sum()\n    loss.backward()",
            "put `h, c = h.detach(), c.detach()` after line 8",
        ),
        (
            "table = nn.Embedding(4, 8, sparse=True)\ntable(x.long()).sum().backward()\n"
            "torch.optim.Adam(table.parameters()).step()",
            "write `sparse=False` for `sparse=True` at line 4",
        ),
        ("for p in net.parameters():\n    p -= 1", "put line 5 under `with torch.no_grad():`"),
        ("x.requires_grad_()\nx += 1", "write `x = x + 1`"),
        ("q, k = net(x).chunk(2, 1)\nq *= 2", "write `q = q * 2`"),
        ("net(x).backward()", "write `net(x).mean()` for `net(x)`"),
        ("net(x).detach().sum().backward()", "write `net(x)` for `net(x).detach()`"),
        ("torch.tensor([net(x).sum().item()]).sum().backward()", "write `torch.stack([net(x).sum()])`"),
        (
            "g, = torch.autograd.grad(net(x).exp().sum(), net.bias)\ng.sum().backward()",
            "pass `create_graph=True`",
        ),
        ("torch.utils.checkpoint.checkpoint(net, x).sum().backward()", "pass `use_reentrant=False`"),
        ("torch.autograd.grad(net.bias.sum(), net.weight)", "pass `allow_unused=True`"),
        ("net(x).numpy()", "write `net(x).detach()` for `net(x)`"),
        (
            "import copy\nnet.last = net(x)\ncopy.deepcopy(net)",
            "write `net(x).detach()` for `net(x)` at line 5",
        ),
        ("torch.add(net(x), 1, out=x)", "write `x = torch.add(net(x), 1)`"),
        ("(net(x) // 2 + net(x)).sum().backward()", "write `(net(x) // 2).detach()`"),
        ("F.huber_loss(net(x), x.double()).backward()", "write `x.double().float()`"),
        ("with torch.inference_mode():\n    h = x + 1\nnet(h)", "write `h.clone()` for `h`"),
    ],
)
def test_fixes(body, fix):
    found = finding_of(body)
    assert (found.code, found.fix[: len(fix)]) == ("autograd", fix)


def test_a_fix_that_does_not_help_is_not_shown():
    # Without the `detach` the integers still have no gradient, and a kept graph would hold stale weights.
    assert finding_of("net(x).long().detach().float().sum().backward()").fix is None
    loop = "opt = torch.optim.SGD(net.parameters())\ny = net(net(x))\nfor _ in range(2):\n"
    report = run(START + loop + "    y.sum().backward()\n    opt.step()", outputs="[]", x="f32[b, 8]")
    assert [found.fix for found in report.diagnostics] == [None]


def test_a_write_within_a_model_has_its_own_stack_and_module(tmp_path):
    source = """
        from torch import nn

        class Block(nn.Module):
            def __init__(self):
                super().__init__()
                self.fc, self.act = nn.Linear(8, 8), nn.ReLU(inplace=True)

            def forward(self, x):
                return self.act(self.fc(x).tanh())

        def train(loss):
            loss.backward()
    """
    model = write(tmp_path / "blocks.py", source)
    before = model.read_text()
    program = """
        inputs: {x: 'f32[b, 8]'}
        body: |
          from blocks import Block, train
          y = nn.Sequential(Block())(x)
          train(y.sum())
    """
    found = only_finding(infer(write(tmp_path / "p.yaml", program)))
    assert (found.place.line, found.module, [call.place.line for call in found.stack]) == (9, "0.act", [4])
    assert found.fix.startswith("write `nn.ReLU(inplace=False)`")
    assert model.read_text() == before


def test_each_of_two_writes_is_reported_and_mended():
    body = START + "a, c = net(x).exp(), net(x).tanh()\na += 1\nc += 2\n(a + c).sum().backward()"
    fixes = [found.fix[:17] for found in run(body, outputs="[]", x="f32[b, 8]").diagnostics]
    assert sorted(fixes) == ["write `a = a + 1`", "write `c = c + 2`"]


def test_a_long_body_is_mended_too():
    found = finding_of("h = net(x)\n" + "h = h.relu()\n" * 70 + "h += x\nh.sum().backward()")
    assert found.fix == "write `h = h + x` for `h += x` at line 75"


def test_nothing_follows_from_a_failed_backward_pass():
    assert "does not require" in finding_of("x.sum().backward()\nstep = 0.1 * net.weight.grad").message


def test_the_program_can_catch_an_error():
    body = START + "try:\n    net.weight.add_(1)\n    out = x\nexcept RuntimeError:\n    out = x[0]"
    assert str(run(body, "grad: true", x="f32[b, 8]").outputs["out"]) == "f32[8]"


def test_a_custom_backward_is_checked_at_all_sizes():
    body = """
        class Project(torch.autograd.Function):
            @staticmethod
            def forward(ctx, w):
                return w * 2
            @staticmethod
            def backward(ctx, g):
                return g.t()
        out = Project.apply(w)
        out.sum().backward()
    """
    report = run(body, w="{dtype: f32, shape: [m, n], requires_grad: true}")
    assert report.ok
    assert [guard.expr for guard in report.guards] in (["m == n"], ["n == m"])
    found = only_finding(run(body, w="{dtype: f32, shape: [2, 3], requires_grad: true}"))
    assert text_at(found.place) == "def backward(ctx, g):"


def test_only_what_a_loop_carries_over_is_tried(monkeypatch):
    tried, edited = [], repairs.edited
    monkeypatch.setattr(repairs, "edited", lambda program, one: tried.append(one) or edited(program, one))
    found = finding_of("for _ in range(2):\n    out = net(x)\n    x = out + 1\n    out.sum().backward()")
    assert [one.advice for one in tried] == [found.fix] == ["put `x = x.detach()` after line 7"]
