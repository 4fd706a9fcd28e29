"""The rules of kernels that need a GPU give what PyTorch's tracer gives, which needs none."""

import pytest

from tests.support import infer_text

HEAD = """
new = lambda *shape, dtype=torch.half: torch.empty(shape, dtype=dtype, device="cuda")
q, k, v, bias = new(2, 40, 4, 64), new(2, 50, 4, 64), new(2, 50, 4, 32), new(2, 4, 40, 50)
hq, hk, hv = q.transpose(1, 2), k.transpose(1, 2), v.transpose(1, 2)
ends, sums, seed = new(4, dtype=torch.int32), new(2, 4, 64, dtype=torch.float), new(dtype=torch.int64)
a, b = new(256, 512, dtype=torch.float8_e4m3fn), new(128, 512, dtype=torch.float8_e4m3fn).t()
columns = lambda *shape: new(*shape[::-1], dtype=torch.float).t()
exponents = lambda count: new(count, dtype=torch.float8_e8m0fnu)
"""
CALLS = [
    "_flash_attention_forward(q, k, k, None, None, 40, 50, 0.0, True, False)",
    "_flash_attention_forward(p := new(40, 4, 64), p, p, ends, ends, 9, 9, 0.0, True, False)",
    "_flash_attention_backward(q, q, k, k, q, sums, None, None, 40, 50, 0.0, True, seed, seed)",
    "_efficient_attention_forward(q, k, v, bias, None, None, None, None, 0.0, 0, True)",
    "_efficient_attention_forward(p := new(1, 70, 4, 8), p, p, None, ends, ends, 33, 20, 0.0, 0, True)",
    "_efficient_attention_backward(q, q, k, k, bias, q, None, None, 40, 50, sums, 0.0, seed, seed, 0, True)",
    "_efficient_attention_backward(q, q, q, q, None, q, None, None, 40, 40, sums, 0.0, seed, seed, 0, False, "
    "shared_storage_dqdkdv=True)",
    "_scaled_dot_product_cudnn_attention(hq, hk, hv, bias, True)",
    "_scaled_dot_product_flash_attention(hq, hk, hk)",
    "_scaled_dot_product_efficient_attention(hq, hk, hv, bias, True)",
    "_scaled_dot_product_flash_attention_backward(hq, hq, hk, hk, hq, sums, None, None, 40, 50, 0.0, False, "
    "seed, seed)",
    "_scaled_dot_product_efficient_attention_backward(hq, hq, hk, hk, bias, hq, sums, seed, seed, 0.0, "
    "[True] * 4)",
    "_scaled_dot_product_cudnn_attention_backward(hq, hq, hk, hk, hq, sums, seed, seed, None, None, None, "
    "40, 50, 0.0, False)",
    "_scaled_mm_v2(a, b, [columns(256, 4)], [4], [], [columns(128, 4)], [4], [], None, torch.bfloat16)",
    "_scaled_mm_v2(a, b, [columns(4, 2)], [5], [], [columns(128, 4)], [4], [], None, torch.bfloat16)",
    "_scaled_mm_v2(a, b, [columns(256, 4)], [4], [], [columns(4, 1)], [5], [], None, torch.bfloat16)",
    "_scaled_mm_v2(a, b, [exponents(4096)], [3], [1], [exponents(2048)], [3], [1], None, torch.bfloat16)",
]


@pytest.mark.parametrize("call", CALLS)
def test_the_tracer_agrees(call):
    torch = pytest.importorskip("torch", minversion="2.13")
    code, scope = f"{HEAD}out = aten.{call}", {"torch": torch, "aten": torch.ops.aten}
    with torch._subclasses.FakeTensorMode():
        exec(code, scope)
    real = [
        (str(each.dtype)[6:], tuple(each.shape), each.stride()) if torch.is_tensor(each) else each
        for each in torch.utils._pytree.tree_leaves(scope["out"])
    ]
    report = infer_text("outputs: [out]\nbody: |" + code.replace("\n", "\n  "))
    out = report.outputs["out"]
    assert report.ok, report.diagnostics
    assert [(v.dtype, v.shape, v.stride) if v.dtype else v.value for v in out.items or [out]] == real
