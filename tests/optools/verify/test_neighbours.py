from shapecli.ops import Registry
from shapecli.optools.examples import read_call, written_form
from shapecli.optools.verify.neighbours import neighbours_of
from shapecli.source import Source, Span


def neighbours(text):
    example = read_call(text, Span(Source("ops.yaml", text), 1, 1, 1, 1))
    return [written_form(other.call) for other in neighbours_of(example, Registry())]


def test_each_neighbour_differs_in_one_thing():
    assert neighbours("i32[a, b].cumsum(1)") == [
        *("i32[()].cumsum(1)", "i32[b].cumsum(1)", "i32[2, a, b].cumsum(1)", "i32[a, 7].cumsum(1)"),
        *("i32[a, b].cumsum(0)", "i32[a, b].cumsum(-1)", "i32[a, b].cumsum(2)"),
        *("torch.Tensor.cumsum_(i32[a, b], 1)", "torch.cumsum(i32[a, b], 1, out=i64[0])"),
    ]


def test_flags_are_flipped_and_each_result_gets_an_out():
    found = neighbours("torch.sort(f16[a], stable=True)")
    assert "torch.sort(f16[a], stable=False)" in found
    assert "torch.sort(f16[a], stable=True, out=(f16[0], i64[0]))" in found
