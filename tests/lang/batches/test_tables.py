"""Tables that are filled a number at a time pass within the budget, and their faults are still found."""

import textwrap

import pytest

from shapecli.lang import interpreter
from tests.support import infer_text, shapes

LOOP = """
out = torch.zeros(rows, d)
for p in range(rows):
    for k in range(0, d, 2):
        out[p, k] = math.sin(p / 10000 ** (k / d))
        out[p, k + 1] = math.cos(p / 10000 ** (k / d))
"""
TABLES = {
    "loop": LOOP,
    "comprehension": """
out = torch.FloatTensor([[p / 10000 ** (2 * (k // 2) / d) for k in range(d)] for p in range(rows)])
""",
    "numpy": """
import numpy as np
def angle(p, k): return p / np.power(10000, 2 * (k // 2) / d)
out = torch.FloatTensor(np.array([[angle(p, k) for k in range(d)] for p in range(rows)]))
""",
    "tensors": LOOP.replace(
        "math.sin(p / 10000 ** (k / d))", "torch.sin(torch.tensor(p / 10000 ** (k / d)))"
    ),
    "method": """
class Table(nn.Module):
    def __init__(self):
        super().__init__()
        self.register_buffer("pe", torch.zeros(rows, d))
        for p in range(rows):
            for k in range(d):
                self.pe[p][k] = self.entry(p, k)
    def entry(self, p, k):
        if k % 2:
            return math.cos(p / 10000 ** ((k - 1) / d))
        return math.sin(p / 10000 ** (k / d))
out = Table().pe
""",
}


def table(body, rows=200, d=512):
    text = textwrap.indent(f"rows, d = {rows}, {d}{body}", "  ")
    return infer_text(f"inputs: {{}}\nbody: |\n{text}outputs: [out]\n")


@pytest.mark.parametrize("name", TABLES)
def test_a_table_takes_a_twentieth_of_the_budget(monkeypatch, name):
    monkeypatch.setattr(interpreter, "STEP_BUDGET", interpreter.STEP_BUDGET // 20)
    assert shapes(table(TABLES[name])) == {"out": "f32[200, 512]"}


@pytest.mark.parametrize("name", ["loop", "comprehension"])
def test_five_thousand_rows(name):
    assert shapes(table(TABLES[name], rows=5000)) == {"out": "f32[5000, 512]"}


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("zeros(rows, d)", "zeros(rows - 50, d)", 7, "index 150 is out of range"),
        ("zeros(rows, d)", "zeros(rows, d - 1)", 8, "index 511 is out of range"),
        ("cos(p /", "cos(1 / (abs(p - 177) + abs(k - 300)) /", 8, "ZeroDivisionError"),
        ("math.cos(p /", "math.acos(p / 198 /", 8, "ValueError"),
    ],
)
def test_the_first_fault_is_found_however_late(old, new, line, message):
    first, *rest = table(LOOP.replace(old, new)).diagnostics
    assert (first.place.line, message in first.message) == (line, True)
    assert [other.place.line for other in rest] == [8] * (line == 7)


def test_the_numbers_are_the_real_ones():
    body = "\nt = [[p * k / 7 for k in range(d)] for p in range(rows)]\nout = torch.zeros(int(t[199][511]))\n"
    assert shapes(table(body)) == {"out": f"f32[{199 * 73}]"}


@pytest.mark.parametrize(
    ("last", "options", "expected"),
    [
        ("1", "", "i64[1100, 1000]"),
        ("0.5", "", "f32[1100, 1000]"),
        ("np.float64(1)", "", "f64[1100, 1000]"),
        ("300", ", dtype=torch.uint8", "invalid-argument"),
        ("math.nan", ", dtype=torch.int32", "invalid-argument"),
    ],
)
def test_one_number_among_a_million_decides(last, options, expected):
    body = f"\nimport numpy as np\nt = [[True] * d] * rows + [[1] * (d - 1) + [{last}]]\n"
    report = table(body + f"out = torch.tensor(t{options})\n", rows=1099, d=1000)
    assert (report.diagnostics[0].code if report.diagnostics else str(report.outputs["out"])) == expected
