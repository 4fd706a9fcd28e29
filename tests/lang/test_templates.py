"""Sharing one compiled form between lines changes neither values nor findings nor positions."""

import pytest

from shapecli.findings import Failure
from shapecli.lang.frames import Unit
from shapecli.lang.units import bodies
from shapecli.lang.units.templates import Line, shared_statements
from tests.lang.support import run, snippet

CHAIN = "v0 = 1\n" + "".join(f"v{n + 1} = max(v{n}, 2) + v{n // 2}.real\n" for n in range(70))
ALIKE = "p = q + r\n" * 3


def observe(text):
    try:
        result = run(text, dedent=False)
    except Failure as failure:
        return failure.finding.message, str(failure.finding.span)
    findings = [(f.message, f.fix, f.span[1:], [c.span[1:] for c in f.stack]) for f in result.findings]
    values = {name: result.interpreter.represent(value) for name, value in result.names.items()}
    return findings, values, result.shown


def test_lines_that_differ_only_in_their_variables_share_a_template():
    steps = shared_statements(Unit(snippet(CHAIN), "program"))
    assert [type(step) is Line for step in steps] == [False] + [True] * 70
    assert len({step.template for step in steps[1:]}) == 1


@pytest.mark.parametrize(
    "more",
    [
        "",
        "a_longer_name = max(v3, 2) + undefined_name.real\nafter = max(a_longer_name, 2) + v1.real\n",
        "text = 's'\nw = max(text, 2) + v1.real\n",
        "w = max(v1, 2) + int.real\n",
        "def f(n): return 1 // n\nzero = 0\n" + "one = f(v0)\n" * 3 + "longer = f(zero)\n",
        "lazy = (1 // n for n in [1, 0])\n" + "item = next(lazy)\n" * 3,
        "q = r = 1\ndoc = '''\n" + ALIKE + "'''\n" + ALIKE,
        "q = r = 1\nt = dict(\np = q + r\n)\n" + ALIKE,
        "q = r = 1\nif q > 1: r = 5; \\\n" + ALIKE,
        "q = r = 1\nif q:\n" + ALIKE,
        "q = r = 1\n" + ALIKE + "  s = 1\n",
        "q = r = 1\nif q: pass\n" + ALIKE + "else: pass\n",
        "".join(f"s{n} = 'a w{n} b'  # note w{n} \n" for n in range(4)),
        "".join(f"d{n} = dict( k{n} = v{n})\n" for n in range(4)),
        "".join(f"f{n} = [v{n} for v{n} in range(2)]\n" for n in range(4)),
        "".join(f"e{n} = 'é' * v{n} + missing\n" for n in range(4)),
        "items = [0]\n" + "items[0] += v1\n" * 3 + "items[0] += items\nv1 += v2\nv2 += v1\nv3 += v1\n",
        "x = *v1\n" * 3,
        "n = 10**12\n" + "big = [0] * v1\n" * 3 + "big = [0] * n\nnever = [0] * v1\nx = y = 1\n",
    ],
)
def test_is_the_same_as_compiling_each_line(more, monkeypatch):
    shared = observe(CHAIN + more + CHAIN.replace("v", "u"))
    monkeypatch.setattr(bodies, "LONG_BODY", 10**9)
    assert shared == observe(CHAIN + more + CHAIN.replace("v", "u"))
