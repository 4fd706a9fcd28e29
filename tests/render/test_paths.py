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
