"""`shapecli dims`."""

import pytest

from tests.support import run_cli, write

PROGRAM = """
    symbols: {batch: {max: 64}}
    inputs:
      x: f32[batch, channels, seq]
      y: f32[rows, 2 * seq + 1]
      w: f32[4, 3]
    body: |
      z = (w @ x).view(batch, 4, seq // 8, 8).narrow(2, 0, 2)
      out = z.sum((1, 2, 3)) + y.sum(1)
    outputs: [out]
"""


def lines_of(tmp_path, *options):
    write(tmp_path / "p.yaml", PROGRAM)
    result = run_cli("dims", str(tmp_path / "p.yaml"), *options)
    assert result.exit_code == 0
    return [line.strip() for line in result.stdout.splitlines()]


def test_fixed_sizes_are_left_out_and_the_others_have_their_ranges(tmp_path):
    lines = lines_of(tmp_path)
    assert '"x": {0: Dim.AUTO(max=64), 2: Dim.AUTO(min=16)},  # batch, seq (a multiple of 8)' in lines
    assert '"w": None,' in lines and "# The code fixes channels at 3." in lines


def test_named_dims_state_equal_sizes_and_multiples(tmp_path):
    lines = lines_of(tmp_path, "--named")
    assert 'batch = Dim("batch", max=64)' in lines and 'seq = 8 * Dim("seq_over_8", min=2)' in lines
    assert '"y": {0: batch, 1: 2 * seq + 1},' in lines


def test_a_program_with_an_error_gives_no_value(tmp_path):
    write(tmp_path / "p.yaml", PROGRAM.replace("w @ x", "w @ w"))
    result = run_cli("dims", str(tmp_path / "p.yaml"))
    assert (result.exit_code, result.stdout) == (1, "") and "shape-mismatch" in result.stderr
    assert run_cli("dims", str(tmp_path / "none.yaml")).exit_code == 2


def test_an_export_keeps_the_branch_that_its_example_takes(tmp_path):
    program = "symbols: {n: {hint: 7}}\ninputs: {x: 'f32[n]'}\nbody: y = x.neg() if n <= 32 else x.abs()"
    result = run_cli("dims", str(write(tmp_path / "p.yaml", program)), "--named")
    assert 'n = Dim("n", max=32)' in result.stdout


def dims_of(tmp_path, line, *options):
    program = f"inputs: {{x: 'f32[n, 4]', y: 'f32[m, 4]'}}\nbody: |\n  import math\n  out = {line}"
    return run_cli("dims", str(write(tmp_path / "p.yaml", program)), *options)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("x.view(len(x), -1)", "`len`"),
        ("x / math.sqrt(x.shape[0])", "`math.sqrt`"),
        ("[x[i] for i in range(x.shape[0])]", "`range`"),
        ("[row * 2 for row in x]", "a loop over a tensor"),
        ("nn.LSTM(4, 4)(x)", "`torch.lstm`"),
    ],
)
def test_a_size_that_export_makes_a_plain_number_is_static(tmp_path, line, cause):
    text = dims_of(tmp_path, line).stdout
    assert '"x": None' in text and '"y": {0: Dim.AUTO}' in text
    assert f"# Export keeps n as it is in the example, because of {cause} at " in text


def test_a_count_leaves_no_range_that_comes_from_the_hints(tmp_path):
    text = dims_of(tmp_path, "[part.sum() for part in x.split(4)]", "--named").stdout
    assert '"x": {0: Dim.AUTO}' in text and "# Export keeps (n + 3) // 4 as" in text and "Guard" not in text


@pytest.mark.parametrize(
    ("line", "options", "expected"),
    [
        ("x * y[1:]", [], '"y": {0: n + 1}'),
        ("x.repeat(2, 1) * y", [], '"y": {0: 2 * n}'),
        ("x + y.narrow(0, 0, x.shape[0])", [], '"x": {0: Dim.AUTO}'),
        ("x[1:] * 2", [], 'n = Dim("n", min=3)'),
        ("x[3:] * 2", [], 'n = Dim("n", min=5)'),
        ("x[:16] * 2", [], '"x": {0: Dim.AUTO}'),
        ("torch.cat([x, y])[-32:] * 2", [], '"y": {0: Dim.AUTO}'),
        ("x[::8] * 2", [], 'n = Dim("n", min=9)'),
        ("x[::8] * 2", ["--hint", "n=6"], 'n = Dim("n", max=8)'),
        ("x * 2 if x.shape[0] < 8 else x[0]", ["--hint", "n=6"], 'n = Dim("n", max=7)'),
    ],
)
def test_named_dims_imply_the_guards_of_export(tmp_path, line, options, expected):
    assert expected in dims_of(tmp_path, line, "--named", *options).stdout


def test_what_export_refuses_gets_no_value(tmp_path):
    assert "untraceable" in dims_of(tmp_path, "len(x.nonzero())").stderr
    assert dims_of(tmp_path, "len(x.nonzero())", "--target", "eager").exit_code == 0


@pytest.mark.parametrize("hint", ["k=3", "n=-1"])
def test_a_hint_must_fit_a_symbol(tmp_path, hint):
    result = dims_of(tmp_path, "x", "--hint", hint)
    assert result.exit_code == 2 and "invalid-program" in result.stderr
