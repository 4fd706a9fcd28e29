import pytest

from tests.ops.support import run
from tests.support import codes, guards, shapes


def jagged(body):
    def spec(ragged, *rest):
        return f"{{dtype: f32, shape: [b, {ragged}, {', '.join(map(str, rest))}], layout: jagged}}"

    return run(f"out = {body}", x=spec("j", 8), h=spec("j", 2, 4), y=spec("k", 8))


@pytest.mark.parametrize(
    ("body", "result"),
    [
        ("x * x + 1", "f32[b, j, 8]"),
        ("F.gelu(x).half()", "f16[b, j, 8]"),
        ("torch.ones(8) * x * torch.ones(b, 1, 8)", "f32[b, j, 8]"),
        ("x.add_(h.flatten(2))", "f32[b, j, 8]"),
        ("torch.where(x > 0, x, 0.0)", "f32[b, j, 8]"),
        ("F.dropout(x, 0.1)", "f32[b, j, 8]"),
        ("F.dropout1d(x, 0.1, training=False)", "f32[b, j, 8]"),
        ("torch.add(x, 2, x)", "f32[b, j, 8]"),
        ("F.linear(x, torch.ones(5, 8), torch.ones(5))", "f32[b, j, 5]"),
        ("F.layer_norm(x, (8,)) + F.rms_norm(x, (8,))", "f32[b, j, 8]"),
        ("x.softmax(1) + F.softmax(x, dim=-1)", "f32[b, j, 8]"),
        ("x.sum()", "f32[]"),
        ("x.sum(1)", "f32[b, 8]"),
        ("x.mean(2)", "f32[b, j]"),
        ("x.sum((0, 1))", "f32[8]"),
        ("x.max(1).indices", "i64[b, 8]"),
        ("h.transpose(1, 2).sum(1)", "f32[b, j, 4]"),
        ("x.unflatten(-1, (2, 4)).transpose(1, 2)", "f32[b, 2, j, 4]"),
        ("x.view(b, -1, 4, 2)", "f32[b, j, 4, 2]"),
        ("x.unsqueeze(1)", "f32[b, 1, j, 8]"),
        ("x.chunk(2, -1)[1]", "f32[b, j, 4]"),
        ("torch.cat([x, x], -1)", "f32[b, j, 16]"),
        ("x[..., 0]", "f32[b, j]"),
        ("x[0]", "f32[u0, 8]"),
        ("x @ torch.ones(8, 5)", "f32[b, j, 5]"),
        ("x.transpose(1, 2) @ x", "f32[b, 8, 8]"),
        ("F.scaled_dot_product_attention(*[h.transpose(1, 2)] * 3)", "f32[b, 2, j, 4]"),
        (
            "F.scaled_dot_product_attention(h.transpose(1, 2), *[y.view(b, -1, 2, 4).transpose(1, 2)] * 2)",
            "f32[b, 2, j, 4]",
        ),
        ("x.values(), x.offsets()", "[f32[j_total, 8], i64[b + 1]]"),
        ("x.to_padded_tensor(0.0)", "f32[b, u0, 8]"),
        ("torch.nested.nested_tensor_from_jagged(x.values() * 2, x.offsets()) + x", "f32[b, j, 8]"),
    ],
)
def test_what_pytorch_supports(body, result):
    report = jagged(body)
    assert (shapes(report), guards(report)) == ({"out": result}, [])


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ("x + y", "shape-mismatch"),
        ("x + torch.nested.nested_tensor_from_jagged(x.values(), x.offsets().clone())", "shape-mismatch"),
        ("x * torch.ones(b, 5, 8)", "shape-mismatch"),
        ("x * torch.ones(7)", "shape-mismatch"),
        ("F.linear(x.transpose(1, 2), torch.ones(5, 8))", "shape-mismatch"),
        ("torch.zeros(x.shape)", "shape-mismatch"),
        ("F.dropout1d(x, 0.1)", "invalid-argument"),
        ("x.sum(0)", "invalid-argument"),
        ("x.sum((1, 2))", "invalid-argument"),
        ("x.softmax(0)", "invalid-argument"),
        ("x.transpose(0, 1)", "invalid-argument"),
        ("x.unflatten(1, (2, -1))", "invalid-argument"),
        ("x.flip(2)", "unsupported"),
        ("torch._foreach_norm([x])", "unsupported"),
    ],
)
def test_what_it_refuses(body, code):
    assert codes(jagged(body)) == [code]


def test_on_another_device_it_keeps_its_ragged_size_and_takes_its_offsets_along():
    report = jagged("x.to('cuda') + h.cuda().flatten(2)")
    moved = report.outputs["out"]
    assert shapes(report) == {"out": "f32[b, j, 8]"}
    assert (moved.values.device, moved.offsets.device) == ("cuda", "cuda")
    assert codes(jagged("x.cuda() + x")) == ["device-mismatch"]
    assert codes(jagged("x.cuda() + y.cuda()")) == ["shape-mismatch"]
