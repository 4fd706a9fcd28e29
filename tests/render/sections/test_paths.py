from shapecli import limits
from tests.program.paths.support import program
from tests.support import run_cli, write


def lines_of(body, folder):
    result = run_cli("infer", write(folder / "p.yaml", program(body, "target: eager")))
    return [" ".join(line.split()) for line in result.output.splitlines()]


def test_like_symbols_share_a_row(tmp_path):
    lines = lines_of(
        "parts = [x[0, 0].unique() for _ in range(5)]\nout = [*parts, flags.nonzero()]", tmp_path
    )
    rows = [line.partition(" bound")[0] for line in lines if "made by" in line]
    assert rows == ["u0 to u4 1 <= each <= 8", "u5 0 <= u5 <= 8"]


def test_a_range_is_that_of_all_paths(tmp_path):
    lines = lines_of(
        "out = x\nif flags[0]:\n    out = x[0]\n    if flags[1]:\n        out = x[0, 0]", tmp_path
    )
    assert {"u0 == 0 as above", "u0 == 1 and u1 == 0 out: f32[s, 8]"} <= set(lines)
    rows = [line.partition(" bound")[0] for line in lines if "made by" in line]
    assert rows == ["u0 0 <= u0 <= 1", "u1 0 <= u1 <= 1"]


def _printed(tmp_path, body, *options):
    return run_cli("infer", write(tmp_path / "p.yaml", program(body)), *options).stdout


def test_a_symbol_that_leads_nowhere_is_listed_only_with_the_trace(tmp_path):
    body = "logged = flags.sum().item()\nkept = x[0, 0][flags]\nout = kept[kept > 0]"

    def listed(*options):
        lines = _printed(tmp_path, body, *options).splitlines()
        return [line.split()[0] for line in lines if "made by" in line]

    assert listed() == ["u2"]
    assert listed("--trace") == ["u0", "u1", "u2"]


def test_a_row_does_not_span_symbols_that_are_left_out(tmp_path):
    lines = lines_of("out = [x[0, 0].unique() for _ in range(8)][::2]", tmp_path)
    assert [line.split()[0] for line in lines if "made by" in line] == ["u0", "u2", "u4", "u6"]


def test_outputs_do_not_pass_for_those_of_all_paths_when_the_budget_ends(tmp_path, monkeypatch):
    body = "out = [x] * (2 if s > 9 else 3)"
    assert _printed(tmp_path, body).startswith("outputs\n")
    monkeypatch.setattr(limits, "PATHS", 1)
    assert _printed(tmp_path, body).startswith("outputs, only of the paths that were run\n")


def test_a_guard_on_data_is_not_said_to_be_checked(tmp_path):
    lines = lines_of(
        "import gone\nout = x.unique()[3]\nif flags[0]:\n    out = x[0] * len(gone.f(x))", tmp_path
    )
    guards = [line.split(" ", 3)[3] for line in lines if "of the data" in line]
    assert guards == ["assumed of the data by aten.select", "assumed of the data"]
