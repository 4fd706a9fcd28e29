"""What the examples of these rules cannot say: imports, devices and data-dependent sizes."""

import pytest

from shapecli import Report
from tests.support import codes, guards, infer_text, shapes


def report_of(expression: str) -> Report:
    return infer_text(f"""
        inputs:
          x: f32[a, b]
          mask: bool[a]
          gpu: {{dtype: c32, shape: [a], device: cuda}}
        body: |
          import numpy as np
          rows = x[mask]
          out = {expression}
        outputs: [out]
    """)


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("torch.from_numpy(np.zeros((2, 3)))", "f64[2, 3]"),
        ("torch.tensor([np.arange(3), np.arange(3)])", "i64[2, 3]"),
        ("torch.FloatTensor(np.ones(4))", "f32[4]"),
        ("torch.arange(0, len(rows), 2.0)", "f32[(u0 + 1) // 2]"),
        ("F.dropout(rows, 0.1)", "f32[u0, b]"),
        ("torch.randn_like(rows).masked_fill(rows > 0, -inf)", "f32[u0, b]"),
        ("rows.long() // len(rows)", "i64[u0, b]"),
    ],
)
def test_the_result_needs_no_guard(expression: str, expected: str) -> None:
    report = report_of(expression)
    assert shapes(report) == {"out": expected}
    assert guards(report) == []


def test_a_dtype_that_only_the_cpu_kernel_lacks_passes_on_a_gpu() -> None:
    assert report_of("gpu.exp()").ok
    assert codes(report_of("gpu.cpu().exp()")) == ["dtype-mismatch"]


def test_the_mask_of_native_dropout_is_bool_only_if_the_input_has_elements() -> None:
    report = report_of("torch.native_dropout(rows, 0.1, True)[1]")
    assert shapes(report) == {"out": "bool[u0, b]"}
    assert [guard.kind for guard in report.guards] == ["runtime"]
