"""Ops on a sequence or an image whose length the data decides."""

import pytest

from tests.ops.tracers.programs import COMPILE, EXPORT, errors, mended, traced

# `q` is f32[1, 1, rows, 6] and `v` is f32[1, 6, rows].
ROWS = "m = x[:, 0] > 0; r = t[m]; q = r[None, None]; v = r.t()[None]; t = "


@pytest.mark.parametrize(
    ("call", "by_compile", "by_export"),
    [
        ("F.scaled_dot_product_attention(q, q, q)", True, True),
        ("F.scaled_dot_product_attention(q, q, q, dropout_p=0.1)", False, False),
        ("F.scaled_dot_product_attention(q[0], q[0], q[0])", False, False),
        ("F.scaled_dot_product_attention(q, q, q[..., :2])", False, False),
        ("F.max_pool1d(v, 2)", True, True),
        ("F.max_pool2d(q, 2)", False, False),
        ("F.avg_pool2d(q, 3, 1, 1, ceil_mode=True)", False, False),
        ("F.adaptive_avg_pool1d(v, 1)", True, True),
        ("F.adaptive_avg_pool1d(v, 2)", False, False),
        ("F.adaptive_max_pool1d(v, 1)", True, True),
        ("F.interpolate(q, (5, 5), mode='bilinear')", False, False),
        ("F.interpolate(q, (5, 5), mode='bilinear', antialias=True)", True, True),
        ("F.instance_norm(v)", True, True),
        ("F.pad(v, (2, 3), mode='circular')", True, True),
        ("F.pad(v, (2, 3), mode='reflect')", False, False),
        ("F.unfold(q, 3, padding=1)", True, True),
        ("torch.inner(v[0], v[0])", True, True),
        ("nn.utils.rnn.pad_sequence([r, w])", True, False),
    ],
)
def test_what_each_tracer_refuses_and_that_the_fix_ends_it(call, by_compile, by_export):
    for target, is_refused in ((COMPILE, by_compile), (EXPORT, by_export)):
        report = traced(ROWS + call, target)
        assert errors(report) == ["untraceable"] * is_refused
        if is_refused:
            assert errors(traced(mended(ROWS + call, report.diagnostics[0]), target)) == []


def test_a_tracer_cannot_round_a_count_of_windows_up():
    report = traced(ROWS + "F.avg_pool2d(q, 2, ceil_mode=True)")
    assert errors(report) == ["untraceable"] and "leave out `ceil_mode`" in report.diagnostics[0].fix


@pytest.mark.parametrize(
    ("call", "is_refused"),
    [
        ("r @ w", False),
        ("r.t() @ r", False),
        ("w @ r.t()", False),
        ("(w @ r.t()).softmax(1) @ r", True),
        ("(q[0] @ v).softmax(1) @ q[0]", False),
        ("torch.mm(w, r.t().contiguous())", True),
        ("F.linear(v.contiguous(), r.t())", True),
        ("(w @ r.t()).detach() @ r", False),
    ],
)
def test_the_backward_pass_of_a_product_asks_how_long_the_rows_of_its_factors_are(call, is_refused):
    assert errors(traced(ROWS + call)) == []
    report = traced(ROWS + call, grad=True)
    assert errors(report) == ["untraceable"] * is_refused
    if is_refused:
        assert errors(traced(mended(ROWS + call, report.diagnostics[0]), grad=True)) == []
