import pytest

from tests.ops.support import run
from tests.support import codes, guards, shapes


@pytest.mark.parametrize(
    ("index", "guard"),
    [
        ("torch.arange(n)", "n <= 16"),
        ("torch.arange(n) + 2", "n <= 14"),
        ("torch.arange(n)[None].expand(3, n).clone().int()", "n <= 16"),
        ("torch.arange(100)[:n]", "n <= 16"),
        ("torch.arange(n)[:, None] - torch.arange(n) + (n - 1)", "n <= 8"),
    ],
)
def test_indices_that_the_program_builds_are_checked(index, guard):
    assert guards(run(f"out = F.embedding({index}, torch.ones(16, 4))", x="f32[n]")) == [guard]


def test_a_part_of_a_range_is_not_taken_for_the_whole():
    body = "out = F.embedding((torch.arange(9)[:, None] + torch.arange(9))[0], torch.ones(9, 4))"
    assert shapes(run(body)) == {"out": "f32[9, 4]"}


def test_an_index_that_is_certainly_outside_is_an_error():
    assert codes(run("out = torch.ones(4)[torch.tensor([1, 4])]")) == ["invalid-argument"]


def test_constants_are_read_through_views():
    body = "out = torch.tensor([[1, 2], [3, 4]]).t()[0].tolist()"
    assert shapes(run(body)) == {"out": "[1, 3]"}


def test_a_write_of_something_unreadable_ends_what_is_known():
    body = "import missing\nt = torch.tensor([1, 2])\nt.copy_(missing.weights)\nout = t[0].item()"
    assert shapes(run(body)) == {"out": "u0"}


def test_a_write_through_any_alias_ends_what_is_known():
    body = """
        t = torch.tensor([1, 2])
        t[1:].add_(x)
        out = t[0].item()
    """
    assert shapes(run(body, x="i64[1]")) == {"out": "u0"}


@pytest.mark.parametrize(
    ("pair", "after"),
    [("t = torch.arange(4); a = t.numpy()", "u0"), ("a = np.arange(4); t = torch.from_numpy(a)", "3")],
)
def test_a_write_through_numpy_reaches_the_tensor(pair, after):
    report = run(f"import numpy as np\n{pair}\nbefore = t[1].item()\na[1:][0] = 3\nout = before, t[1].item()")
    assert shapes(report) == {"out": f"[1, {after}]"}
