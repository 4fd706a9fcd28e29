"""`infer model.py:Net` without `--input`."""

import json

import pytest

from shapecli import infer
from tests.support import run_cli, write

MODEL = """
    from __future__ import annotations
    import torch
    import torch.nn.functional as F
    from jaxtyping import Float, Int
    from torch import Tensor, nn

    class Net(nn.Module):
        def __init__(self):
            super().__init__()
            self.layers = nn.ModuleList([{layers}])

        def forward(self, {parameters}):
            first, last = self.layers[0], self.layers[-1]
            return {result}

    def make():
        return Net()
"""


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def worked_out(tmp_path, layers, parameters, result, *options, name="Net", status=0):
    write(tmp_path / "model.py", MODEL.format(layers=layers, parameters=parameters, result=result))
    done = run_cli("infer", f"model.py:{name}", "--format", "json", *options)
    assert done.exit_code == status, done.output
    report = json.loads(done.stdout)
    shown = (f"{v['dtype']}{v['shape']}".replace("'", "") for v in report["inputs"].values())
    return " ".join(shown), report


@pytest.mark.parametrize(
    ("layers", "parameters", "result", "inputs"),
    [
        ("nn.Conv2d(3, 8, 3)", "x", "first(x)", "float32[batch, 3, h, w]"),
        ("nn.Conv1d(2, 8, 3)", "x", "first(x)", "float32[batch, 2, length]"),
        ("nn.Linear(4, 8).half()", "x", "first(x)", "float16[batch, 4]"),
        ("nn.Linear(5, 8), nn.LSTM(8, 2)", "x", "last(first(x))[0]", "float32[batch, seq, 5]"),
        # The order of the layers misleads.
        ("nn.Linear(8, 2), nn.Embedding(9, 8)", "x", "first(last(x))", "int64[batch, seq]"),
        (
            "nn.Linear(8, 2), nn.Conv2d(1, 8, 1)",
            "x",
            "first(last(x).mean((2, 3)))",
            "float32[batch, 1, h, w]",
        ),
        (
            "nn.Conv2d(3, 4, 5), nn.Linear(144, 2)",
            "x",
            "last(first(x).view(-1, 144))",
            "float32[batch, 3, 10, 10]",
        ),
        (
            "nn.Conv2d(3, 4, 5), nn.Linear(144, 2)",
            "x",
            "last(first(x).flatten(1))",
            "float32[batch, 3, 10, 10]",
        ),
        (
            "nn.Conv2d(4, 8, 1), nn.Embedding(9, 8)",
            "x, a, c",
            "first(x) + (a[:, None] * last(c))[:, :, None, None]",
            "float32[batch, 4, h, w] float32[batch] int64[batch]",
        ),
        ("nn.Linear(4, 4)", "x=None, y=None", "first(x)", "float32[batch, 4]"),
        ("nn.Linear(4, 4)", "x, *, n: int", "first(x).repeat(n, 1)", "float32[batch, 4]"),
        (
            "nn.Conv2d(3, 8, 1), nn.Embedding(9, 8)",
            "batch",
            "first(batch['image']), last(batch['ids'])",
            "float32[batch, 3, h, w] int64[ids_batch, ids_seq]",
        ),
        ("nn.Conv1d(2, 8, 3)", "x", "first(x.transpose(1, 2))", "float32[batch, seq, 2]"),
        ("nn.Linear(4, 4)", "*xs", "first(xs[1]), first(xs[0])", "float32[batch, 4] float32[x2_batch, 4]"),
        (
            "nn.Linear(4, 4)",
            "x, loud",
            "first(x) if loud == True else x.mm(first.weight)",
            "float32[batch, 4]",
        ),
        ("nn.Linear(4, 4)", "x, mode", "first(x) if mode == 'train' else 1 / 0", "float32[batch, 4]"),
        (
            "nn.Linear(4, 4)",
            "x, y=None",
            "first(x).gather(1, y.view(-1, 1))",
            "float32[batch, 4] int64[y_batch]",
        ),
        ("nn.Linear(4, 4)", "x, edge_index", "first(x)[edge_index[1]]", "float32[batch, 4] int64[2, edges]"),
        ("nn.Conv2d(1, 4, 1)", "x", "first(x.view(x.size(0), 1, 1, x.size(1)))", "float32[batch, features]"),
        ("nn.Linear(4, 4)", "xs: list[Tensor]", "first(xs[0])", "float32[batch, 4]"),
        (
            "nn.Linear(4, 4)",
            'x: Float[Tensor, "b n d"], at: Int[Tensor, "k"]',
            "first(x)[:, at]",
            "float32[b, n, 4] int64[k]",
        ),
    ],
)
def test_what_a_model_accepts(tmp_path, layers, parameters, result, inputs):
    shown, report = worked_out(tmp_path, layers, parameters, result)
    assert (shown, report["diagnostics"]) == (inputs, [])


def test_a_parameter_that_is_unpacked_is_a_tuple(tmp_path):
    write(tmp_path / "m.py", "def step(state):\n  h, c = state\n  return h.mm(c.T)")
    assert "worked out for step((h, c))" in run_cli("infer", "m.py:step").output


def test_the_halves_of_a_nested_state_are_found_together(tmp_path):
    write(
        tmp_path / "m.py",
        """
        from torch import nn
        class Net(nn.Module):
            def __init__(self):
                super().__init__()
                self.conv, self.cell = nn.Conv2d(3, 8, 1), nn.LSTMCell(8, 5)
            def forward(self, inputs):
                x, (a, b) = inputs
                return self.cell(self.conv(x).mean((2, 3)), (a, b))
        """,
    )
    output = run_cli("infer", "m.py:Net").output
    assert ("Net()((x, (a, b)))" in output, "b  f32[batch, 5]" in output) == (True, True), output


def test_a_parameter_is_followed_into_the_parts(tmp_path):
    write(
        tmp_path / "m.py",
        """
        from torch import nn
        class Part(nn.Linear):
            def forward(self, batch, is_quick):
                return super().forward(batch["x"]) if not is_quick else None
        class Net(nn.Module):
            def __init__(self):
                super().__init__()
                self.part = Part(4, 4)
            def forward(self, batch, is_quick):
                return self.part(batch, is_quick)
        """,
    )
    assert "Net()({'x': x}, False)" in run_cli("infer", "m.py:Net").output


def test_a_batch_that_must_be_a_number_is_small(tmp_path):
    result = "first(x)[torch.tensor([n for n in list(range(len(x)))])]"
    assert worked_out(tmp_path, "nn.Linear(4, 8)", "x", result)[0] == "float32[2, 4]"


def test_the_search_does_not_go_on_without_a_parameter_that_is_missed(tmp_path):
    result = "first(x.unsqueeze(1)) if a.dim() + b.dim() + c.dim() else 0"
    _, report = worked_out(tmp_path, "nn.Conv1d(1, 4, 1)", "x, a, b, n=1, c=None", result)
    assert (report["worked_out"], len(report["inputs"]["x"]["shape"])) == ("Net()(x, a, b, c=c)", 2)


def test_a_factory_is_called_and_the_inputs_can_be_set_and_saved(tmp_path):
    model = "nn.Linear(4, 8)", "x", "first(x)"
    shown, report = worked_out(tmp_path, *model, "--set", "batch=3", "-o", "net.yaml", name="make")
    assert (shown, report["worked_out"]) == ("float32[3, 4]", "make()(x)")
    assert str(infer("net.yaml").outputs["out"]) == "f32[3, 8]"


def test_a_model_that_needs_no_inputs_gets_none(tmp_path):
    shown, report = worked_out(tmp_path, "nn.Linear(4, 8)", "n=2", "first(torch.ones(n, 4))")
    assert (shown, report["outputs"]["out"]["shape"]) == ("", [2, 8])


def test_a_broken_model_shows_its_own_fault(tmp_path):
    layers = "nn.Conv2d(3, 8, 1), nn.Conv2d(16, 8, 1)"
    shown, report = worked_out(tmp_path, layers, "x", "last(first(x))", status=1)
    (error,) = report["diagnostics"]
    assert (shown, error["module"]) == ("float32[batch, 3, h, w]", "layers.1")
    assert "got furthest" in error["notes"][-1]


def test_a_guess_that_fails_leaves_nothing_behind(tmp_path):
    result = "first(self.__dict__.setdefault('kept', x).permute(0, 2, 1))"
    assert worked_out(tmp_path, "nn.Linear(4, 8)", "x", result)[0] == "float32[batch, 4, width]"


def inputs_for(tmp_path, layers, forward):
    """The line that gives the call, and one for each input."""
    head = "import torch\nfrom torch import nn\nclass Net(nn.Module):\n"
    head += "  def __init__(self):\n    super().__init__()\n"
    write(tmp_path / "m.py", f"{head}    {layers}\n  def forward(self, {forward}")
    done = run_cli("infer", "m.py:Net")
    assert done.exit_code == 0, done.output
    return [" ".join(line.split()) for line in done.output.partition("\n\n")[0].splitlines()]


def test_an_object_whose_members_are_read(tmp_path):
    forward = "graph): return self.emb(graph.kinds) + graph.place[..., None]"
    call, kinds, _ = inputs_for(tmp_path, "self.emb = nn.Embedding(9, 4)", forward)
    assert call.endswith("Net()(SimpleNamespace(kinds=kinds, place=place))")
    assert kinds == "kinds i64[batch, seq]"


def test_use_outweighs_a_name_and_the_order_of_layers(tmp_path):
    layers = "self.emb = nn.Embedding(9, 4)"
    forward = "x, y): return x.float().transpose(1, 2).sum() + self.emb(y).sum()"
    _, x, y = inputs_for(tmp_path, layers, forward)
    assert (x, y[:6]) == ("x f32[batch, seq, width]", "y i64[")


@pytest.mark.parametrize("axis", [0, 1])
def test_a_state_is_made_by_the_models_own_method(tmp_path, axis):
    forward = (
        "x, hidden): return self.rnn(x, hidden)[0]\n  def init_hidden(self, n): return torch.zeros(1, n, 5)"
    )
    call, _ = inputs_for(tmp_path, f"self.rnn = nn.GRU(4, 5, batch_first={not axis})", forward)
    assert call.endswith(f"Net()(x, model.init_hidden(x.shape[{axis}]))")


def test_a_length_is_taken_from_an_earlier_input(tmp_path):
    forward = "ids, max_len): return self.emb(ids) + torch.arange(max_len)[:, None]"
    call, _ = inputs_for(tmp_path, "self.emb = nn.Embedding(9, 4)", forward)
    assert call.endswith("Net()(ids, ids.shape[1])")


def test_a_count_is_a_number(tmp_path):
    forward = "x, steps): return torch.stack([self.fc(x) for _ in range(steps)], 1)"
    assert inputs_for(tmp_path, "self.fc = nn.Linear(4, 4)", forward)[0].endswith("Net()(x, 2)")


def test_an_embedding_says_nothing_of_the_inputs_that_do_not_reach_it(tmp_path):
    _, x, _ = inputs_for(
        tmp_path, "self.emb = nn.Embedding(9, 4)", "x, kind): return x + self.emb(kind).sum()"
    )
    assert x == "x f32[batch, features]"
