"""Size arithmetic is written where it is used."""

from tests.importers.helpers import printed, program

X = 'x: "f32[s0, 4]"'


def test_arithmetic_used_once_is_folded_and_arithmetic_used_twice_is_named(tmp_path):
    body = """
        n: "Sym(s0)" = torch.ops.aten.sym_size.int(x, 0)
        add: "Sym(s0 + 1)" = n + 1
        mul: "Sym(2*s0 + 2)" = add * 2
        twice: "Sym(3*s0)" = n * 3
        unused: "Sym(Eq(s0, 1))" = n == 1
        y: "f32[2*s0 + 2, 3*s0, 3*s0]" = x.new_zeros([mul, twice, twice])
        return (y,)
    """
    assert program(printed(tmp_path, X, body))["code"] == [
        "twice = s0 * 3",
        "output = x.new_zeros([(s0 + 1) * 2, twice, twice])",
    ]


def test_tensor_arithmetic_does_not_move_past_a_write(tmp_path):
    body = """
        add: "f32[s0, 4]" = x + 1
        t_: "f32[4, s0]" = x.t_()
        n: "Sym(4)" = torch.ops.aten.sym_size.int(x, 0)
        y: "f32[s0, 4]" = add * n
        return (y,)
    """
    assert program(printed(tmp_path, X, body))["code"] == [
        "add = x + 1",
        "x.t_()",
        "n = x.size(0)",
        "output = add * n",
    ]


def test_a_long_chain_is_broken_into_short_lines(tmp_path):
    body = "\n".join(f'n{n + 1}: "Sym(s0 + {n + 1})" = n{n} + 1' for n in range(1000)) + "\nreturn (n1000,)"
    code = program(printed(tmp_path, f'n0: "Sym(s0)", {X}', body))["code"]
    assert sum(line.count("+ 1") for line in code) == 1000
    assert max(map(len, code)) < 60
