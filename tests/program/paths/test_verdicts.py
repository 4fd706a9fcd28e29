"""What becomes of paths that do not get through."""

import pytest

from shapecli import limits
from tests.program.paths.support import by_path, eager, errors, everywhere, reasons, required, run


@pytest.mark.parametrize(
    ("test", "witness"),
    [
        ("s == 1", {"s": 1}),
        ("s > 512", {"s": 513}),
        ("s % 8", {"s": 1}),
        ("s > 99 and b > 4", {"b": 5, "s": 100}),
    ],
)
def test_a_bug_on_another_arm_is_an_error_with_small_sizes(test, witness):
    report = run(f"if {test}:\n    x = x @ torch.ones(3, 3)\nout = x")
    assert errors(report) == [("shape-mismatch", 2, witness)]
    assert report.diagnostics[0].labels[-1].place.line == 4


def test_so_is_one_that_shows_only_after_the_arms():
    report = run("if s > 512:\n    x = x[..., :4]\nout = x @ torch.ones(8, 2)")
    assert errors(report) == [("shape-mismatch", 3, {"s": 513})]


def test_a_bug_in_one_layer_is_not_excused_by_the_others():
    body = "for width in (8, 8, 4, 8):\n    if {}:\n        x = x * torch.ones(width)"
    assert errors(run(body.format("s > 512"))) == [("shape-mismatch", 3, {"s": 513})]
    assert errors(eager(body.format("x.sum() > 0"))) == [("shape-mismatch", 3, None)]


def test_an_arm_that_no_size_takes_is_no_error():
    assert everywhere(run("x = x[:, :4]\nif x.shape[1] > 9:\n    x = x @ x\nout = x.sum(1)")) == "f32[b, 8]"


@pytest.mark.parametrize("refusal", ["raise ValueError", "assert False", "assert 0", "assert s < 4, 'long'"])
@pytest.mark.parametrize("symbols", ["{}", "{s: {hint: 8}}"])
def test_a_refusal_is_a_requirement(refusal, symbols):
    report = run(f"if s <= 10:\n    out = x\nelse:\n    {refusal}", symbols=symbols)
    assert required(report) == [("s <= 10", "requires")]


def test_a_refusal_at_the_written_hints_is_an_error():
    assert [code for code, *_ in errors(run("if s > 10:\n    raise ValueError"))] == ["invalid-argument"]


def test_a_path_that_fails_at_some_sizes_has_a_guard():
    report = run("if s > 64:\n    x = x.view(b, -1, 2, 8).flatten(1, 2)\nout = x + 1")
    assert required(report) == [("s <= 64 or s % 2 == 0", "requires")]


def test_a_failing_combination_of_sizes_is_kept_out():
    report = run("if s < 4:\n    x = x[..., :4]\nif b > 8:\n    x = x * torch.ones(8)\nout = x.sum(-1)")
    assert required(report) == [("b <= 8 or s >= 4", "requires")]
    assert report.required[0].witness == {"b": 9, "s": 1}


def test_a_failing_combination_of_data_is_listed():
    report = eager(
        "y = x.double() if flags[0] else x\nif flags[1]:\n    y = y @ torch.ones(8, 8)\nout = y.float()"
    )
    assert report.ok and reasons(report) == ["failing-data"]


def test_a_squeeze_that_breaks_a_later_line_says_where():
    report = run("y = x.mean(1).squeeze(0)\nout = y.softmax(1)")
    ((guard),) = report.guards
    assert (guard.expr, guard.kind, guard.witness, guard.failure.place.line) == (
        "b >= 2",
        "requires",
        {"b": 1},
        5,
    )


def test_a_narrowing_names_a_size_that_fails_and_does_not_broadcast():
    report = run("out = torch.ones(b, 4, s) * torch.ones(b, s)", symbols="{}")
    ((warning),) = report.diagnostics
    assert (warning.code, warning.witness) == ("narrowed", {"b": 2})


def test_a_guard_that_rounds_floats_gets_the_first_size_that_fails():
    body = "n = s // 14\nout = F.interpolate(torch.ones(1, 1, 37), scale_factor=n / 37) + torch.ones(n)"
    report = run(body, symbols="{s: {min: 28, max: 2048, hint: 1806}}")
    assert [guard.witness for guard in report.guards if guard.witness] == [{"s": 546}]


def test_what_cannot_be_followed_on_another_path_is_listed():
    report = run("import fancy\nif s > 512:\n    x = x.view(fancy.shape)[0] if fancy.flag() else x\nout = x")
    assert required(report) == [("s <= 512", "branch")] and "unread-path" in reasons(report)


def test_a_branch_on_data_needs_the_eager_target():
    body = "out = x * 2 if x.sum() > 0 else x + 1"
    assert errors(run(body)) == [("data-dependent", 1, None)]
    assert everywhere(eager(body)) == "f32[b, s, 8]"


def test_a_tracer_stops_at_data_on_any_path():
    body = "out = x * 2 if s == 1 and x.sum() > 0 else x + 1"
    assert reasons(run(body)) == ["unread-path"]
    assert [code for code, *_ in errors(run(body, "target: torch-2.13"))] == ["data-dependent"]


def test_the_eager_target_has_no_leaks():
    body = "x[x[0, 0, 0].int().item()] += 1"
    assert run(body, "target: torch-2.9").diagnostics and not eager(body).diagnostics


def test_an_op_in_a_try_is_a_branch():
    report = run("try:\n    out = x.view(b, -1, 16)\nexcept RuntimeError:\n    out = x.sum(1)")
    assert by_path(report) == {"s % 2 == 0": "f32[b, s // 2, 16]", "s % 2 == 1": "f32[b, 8]"}
    report = run("try:\n    assert s > 99\n    out = x[:, 99]\nexcept AssertionError:\n    out = x[:, 0] * 2")
    assert everywhere(report) == "f32[b, 8]"


def test_a_handler_for_something_else_makes_no_branch():
    report = run("try:\n    out = x.view(b, -1, 16)\nexcept KeyError:\n    out = x")
    assert required(report) == [("s % 2 == 0", "requires")]


def test_paths_beyond_the_budget_are_listed_and_kept_out():
    primes = (2, 3, 5, 7, 11, 13, 17)
    report = run(f"n = 0\nfor p in {primes}:\n    if s % p == 0:\n        n += p\nout = n")
    assert report.ok and reasons(report) == ["path-budget"] and report.guards
    for path in report.on_each_path():
        condition = " and ".join(f"({guard.expr})" for guard in path.guards)
        sizes = eval(f"[s for s in range(1, 3000) if {condition}]")
        assert all(sum(p for p in primes if s % p == 0) == path.outputs["out"].value for s in sizes)


def test_an_arm_that_was_joined_and_that_a_later_op_rules_out_is_an_error():
    body = "y = x\nif s % 8:\n    y = F.pad(x, (0, 0, 0, -s % 8))\nout = torch.cat([x, y.relu()], -1)"
    report = run(body)
    assert errors(report) == [("shape-mismatch", 4, {"s": 1})]
    assert [label.place.line for label in report.diagnostics[0].labels].count(5) == 1


@pytest.mark.parametrize("arm", ["x * 2", "x.view(b, 1, 8)"])
def test_an_arm_that_changes_no_size_is_not_blamed_for_what_a_later_op_needs(arm):
    assert required(run(f"if s == 1:\n    x = {arm}\nout = x[:, 1]")) == [("s >= 2", "requires")]


def test_an_arm_that_a_later_assert_rules_out_is_none():
    body = "if s > 99:\n    x = x * 2\nassert s < 50\nout = x[:, 3]"
    assert required(run(body)) == [("s <= 49", "requires"), ("s >= 4", "requires")]


def test_the_choice_within_min_is_no_branch_of_the_users():
    assert required(run("out = torch.zeros(min(s / 2, 3))")) == [("s >= 7", "requires")]


def test_a_view_that_is_caught_has_each_of_its_ways():
    body = "try:\n    out = x.transpose(0, 1).view(-1, 8)\nexcept RuntimeError:\n    out = x.double()"
    assert by_path(run(body)) == {
        "s >= 2 and b >= 2": "f64[b, s, 8]",
        "s == 1": "f32[b, 8]",
        "s >= 2 and b == 1": "f32[s, 8]",
    }


def test_a_loop_that_doubles_is_followed_for_some_turns_and_then_listed():
    report = run("step = 1\nwhile step < s:\n    step *= 2\nout = x")
    (guard,) = report.required
    assert reasons(report) == ["unread-path"]
    assert [eval(guard.expr, {"s": s}) for s in (1, 3, 10_000, 10**9)] == [True, True, True, False]


SEARCH = """
for n in range(3):
    if x.sum() < n:
        break
    x = x[None]
else:
    raise RuntimeError("no step was good")
out = x
"""


def test_a_guess_at_the_data_that_ends_in_a_raise_is_no_error_when_the_budget_is_spent(monkeypatch):
    monkeypatch.setattr(limits, "PATH_STEPS", 0)
    report = eager(SEARCH)
    assert (errors(report), set(reasons(report))) == ([], {"path-budget"})


def test_where_the_budget_ends_before_a_way_through_is_found_that_is_the_error(monkeypatch):
    monkeypatch.setattr(limits, "PATH_STEPS", 0)
    tests = "".join(f"if x.sum() < {n}:\n    x = x[None]\n" for n in range(6))
    report = eager(f"{tests}if x.dim() < 9:\n    raise RuntimeError('too shallow')\nout = x")
    assert [code for code, _, _ in errors(report)] == ["limit"]
