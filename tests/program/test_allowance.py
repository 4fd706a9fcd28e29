"""The work that a scan counts."""

from shapecli.files import Files
from shapecli.program import Options, infer_source
from shapecli.program.allowance import Allowance
from shapecli.source import Source


def work_of(call: str, count: int) -> int:
    allowance = Allowance(10**9)
    text = f"inputs: {{x: 'i64[1]'}}\noutputs: []\nbody: |\n  for _ in [0] * {count}: (x + 1).{call}()\n"
    assert infer_source(Source("p.yaml", text), Options(allowance=allowance, target="eager"), Files()).ok
    return allowance.used


def test_calls_cost_more_once_many_sizes_have_come_from_data():
    assert work_of("item", 20) < 1.2 * work_of("neg", 20)
    assert work_of("item", 300) > 1.8 * work_of("neg", 300)
