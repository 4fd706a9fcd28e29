"""Where Python takes the truth of what the data decides."""

import pytest

from shapecli import infer
from tests.ops.support import only_finding
from tests.ops.tracers.programs import COMPILE, EXPORT, errors, mended, traced
from tests.support import write

BOTH = (COMPILE, EXPORT)


@pytest.mark.parametrize("target", BOTH)
@pytest.mark.parametrize(
    ("line", "refusers", "fixed"),
    [
        ("assert u > 0", (), None),
        ("assert s > 0 and u > 0", (), None),
        ("torch._check((u > 0) & (u < 9))", (), None),
        ("assert u > 0, 'empty'", (EXPORT,), "torch._check(u > 0)"),
        ("assert u > 0, f'empty {t.shape}'", BOTH, "torch._check(u > 0)"),
        ("assert i", (EXPORT,), "torch._check(i.item() != 0)"),
        ("assert (t > 0).all()", (EXPORT,), "torch._check((t > 0).all().item())"),
        ("assert t is None or i > 0", (EXPORT,), "torch._check(t is None or ((i > 0).item()))"),
        ("assert not t.isnan().any()", BOTH, "torch._check(torch.sym_not(t.isnan().any().item()))"),
        ("assert u + 1 > 1 and i < 9", BOTH, "torch._check((u + 1 > 1) & ((i < 9).item()))"),
        ("assert 0 < u < 9", BOTH, "torch._check((0 < u) & (u < 9))"),
        ("torch._check(0 < u < 9)", BOTH, "torch._check((0 < u) & (u < 9))"),
        ("torch._check(not u < 1 or u > 8)", BOTH, "torch._check((torch.sym_not(u < 1)) | (u > 8))"),
        ("torch._assert(u > 0, '')", BOTH, "torch._check((u > 0))"),
        ("torch._assert(i > 0, '')", BOTH, "torch._assert_async((i > 0))"),
        ("flag = not t.any()", BOTH, "flag = torch.sym_not(t.any().item())"),
    ],
)
def test_a_test_of_data_and_its_fix(target, line, refusers, fixed):
    assert traced(line, "eager").ok
    if target not in refusers:
        assert errors(traced(line, target)) == []
        return
    finding = only_finding(traced(line, target))
    assert (finding.code, mended(line, finding)) == ("untraceable", fixed)
    assert errors(traced(fixed, target)) == []


def test_export_compares_shapes_as_tuples():
    line = "assert t[t > 0].shape == t[t > 1].shape"
    assert errors(traced(line, COMPILE)) == []
    fixed = mended(line, only_finding(traced(line, EXPORT)))
    assert "sym_eq(t[t > 0].shape, t[t > 1].shape)" in fixed and errors(traced(fixed, EXPORT)) == []


@pytest.mark.parametrize("line", ["t = t * 2 if not t.any() else t", "t = t * 2 if 0 < u < 9 else t"])
def test_a_branch_is_reported_once(line):
    assert errors(traced(line)) == ["data-dependent"]


def test_all_asks_about_each_item():
    assert errors(traced("flag = all([i > 0, u > 0])")) == ["untraceable"]


@pytest.mark.parametrize("target", BOTH)
@pytest.mark.parametrize(
    ("statement", "fix"),
    [
        ("if x.any(): raise ValueError", "`torch._check(torch.sym_not(x.any().item()))`"),
        ("if not x.all(): raise ValueError", "`torch._check(x.all().item())`"),
        ("if x.any(): print('odd')", "under `if not torch.compiler.is_compiling():`"),
    ],
)
def test_an_if_that_only_complains_is_a_branch_for_a_tracer(tmp_path, target, statement, fix):
    write(tmp_path / "net.py", f"def f(x):\n    {statement}\n    return x\n")
    program = write(tmp_path / "p.yaml", "inputs: {x: 'f32[n]'}\nbody: |\n  import net\n  out = net.f(x)")
    assert infer(program).ok
    assert only_finding(infer(program, target=target)).fix.endswith(fix)


@pytest.mark.parametrize("condition", ["i > 0", "u"])
def test_a_check_takes_only_a_bool(condition):
    assert errors(traced(f"torch._check({condition})", "eager")) == ["invalid-argument"]
