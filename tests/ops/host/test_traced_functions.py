"""What the functions of `cond`, loops and FlexAttention may not do. PyTorch 2.13 refuses each of these."""

import pytest

from tests.ops.support import only_finding, run
from tests.ops.tracers.programs import COMPILE, EXPORT, errors

HEAD = """
from torch._higher_order_ops import associative_scan, scan
from torch.nn.attention.flex_attention import flex_attention
count, seen, net = 0, [], nn.Sequential(nn.Linear(4, 4))
"""
CALLS = [
    "torch.cond(x.sum() > 0, f, torch.neg, (x,))",
    "torch.while_loop(lambda t: t.sum() < 2, lambda t: (f(t),), (x,))",
    "scan(lambda c, row: (c + 1, f(row)), torch.zeros(()), x)",
    "flex_attention(*[x[None, None]] * 3, lambda score, b, h, i, j: f(score))",
]


def report_of(statement, call):
    body = f"{HEAD}def f(t):\n    global count\n    {statement}\n    return t + 1\nout = {call}"
    return run(body, target="eager", x="f32[n, 4]")


@pytest.mark.parametrize("call", CALLS)
@pytest.mark.parametrize(
    ("statement", "name"),
    [("count += 1", "count"), ("seen.append(t)", "seen"), ("net[0].last = t", "net.0.last")],
)
def test_it_may_change_nothing_outside(call, statement, name):
    assert f"changes `{name}`, which is outside it" in only_finding(report_of(statement, call)).message


@pytest.mark.parametrize("call", CALLS)
def test_its_own_objects_may_change(call):
    assert report_of("own = [net(x)]; own.append(len(seen))", call).ok


@pytest.mark.parametrize("call", [*CALLS, "associative_scan(lambda a, b: f(a), x, 0, False, 'generic')"])
def test_it_may_not_branch_on_data_even_in_eager_mode(call):
    assert errors(report_of("t = t * 2 if t.sum() > 0 else t", call)) == ["data-dependent"]


@pytest.mark.parametrize(("target", "found"), [("eager", []), (EXPORT, []), (COMPILE, ["invalid-argument"])])
def test_without_gradients_only_compile_minds_a_branch_that_returns_what_it_captured(target, found):
    body = "y = x + 1\nout = torch.cond(x.sum() > 0, lambda t: y, torch.neg, (x,))"
    assert errors(run(body, target=target, x="f32[n, 4]")) == found


@pytest.mark.parametrize("target", [COMPILE, EXPORT])
def test_a_tracer_asks_whether_there_is_anything_to_scan(target):
    start, call = f"{HEAD}rows = x[x[:, 0] > 0]\n", "out = scan(lambda c, r: (c + r, c * r), x[0] + 1, rows)"
    assert errors(run(start + call, target=target, x="f32[n, 4]")) == ["data-dependent"]
    assert run(f"{start}torch._check(rows.shape[0] > 0)\n{call}", target=target, x="f32[n, 4]").ok


@pytest.mark.parametrize("target", [None, "eager", EXPORT, COMPILE])
def test_it_is_refused_what_compile_refuses_whatever_the_target(target):
    loop = "out = torch.while_loop(lambda i, t: i < 4, lambda i, t: (i + 1, t + {}), (torch.tensor(0), x))"
    finding = only_finding(run(loop.format("x[i]"), target=target, x="f32[4, 4]"))
    assert (finding.code, finding.fix) == ("untraceable", "write `x.select(0, i.item())` for `x[i]`")
    assert ("even in eager mode" in finding.notes[-1]) is (target != COMPILE)
    assert run(loop.format("x.select(0, i.item())"), target=target, x="f32[4, 4]").ok


def test_the_code_after_it_is_eager_again():
    assert run(f"f = torch.neg\n{CALLS[0]}\nout = x[x.argmax()]", target="eager", x="f32[n]").ok
