"""What a report says of the cost. `tests/cost/test_measured.py` holds the figures to PyTorch."""

import textwrap

import pytest

from tests.support import codes, infer_text

LINEAR = "net = nn.Linear(8, 16)\n"
STEP = "net(x).sum().backward()\noptimizer.step()\n"
OP = """
ops:
  - schema: mine::mix(Tensor x) -> Tensor
    %s
    meta: return new_like(x)
"""


def report_of(body, head="", outputs="", **options):
    start = f"{head}\nsymbols: {{b: {{hint: 10}}}}\ninputs:\n  x: f32[b, 8]\noutputs: [{outputs}]\nbody: |\n"
    return infer_text(start + textwrap.indent(textwrap.dedent(body), "  "), cost=True, **options)


def left_out(report):
    return [entry.message for entry in report.unchecked if entry.reason == "cost"]


def test_formulas_and_their_values():
    cost = report_of(f"{LINEAR}out = net(x)").cost
    assert cost.formulas == {
        "parameters": 144,
        "flops": "256 * b",
        "saved_bytes": 0,
        "peak_bytes": "96 * b + 576",
    }
    assert (cost.sizes, cost.at_hints["peak_bytes"]) == ({"b": 10}, 1536)


def test_it_says_whether_a_backward_pass_runs():
    bodies = f"{LINEAR}net(x).sum()", f"{LINEAR}net(x).sum().backward()"
    assert [report_of(body, "grad: true").cost.has_backward for body in bodies] == [False, True]


def test_the_peak_has_a_line_parts_and_tensors():
    peak = report_of(f"{LINEAR}big = net(x).repeat(1, 100)\nsmall = big.sum()\ndel big").cost.peak
    assert (peak.op, peak.place.source.strip()) == ("repeat", "big = net(x).repeat(1, 100)")
    assert (peak.parts["parameters"], sum(peak.parts.values())) == (576, peak.bytes)
    assert (peak.largest[0].tensor, peak.largest[0].bytes) == ("f32[b, 1600]", 64000)


def test_parameters_count_once_and_only_of_modules_that_are_called():
    body = f"{LINEAR}unused = nn.Linear(100, 100)\nnet.twin = nn.Linear(8, 16, bias=False)\n"
    assert report_of(f"{body}net.twin.weight = net.weight\nnet(x), net(x)").cost.parameters == 144


def test_building_a_model_costs_nothing():
    body = """
        class Probed(nn.Module):
            def __init__(self):
                super().__init__()
                self.size = nn.Linear(8, 1000)(torch.zeros(1000, 8)).shape[-1]
                self.head = nn.Linear(8, 16)
            def forward(self, x):
                return self.head(x)
        out = Probed().half()(x.half())
    """
    cost = report_of(body).cost
    assert (cost.parameters, cost.flops, cost.peak_bytes) == (144, "256 * b", "80 * b + 288")


def test_each_path_has_its_own():
    report = report_of("out = x @ x.T if b > 4 else x", outputs="out")
    assert [path.cost.flops for path in (report, *report.paths)] == ["16 * b ** 2", 0]


def test_each_module_has_its_share():
    report = report_of("nn.Sequential(nn.Linear(8, 16), nn.ReLU(), nn.Linear(16, 2))(x)", trace=True)
    assert [call.cost.flops for call in report.modules] == ["320 * b", "256 * b", 0, "64 * b"]


def test_a_size_from_data_without_a_bound_stays_in_the_formula():
    cost = report_of("torch.zeros(x[0, 0].long().item())", "target: eager").cost
    assert "u0" in cost.peak_bytes
    assert (cost.at_hints["peak_bytes"], cost.peak) == (None, None)


def test_gradients_of_an_arm_that_is_not_taken_do_not_count():
    body = "one, other = nn.Linear(8, 64), nn.Linear(8, 64)\n({}).sum().backward()\ntorch.zeros(10**6)"
    either = report_of(body.format("one(x) if b > 4 else other(x).relu()"), "grad: true")
    alone = report_of(body.format("one(x)"), "grad: true")
    assert either.cost.peak.parts["gradients"] == alone.cost.peak.parts["gradients"] == 4 * 9 * 64


def test_a_first_step_is_not_the_steady_state():
    start = f"{LINEAR}optimizer = torch.optim.Adam(net.parameters())\n"
    (message,) = left_out(report_of(start + STEP, "grad: true"))
    assert "take two steps" in message
    twice = report_of(start + STEP * 2, "grad: true")
    assert not left_out(twice)
    assert twice.cost.peak.parts["optimizer"] >= 2 * 576


@pytest.mark.parametrize(
    ("key", "flops", "missing"),
    [("flops: 3 * x.numel()", "24 * b", 0), ("flops: 0", 0, 0), ("flops: ...", 0, 1), ("", 0, 1)],
)
def test_the_flops_of_a_users_op(key, flops, missing):
    report = report_of("torch.ops.mine.mix(x)", OP % key)
    assert (report.cost.flops, len(left_out(report))) == (flops, missing)


@pytest.mark.parametrize("key", ["flops: 1.5", "flops: y.numel()"])
def test_a_faulty_key_is_the_entrys_error(key):
    report = report_of("torch.ops.mine.mix(x)", OP % key)
    assert (codes(report), report.cost) == (["invalid-opdef"], None)


def test_a_program_with_an_error_has_none():
    assert report_of("x @ torch.zeros(3, 3)").cost is None


def test_a_model_that_is_deleted_frees_its_parameters():
    body = "net = nn.Linear(8, 1000)\nwith torch.no_grad(): net(x)\ndel net\ntorch.zeros(100_000)"
    assert report_of(body, "grad: true").cost.at_hints["peak_bytes"] == 400_000 + 320


def test_what_a_joined_branch_drops_is_listed():
    body = """
        big = x.repeat(1, 100)
        if b > 4:
            big = None
            x.repeat(1, 200)
    """
    assert "may have dropped" in left_out(report_of(body))[0]


def test_a_tensor_that_was_written_dies_on_time():
    body = "def forward(t):\n    for _ in range(5):\n        t = (t + 1).relu_()\nforward(x)"
    report = report_of(body)
    assert (report.cost.peak_bytes, left_out(report)) == ("96 * b", [])


def test_the_rest_of_the_report_is_as_without():
    body = f"{LINEAR}out = net(x[x[:, 0] > 0] if b % 2 else x[:4]).relu_()\nout.sum().backward()"
    text = "target: eager\ngrad: true\ninputs:\n  x: f32[b, 8]\noutputs: [out]\nbody: |\n"
    text += textwrap.indent(body, "  ")
    metered = infer_text(text, cost=True)
    paths = tuple(path._replace(cost=None) for path in metered.paths)
    assert metered._replace(cost=None, paths=paths) == infer_text(text)


def test_a_layout_that_only_the_cost_reads_adds_no_path():
    text = (
        "inputs:\n  x: f32[12, b, 12]\noutputs: [out]\nbody: out = x[..., 0].clone()[None].expand(b, 12, b)"
    )
    assert infer_text(text, cost=True)._replace(cost=None) == infer_text(text)


def test_the_arm_that_holds_most_counts_however_little_it_computes():
    arms = [f"    if t[0, {n}] > 0: return (t @ torch.zeros(8, {n})).sum()\n" for n in (1, 2, 3)]
    body = f"def choose(t):\n{''.join(arms)}    return t.repeat(1, 100).sum()\nchoose(x)"
    values = report_of(body, "target: eager").cost.at_hints
    assert (values["flops"], values["peak_bytes"] > 32_000) == (480, True)


def test_the_backward_flops_of_chunks_do_not_rest_on_the_last():
    body = f"{LINEAR}torch.cat([net(part) for part in x.split(3)]).sum().backward()"
    report = report_of(body, "grad: true\ntarget: eager")
    assert report.cost.at_hints["flops"] == 512 * 10
    assert "last turn can be its smallest" in left_out(report)[0]


def test_a_jacobian_takes_a_backward_pass_for_each_row():
    assert report_of(f"{LINEAR}torch.func.jacrev(net)(x[0])").cost.flops == 256 + 16 * 256


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("torch.autograd.grad(net(x).sum(), net.weight, create_graph=True)", "saves for another"),
        ("with torch.no_grad(): torch.func.jvp(net, (x,), (x,))", "tangents"),
        ("with torch.no_grad(): torch.func.jacfwd(net)(x)", "jacfwd"),
    ],
)
def test_derivatives_that_are_not_counted_in_full_are_listed(body, words):
    (message,) = left_out(report_of(LINEAR + body, "grad: true"))
    assert words in message


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("import absent\ntorch.mul(x, absent.SCALE)", "cannot be read"),
        (f"{LINEAR}torch.optim.LBFGS(net.parameters()).step(lambda: net(x).sum().backward())", "LBFGS"),
    ],
)
def test_what_is_not_followed_is_listed(body, words):
    (message,) = left_out(report_of(body, "grad: true"))
    assert words in message


def test_a_moment_that_holds_the_most_only_far_above_the_hints_is_in_the_formula():
    cost = report_of("x.repeat(1, 10)\ntorch.zeros(10**8)").cost
    assert cost.peak_bytes == "max(32 * b + 400000000, 352 * b)"


def test_the_gaps_of_a_tensor_count():
    assert report_of("torch.empty_strided((b, 2), (100, 1))").cost.peak_bytes == "432 * b - 392"
