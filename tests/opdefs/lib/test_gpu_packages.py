"""The stand-ins for flash_attn, xformers and triton, and when they are used."""

import textwrap

import pytest

from tests.installed.support import run
from tests.support import codes, guards, infer_text, shapes, write

HEAD = """
    import flash_attn as fa
    from flash_attn.bert_padding import *
    import xformers.ops as xops
    from xformers.ops.fmha.attn_bias import *
    new = lambda *shape, dtype=torch.half: torch.empty(shape, dtype=dtype, device="cuda")
    q, k, ends = new(b, s, 8, 64), new(b, t, 2, 64), new(b + 1, dtype=torch.int32)
"""


def report_of(code, head=HEAD):
    body = textwrap.indent(textwrap.dedent(head) + textwrap.dedent(code), "  ")
    return infer_text(f"symbols: {{b: {{}}, s: {{}}, t: {{}}}}\noutputs: [out]\nbody: |\n{body}")


@pytest.mark.parametrize(
    ("call", "result", "needs"),
    [
        ("fa.flash_attn_func(q, k, k, causal=True)", "f16[b, s, 8, 64]", []),
        ("fa.flash_attn_func(q[..., :20], k[..., :20], k[..., :20]).stride(2)", "24", []),
        ("fa.flash_attn_func(q, k, k, return_attn_probs=True)[1:]", "[f32[b, 8, s], f16[0]]", []),
        ("fa.flash_attn_qkvpacked_func(new(b, s, 3, 8, 64))", "f16[b, s, 8, 64]", []),
        ("fa.flash_attn_kvpacked_func(q, new(b, t, 2, 4, 64))", "f16[b, s, 8, 64]", []),
        ("fa.flash_attn_varlen_func(q[0], k[0], k[0], ends, ends, 9, ends.max())", "f16[s, 8, 64]", []),
        ("fa.flash_attn_varlen_qkvpacked_func(new(s, 3, 8, 64), ends, 9)", "f16[s, 8, 64]", []),
        ("fa.flash_attn_varlen_kvpacked_func(q[0], new(t, 2, 4, 64), ends, ends, 9, 9)", "f16[s, 8, 64]", []),
        ("fa.flash_attn_with_kvcache(q, k, k, cache_seqlens=ends[1:])", "f16[b, s, 8, 64]", []),
        (
            "fa.flash_attn_with_kvcache(q, c := new(b, 99, 8, 64), c, q, q, cache_seqlens=9)[0]",
            "f16[s, 8, 64]",
            ["s <= 90"],
        ),
        ("unpad_input_for_concatenated_sequences(q, new(b, s, dtype=torch.int32))[0].ndim", "3", ["u0 >= 1"]),
        (
            "xops.memory_efficient_attention(q, q, q[..., :32], xops.LowerTriangularMask())",
            "f16[b, s, 8, 32]",
            [],
        ),
        ("xops.memory_efficient_attention(q, q, q, new(b, 8, s, s)).shape[1]", "s", ["s % 8 == 0"]),
        (
            "xops.memory_efficient_attention(q[:1], q[:1], q[:1], BlockDiagonalMask.from_seqlens([3, 4]))",
            "f16[1, s, 8, 64]",
            ["s >= 7"],
        ),
        (
            "(m := BlockDiagonalMask.from_tensor_list([new(2, s, 4), new(3, t, 4)]))[0].split(m[1])",
            "[f16[2, s, 4], f16[3, t, 4]]",
            [],
        ),
        ("xops.SwiGLU(64, 96, 10).to(q)(q)", "f16[b, s, 8, 10]", []),
        ("xops.swiglu(q, new(9, 64), None, new(9, 64), new(9), new(5, 9), None)", "f16[b, s, 8, 5]", []),
        ("xops.RMSNorm(64).cuda()(q)", "f16[b, s, 8, 64]", []),
        ("xops.unbind(new(b, 2, s), 1)", "[f16[b, s], f16[b, s]]", []),
        ("xops.index_select_cat([new(b, 4), new(b, 6)], [ends[1:], ends[1:]])", "f16[10 * b]", []),
        ("xops.scaled_index_add(new(b + 1, s, 4), ends, new(b + 1, s, 4), new(4))", "f16[b + 1, s, 4]", []),
        (
            "xops.rope_padded(n := new(1, 2, 8, 64), n, n, c := new(1, 32, 8, 64), c, "
            "BlockDiagonalCausalWithOffsetPaddedKeysMask.from_seqlens([1, 1], 16, [3, 9]))",
            "f16[1, 2, 8, 64]",
            [],
        ),
    ],
)
def test_results(call, result, needs):
    report = report_of(f"out = {call}")
    assert (shapes(report), guards(report), report.unchecked) == ({"out": result}, needs, ())


@pytest.mark.parametrize(
    ("call", "code"),
    [
        ("fa.flash_attn_func(q.float(), k.float(), k.float())", "dtype-mismatch"),
        ("fa.flash_attn_func(q, c := new(b, t, 3, 64), c)", "shape-mismatch"),
        ("fa.flash_attn_func(q, k, k[..., :32])", "shape-mismatch"),
        ("fa.flash_attn_func(q, k, k, is_causal=True)", "invalid-argument"),
        ("fa.flash_attn_qkvpacked_func(new(b, s, 8, 3, 64))", "shape-mismatch"),
        ("fa.flash_attn_varlen_func(q, k, k, ends, ends, 9, 9)", "shape-mismatch"),
        ("fa.flash_attn_varlen_func(q[0], k[0], k[0], ends.long(), ends, 9, 9)", "dtype-mismatch"),
        ("fa.flash_attn_with_kvcache(q, k, k, k, k)", "invalid-argument"),
        ("xops.memory_efficient_attention(q, k, k)", "shape-mismatch"),
        ("xops.memory_efficient_attention(n := new(2, 7, 8, 64), n, n, new(2, 8, 7, 7))", "invalid-argument"),
        (
            "xops.memory_efficient_attention(n := q[:1], n, n, BlockDiagonalMask.from_seqlens([s + 1]))",
            "shape-mismatch",
        ),
        ("xops.sparsify24(q)", "unsupported"),
    ],
)
def test_mistakes(call, code):
    assert codes(report_of(f"out = {call}")) == [code]


def test_padding_is_taken_out_and_put_back():
    report = report_of("""
        tokens, places, ends, longest, _ = unpad_input(q, new(b, s, dtype=torch.bool))
        mixed = fa.flash_attn_varlen_func(tokens, tokens, tokens, ends, ends, longest, longest)
        out = tokens, pad_input(mixed, places, b, s)
    """)
    assert (shapes(report), guards(report)) == ({"out": "[f16[u0, 8, 64], f16[b, s, 8, 64]]"}, [])


def test_tensors_on_the_cpu_are_taken_on_trust():
    report = report_of("out = fa.flash_attn_func(q.cpu(), k.cpu(), k.cpu())")
    assert [entry.reason for entry in report.unchecked] == ["assumed-gpu"]


KERNEL = """
    import triton
    import triton.language as tl

    @triton.autotune(configs=[triton.Config({"BLOCK": 64}, num_warps=2)], key=["n"])
    @triton.jit
    def fill(out, n, BLOCK: tl.constexpr):
        tl.store(out + tl.arange(0, BLOCK), 1)
"""


def test_a_launch_writes_its_tensors_and_is_listed():
    report = report_of("counts = torch.zeros(1).int()\nfill[(1,)](counts, 1)\nout = counts.item()", KERNEL)
    assert (shapes(report), [entry.reason for entry in report.unchecked]) == (
        {"out": "u0"},
        ["triton-kernel"],
    )
    assert codes(report_of("out = fill(torch.zeros(1), 1)", KERNEL)) == ["invalid-argument"]


def test_the_size_helpers():
    report = report_of("out = triton.cdiv(s, 4), [triton.next_power_of_2(n) for n in (0, 1, 64, 65)]", KERNEL)
    assert shapes(report) == {"out": "[(s + 3) // 4, [0, 1, 64, 128]]"}


GUARDED = """
    try:
        from flash_attn import flash_attn_func
    except ImportError:
        flash_attn_func = None
    q = x.half().view(1, -1, 1, 8)
    out = x if flash_attn_func is None else flash_attn_func(q, q, q)
"""
INSTALLED = """
    --- flash_attn/__init__.py
    __version__ = "2.1.0"
    from flash_attn.flash_attn_interface import flash_attn_func
    --- flash_attn/flash_attn_interface.py
    from flash_attn_2_cuda import fwd as flash_attn_func
    --- flash_attn_2_cuda.so
    --- flash_attn/bert_padding.py
    def unpad_input(x, mask): return x, 1, 2, 3
"""


def test_a_guarded_import_goes_by_the_environment(tmp_path):
    assert shapes(run(tmp_path / "without", "", GUARDED)) == {"out": "f32[b, 8]"}
    assert shapes(run(tmp_path / "with", INSTALLED, GUARDED)) == {"out": "f16[1, b, 1, 8]"}


def test_what_is_not_compiled_is_read_from_the_installed_release(tmp_path):
    body = """
        import flash_attn.bert_padding
        out = len(flash_attn.bert_padding.unpad_input(x, x)), int(flash_attn.__version__[2])
    """
    assert shapes(run(tmp_path, INSTALLED, body)) == {"out": "[4, 1]"}


def test_a_stub_and_the_projects_own_package_come_first(tmp_path):
    body = "import flash_attn\nout = flash_attn.flash_attn_func(x, x, x)"
    stub = "stubs: {flash_attn.flash_attn_func: 'lambda q, k, v: q.T'}"
    assert shapes(run(tmp_path, "", body, stub)) == {"out": "f32[8, b]"}
    write(tmp_path / "flash_attn.py", "def flash_attn_func(q, k, v): return q[0]")
    assert shapes(run(tmp_path, INSTALLED, body)) == {"out": "f32[8]"}
