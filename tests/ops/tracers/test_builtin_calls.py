import pytest

from tests.ops.tracers.programs import COMPILE, EXPORT, errors, mended, traced


@pytest.mark.parametrize(
    ("number", "by_compile", "by_export"),
    [
        ("len(t[:u])", False, True),
        ("int(i)", False, True),
        ("math.sqrt(u)", False, True),
        ("math.sin(u)", False, True),
        ("math.pow(u, 2)", True, False),
        ("math.log(u + 1)", True, True),
        ("math.isnan(t.sum().item())", True, True),
        ("math.fabs(t.sum().item())", True, True),
        ("math.ceil(u / 2)", False, False),
        ("math.floor(t.sum())", True, True),
        ("math.sqrt(t.sum())", True, True),
        ("math.log(s)", False, False),
    ],
)
def test_who_needs_a_plain_number_and_that_the_fix_ends_it(number, by_compile, by_export):
    lines = f"t = t * {number}"
    for target, is_refused in ((COMPILE, by_compile), (EXPORT, by_export)):
        report = traced(lines, target)
        assert errors(report) == ["untraceable"] * is_refused
        if is_refused:
            assert errors(traced(mended(lines, report.diagnostics[0]), target)) == []
