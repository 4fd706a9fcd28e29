"""A loop that runs in batches leaves behind what it leaves when every turn runs by itself."""

import os
import random
import textwrap

import pytest

from shapecli.lang.compiler import long_loops
from tests.support import infer_text

PRELUDE = """
n, scale, ratios, names = 37, 0.25, [1, 2.5, -3, 0, 7.0] * 9, ["a"] * 50
a = b = i = -1
row, other, cells = [], [], [0] * 45
alias = row
grid = [[0] * 45 for _ in range(3)]
def twice(v, by=2):
    if v > 30:
        return v - 0.5
    w = v * by
    return w + n
def leak(v): return v + a
def noisy(v):
    other.append(v)
    return v
class Holder:
    factor = 3
    def __init__(self): self.base = 5
    def shift(self, v): return v + self.base * self.factor
    @property
    def counted(self):
        self.base += 1
        return self.base
holder = Holder()
"""
ATOMS = "i i i i p n scale 0 1 2 3 -1 0.5 -0.0 True 20 a b holder.base len(cells)"
RARE_ATOMS = "holder.counted len(row) 1e308 2**63 float('inf') None names[i] cells[i] np.float64(1.5)"
OPERATORS = "+ + - * * / // % ** < == >= and or & <<"
FUNCTIONS = """- abs int float round bool math.sin math.floor math.sqrt math.exp twice leak noisy holder.shift
    np.sin np.abs"""
FORMS = [
    *(f"({{}} {sign} {{}})" for sign in OPERATORS.split()),
    *(f"{name}({{}})" for name in FUNCTIONS.split()),
    *("min({}, {})", "max({}, {})", "np.power({}, {})", "twice({}, by={})", "ratios[{}]", "(not {})"),
    *("({} if {} else {})", "({} < {} <= {})", "({} if i % 2 else {})"),
]
STATEMENTS = [
    *("a = {}", "a = {}", "b = {}", "b += {}", "row.append({})", "row.append({})", "alias.append({})"),
    *("other.append({})", "cells[i] = {}", "cells[i // 2] = {}", "cells[i + p * 4] = {}", "grid[p][i] = {}"),
    *("if {}: continue", "if i == 33 and {}: break", "assert i != 35 or {}", "if i % 3: a = {}"),
    *("if {}:\n    row.append({})\nelse:\n    b = {}", "if i > 20:\n    cells[0] = {}\nelif {}:\n    b = {}"),
]
RANGES = ["range(n)", "range(40)", "range(39, -1, -1)", "range(-5, 40, 2)"]


def filled(chooser, form, depth=2):
    def expression():
        if depth == 0 or chooser.random() < 0.35:
            return chooser.choice((RARE_ATOMS if chooser.random() < 0.03 else ATOMS).split())
        return filled(chooser, chooser.choice(FORMS), depth - 1)

    return form.format(*(expression() for _ in range(form.count("{}"))))


def random_loop(chooser):
    items = chooser.choice(RANGES)
    if chooser.random() < 0.3:
        return filled(chooser, f"row = [{{}} for i in {items}" + chooser.choice(["]", " if {}]"]))
    body = [filled(chooser, chooser.choice(STATEMENTS)) for _ in range(chooser.randint(1, 3))]
    return f"for i in {items}:\n" + textwrap.indent("\n".join(body), "    ")


def program(body, inputs="{}", outputs="[]"):
    return f"inputs: {inputs}\nbody: |\n{textwrap.indent(body, '  ')}\noutputs: {outputs}\n"


@pytest.fixture
def both_ways(monkeypatch):
    """The reports without batches and with them, and whether any batch ran."""
    from shapecli.lang.batches.effects import Effects

    commits, commit = [], Effects.commit
    monkeypatch.setattr(Effects, "commit", lambda *args: commits.append(commit(*args)))

    def run(text):
        commits.clear()
        reports = []
        for is_long in (False, True):
            monkeypatch.setattr(long_loops.LongLoop, "is_long", lambda *_, answer=is_long: answer)
            reports.append(infer_text(text))
        return *reports, bool(commits)

    return run


@pytest.mark.parametrize("seed", range(int(os.environ.get("SHAPECLI_FUZZ_SECONDS", 2))))
def test_random_loops(both_ways, seed):
    chooser, batched = random.Random(seed), 0
    for _ in range(25):
        loop = random_loop(chooser)
        body = f"""{"import numpy as np" * ("np." in loop)}{PRELUDE}
caught = None
try:
    for p in range(3):
{textwrap.indent(loop, " " * 8)}
except Exception as error:
    caught = repr(error)
out = {{repr((caught, a, b, i, row, other, cells, grid, holder.base)): 0}}"""
        plain, quick, has_batched = both_ways(program(body, outputs="[out]"))
        assert quick == plain, loop
        batched += has_batched
    assert batched >= 5


@pytest.mark.parametrize(
    ("statement", "batches"),
    [
        ("t[p, i] = math.sin(i)", True),
        ("t[p][i - 40] = i", True),
        ("t[p, i + p] = 0.5", True),
        ("t[:, i] = i if i % 2 else 0", True),
        ("t[p, i, 0] = 1", True),
        ("small[i] = i * (p + 2)", True),
        ("small[i] = i / 2", False),
        ("half[i] = i * 10.0 ** (2 * p)", True),
        ("x[i + p] = 1.0", True),
        ("known[:] = i", True),
        ("known[i // 20] = i + 7", True),
        ("t.expand(2, 3, 41)[:, 0, i] = i", False),
        ("wide[:, i] = i", False),
        ("t[p, i] = torch.sin(torch.tensor(i / 3))", True),
        ("last = (i * t[p, i + p]).exp()", True),
        ("last = small[i]", False),
        ("last = small[i] * (i * 3)", False),
        ("last = half[i] ** (i * 1000.0 * p)", True),
        ("last = torch.tensor(i * 3 * p, dtype=torch.int8) / 2", True),
        ("last = torch.zeros(i)", False),
        ("last = t[p] + x", True),
        ("t[:, i] = half[i]", True),
        ("t[i % 2, 1:] = t[1, :-1]", True),
        ("array[p, i + p] = np.cos(i)", True),
        ("array[p, 0] = i", True),
        ("tiny[i] = i", False),
    ],
)
def test_arrays(both_ways, statement, batches):
    body = f"""
import numpy as np
t, half, small = torch.zeros(3, 41), torch.zeros(40).half(), torch.arange(40).to(torch.int8)
known, wide, last = torch.tensor([1, 2]), torch.zeros(40).expand(2, 40), None
array, tiny = np.zeros((300, 41)), np.zeros(40, dtype=int)
for p in range(3):
    for i in range(40):
        {statement}
out = [p, i, last, known.tolist(), int(tiny[39])]"""
    plain, quick, has_batched = both_ways(program(body, "{x: 'f32[s]'}", "[out]"))
    assert (quick._replace(diagnostics=()), has_batched) == (plain._replace(diagnostics=()), batches)
    assert quick.diagnostics[:1] == plain.diagnostics[:1]


@pytest.mark.parametrize(
    "body",
    [
        "if s > 5:\n    for i in range(40): row.append(i)\nelse:\n    for i in range(30): row.append(i)",
        "if s % 2:\n    for i in range(40): cells[i] = i",
        "try:\n    for i in range(40): x[i] = 1.0 * i\nexcept IndexError:\n    row.append(0)",
        "try:\n    for i in range(40): y = x + torch.ones(8)\n    for i in range(40): t[i] = i\n"
        "except RuntimeError:\n    row.append(0)",
        "for p in range(s):\n    for i in range(40): t[i] = i / 2",
    ],
)
def test_on_several_paths(both_ways, body):
    body = f"row, cells, t = [], [0] * 40, torch.zeros(40)\n{body}\nout = torch.zeros(len(row), cells[39])"
    plain, quick, has_batched = both_ways(program(body, "{x: 'f32[s]'}", "[out]"))
    assert (quick, has_batched) == (plain, True)
