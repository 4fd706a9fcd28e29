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
        ("mark_dynamic(x, 0, min=2, max=64)", "x.narrow(0, 0, 5)", "needs it to be at least 5"),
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
