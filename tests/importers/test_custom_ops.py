"""Graphs with ops of their own: the forms that wrap them, the rules for them, and where a rule starts."""

import textwrap

import pytest

from shapecli import infer
from shapecli.importers import import_program
from tests.importers.helpers import printed
from tests.support import run_cli, shapes, write

X = 'x: "f32[s0, 8]"'
HIGHER = "torch.ops.higher_order"
WRITING = (
    f"ys = {HIGHER}.auto_functionalized_v2(torch.ops.my.op.default, k=x, _t_base_index=0, _all_bases=[x])\n"
)
RULES = """
    ops:
      - schema: my::fill(Tensor source, Tensor(a!)[] targets, Tensor(b!)? spare) -> Tensor
        meta: |
          require(targets[0].shape[1] == 3, f"{targets[0]} is not three wide")
          return source.sum(1)
"""


def imported(folder, body, classes=""):
    return write(folder / "program.yaml", import_program(str(printed(folder, X, body, classes))).text)


@pytest.mark.parametrize(
    ("call", "written"),
    [
        (
            "auto_functionalized(torch.ops.my.fill.default, source=x, targets=[part], spare=None)",
            "[f32[s0, 3]]",
        ),
        (
            "auto_functionalized_v2(torch.ops.my.fill.default, source=x, _targets_length=1, "
            "_targets_0_base_index=0, _targets_0_slice_dim=1, _targets_0_slice_start=2, "
            "_targets_0_slice_end=5, _spare_base_index=None, _all_bases=[x])",
            "f32[s0, 8]",
        ),
        (
            "auto_functionalized_v2(torch.ops.my.fill.default, source=x, _targets_length=1, "
            "_targets_0_base_index=0, _targets_0_size=(2, 3), _targets_0_stride=(1, 2), "
            "_targets_0_storage_offset=0, _spare_base_index=None, _all_bases=[x])",
            "f32[s0, 8]",
        ),
    ],
)
def test_a_functionalised_op_runs_its_own_rule_on_copies(tmp_path, call, written):
    body = (
        f"part = x.narrow(1, 0, 3)\nall = {HIGHER}.{call}\nsums = all[0]\ncopy = all[1]\nreturn (sums, copy)"
    )
    path = imported(tmp_path, body)
    report = infer(path, opdefs=[write(tmp_path / "my.yaml", RULES)])
    assert (list(shapes(report).values()), report.written) == (["f32[s0]", written], ())
    assert "there is no rule for my.fill.default" in infer(path).diagnostics[0].message
    strict = write(tmp_path / "my.yaml", RULES.replace("== 3", "== 4"))
    assert "three wide" in infer(path, opdefs=[strict]).diagnostics[0].message


@pytest.mark.parametrize(
    ("call", "parameters", "results", "out"),
    [
        ("map_impl(inner, [x], [])", "t", "t.sum(),", "f32[s0]"),
        ("scan(inner, [x[0] + 1], [x], ())", "c, t", "c + t, c * t", "f32[s0, 8]"),
        ("associative_scan(inner, [x], ())", "a, b", "a + b,", "f32[s0, 8]"),
    ],
)
def test_loops_in_a_graph(tmp_path, call, parameters, results, out):
    inner = f"class inner(torch.nn.Module):\n    def forward(self, {parameters}):\n        return ({results})"
    body = f"inner = self.inner\nall = {HIGHER}.{call}\nlast = all[-1]\nreturn (last,)"
    assert shapes(infer(imported(tmp_path, body, inner))) == {"output": out}


@pytest.mark.parametrize(
    ("body", "outputs"),
    [
        ('y: "f16[2*s0 + 1, 24]" = torch.ops.my.op.default(x, 3)\nreturn (y,)', ["f16[2 * s0 + 1, 24]"]),
        (
            'ys = torch.ops.my.op.default([x])\na: "i64[u0]" = ys[0]\nb: "f32[8, s0]" = ys[1]\nreturn (a, b)',
            ["i64[u0]", "f32[8, s0]"],
        ),
        (
            f'{WRITING}a: "f32[s0]" = ys[0]\nb: "i64[]" = ys[1]\nc: "f32[s0, 8]" = ys[2]\nreturn (a, b, c)',
            ["f32[s0]", "i64[]", "f32[s0, 8]"],
        ),
        (f'{WRITING}a: "f32[s0]" = ys[0]\nb: "i64[]" = ys[1]\nreturn (a, b)', ["f32[s0]", "i64[]"]),
        (f'{WRITING}c: "f32[s0, 8]" = ys[1]\nreturn (c,)', ["f32[s0, 8]"]),
    ],
)
def test_the_suggested_rule_gives_what_was_recorded(tmp_path, body, outputs):
    path = imported(tmp_path, body)
    rule = write(tmp_path / "my.yaml", textwrap.dedent(infer(path).diagnostics[0].fix.partition("\n")[2]))
    assert list(shapes(infer(path, opdefs=[rule])).values()) == outputs
    assert run_cli("import", tmp_path / "graph.txt", "--verify").exit_code == 1
    assert run_cli("import", tmp_path / "graph.txt", "--verify", "--opdefs", rule).exit_code == 0


def test_a_record_that_no_longer_fits_the_call_is_not_used(tmp_path):
    path = imported(tmp_path, 'y: "f32[s0, 3]" = torch.ops.my.op.default(x)\nreturn (y,)')
    write(path, path.read_text().replace("default(x)", "default(x.t())"))
    assert infer(path).diagnostics[0].fix.endswith("put the real shape here")


def test_what_an_export_leaves_of_vmap(tmp_path):
    body = """
        lazy_load_decompositions = torch._functorch.predispatch.lazy_load_decompositions()
        _vmap_increment_nesting = torch._functorch.predispatch._vmap_increment_nesting(8, 'error')
        column: "f32[s0]" = torch._functorch.predispatch._add_batch_dim(x, 1, 1)
        twice: "f32[2*s0]" = torch.ops.aten.repeat.default(column, [2])
        y: "f32[8, 2*s0]" = torch._functorch.predispatch._remove_batch_dim(twice, 1, 8, 0)
        _vmap_decrement_nesting = torch._functorch.predispatch._vmap_decrement_nesting()
        return (y,)
    """
    report = infer(imported(tmp_path, textwrap.dedent(body).strip()))
    assert list(shapes(report).values()) == ["f32[8, 2 * s0]"] and not report.unchecked
