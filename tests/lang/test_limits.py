"""Hostile and runaway programs end with a finding, and nothing in them is executed."""

import pytest

from shapecli.findings import Failure
from shapecli.lang.interpreter import STEP_BUDGET
from tests.lang.support import new_interpreter, run

DOUBLED = "t = (0,)\nfor _ in range(200): t = (t, t)\n"
NESTED = "t = ()\nfor _ in range(20000): t = (t,)\n"


def outcome(text, steps=400_000):
    try:
        return run(text, steps=steps).finding
    except Failure as failure:
        return failure.finding


@pytest.mark.parametrize(
    "text",
    [
        "while True: pass",
        "for i in range(10**15): x = i",
        "def f(): return f()\nf()",
        "class C:\n  def __getattr__(self, name): return self.other\nC().x",
        "def g():\n  yield from g()\nlist(g())",
        "while True:\n  try: 1 // 0\n  except BaseException: pass",
        "def f():\n  try: f()\n  finally: f()\nf()",
        "import itertools\nany(n < 0 for n in itertools.count())",
        "0.5 in range(10**15)",
        "max(iter(int, 1))",
        "2 ** 2 ** 40",
        "1 << 10**12",
        "n = 3\nwhile True: n *= n",
        "n = 1\nwhile True: n += n",
        "int('9' * 5000)",
        "import math\nmath.factorial(10**9)",
        "import math\nmath.comb(10**9, 10**8)",
        "x = 0x" + "f" * 2000,
        "[0] * 10**12",
        "'a' * 10**12",
        "bytes(10**12)",
        "list(range(10**12))",
        "[*range(10**12)]",
        "s = 'a'\nwhile True: s += s",
        "s = [0]\nwhile True: s.extend(s)",
        "f'{1:{10**12}}'",
        "'%.1000000000f' % 1",
        "'{:>{}}'.format(1, 10**12)",
        "'a'.ljust(10**12)",
        "('a' * 2000).replace('a', 'b' * 2000)",
        "('a' * 2000).join('b' * 2000)",
        "{n * (2**61 - 1) for n in range(1000)}",
        DOUBLED + "repr(t)",
        DOUBLED + "{t}",
        DOUBLED + "u = (0,)\nfor _ in range(200): u = (u, u)\nt == u",
        NESTED + "hash(t)",
        NESTED + "str(t)",
        "import re\nre.match('(a+)+b', 'a' * 50)",
        "x = " + "(" * 5000 + "1" + ")" * 5000,
        "x = " + "-" * 5000 + "1",
        "x = 1" + " + 1" * 600,
        "x = 1" + " + 1" * 50_000,
        "x = a" + ".b" * 50_000,
    ],
    ids=lambda text: text[-40:],
)
def test_ends_with_limit(text):
    assert outcome(text).code.name == "limit"


@pytest.mark.parametrize(
    "link", ["(x for x in g)", "map(abs, g)", "enumerate(g)", "zip(g)", "filter(None, g)"]
)
def test_a_long_chain_of_iterators_does_not_overflow_the_stack(link):
    assert outcome(f"g = [1]\nfor _ in range(12000): g = {link}\nnext(g)", steps=None).code.name == "limit"


def test_a_limit_stops_the_run_and_leaves_the_rest_unknown():
    result = run("x = [0] * 10**12\ny = 1 // 0\nshow(1)")
    assert (result.finding.code.name, result.shown, repr(result.names["y"])) == ("limit", [], "<unknown>")


def test_the_deepest_allowed_calls_and_expressions_work():
    result = run(f"""
        def down(n):
            return sum(x for x in [down(n - 1)]) + 1 if n else 0{" + 1" * 490}
        show(down(99), 0{" + 1" * 499}, sum(range(10**12)))
    """)
    assert (result.shown, result.findings) == ([f"589 499 {10**12 * (10**12 - 1) // 2}"], [])


def test_a_long_program_brings_its_own_budget():
    result = run("n = 0\n" + "n = max(n, n + 1)\n" * 3000 + "show(n)", steps=1000)
    assert (result.shown, result.findings) == (["3000"], [])


def test_a_long_chain_of_elif_works():
    ladder = "".join(f"elif n == {k}: show({k})\n" for k in range(1, 600))
    assert run(f"n = 599\nif n == 0: pass\n{ladder}").shown == ["599"]


@pytest.mark.parametrize(
    "text",
    [
        "import os\nos.mkdir('MARKER')",
        "open('MARKER', 'w')",
        'eval(\'open("MARKER", "w")\')',
        "__import__('os').mkdir('MARKER')",
        "import builtins\nbuiltins.open('MARKER', 'w')",
        "import importlib\nimportlib.import_module('os').mkdir('MARKER')",
        "().__class__.__base__.__subclasses__()",
        "getattr(len, '__se' + 'lf__')",
        "(lambda: 0).__globals__['x']()",
        "(n for n in ()).gi_frame",
        "'{0.__class__}'.format(1)",
        "(1).__reduce_ex__(2)",
        "type(len)(1, 2)",
        "type(show).fn",
        "object.size = 1",
        "ValueError.__init__ = None",
        "'a'.encode('idna')",
    ],
)
def test_nothing_reaches_real_python(text, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert outcome(text).code.name in ("unsupported", "invalid-argument")
    assert not list(tmp_path.iterdir())


def test_grants_add_to_the_budget_only_up_to_a_bound():
    it = new_interpreter()
    it.grant(10)
    assert it.steps_left == STEP_BUDGET + 10
    it.grant(10**12)
    it.grant(10)
    assert it.steps_left == 3 * STEP_BUDGET
