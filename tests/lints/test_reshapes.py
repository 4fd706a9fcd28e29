import subprocess
import sys

import pytest

from tests.lints.support import edits_of, warnings_of
from tests.support import ROOT, codes, infer_text, write

TOKENS, HEADS, IMAGE = "x: f32[b, t, 64]", "x: f32[b, 4, t, 16]", "x: f32[b, 3, h, w]"


@pytest.mark.parametrize(
    ("inputs", "body", "edit"),
    [
        (HEADS, "out = x.contiguous().view(b, t, 64)", "x.transpose(1, 2).reshape(b, t, 64)"),
        (HEADS, "out = torch.reshape(x, (b * t, -1))", "x.transpose(1, 2).reshape((b * t, -1))"),
        (TOKENS, "out = x.view(b, 4, -1, 16)", "x.view(b, -1, 4, 16).transpose(1, 2)"),
        (TOKENS, "out = x.view(t, b, 64)", "x.transpose(0, 1).reshape(t, b, 64)"),
        (
            TOKENS,
            "out = x.view(b * 4, t, 16)",
            "x.unflatten(-1, (-1, 16)).transpose(1, 2).reshape(b * 4, t, 16)",
        ),
        (
            TOKENS,
            "y = x.view(b, 4, t, 16)\nout = y.view(-1, t, 16)[0]",
            "x.view(b, t, 4, 16).transpose(1, 2).contiguous()",
        ),
        (TOKENS, "y = x.flatten(0, 1).relu()\nout = y.view(t, b, 64)", "y.view(b, t, 64).transpose(0, 1)"),
        ("x: f32[b, t]", "y = x.ravel()\nout = y.view(t, b)", "y.view(b, t).transpose(0, 1)"),
        (
            TOKENS,
            "y = torch.randn_like(x) + x\nout = y.view(t, b, 64)",
            "y.transpose(0, 1).reshape(t, b, 64)",
        ),
        (IMAGE, "out = x.view(-1, 3)", "x.permute(0, 2, 3, 1).reshape(-1, 3)"),
        (IMAGE, "y = x.flatten(2).mT.mT\nout = y.view(b, 3, w, h)", "y.view(b, 3, h, w).transpose(2, 3)"),
        ("x: f32[b, 3, 8, 8]", "out = x.view(b, 8, 8, 3)", "x.permute(0, 2, 3, 1).reshape(b, 8, 8, 3)"),
    ],
)
def test_a_bug_is_found_once_with_its_fix(inputs, body, edit):
    (found,) = warnings_of(inputs, body)
    assert (found.code, found.severity, edits_of(found)) == ("scrambled-axes", "warning", [edit])


@pytest.mark.parametrize(
    ("inputs", "body"),
    [
        (TOKENS, "out = x.view(b * t, 4, 16).view(b, t, 2, 32)"),
        (TOKENS, "out = x.transpose(0, 1).flatten(0, 1).view(t, b, 64) + x.flatten(0, 1).sum()"),
        (TOKENS, "out = x.flatten(0, 1)[torch.randperm(b * t)].view(t, b, 64)"),
        (TOKENS, "out = x.view(b, t // 2, 128)"),
        (TOKENS, "out = x.view(t, b, 64).relu().view(b, t, 64)"),
        (TOKENS, "out = torch.zeros(b, t).view(t, b)"),
        (TOKENS, "out = (torch.randn(b, t) * 0.02 + x.new_ones(b, t)).view(t, b)"),
        (TOKENS, "out = torch.randn_like(x.flatten(0, 1)).view(t, b, 64)"),
        (TOKENS, "out = torch.zeros(b, t).view(t, b).exp().view(b, t)"),
        (TOKENS, "out = x[:, :0].reshape(0, b, 64)"),
        ("x: f32[b * t, 8]", "out = x.view(t, b, 8)"),
        ("x: f32[b, 96, 4]", "out = x.view(b, 64, 6)"),
        ("x: f32[b, q, k]", "out = F.pad(x, (1, 0)).view(b, k + 1, q)[:, 1:].reshape(b, q, k)"),
        ("x: f32[b, t, 2 * t - 1]", "out = F.pad(x, (1, 0)).view(b, -1, t)[:, 1:].view_as(x)"),
        ("x: f32[b, t, 2 * t]", "out = x.view(b, -1, t)[:, 1:].reshape(b, t, -1)"),
        ("x: f32[b, q, k + 1]", "out = x.view(b, k + 1, q)[:, 1:].reshape(b, q, k)"),
        ("x: f32[b, 32, h, w]", "out = x.view(b, 8, -1).softmax(-1).view(b, 32, h, w)"),
        (HEADS, "import einops\nout = einops.rearrange(x, 'b h t d -> b t (h d)')"),
        (TOKENS, "y = x.view(b, t // 7, 7, 64).relu().flatten(1, 2)\nout = y.view(b, 7, t // 7, 64)"),
    ],
)
def test_what_is_meant_is_left_alone(inputs, body):
    assert warnings_of(inputs, body) == []


def test_heads_that_are_split_and_merged_wrongly_are_two_bugs():
    body = "q = x.view(b, 4, t, 16)\nout = F.scaled_dot_product_attention(q, q, q).reshape(b, t, 64)"
    assert [len(found.edits) for found in warnings_of(TOKENS, body)] == [1, 1]


def test_the_merge_is_shown():
    (found,) = warnings_of(TOKENS, "y = x.flatten(0, 1)\nz = nn.Linear(64, 8)(y)\nout = z.view(t, b, 8)")
    assert found.message.startswith("`view` reads [(b, t), 8] as [t, b, 8]")
    assert [(label.place.line, label.text) for label in found.labels] == [
        (4, "`b * t` is merged here, in the order [b, t]")
    ]


@pytest.mark.parametrize(("tags", "found"), [("[]", []), ("[pointwise]", ["scrambled-axes"])])
def test_a_users_op_may_reorder_a_merged_axis_unless_it_is_pointwise(tmp_path, tags, found):
    rule = f"tags: {tags}\nops:\n- schema: my::route(Tensor x) -> Tensor\n  meta: return x.new_empty(x.shape)"
    body = "body: out = torch.ops.my.route(x.flatten()).view(t, b)\noutputs: [out]\n"
    report = infer_text(
        f"inputs: {{x: 'f32[b, t]'}}\n{body}", opdefs=[str(write(tmp_path / "ops.yaml", rule))]
    )
    assert codes(report) == found


@pytest.mark.parametrize("is_installed", [False, True])
def test_a_dependency_is_not_judged(tmp_path, is_installed):
    write(tmp_path / "swap.py", "def swap(x):\n    return x.view(x.shape[1], x.shape[0]) - x.sum()\n")
    if is_installed:
        write(tmp_path / "swap-1.0.dist-info" / "METADATA", "Name: swap\nVersion: 1.0\n")
    body = "body: |\n  from swap import swap\n  out = swap(x)\noutputs: [out]\n"
    report = infer_text(f"path: ['{tmp_path}']\ntarget: torch-2.13\ninputs: {{x: 'f32[a, b]'}}\n{body}")
    assert codes(report) == ([] if is_installed else ["scrambled-axes"])


def test_a_sound_model_is_only_screened():
    call = [sys.executable, "-X", "importtime", "-m", "shapecli", "infer", "model/gpt.yaml"]
    done = subprocess.run(call, cwd=ROOT / "samples", capture_output=True, text=True, check=True)
    assert "lints.suspects" in done.stderr and "lints.flow" not in done.stderr


def test_a_long_fix_is_shortened_only_where_nothing_changes():
    operand = "F.scaled_dot_product_attention(x, x, x, attn_mask=None, is_causal=True)"
    (found,) = warnings_of(HEADS, f"out = {operand}.reshape(x.shape[0], x.shape[2], 64)")
    assert found.fix.startswith(
        "write `... is_causal=True).transpose(1, 2).reshape(x.shape ...` for `... is_"
    )
