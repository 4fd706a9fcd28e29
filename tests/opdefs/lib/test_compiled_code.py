"""Loops, FlexAttention and collectives at symbolic sizes. `recorded/` holds them to PyTorch at fixed ones."""

import textwrap

import pytest

from tests.support import codes, guards, infer_text, shapes

HEAD = """
    import torch.distributed._functional_collectives as collectives
    from torch._higher_order_ops import scan
    from torch.nn.attention.flex_attention import create_block_mask, flex_attention
    from torch.nn.attention.varlen import varlen_attn
"""


def report_of(code, head=""):
    body = textwrap.indent(textwrap.dedent(HEAD) + textwrap.dedent(code), "  ")
    return infer_text(f"{head}\ninputs:\n  x: f32[b, 4, s, 8]\noutputs: [out]\nbody: |\n{body}")


def test_a_scan_of_any_length_needs_no_guard():
    report = report_of("out = scan(lambda c, row: (c + row, row.sum(-1)), x[:, :, 0].clone(), x, dim=2)")
    assert (shapes(report), guards(report)) == ({"out": "[f32[b, 4, 8], f32[b, 4, s]]"}, [])


def test_what_a_loop_starts_with_is_not_taken_for_what_it_ends_with():
    report = report_of("""
        n, total = torch.while_loop(lambda n, t: t < s, lambda n, t: (n + 1, t + 2), (0, torch.tensor(0)))
        out = n, total.item()
    """)
    assert {report.symbols[item.value].kind for item in report.outputs["out"].items} == {"unbacked"}


@pytest.mark.parametrize(
    ("entry", "need"),
    [("table[j]", "s <= 512"), ("table[i - j + 255]", "s <= 257"), ("table[i + j]", "s <= 256")],
)
def test_a_table_of_a_score_mod_must_hold_every_position(entry, need):
    report = report_of(f"""
        table = torch.zeros(512)
        mask = create_block_mask(lambda b, h, i, j: i >= j, b, None, s, s)
        out = flex_attention(x, x, x, lambda score, b, h, i, j: score + {entry}, mask)
    """)
    assert (shapes(report), guards(report)) == ({"out": "f32[b, 4, s, 8]"}, [need])
    assert list(report.symbols) == ["b", "s"]


def test_a_block_mask_fixes_the_length():
    call = (
        "out = flex_attention(x, x, x, block_mask=create_block_mask(lambda b, h, i, j: i >= j, 1, 1, 64, 64))"
    )
    assert guards(report_of(call)) == ["s == 64"]


def test_sequences_that_lie_end_to_end():
    call = "q, ends = x[0].transpose(0, 1).half().cuda(), torch.zeros(b + 1).int().cuda()\nout = varlen_attn"
    assert shapes(report_of(f"{call}(q, q, q, ends, ends, s, s)")) == {"out": "f16[s, 4, 8]"}
    assert codes(report_of(f"{call}(q, q[:, :2], q[:, :2], ends, ends, s, s)")) == ["shape-mismatch"]


@pytest.mark.parametrize(
    ("call", "result", "needs"),
    [
        ("all_reduce(x, 'SUM', group)", "f32[b, 4, s, 8]", []),
        ("all_gather_tensor(x, 2, group)", "f32[b, 4, 2 * s, 8]", []),
        ("all_gather_tensor(x, 0, [0, 1, 2])", "f32[3 * b, 4, s, 8]", []),
        ("reduce_scatter_tensor(x, 'sum', -2, group)", "f32[b, 4, s // 2, 8]", ["s % 2 == 0"]),
        ("all_to_all_single(x, None, None, group)", "f32[b, 4, s, 8]", ["b % 2 == 0"]),
        ("all_to_all_single(x, [s, 3], [b - 1, 1], group)", "f32[s + 3, 4, s, 8]", []),
        ("permute_tensor(x.flatten(), [1, 0], group)", "f32[32 * b * s]", []),
    ],
)
def test_collectives(call, result, needs):
    code = f"group = torch.distributed.group.WORLD\nout = collectives.{call}"
    report = report_of(code, "stubs: {torch.distributed.get_world_size: 'lambda group=None: 2'}")
    assert (shapes(report), guards(report)) == ({"out": result}, needs)


def test_without_a_size_for_the_group_only_a_gather_is_unknown():
    assert shapes(report_of("out = collectives.all_reduce(x, 'sum', '0')")) == {"out": "f32[b, 4, s, 8]"}
    (found,) = report_of("out = collectives.all_gather_tensor(x, 1, '0')").diagnostics
    assert "torch.distributed.get_world_size" in found.fix


def test_autocast_lets_torchvision_mix_dtypes():
    call = "torch.ops.torchvision.roi_align(x.bfloat16(), torch.zeros(3, 5), 1.0, 2, 2, 2, True)"
    assert codes(report_of(f"out = {call}")) == ["dtype-mismatch"]
    assert shapes(report_of(f"with torch.autocast('cpu'):\n    out = {call}")) == {"out": "bf16[3, 4, 2, 2]"}


def test_gradients_reach_what_the_functions_capture():
    code = """
        table, weight = [torch.zeros(8, device="cuda", requires_grad=True) for _ in range(2)]
        _, rows = scan(lambda c, row: (c + 1, row * weight), torch.zeros(()), x.cuda())
        flex_attention(rows, rows, rows, lambda score, b, h, i, j: score + table[h]).sum().backward()
        out = table.grad, weight.grad
    """
    assert shapes(report_of(code, "grad: true")) == {"out": "[f32[8], f32[8]]"}


def test_private_names_that_attention_code_imports():
    code = """
        assert not torch._utils.is_compiling()
        out = flex_attention(x, x, x, nn.attention.flex_attention._identity)
    """
    assert shapes(report_of(code)) == {"out": "f32[b, 4, s, 8]"}


@pytest.mark.parametrize(("backend", "reasons"), [("EFFICIENT_ATTENTION", ["assumed-gpu"]), ("MATH", [])])
def test_that_a_fused_kernel_takes_the_call_is_on_trust(backend, reasons):
    report = report_of(f"""
        with nn.attention.sdpa_kernel([nn.attention.SDPBackend.{backend}]):
            out = F.scaled_dot_product_attention(x, x, x)
    """)
    assert [gap.reason for gap in report.unchecked] == reasons
