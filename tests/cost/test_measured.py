"""One formula must give what PyTorch took at the hints and at other sizes.

Where a name begins with "at least", it is only a bound, and may be up to twice that.
"""

import json
import textwrap

import pytest

from tests.cost.measuring import HEAD, HERE, PROGRAMS, SIZES, measured
from tests.support import infer_text

RECORDED = json.loads((HERE / "measured.json").read_text())
TOLERANCES = {"flops": 0.01, "saved_bytes": 0.02, "peak_bytes": 0.05}
KEYS = """
target: eager
symbols: {b: {hint: 4}, s: {hint: 16}}
inputs:
  x: f32[b, s, 64]
  ids: i64[b, s]
outputs: []
body: |"""


@pytest.mark.parametrize("name", PROGRAMS)
def test_formulas_agree_with_pytorch(name):
    report = infer_text(KEYS + textwrap.indent(HEAD + PROGRAMS[name], "  "), cost=True)
    assert (report.diagnostics, report.unchecked) == ((), ())
    for sizes, real in zip(SIZES, RECORDED[name]):
        ours = {figure: eval(str(getattr(report.cost, figure)), dict(sizes)) for figure in real}
        for figure, tolerance in TOLERANCES.items():
            most = 2 if name.startswith("at least") else 1 + tolerance
            assert (1 - tolerance) * real[figure] <= ours[figure] <= most * real[figure], (figure, sizes)


@pytest.mark.parametrize("name", PROGRAMS)
def test_the_recording_is_what_pytorch_takes(name):
    pytest.importorskip("torch", minversion="2.13")
    assert [measured(PROGRAMS[name], sizes) for sizes in SIZES] == RECORDED[name]
