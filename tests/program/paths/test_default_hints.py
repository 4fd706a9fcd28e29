"""A default hint that leads a branch into an error is chosen again."""

import pytest

from tests.support import guards, infer_text


def report_of(body, symbols="{}"):
    lines = "".join(f"  {line}\n" for line in body.split("\n"))
    return infer_text(f'symbols: {symbols}\ninputs: {{x: "f32[a, b]"}}\nbody: |\n{lines}')


def errors(report):
    return [(d.code, d.place.line) for d in report.diagnostics if d.severity == "error"]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("y = x.squeeze(0)\nz = x.view(b)", ["a == 1"]),
        ("t = torch.ones(32)\ny = [t[i] for i in range(a)]", ["a <= 32"]),
        ("p, q = [x] * a", ["a == 2"]),
        ("if a > 10:\n  raise ValueError('too long')", ["a <= 10"]),
        ("if not a % 7 == 0:\n  raise ValueError('uneven')", ["a % 7 == 0"]),
        ("if a == b:\n  y = x\nelse:\n  raise ValueError('not square')", ["a == b"]),
        (
            "def f():\n  if a > 10:\n    raise ValueError\n  if b > 5:\n    raise ValueError\nf()",
            ["a <= 10", "b <= 5"],
        ),
    ],
)
def test_a_default_hint_causes_no_error(body, expected):
    report = report_of(body)
    assert (errors(report), guards(report)) == ([], expected)


def test_a_written_hint_still_does():
    assert errors(report_of("if a > 10:\n  raise ValueError", "{a: {hint: 12}}")) == [("invalid-argument", 5)]


def test_a_fault_behind_the_raise_is_the_one_reported():
    report = report_of("def f():\n  if a > 10:\n    raise ValueError\n  x.view(a, b, 2)\nf()")
    assert errors(report) == [("shape-mismatch", 7)]


def test_a_fault_in_a_branch_is_not_hidden_by_taking_the_other():
    assert errors(report_of("y = x.view(3, b) if a > 4 else x")) == [("shape-mismatch", 4)]


@pytest.mark.parametrize("line", ["m * pooled", "pooled * m", "pooled.expand_as(m)"])
def test_what_is_pooled_by_one_side_broadcasts_along_the_other(line):
    report = report_of(f"m = x[None]\npooled = F.avg_pool2d(m, a)\ny = {line}\nF.avg_pool2d(m, 4)")
    assert (report.diagnostics, report.unchecked) == ((), ())
    admitted = [all(eval(guard, {"a": 32, "b": b}) for guard in guards(report)) for b in (31, 32, 63, 64)]
    assert admitted == [False, True, True, False]


@pytest.mark.parametrize(("power", "reasons"), [(1, []), (3, ["unmet-guards"])])
def test_guards_that_no_sizes_are_known_to_meet_are_listed(power, reasons):
    report = report_of(f"assert a ** {power} == 2 * b ** {power}")
    assert (report.ok, [entry.reason for entry in report.unchecked]) == (True, reasons)
