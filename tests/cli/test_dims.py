"""`shapecli dims`."""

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
