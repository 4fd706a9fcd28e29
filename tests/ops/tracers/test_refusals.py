import pytest

from shapecli import infer
from tests.ops.support import only_finding, rule, run
from tests.ops.tracers.programs import COMPILE, EXPORT, errors, mended, traced
from tests.support import write

ATTEND = "t = F.scaled_dot_product_attention(t[None], t[None], t[None], is_causal={})"


@pytest.mark.parametrize(
    ("lines", "by_compile", "by_export"),
    [
        ("t = t[u]", False, False),
        ("t = t[:, u]", True, False),
        ("t = t[i]", True, False),
        ("t = t[u, torch.arange(2)]", True, True),
        ("t = t[:, [u, 1]]", True, True),
        ("t = t[..., None, u, 1:]", True, False),
        ("t[u, 2] = 0", True, True),
        ("t[:, u] += 1", True, True),
        ("t[x.argmax()] = 0", True, True),
        ("t[:i] = 0", False, True),
        ("t = t[:, s % 3]", False, False),
        ("torch._check(u == 2); t[:, u] = 1", False, False),
        ("t = t[torch.tensor(0)]", False, False),
        ("t = t[torch.arange(4)[0]]", True, False),
        ("t = F.one_hot(t.argmax(1))", True, True),
        ("t = F.one_hot(t.argmax(1), 6)", False, False),
        ("t = t[:u].roll(1, 0)", True, True),
        ("t = t.roll(u, 0)", False, False),
        ("t = t.unfold(1, u, 1)", True, True),
        ("t = F.mse_loss(t[t[:, 0] > 0], x)", True, True),
        ("m = t > 0; t = F.mse_loss(t[m], x[m])", False, False),
        ("t = torch.kron(t[:u], w)", True, True),
        ("t = t * torch.equal(t, x)", True, True),
        ("t = F.group_norm(t[t[:, 0] > 0], 3)", False, False),
        ("t = F.group_norm(t[t[:, 0] > 0], 2)", True, True),
        (ATTEND.format("s > 1"), True, True),
        (ATTEND.format("w is not None and s > 1"), True, True),
        (ATTEND.format("s > 1 and w is not None"), False, False),
        (ATTEND.format("s > 4 and w is not None"), True, True),
        ("t = torch.cov(w)", True, True),
        ("t = torch.corrcoef(w)", True, True),
        ("t = torch.combinations(w[0], 3)", True, True),
        ("t = torch.histogram(t, w[0])[0]", True, True),
        ("t = F.gaussian_nll_loss(t, x, x * x)", True, True),
        ("t = torch.linalg.matrix_rank(t[t[:, 0] > 0])", True, True),
        ("t = t * w[0].tolist()[1]", True, False),
        (ATTEND.format("not s > 1"), False, False),
        (ATTEND.format("bool(s > 1)"), True, False),
    ],
)
def test_what_each_tracer_refuses_and_that_the_fix_ends_it(lines, by_compile, by_export):
    for target, is_refused in ((COMPILE, by_compile), (EXPORT, by_export)):
        report = traced(lines, target)
        assert errors(report) == ["untraceable"] * is_refused
        if is_refused:
            assert errors(traced(mended(lines, report.diagnostics[0]), target)) == []


@pytest.mark.parametrize("target", [None, "eager"])
def test_without_a_tracer_nothing_is_refused(target):
    assert errors(traced("t[:, u] = 0; t = F.one_hot(t[:u].roll(1, 0).argmax(1))", target)) == []


def test_a_write_at_a_position_gets_select_and_the_sign_that_keeps_its_view_from_leaking():
    assert only_finding(traced("t[:, u] = x[:, 0]")).fix == (
        "add `torch._check(u >= 0)` before this line, and write `t.select(1, u)[...]` for `t[:, u]`"
    )


def test_a_refused_bool_names_its_op_and_argument():
    message = only_finding(traced(ATTEND.format("s > 1"))).message
    assert message.startswith("`F.scaled_dot_product_attention` cannot be traced: `is_causal` must be")


@pytest.mark.parametrize(
    ("lines", "is_refused"),
    [
        ("t = t.repeat(u, 1)", True),
        ("t = t[:u].squeeze()", True),
        ("t = t[:u, :1].squeeze()", True),
        ("t = t[:u].squeeze().detach()", False),
        ("t = t[:u].squeeze().detach().sum() + w", False),
        ("y = t.repeat(u, 1)", False),
        ("t[0] = t.repeat(u, 1).sum(0)", True),
        ("t = t[:u].std()", True),
        ("t = t[:u].std(0)", False),
        ("t = t[:u].prod(0)", True),
        ("t = t[:u].sgn()", True),
        ("t = torch.linalg.svdvals(t[t[:, 0] > 0])", True),
        ("t = t // 2", True),
        ("t = (t // 2).detach() + t", False),
    ],
)
def test_a_backward_pass_asks_only_for_what_an_output_needs(lines, is_refused):
    assert errors(traced(lines)) == errors(traced(lines, EXPORT, grad=True)) == []
    report = traced(lines, grad=True)
    assert errors(report) == ["untraceable"] * is_refused
    if is_refused:
        assert errors(traced(mended(lines, report.diagnostics[0]), grad=True)) == []


def test_the_tracer_takes_an_unbacked_size_not_to_be_1():
    lines = "t = (t[:, 0] > 0).nonzero().squeeze()"
    report = traced(lines)
    assert report.ok and len(report.outputs["t"].shape) == 1
    assert [(guard.expr, guard.kind) for guard in report.guards if "u1" in guard.expr] == [
        ("u1 != 1", "runtime")
    ]
    without = only_finding(traced(lines, None))
    assert without.code == "data-dependent" and ".nonzero().squeeze(1)` for" in without.fix


def test_an_op_that_the_data_stops_anyway_is_reported_once_with_the_fix_of_its_entry():
    lines = "t = t[:u].chunk(2)[0]"
    finding = only_finding(traced(lines))
    assert finding.code == "data-dependent" and "tensor_split" in finding.fix
    assert errors(traced(mended(lines, finding))) == []


def test_a_loop_over_a_tensor_is_called_a_loop():
    finding = only_finding(traced("rows = t[:u]; for row in rows: pass"))
    assert finding.message.startswith("a loop over a tensor needs") and "rows.shape[0] ==" in finding.fix


def test_a_users_entry_says_what_is_refused_and_by_whom():
    op = rule(
        "my::pool(Tensor x) -> Tensor", "return x.clone()", "untraceable: {export-2.13: asks(x.numel() > 0)}"
    )
    lines = "t = torch.ops.my.pool(t[:u])"
    assert errors(traced(lines, COMPILE, header=op)) == []
    assert errors(traced(lines, EXPORT, header=op)) == ["untraceable"]


@pytest.mark.parametrize("key", ["{gpu: pass}", "asks(", "asks(x.shape[5])"])
def test_a_faulty_key_is_the_op_files_fault(key):
    op = rule("my::pool(Tensor x) -> Tensor", "return x.clone()", f"untraceable: {key}")
    assert errors(traced("t = torch.ops.my.pool(t)", header=op)) == ["invalid-opdef"]


def test_building_a_model_is_not_traced():
    body = """
        class Net(nn.Module):
            def __init__(self):
                super().__init__()
                self.rates = torch.linspace(0, 1, 3).tolist()
                assert not torch.compiler.is_compiling()
            def forward(self, x):
                assert torch.compiler.is_compiling()
                return x * self.rates[1]
        net = Net().apply(lambda module: torch.equal(torch.ones(2), torch.ones(2)))
        out = net(x)
    """
    assert run(body, target=COMPILE, x="f32[n]").diagnostics == ()


@pytest.mark.parametrize(
    ("out", "is_refused"), [("w.clone()", False), ("torch.empty(0)", True), ("w.clone().t()", True)]
)
def test_compile_wants_an_out_tensor_that_is_ready(out, is_refused):
    lines = f"t = torch.add(w, w, out={out})"
    assert errors(traced(lines)) == ["untraceable"] * is_refused
    assert errors(traced(lines, EXPORT)) == []


@pytest.mark.parametrize(("sizes", "is_refused"), [("u, 3", False), ("3, u", True), ("1, u", True)])
def test_the_data_may_decide_only_the_outermost_size_of_what_cond_gives(sizes, is_refused):
    lines = f"t = torch.cond(i > 1, lambda v: v + 1, lambda v: v * 2, (torch.ones({sizes}),))"
    assert errors(traced(lines)) == errors(traced(lines, EXPORT)) == ["untraceable"] * is_refused
    assert errors(traced(lines, None)) == []


def test_the_count_for_one_hot_comes_only_from_indices_and_keeps_the_users_spelling():
    fix = only_finding(traced("t = torch.nn.functional.one_hot(w.max(1)[1])")).fix
    assert fix.startswith("write `torch.nn.functional.one_hot(w.max(1)[1], 6)`")
    assert only_finding(traced("t = F.one_hot(w.long().amax(1))")).fix == "pass `num_classes`"


@pytest.mark.parametrize(
    "call",
    [
        "torch.cov(w, correction=2)",
        "torch.corrcoef(w)",
        "torch.combinations(w[0], 1)",
        "torch.combinations(w[0], 3)",
        "torch.combinations(w[0], 2, True)",
        "torch.histogram(w, 5)",
        "torch.histogram(w, 5, range=(0.2, 0.7))",
        "torch.histogram(w, torch.tensor([0.1, 0.2, 0.6, 0.9]))",
        "F.gaussian_nll_loss(w, w.t(), w[0], full=True)",
        "F.gaussian_nll_loss(w, w.t(), w * w, reduction='none')",
    ],
)
def test_another_way_to_write_a_call_gives_the_same_values(call):
    torch = pytest.importorskip("torch", minversion="2.13")
    other = mended(f"t = {call}", only_finding(traced(f"t = {call}"))).removeprefix("t = ")
    w = torch.rand(6, 6, generator=torch.Generator().manual_seed(0))
    scope = {"torch": torch, "F": torch.nn.functional, "w": w}
    assert other != call
    torch.testing.assert_close(eval(other, scope), eval(call, scope))


def test_an_import_within_a_forward_is_not_traced(tmp_path):
    write(tmp_path / "late.py", "import logging\nlogging.info('loaded')\nprint('loaded')\n")
    forward = "    def forward(self, x):\n        import late\n        return x\n"
    write(tmp_path / "net.py", f"from torch import nn\nclass Net(nn.Module):\n{forward}")
    text = "inputs: {x: 'f32[n]'}\nbody: |\n  from net import Net\n  out = Net()(x)"
    assert infer(write(tmp_path / "p.yaml", text), target=COMPILE).ok
