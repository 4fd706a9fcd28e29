import pytest

from tests.ops.support import only_finding, run
from tests.ops.tracers.programs import COMPILE, EXPORT, errors, traced


@pytest.mark.parametrize(
    ("target", "answers"),
    [(None, (0, 0, 0)), ("eager", (0, 0, 0)), (COMPILE, (1, 1, 0)), (EXPORT, (1, 0, 1))],
)
def test_code_learns_which_tracer_runs_it(target, answers):
    questions = ", ".join(
        f"int(torch.compiler.is_{q}())" for q in ("compiling", "dynamo_compiling", "exporting")
    )
    assert run(f"out = torch.empty({questions})", target=target).outputs["out"].shape == answers


@pytest.mark.parametrize("size", ["n", 8])
def test_a_branch_on_a_size_that_is_marked_unbacked_depends_on_the_data(size):
    body = "torch._dynamo.decorators.mark_unbacked(x, 0)\nout = x * 2 if x.shape[0] > 4 else x"
    assert errors(run(body, target=COMPILE, x=f"f32[{size}, 4]")) == ["data-dependent"]
    assert errors(run(body, x=f"f32[{size}, 4]")) == []


@pytest.mark.parametrize(
    ("mark", "use", "fault"),
    [
        ("mark_dynamic(x, 0)", "x * 2", None),
        ("mark_dynamic(x, 0)", "x + torch.ones(8, 4)", "fixes it at 8"),
        ("mark_dynamic(x, [0, 1])", "x @ torch.ones(4, 4)", "fixes it at 4"),
        ("mark_dynamic(x, 0, min=2, max=64)", "x.narrow(0, 0, 5)", "needs `dim0 >= 5`"),
        ("mark_dynamic(x, 0, min=5, max=64)", "x.narrow(0, 0, 5)", None),
        ("mark_dynamic(x, 0, min=2, max=64)", "x.view(-1, 8)", "needs `dim0 % 2 == 0`"),
        ("mark_dynamic(x, 0, min=2, max=64)", "x[:16] * 2", "asks which is the smaller in `min(16, dim0)`"),
        ("mark_dynamic(x, 0, min=2, max=16)", "x[:16] * 2", None),
        ("mark_dynamic(x, 0)", "x.view(-1, 8)", None),
        ("mark_dynamic(x, 0)", "x * len(x)", None),
        ("mark_dynamic(x, 0)", "[x[i] * 2 for i in range(len(x))][0]", "fixes it, for `range`"),
        ("mark_dynamic(x, 0)", "x.unfold(0, len(x), 1)", "fixes it, for `Tensor.unfold`"),
        ("mark_dynamic(x, -2)", "x + torch.ones(8, 4)", None),
        ("decorators.mark_unbacked(x, 0, strict=True)", "x + torch.ones(8, 4)", "fixes it at 8"),
        ("maybe_mark_dynamic(x, 0)", "x + torch.ones(8, 4)", None),
    ],
)
def test_a_size_that_is_marked_dynamic_must_stay_so(mark, use, fault):
    report = run(f"torch._dynamo.{mark}\nout = {use}", target=COMPILE, x="f32[8, 4]")
    messages = [found.message for found in report.diagnostics if found.severity == "error"]
    assert messages == [f"this size is marked as dynamic, but the code {fault}"] * bool(fault)


@pytest.mark.parametrize(
    "lines", ["torch._dynamo.graph_break()", "t = torch.compiler.disable(lambda v: v)(t)"]
)
def test_a_graph_break_stops_only_compile(lines):
    assert only_finding(traced(lines)).code == "untraceable"
    assert traced(lines, EXPORT).ok and traced(lines, None).ok


def test_a_branch_fixes_a_marked_size_although_its_arms_give_the_same():
    body = "torch._dynamo.mark_dynamic(x, 0)\nout = x.neg() if x.size(0) == {} else x.abs()"
    assert errors(run(body.format(8), target=COMPILE, x="f32[8, 4]")) == ["untraceable"]
    assert errors(run(body.format(9), target=COMPILE, x="f32[8, 4]")) == []


@pytest.mark.parametrize("limits", ["min=4", "min=10, max=64"])
def test_a_range_needs_both_ends_and_must_hold_the_size(limits):
    body = f"torch._dynamo.mark_dynamic(x, 0, {limits})\nout = x * 2"
    assert errors(run(body, target=COMPILE, x="f32[8, 4]")) == ["untraceable"]


@pytest.mark.parametrize(
    ("options", "test"), [("min=6, max=64", "len(x) > 4"), ("shape_id='rows'", "len(x) == len(y)")]
)
def test_what_an_unbacked_mark_says_settles_a_branch(options, test):
    marks = f"for t in x, y:\n    torch._dynamo.decorators.mark_unbacked(t, 0, {options})\n"
    assert run(f"{marks}out = x * 2 if {test} else x", target=COMPILE, x="f32[8, 4]", y="f32[8, 4]").ok


@pytest.mark.parametrize(
    "line",
    [
        "torch._dynamo.mark_dynamic(x, 0)",
        "torch._dynamo.maybe_mark_dynamic(x, 0)",
        "self.rnn(x)",
        "nn.utils.rnn.pack_padded_sequence(x[:, None], [8])",
        "torch.autograd.Variable(x)",
    ],
)
def test_what_only_compile_refuses_in_a_forward(line):
    body = (
        "class Net(nn.Module):\n    def __init__(self):\n        super().__init__()\n"
        "        self.rnn = nn.GRU(4, 4)\n"
        f"    def forward(self, x):\n        {line}\n        return x * 2\nout = Net()(x)"
    )
    assert errors(run(body, target=COMPILE, x="f32[8, 4]")) == ["untraceable"]
    assert run(body, target=EXPORT, x="f32[8, 4]").ok
