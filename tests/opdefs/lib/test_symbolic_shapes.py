import pytest

from tests.ops.support import run
from tests.support import shapes


@pytest.mark.parametrize(
    ("call", "answer", "guards"),
    [
        ("guard_or_false(u == 0)", "False", [("u0 >= 1", "runtime")]),
        ("guard_or_true(u > 2)", "True", [("u0 >= 3", "runtime")]),
        ("guard_or_false(u >= 0)", "True", []),
        ("guard_or_true(u < 0)", "False", []),
        ("guard_or_false(n > 2)", "n >= 3", []),
        ("statically_known_true(u <= n)", "True", []),
        ("statically_known_false(u > 2)", "False", [("u0 >= 3", "runtime")]),
        ("sym_and(n > 0, u > 2)", "u0 >= 3", []),
        ("sym_or(n < 0, u > 2)", "u0 >= 3", []),
        ("sym_eq(x.shape, [u])", "n == u0", []),
    ],
)
def test_a_default_answer_holds_only_under_a_guard(call, answer, guards):
    report = run(f"u = len(x[x > 0])\nout = torch.fx.experimental.symbolic_shapes.{call}", x="f32[n]")
    assert shapes(report) == {"out": answer}
    assert [(guard.expr, guard.kind) for guard in report.guards] == guards
