"""Paths that run: in the report, in the text, under a contract, and in `diff-envs`."""

import json

from shapecli.program.report.json_form import report_from_json, report_to_json
from tests.program.paths.support import by_path, errors, everywhere, program, run
from tests.support import guards, run_cli, write

CROP = "if s > 512:\n    x = x[:, :512]\nout = x + 1"
DECODE = "if s == 1:\n    out = x.view(b, 1, {}) * 2\nelse:\n    out = x * 2"


def test_each_path_has_its_guards_and_outputs():
    report = run(CROP)
    assert by_path(report) == {"s <= 512": "f32[b, s, 8]", "s >= 513": "f32[b, 512, 8]"}
    assert [(g.expr, g.kind) for g in report.paths[0].guards] == [("s >= 513", "branch")]
    assert (guards(report), report.requires, report.path_count) == (["s <= 512"], (), 2)
    assert report_from_json(json.loads(json.dumps(report_to_json(report)))) == report


def test_paths_with_the_same_outputs_leave_no_guard():
    report = run("if s % 8:\n    x = F.pad(x, (0, 0, 0, 8 - s % 8))\nout = x.mean(1)")
    assert (everywhere(report), report.paths, report.guards) == ("f32[b, 8]", (), ())


def test_the_more_general_formula_stands_for_both():
    assert everywhere(run(DECODE.format(8), "target: eager", "{s: {hint: 1}}")) == "f32[b, s, 8]"


def test_a_squeeze_has_a_path_for_each_rank():
    shapes = set(by_path(run("out = x.sum(-1).squeeze()")).values())
    assert shapes == {"f32[b, s]", "f32[b]", "f32[s]", "f32[]"}


def test_a_size_that_is_1_broadcasts_on_a_path_of_its_own():
    report = run("out = x * mask", symbols="{}", inputs='mask: "f32[m, s, 1]"')
    assert guards(report) == ["b == m"]
    assert {str(path.outputs["out"]) for path in report.paths} == {"f32[b, s, 8]", "f32[m, s, 8]"}


def test_aliasing_is_told_apart_in_the_report_and_folded_in_the_text(tmp_path):
    body = "for n in (32, 64):\n    if s > n:\n        x = x * 2\nout = x"
    report = run(body)
    assert (guards(report), report.aliases) == (["s <= 32"], {"out": ("x",)})
    assert [(guards(path), path.aliases) for path in report.on_each_path()[1:]] == [(["s >= 33"], {})]
    text = run_cli("infer", write(tmp_path / "p.yaml", program(body))).output
    assert "paths\n" not in text and text.endswith("ok on 3 paths, no guards\n")


def test_a_contract_holds_on_every_path_that_its_guards_leave():
    contract = 'outputs: {out: "f32[b, s, 8]"}\n'
    ((breach),) = run(CROP, contract).diagnostics
    assert breach.code == "contract" and "that is on the path where s >= 513" in breach.notes
    assert run(CROP, contract + "guards: [s <= 512]").diagnostics == ()


def test_the_guards_of_a_contract_keep_a_broken_path_out():
    assert errors(run(DECODE.format(9), "guards: []")) == [("shape-mismatch", 2, {"s": 1})]
    assert run(DECODE.format(9), "guards: [s >= 2]").diagnostics == ()


def test_update_writes_what_holds_on_all_paths(tmp_path):
    for body, written in (
        (CROP, "out: f32[b, _, 8]\nguards: []"),
        ("out = x.squeeze(0)", "out: _\nguards: []"),
    ):
        file = write(tmp_path / "p.yaml", program(body))
        assert run_cli("check", "--update", file).exit_code == 0
        assert written in file.read_text()
        assert "updated" not in run_cli("check", "--update", "--strict", file).output


def test_check_says_what_a_program_without_guards_requires(tmp_path):
    file = write(tmp_path / "p.yaml", program("out = x.view(b, -1, 32)"))
    assert "p.yaml requires s % 4 == 0; it fails at s = 1 (line 4)\n" in run_cli("check", file).output
    write(file, program("out = x.view(b, -1, 32)", "guards: [s % 4 == 0]"))
    assert "requires" not in run_cli("check", file).output


def test_check_runs_every_env(tmp_path):
    text = program("out = x.view(b, s, heads, -1)", "envs: {odd: {symbols: {heads: 3, s: 4}}}", "{heads: 2}")
    result = run_cli("check", write(tmp_path / "p.yaml", text))
    assert result.exit_code == 1 and "that is in the environment `odd`" in result.output


def test_update_allows_what_an_env_needs(tmp_path):
    text = program(
        "out = x + torch.ones(99, 8)[:s]", "envs: {long: {symbols: {s: {max: 200}}}}", "{s: {max: 64}}"
    )
    file = write(tmp_path / "p.yaml", text)
    assert run_cli("check", "--update", file).exit_code == 0
    assert "guards: [s <= 99]" in file.read_text()


def compared(tmp_path, left, right, saved=False):
    files = [write(tmp_path / f"{n}.yaml", program(body)) for n, body in enumerate((left, right))]
    if saved:
        files = [write(f.with_suffix(".json"), run_cli("infer", "--format", "json", f).stdout) for f in files]
    result = run_cli("diff-envs", "--format", "json", *files)
    (found,) = json.loads(result.stdout)["comparisons"]
    return found["relation"], found["witness"], [c["message"] for c in found["changes"]], result.exit_code


def test_a_right_decode_path_is_the_same_and_a_broken_one_is_stricter(tmp_path):
    for saved in (False, True):
        assert compared(tmp_path, "out = x * 2", DECODE.format(8), saved) == ("same", None, [], 0)
        relation, witness, _, status = compared(tmp_path, "out = x * 2", DECODE.format(9), saved)
        assert (relation, witness["x"][1], status) == ("stricter", 1, 1)


def test_outputs_are_compared_on_each_path(tmp_path):
    for saved in (False, True):
        change = "`out`: f32[b, s, 8] became f32[b, 512, 8], where s >= 513"
        assert compared(tmp_path, "out = x + 1", CROP, saved) == ("same", None, [change], 1)
        assert compared(tmp_path, "out = x[:, :512] + 1", CROP, saved) == ("same", None, [], 0)


def test_losing_a_broadcast_is_stricter(tmp_path):
    body = "out = x.sum(1) + x.sum(0)"
    relation, witness, *_ = compared(tmp_path, body, f"assert b == s\n{body}")
    assert relation == "stricter" and 1 in witness["x"]
