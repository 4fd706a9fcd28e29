"""`ops verify` notices each way in which an entry's keys can differ from PyTorch."""

import textwrap

import pytest

from shapecli.ops import Registry
from shapecli.ops.definitions.opfile import read_op_file
from shapecli.optools.examples import read_example
from shapecli.optools.verify import start_pytorch
from shapecli.optools.verify.gradients import gradient_faults
from shapecli.source import Source

pytest.importorskip("torch", minversion="2.13")

MUL = "aten::mul.Tensor(Tensor self, Tensor other) -> Tensor", "aten.mul.Tensor(f32[a], f32[a])"
DROPOUT = "aten::dropout(Tensor self, float p, bool train) -> Tensor", "aten.dropout(f32[4], 0.5, True)"
FLOOR = "aten::floor_divide(Tensor self, Tensor other) -> Tensor", "aten.floor_divide(f32[a], f32[a])"
HARD = "aten::hardsigmoid(Tensor self) -> Tensor", "aten.hardsigmoid(f32[a])"


@pytest.fixture(scope="module")
def pytorch():
    with start_pytorch() as started:
        yield started


@pytest.mark.parametrize(
    ("op", "key", "mark", "expected"),
    [
        (MUL, "saves: {self: other, other: self}", "", None),
        (MUL, "saves: self, other", "", "PyTorch saves input 1, but the entry saves input 0, input 1"),
        (MUL, "no_gradient: result", "", "passes a gradient to input 0, but by the entry it requires no"),
        (MUL, "refuses_gradient: self", "", "PyTorch runs the call"),
        (MUL, "saves: []", "; other gradients because it is a test", None),
        (MUL, "composite: return aten.dot(self, other)", "; other gradients because x", "needless"),
        (DROPOUT, "saves: new_like(self)", "", None),
        (DROPOUT, "saves: ...", "", None),
        (DROPOUT, "saves: new_like(self, dtype=torch.bool)", "", "of (16,) bytes, but the entry of (4,)"),
        (DROPOUT, "saves: []", "", "PyTorch saves something"),
        (FLOOR, "no_derivative: true", "", None),
        (FLOOR, "saves: []", "", "has no derivative"),
        (HARD, "saves: self", "", "is `once_differentiable`"),
    ],
)
def test_differences(op, key, mark, expected, pytorch):
    schema, call = op
    text = f"""
        ops:
          - schema: {schema}
            {key}
            meta: return torch.empty_like(self)
            examples: ["{call} -> _{mark}"]
    """
    file = read_op_file(Source("mine.yaml", textwrap.dedent(text)))
    found, count = gradient_faults(read_example(file.entries[0].examples[0]), Registry([[file]]), pytorch)
    assert count
    assert [expected in finding.message for finding in found] == [True] * (expected is not None)
