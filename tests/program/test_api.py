import gc
import json

import pytest

import shapecli
from shapecli.program import api
from shapecli.program.report.json_form import report_from_json, report_to_json
from tests.support import ROOT, codes, infer_text, run_cli


def test_the_public_names():
    assert all(hasattr(shapecli, name) for name in shapecli.__all__)
    assert not hasattr(shapecli, "run_program")
    assert (ROOT / "shapecli/py.typed").exists()


def test_a_missing_file_is_a_report(tmp_path):
    report = shapecli.infer(tmp_path / "gone.yaml")
    assert (report.ok, codes(report), gc.isenabled()) == (False, ["invalid-program"], True)


def test_a_crash_is_a_finding_and_other_files_are_still_reported(monkeypatch):
    run_program = api.run_program
    monkeypatch.setattr(
        api, "run_program", lambda p, o: 1 / 0 if "cnn" in p.source.path else run_program(p, o)
    )
    result = run_cli("infer", "--format", "json", ROOT / "samples/cnn.yaml", ROOT / "samples/attention.yaml")
    crashed, fine = map(json.loads, result.stdout.splitlines())
    assert (result.exit_code, crashed["diagnostics"][0]["code"], fine["ok"]) == (1, "internal", True)


@pytest.mark.parametrize("last_line", ["pass", "x @ torch.ones(3, 3)"])
def test_json_holds_the_whole_report(last_line):
    report = infer_text(
        f"""
        inputs:
          x: f32[n, 4]
          ragged: {{dtype: f32, shape: [n, j], layout: jagged}}
        body: |
          def fail():
              {last_line}
          out = [x.view(n // 2, 8).add_(1), {{"found": x.nonzero()}}, n, 0.5, None, False, ragged]
          fail()
        outputs: [out]
        """,
        trace=True,
    )
    assert report.guards and report.trace and report.written and report.ok == (last_line == "pass")
    assert report_from_json(json.loads(json.dumps(report_to_json(report)))) == report
