"""Every sample runs, and has exactly the findings that its comment `# Finding: CODE.` announces."""

import re

import pytest

from shapecli import infer
from shapecli.program.check.discovery import program_text
from tests.support import ROOT, codes, guards, run_cli, shapes

SAMPLES = ROOT / "samples"
PROGRAMS = [
    str(path.relative_to(SAMPLES)) for path in sorted(SAMPLES.rglob("*.yaml")) if program_text(str(path))
]


@pytest.mark.parametrize("name", PROGRAMS)
def test_findings_are_those_announced(name):
    announced = re.findall(r"(?m)^# Finding: ([a-z-]+)", (SAMPLES / name).read_text())
    report = infer(SAMPLES / name)
    assert set(codes(report)) == set(announced), [str(d) for d in report.diagnostics]
    assert report.ok or name.startswith("mistakes")


@pytest.mark.parametrize(
    ("name", "output", "shape", "needs"),
    [
        ("attention.yaml", "weights", "f32[batch, 12, seq, seq]", []),
        ("cnn.yaml", "logits", "f32[batch, 10]", ["32 <= side < 36"]),
        ("custom_op/mlp.yaml", "out", "bf16[tokens, hidden // 2]", ["hidden % 2 == 0"]),
        ("composition/decoder.yaml", "alignment", "f32[batch, words, frames // 4]", ["frames % 4 == 0"]),
    ],
)
def test_answers(name, output, shape, needs):
    report = infer(SAMPLES / name)
    assert (shapes(report)[output], guards(report)) == (shape, needs)


def test_the_projects_own_hook_passes(monkeypatch):
    monkeypatch.chdir(ROOT)
    result = run_cli("check", "samples")
    assert result.exit_code == 0, result.output
