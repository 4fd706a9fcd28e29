"""Work on the host's side is paid for too, whatever lists it is given."""

import textwrap

import pytest

from shapecli import limits
from shapecli.lang import interpreter
from tests.support import codes, infer_text, shapes

LISTS = {
    "cyclic": "t = []; t += [t, t]\n",
    "doubled": "t = [1]\nfor _ in range(60): t = [t, t]\n",
    "wide": "t = [[[x] * 3000] * 3000] * 3000\n",
}


def run(body):
    return infer_text(f"inputs:\n  x: f32[2]\nbody: |\n{textwrap.indent(body, '  ')}\noutputs: [out]\n")


@pytest.fixture
def small_budget(monkeypatch):
    monkeypatch.setattr(interpreter, "STEP_BUDGET", 500_000)
    monkeypatch.setattr(limits, "ARGUMENT_STEPS", 200_000)


@pytest.mark.parametrize("lists", LISTS)
@pytest.mark.parametrize(
    "use",
    [
        "torch.cat(t)",
        "torch.tensor(t)",
        "x[t]",
        "torch.ops.my.missing(t)",
        "torch.cond(x.sum() > 0, lambda: t, lambda: t, ())",
    ],
)
def test_lists_that_never_end(small_budget, lists, use):
    assert codes(run(f"{LISTS[lists]}out = {use}")) == ["limit"]


def test_a_message_does_not_spell_out_a_shared_dict():
    assert codes(run("t = {}\nfor _ in range(60): t = {0: t, 1: t}\nout = x[t]")) == ["invalid-argument"]


@pytest.mark.parametrize(
    ("setup", "work", "most"),
    [
        ("t = [1]; u = [1]\nfor _ in range(6): t = [t, t]; u = [u, u]", "t == u", 50),
        ("y = torch.zeros(100)", "y.unbind()", 50),
        ("y = torch.arange(1000)", "y.tolist()", 100),
    ],
)
def test_work_costs_about_what_it_takes(small_budget, setup, work, most):
    assert run(f"{setup}\nout = 0\nfor _ in [0] * 5: {work}").ok
    assert codes(run(f"{setup}\nout = 0\nfor _ in [0] * {2 * most}: {work}")) == ["limit"]


@pytest.mark.parametrize(
    ("tensor", "element"), [("zeros(300, 300)", "1"), ("arange(90000).view(300, 300).t()", "606")]
)
def test_a_long_list_of_known_values(tensor, element):
    report = run(f"out = torch.empty(int(torch.{tensor}.tolist()[5][2]) + 1)")
    assert (shapes(report), report.symbols) == ({"out": f"f32[{element}]"}, {})


def test_a_long_list_of_unknown_values(monkeypatch):
    report = run("out = torch.tensor(torch.rand(300, 300).tolist()[5])")
    assert (shapes(report), report.symbols) == ({"out": "f32[300]"}, {})
    monkeypatch.setattr(limits, "UNBACKED_SYMBOLS", 100)
    assert codes(run("out = len(torch.empty(101, dtype=torch.long).tolist())")) == ["limit"]


@pytest.mark.parametrize("mapping", ["os.environ", "sys.modules"])
def test_a_copy_of_what_is_not_known(small_budget, mapping):
    assert run(f"import os, sys\ncopy = dict({mapping})\nout = x").ok
    assert codes(run(f"import os, sys\nout = x[: len(dict({mapping}))]")) == ["unsupported"]
    assert codes(run(f"import os, sys\nfor name in {mapping}: out = x")) == ["unsupported"]
