import pytest

from tests.ops.support import only_finding
from tests.ops.tracers.programs import EXPORT, errors, mended, traced


@pytest.mark.parametrize(
    ("lines", "leaks", "leaks_with_gradients"),
    [
        ("t = t[:u]", False, False),
        ("t.add_(1); t = t[:u]", True, True),
        ("t.add_(1); t = t[u][:2]", True, True),
        ("t.add_(1); t = t[u].contiguous()", True, True),
        ("t.add_(1); t = t[:u]; t = t[:u]", True, True),
        ("t.add_(1); t = t[u] * 2", False, False),
        ("t.add_(1); t = t.narrow(0, 0, u)", False, False),
        ("t.add_(1); t = t[u:]; y = t * 2", False, False),
        ("t = t[u]; t.add_(1)", False, True),
        ("t = t[u:]; t[0] = 0.5", True, True),
        ("v = t[u]; t.add_(1); t = v * 2", False, True),
        ("v = t[u]; t.add_(1); t = t * 2", False, False),
        ("t[u] += 1", False, True),
        ("t[u:].zero_()", False, True),
        ("t[u] = w[0] * 2", False, False),
        ("t = x.clone(); t[u] += w[0] * 2", False, True),
        ("t = x.clone(); t[u] += 1", False, False),
        ("with torch.no_grad(): t[u] += 1", False, False),
    ],
)
def test_which_views_leak_when_they_are_made_again(lines, leaks, leaks_with_gradients):
    for grad, expected in ((False, leaks), (True, leaks_with_gradients)):
        report = traced(lines, grad=grad)
        assert errors(report) == ["unbacked-leak"] * expected
        if expected:
            assert errors(traced(mended(lines, report.diagnostics[0]), grad=grad)) == []


def test_export_makes_no_view_again():
    assert errors(traced("t[u] += 1; t = t[u:, 1]", EXPORT, grad=True)) == []


def test_the_finding_is_at_the_view_and_points_at_the_write():
    finding = only_finding(traced("t.add_(1); t = t[:u]"))
    assert finding.place.source.strip() == "t = t[:u]"
    assert [label.place.source.strip() for label in finding.labels] == ["t.add_(1)"]


@pytest.mark.parametrize("use", ["t = t[u:, 1]", "t.add_(1); t = t[:u]"])
def test_a_sign_that_is_checked_after_a_view_asked_for_it_comes_too_late(use):
    lines = f"y = x[u]; torch._check(u >= 0); {use}"
    finding = only_finding(traced(lines))
    assert (finding.code, finding.fix) == ("unbacked-leak", "add `torch._check(u >= 0)` before line 6")
    assert errors(traced(mended(lines, finding))) == errors(traced(lines, None)) == []
