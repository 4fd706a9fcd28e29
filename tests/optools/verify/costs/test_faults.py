"""`ops verify` notices each way in which the keys about costs can differ from PyTorch."""

import textwrap

import pytest

from shapecli.ops import Registry
from shapecli.ops.definitions.opfile import read_op_file
from shapecli.optools.examples import read_example
from shapecli.optools.verify import start_pytorch
from shapecli.optools.verify.costs.faults import cost_faults
from shapecli.source import Source

pytest.importorskip("torch", minversion="2.13")

MM = "aten::mm(Tensor self, Tensor mat2) -> Tensor", "aten.mm(f32[a, a], f32[a, a])"
ERF = "aten::erf(Tensor self) -> Tensor", "aten.erf(f32[a, a])"
FLOPS = "flops: 2 * self.shape[0] ** 3"


@pytest.fixture(scope="module")
def pytorch():
    with start_pytorch() as started:
        yield started


@pytest.mark.parametrize(
    ("op", "keys", "mark", "expected"),
    [
        (MM, [FLOPS], "", None),
        (MM, ["flops: 0"], "", "the call takes 432 FLOPs in PyTorch, but 0"),
        (MM, ["flops: self.numel()"], "", "but 36 by the entry"),
        (MM, ["flops: self.numel()"], "; other costs because it is a test", None),
        (MM, [FLOPS], "; other costs because it is a test", "needless"),
        (MM, [FLOPS, "backward_flops: self"], "", "its backward takes 432 FLOPs"),
        (MM, [FLOPS, "temporaries: result"], "", "the call holds 144 bytes in PyTorch, but 288"),
        (ERF, ["backward_temporaries: '[self] * 4'"], "", None),
        (ERF, ["backward_temporaries: self"], "", "its backward holds"),
        (ERF, ["passes_gradient: self"], "", "but 0 by the entry"),
    ],
)
def test_differences(op, keys, mark, expected, pytorch):
    schema, call = op
    text = f"""
        ops:
          - schema: {schema}
            saves: self
            meta: return torch.empty_like(self)
            examples: ["{call} -> _{mark}"]
    """
    file = read_op_file(Source("mine.yaml", textwrap.dedent(text) + "".join(f"    {key}\n" for key in keys)))
    (entry,) = file.entries
    found, count = cost_faults(entry, read_example(entry.examples[0]), Registry([[file]]), pytorch)
    assert count
    assert [expected in finding.message for finding in found] == [True] * (expected is not None)
