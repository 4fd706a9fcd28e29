"""Choices about strides are no guards until something reads them, and what is said of layouts is true."""

import itertools
import random

import pytest

from shapecli.program import Options, load_program, run_program
from shapecli.symbolic import evaluate, holds
from shapecli.symbolic.held import FORMAT, ORDER, SHARING, UNITS
from shapecli.tensor.devices import CHANNELS_LAST, CHANNELS_LAST_3D, CONTIGUOUS
from shapecli.tensor.layout import contiguity
from tests.ops.support import run
from tests.support import codes, guards, write

IMAGES = "f32[b, 8, h, w]"
TOKENS = "f32[b, s, 8]"
POOLED = "x = F.avg_pool2d(x, 8, ceil_mode=True)\n"
CONVOLVED = "y = F.conv2d(y, torch.ones(8, 8, 3, 3), padding=1)\n"
AT_224 = "symbols: {b: {hint: 2}, h: {hint: 224}, w: {hint: 224}}"
AT_1 = "symbols: {b: {hint: 1}, h: {hint: 8}, w: {hint: 8}}"


@pytest.mark.parametrize("header", ["", AT_224, AT_1])
@pytest.mark.parametrize(
    "body",
    [
        "out = F.pad(x.transpose(1, 2), (0, 0, 0, -h % 7))",
        "out = F.pad(x[:, 0].transpose(1, 2), (0, -h % 7))",
        POOLED + "out = x.permute(0, 2, 3, 1).clone().permute(0, 3, 1, 2) + x",
        POOLED + "out = torch.ones(8, 1, 1) * x.permute(0, 2, 3, 1).contiguous().permute(0, 3, 1, 2)",
        POOLED
        + "y = x.to(memory_format=torch.channels_last).relu()\n"
        + CONVOLVED
        + "out = y.view(b, 8, -1)",
        "out = F.pad(x, (0, -w % 7, 0, -h % 7))[:, :, :h, :w].contiguous().view(b, -1) + 1",
        "out = x.clone().transpose(1, 2).reshape(b, h, -1).reshape(b * h, -1)",
        "y = x.relu().transpose(1, 2).contiguous()\ny += x.transpose(1, 2)\nout = y.view(b, -1)",
    ],
)
def test_a_choice_that_nothing_reads_is_no_guard(body, header):
    report = run(body, header, x=IMAGES)
    assert (codes(report), guards(report)) == ([], [])


@pytest.mark.parametrize("header", ["", AT_224, AT_1])
def test_a_view_that_fails_where_reshape_need_not_copy_is_kept_out(header):
    report = run("out = x.clone().transpose(1, 2).reshape(b, h, -1).view(b * h, -1)", header, x=IMAGES)
    for b, h, w in itertools.product((1, 2, 3), repeat=3):
        assert admitted(report, b=b, h=h, w=w) == (b == 1 or h == 1 or w >= 2)


def test_the_outputs_have_the_aliasing_at_the_hints_and_shapes_for_all_sizes():
    report = run("out = x[:, 3:].contiguous()", x=TOKENS)
    assert report.outputs["out"].shape == ("b", "max(0, s - 3)", 8)
    assert [path.outputs["out"].storage == "x" for path in report.on_each_path()] == [False, True]


def test_the_report_lists_what_the_strides_rest_on():
    report = run("out = F.pad(x.transpose(1, 2), (0, 0, 0, -h % 7))", x="f32[b, w, h]")
    assert report.outputs["out"].stride_if == ("h % 7 != 0",)


def admitted(report, **sizes):
    paths = [report, *getattr(report, "paths", ())]
    return any(all(eval(guard.expr, {}, sizes) for guard in path.guards) for path in paths)


@pytest.mark.parametrize(
    ("body", "failing"),
    [
        ("out = torch.view_as_complex(x[:, :, 1:3].contiguous())", (1, 1)),
        ("out = x[:, :, 1:3].contiguous().view(torch.float64)", (1, 1)),
        ("out = x.transpose(0, 1).reshape(-1)\nout[1:].copy_(x.view(-1)[:-1])", (1, 3)),
        ("out = x.transpose(0, 1).contiguous()\nassert out.stride(1) == 8", (1, 3)),
        ("out = x[:, :, :4].transpose(0, 1).reshape(b * s, 4).view(-1)", (1, 3)),
        ("out = x[:, :1, :1].expand(b, s, 8).reshape(b * s, 8)\nout += 1", (1, 3)),
        ("out = x.clone().transpose(0, 1)\nout.contiguous().unsqueeze_(0)\nassert out.ndim == 3", (1, 3)),
    ],
)
def test_what_fails_only_where_a_size_is_1_is_not_accepted_there(body, failing):
    b, s = failing
    assert codes(run(body, x=f"f32[{b}, {s}, 8]", header=f"symbols: {{b: {b}, s: {s}}}")) != []
    report = run(body, x=TOKENS)
    assert not report.ok or (admitted(report, b=4, s=5) and not admitted(report, b=b, s=s))


def test_hints_of_1_do_not_hide_an_overlap():
    body = "out = torch.zeros(2, s, s)\nout[1] = out[1].transpose(-1, -2)"
    report = run(body, "symbols: {b: {hint: 1}, s: {hint: 1}}", x=TOKENS)
    assert admitted(report, b=1, s=1) and not admitted(report, b=1, s=2)


def test_a_remembered_call_keeps_its_result_a_possible_view():
    body = """
        x.transpose(0, 1).reshape(-1)
        y = x.clone()
        out = y.transpose(0, 1).reshape(-1)
        out[1:].copy_(y.view(-1)[:-1])
    """
    report = run(body, x=TOKENS)
    assert not report.ok or not admitted(report, b=1, s=3)


def test_a_contract_on_strides_reads_them():
    body, shape = "out = F.pad(x.transpose(1, 2), (0, 0, 0, -h % 7))", "[b, h + -h % 7, w]"
    loose = run(body, "guards: []", f"{{out: {{dtype: f32, shape: {shape}}}}}", x="f32[b, w, h]")
    exact = f"{{out: {{dtype: f32, shape: {shape}, stride: [_, w, 1]}}}}"
    assert (codes(loose), codes(run(body, "guards: []", exact, x="f32[b, w, h]"))) == ([], ["contract"])


STEPS = (
    *("v.permute(0, 3, 1, 2)", "v.permute(0, 2, 3, 1)", "v.transpose(0, 2)", "v[..., ::2]", "v[:1]"),
    *("v.contiguous()", "v.contiguous(memory_format=torch.channels_last)", "v.clone()", "v.double().float()"),
    *("v * 2", "v + torch.ones(v.shape)", "torch.ones(v.shape) + v", "v.mean(2, keepdim=True) * v"),
    *("torch.ones(v.shape[1], 1, 1) * v", "v.sum(3, keepdim=True) + v.sum(1, keepdim=True)"),
    *("v.flatten(0, 1)[None]", "v.flatten(2)[..., None]", "v.reshape(v.shape)", "v[:, :1].expand(v.shape)"),
    *("F.pad(v, (0, -v.shape[3] % 2))", "F.interpolate(v, scale_factor=2)", "torch.cat([v, v], 1)"),
    "F.conv2d(v, torch.ones(2, v.shape[1], 1, 1), padding=1)",
)


@pytest.mark.parametrize("seed", range(60))
def test_a_layout_differs_from_that_at_fixed_sizes_only_as_its_doubts_allow(seed, tmp_path, monkeypatch):
    monkeypatch.setattr("shapecli.program.body.read_outputs", lambda analysis: None)
    steps = random.Random(seed).choices(STEPS, k=4)
    body = "".join(f"  v = {step}\n" for step in steps)
    text = f"inputs:\n  x: f32[b, 3, h, w]\nbody: |\n  v = x\n{body}outputs: [v]\n"
    program = load_program(str(write(tmp_path / "steps.yaml", text)))
    general = run_program(program)
    assert general.env.guards() == []
    tensor = general.outputs["v"]
    for values in itertools.product((1, 2), repeat=3):
        sizes = dict(zip("bhw", values))
        fixed = run_program(program, Options(sizes))
        real = fixed.outputs["v"]
        lapsed = {doubt.about for doubt in tensor.meta.doubts if not holds(doubt.condition, sizes)}
        if SHARING not in lapsed:
            assert (tensor.storage is general.inputs["x"].storage) == (
                real.storage is fixed.inputs["x"].storage
            )
        if ORDER in lapsed:
            continue
        if FORMAT in lapsed:
            assert any(contiguity(real.meta, f) for f in (CONTIGUOUS, CHANNELS_LAST, CHANNELS_LAST_3D))
            continue
        for size, ours, theirs in zip(real.shape, tensor.stride, real.stride):
            assert evaluate(ours, sizes) == theirs or (size == 1 and UNITS in lapsed)
