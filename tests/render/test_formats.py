import json
import re

import pytest
from rich.cells import cell_len

from shapecli import Diagnostic, Place, Remark
from shapecli.render import progress
from shapecli.render.annotations import concise_line, github_line
from shapecli.render.explanations import explanations
from shapecli.render.sarif import sarif_log
from shapecli.render.text import print_diagnostics
from tests.support import ROOT, run_cli

USE = Place("a b,c.yaml", 12, 9, 12, 14, "  out = x @ w")
DECLARED = Place("a b,c.yaml", 3, 6, 3, 12, "  x: f32[3]")
FINDING = Diagnostic(
    "error",
    "shape-mismatch",
    "sizes differ",
    USE,
    notes=("3 is not 4",),
    fix="write:\n  w.T",
    labels=(Remark(DECLARED, "declared here"),),
    stack=(Remark(Place("p.yaml", 5, 3, 5, 9, "  net(x)"), "main"),),
    module="blocks.0",
)
HOSTILE = "[/bold]\x1b[2J\u202e 100%\n::error::{0} [a](b)"


def shown(capsys, diagnostic):
    print_diagnostics([diagnostic])
    return capsys.readouterr().out


def test_a_finding_as_text(capsys):
    assert shown(capsys, FINDING).splitlines() == [
        "error[shape-mismatch]: sizes differ",
        "  --> a b,c.yaml:12:9",
        "   |",
        " 3 |   x: f32[3]",
        "   |      ------ declared here",
        "...",
        "12 |   out = x @ w",
        "   |         ^^^^^",
        "   |",
        "   = module: blocks.0",
        "   = called from (innermost first):",
        "       p.yaml:5 in main: net(x)",
        "   = note: 3 is not 4",
        "   = help: write:",
        "             w.T",
        "",
    ]


@pytest.mark.parametrize("before", ["\t长度 = ", "\x1b = ", "padding + " * 40])
@pytest.mark.parametrize("columns", [40, 80])
def test_carets_stay_under_their_text(capsys, monkeypatch, before, columns):
    monkeypatch.setenv("COLUMNS", str(columns))
    place = Place("p", 1, len(before) + 1, 1, len(before) + 6, f"{before}x @ w{' + tail' * 30}")
    lines = shown(capsys, Diagnostic("error", "limit", "word " * 40, place, ("word " * 40,))).splitlines()
    code, carets = (next(line for line in lines if text in line) for text in ("x @ w", "^"))
    assert (carets.index("^"), carets.count("^")) == (cell_len(code[: code.index("x @ w")]), 5)
    assert max(map(cell_len, lines)) <= columns


def test_a_finding_without_a_file_has_no_arrow(capsys):
    diagnostic = Diagnostic("error", "unknown-op", "no op is called `nope`", Place(""))
    assert shown(capsys, diagnostic).strip() == "error[unknown-op]: no op is called `nope`"


def test_text_from_files_is_only_text(capsys):
    finding = Diagnostic("error", "limit", HOSTILE, Place(HOSTILE, 1, 1, 1, 2, HOSTILE))
    for text in (shown(capsys, finding), concise_line(finding), github_line(finding)):
        assert r"[/bold]\x1b[2J\u202e" in text
        assert not re.search("[\x1b\u202e]|\n *::", text)
    message = json.loads(sarif_log([finding]))["runs"][0]["results"][0]["message"]["text"]
    assert message.endswith("{{0}} [a] (b)")


@pytest.mark.parametrize(
    ("env", "coloured"),
    [({}, False), ({"FORCE_COLOR": "1"}, True), ({"FORCE_COLOR": "1", "NO_COLOR": "1"}, False)],
)
def test_colour(env, coloured):
    result = run_cli("infer", ROOT / "samples/cnn.yaml", env={"TERM": "xterm", **env})
    assert ("\x1b[" in result.stdout) == coloured


def test_one_line_formats():
    assert concise_line(FINDING) == "a b,c.yaml:12:9: shape-mismatch sizes differ"
    assert github_line(Diagnostic("warning", "narrowed", "n % 2", USE, ("a",))) == (
        "::warning file=a b%2Cc.yaml,line=12,col=9,endColumn=14,title=shapecli narrowed::n %25 2%0Anote: a"
    )


def test_sarif():
    log = json.loads(sarif_log([FINDING]))
    (run,) = log["runs"]
    (result,) = run["results"]
    assert (log["version"], run["tool"]["driver"]["name"], result["level"]) == ("2.1.0", "shapecli", "error")
    assert run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == result["ruleId"] == "shape-mismatch"
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "a%20b%2Cc.yaml"},
        "region": {"startLine": 12, "startColumn": 9, "endLine": 12, "endColumn": 14},
    }
    assert [related["message"]["text"] for related in result["relatedLocations"]] == [
        "declared here",
        "called from main",
    ]


@pytest.mark.parametrize("code", explanations())
def test_sarif_has_what_code_scanning_requires(code):
    log = json.loads(sarif_log([FINDING._replace(code=code)]))
    (rule,) = log["runs"][0]["tool"]["driver"]["rules"]
    assert log["$schema"].endswith("sarif-schema-2.1.0.json") and rule["help"]["text"]
    assert all(0 < len(rule[key]["text"]) <= 1024 for key in ("shortDescription", "fullDescription"))


def test_a_fingerprint_outlasts_a_move_and_tells_findings_apart():
    def fingerprints(*findings):
        results = json.loads(sarif_log(findings))["runs"][0]["results"]
        return [result["partialFingerprints"]["primaryLocationLineHash"] for result in results]

    moved = FINDING._replace(place=USE._replace(line=40, end_line=40, source=f"  {USE.source}"))
    other = FINDING._replace(place=USE._replace(source="y = x"))
    assert fingerprints(other, moved)[1:] == fingerprints(FINDING)
    assert len(set(fingerprints(FINDING, moved, other))) == 3


@pytest.mark.parametrize(
    ("terminal", "patience", "bar"), [(True, -1, True), (False, -1, False), (True, 99, False)]
)
def test_progress_shows_only_in_a_long_run_on_a_terminal(capsys, monkeypatch, terminal, patience, bar):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(progress, "_PATIENCE_SECONDS", patience)
    monkeypatch.setattr(progress.sys.stderr, "isatty", lambda: terminal)
    assert list(progress.with_progress(range(5), 5)) == [0, 1, 2, 3, 4]
    assert ("checking" in capsys.readouterr().err) == bar
