"""Which disagreements are reported, given what the real tracer is seen to do."""

import pytest

from shapecli.optools import Catalog
from shapecli.optools.examples import read_call, written_form
from shapecli.optools.verify.observations import Refused, Returned
from shapecli.optools.verify.tracers.faults import tracer_faults


class StandIn:
    def __init__(self, answer):
        self.answer, self.probes = answer, []

    def trace(self, probes):
        self.probes += probes
        return [self.answer for _ in probes]


def faults(name, call, pytorch, in_full=False):
    catalog = Catalog([name])
    entry = catalog.chosen()[0].entry
    findings, calls = tracer_faults(
        entry, read_call(call, entry.span), catalog.registry, pytorch, in_full=in_full
    )
    return [finding.message.split(" a call")[0] for finding in findings], calls


@pytest.mark.parametrize(
    ("name", "answer", "expected"),
    [
        ("roll", Refused("no"), ([], 1)),
        ("roll", Returned(None), (["torch.compile takes"], 1)),
        ("roll", Refused("no graph", "unavailable"), ([], 0)),
        ("flip", Refused("no"), ([], 0)),
    ],
)
def test_the_entry_and_the_tracer_must_agree(name, answer, expected):
    assert faults(f"aten.{name}", f"torch.{name}(f32[a, 3], [0])", StandIn(answer)) == expected


def test_the_first_size_is_unbacked_in_one_tensor_and_then_each_size_in_all():
    pytorch = StandIn(Returned(None))
    faults("F.mse_loss", "F.mse_loss(f32[a, b], f32[a, b])", pytorch)
    assert [written_form(probe.call) for probe in pytorch.probes] == [
        "F.mse_loss(f32[_u, b], f32[a, b])",
        "F.mse_loss(f32[_u, b], f32[_u, b])",
        "F.mse_loss(f32[a, _u], f32[a, _u])",
    ]


def test_in_full_an_entry_that_is_silent_goes_to_every_tracer():
    found, _ = faults("aten.flip", "f32[a, 3].flip(0)", StandIn(Refused("no")), in_full=True)
    assert found == ["torch.compile refuses", "torch.export refuses", "torch.compile with gradients refuses"]
    assert faults("aten.flip", "i64[a, 3].flip(0)", StandIn(Returned(None)), in_full=True) == ([], 2)
