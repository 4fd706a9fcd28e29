import pytest

from tests.ops.support import only_finding, run
from tests.support import shapes


@pytest.mark.parametrize("enabled", [True, False])
def test_leaving_autocast_leaves_the_checks_of_vmap_on(enabled):
    body = f"""
        def f(row):
            with torch.autocast("cpu", enabled={enabled}):
                pass
            return row.nonzero()
        out = torch.vmap(f)(x)
    """
    assert "`nonzero` within vmap" in only_finding(run(body, x="f32[b, 4]")).message


def test_vmap_checks_within_autocast_within_it():
    body = """
        def f(row):
            with torch.autocast("cpu"):
                return row.nonzero()
        out = torch.vmap(f)(x)
    """
    assert "`nonzero` within vmap" in only_finding(run(body, x="f32[b, 4]")).message


def test_autocast_holds_within_vmap_and_after_it():
    body = """
        with torch.autocast("cpu"):
            inside, after = torch.vmap(lambda m: m @ m)(x), x @ x
        out = inside, after, x @ x
    """
    assert shapes(run(body, x="f32[b, 4, 4]")) == {"out": "[bf16[b, 4, 4], bf16[b, 4, 4], f32[b, 4, 4]]"}


def test_autocast_that_is_entered_within_vmap_may_outlast_it():
    body = """
        def f(row):
            torch.autocast("cpu").__enter__()
            return row
        torch.vmap(f)(x)
        out = x @ x, x.nonzero().dim()
    """
    assert shapes(run(body, x="f32[4, 4]")) == {"out": "[bf16[4, 4], 2]"}


def test_autocast_casts_a_jagged_tensor():
    body = "with torch.autocast('cpu'):\n    out = F.linear(x, w).values().dtype == torch.bfloat16"
    report = run(body, x="{dtype: f32, shape: [b, j, 4], layout: jagged}", w="f32[8, 4]")
    assert shapes(report) == {"out": "True"}
