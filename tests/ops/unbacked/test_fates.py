import pytest

from tests.ops.support import fates, only_finding, rule, run
from tests.support import codes, guards, shapes

INPUTS = {"t": "f32[8, 6]", "row": "f32[6]", "i": "i32[]", "j": "i32[]", "mask": "bool[8]"}
SCATTER = "torch.ops.shapecli.generalized_scatter"


def leaks(body, target):
    report = run(f"u = i.item()\nw = j.item()\nout = t\n{body}", target=target, **INPUTS)
    assert set(codes(report)) <= {"unbacked-leak"}
    return bool(report.diagnostics)


@pytest.mark.parametrize(
    ("body", "on_2_9", "on_2_13"),
    [
        ("t[u] += 1", True, False),
        ("t[u] = row", True, False),
        ("t[u] = 1.5", False, False),
        ("torch._check(u >= 0); t[u] += 1", False, False),
        ("torch._check(u < 0); t[u] += 1", False, False),
        ("t[u].add_(1)", False, False),
        ("t[u:w, 2] += 1", True, True),
        ("t[mask] = row", False, False),
        ("t[mask] += 1", False, False),
        ("t.select_scatter(row, 0, u)", False, False),
        ("t.slice_scatter(t[:2], 0, u, w)", False, False),
        ("t.select_scatter(row, 0, i + 1)", True, True),
        ("torch.full((2,), row[0]); row.add(row, alpha=row[0])", False, False),
        (f"{SCATTER}(t, row, lambda v: v.select(0, u))", True, False),
        ("copy = t.clone(); copy.select(0, u).select(0, w).copy_(row[0])", False, False),
    ],
)
def test_what_leaks_on_which_version(body, on_2_9, on_2_13):
    assert (leaks(body, "torch-2.9"), leaks(body, "torch-2.13")) == (on_2_9, on_2_13)


def test_without_a_target_a_leak_on_old_versions_only_is_a_warning_that_names_them():
    report = run("t[i.item()] = row\nout = t", **INPUTS)
    finding = only_finding(report)
    assert finding.severity == "warning" and "torch-2.9" in finding.message
    assert fates(report) == ["bound", "consumed"]


def test_with_a_target_other_versions_go_unmentioned():
    report = run("t[i.item()] = row\nout = t", target="torch-2.9", **INPUTS)
    finding = only_finding(report)
    assert finding.severity == "error" and "2.13" not in " ".join([finding.message, *finding.notes])
    assert fates(report) == ["bound", "leaked"] and "setitem -> aten.select" in finding.notes[0]


@pytest.mark.parametrize(
    "step", ["out = t[u:, 1]", "t[u] = row; out = t", "out = t[i:, 1]", "out = t[k.shape[0] - 1:, 1]"]
)
def test_the_fix_that_is_shown_works(step):
    body = "u = i.item()\nk = t[mask]\n{}\n" + step
    check = only_finding(run(body.format(""), target="torch-2.9", **INPUTS)).fix.split("`")[1]
    assert run(body.format(check), target="torch-2.9", **INPUTS).diagnostics == ()


def test_no_fix_is_shown_that_would_not_work():
    header = rule("my::op(Tensor x, SymInt n) -> Tensor", "new_dynamic_size()\nreturn x[n].clone()")
    assert only_finding(run("out = torch.ops.my.op(t, i.item())", header, **INPUTS)).fix is None


def test_trying_a_fix_leaves_no_trace():
    report = run("u = i.item()\nout = t[u:, 1]", **INPUTS)
    assert fates(report) == ["bound", "bound", "leaked"] and guards(report) == []
    assert str(report.outputs["out"]) == "f32[u1]"


def test_a_cpu_scalar_input_gets_a_note():
    def notes(spec):
        return " ".join(only_finding(run("out = t.select(0, i)", t="f32[8]", i=spec)).notes)

    assert "backed symbol" in notes("i64[]") and "backed symbol" not in notes("i32[]")


@pytest.mark.parametrize(
    ("size", "fate"),
    [("u", "bound"), ("3 * u", "bound"), ("u * x.shape[0]", "bound"), ("u + 1", "leaked"),
     ("u // 2", "leaked"), ("2 * u * x.shape[0]", "leaked"), ("u * u", "leaked"), ("4", "leaked")],
)  # fmt: skip
def test_what_binds_a_symbol(size, fate):
    header = rule("my::op(Tensor x) -> Tensor", f"u = new_dynamic_size()\nreturn x.new_empty({size})")
    assert fates(run("out = torch.ops.my.op(x)", header, x="f32[n]")) == [fate]


@pytest.mark.parametrize(("size", "fate"), [("4", "consumed"), ("u + 1", "leaked"), ("u", "bound")])
def test_an_op_consumes_only_what_its_result_does_not_mention(size, fate):
    meta = f"u = new_dynamic_size()\nreturn x.new_empty({size})"
    header = rule("my::op(Tensor x) -> Tensor", meta, "consumes_unbacked: true")
    assert fates(run("out = torch.ops.my.op(x)", header, x="f32[n]")) == [fate]


@pytest.mark.parametrize("base", ["t", "row.expand(8, 6)", "t.repeat(2, 2)[1:9, ::2]"])
def test_a_generalized_scatter_has_real_strides_and_mentions_no_symbol(base):
    report = run(
        f"u = i.item()\nout = {SCATTER}({base}, row, lambda v: v.select(0, u))", target="torch-2.13", **INPUTS
    )
    out = report.outputs["out"]
    assert (out.shape, out.stride, out.offset, report.aliases) == ((8, 6), (6, 1), 0, {})
    assert fates(report) == ["bound", "consumed"]


def test_one_tensor_gives_one_symbol_until_an_alias_is_written():
    body = """
        before = mask.nonzero(), t[mask]
        mask[2:].fill_(True)
        out = *before, mask.nonzero()
    """
    assert shapes(run(body, **INPUTS)) == {"out": "[i64[u0, 1], f32[u0, 6], i64[u1, 1]]"}


def test_needs_on_a_symbol_are_runtime_guards():
    report = run("out = t[i.item()]", **INPUTS)
    assert [(guard.expr, guard.kind, guard.op) for guard in report.guards] == [
        ("-8 <= u0 < 8", "runtime", "aten.select")
    ]


def test_a_write_back_to_the_same_row_needs_only_its_position_in_range():
    assert guards(run("t[i.item()] += 1\nout = t", target="torch-2.13", **INPUTS)) == ["-8 <= u0 < 8"]


def test_a_check_on_a_float_settles_the_same_comparison():
    body = "f = row[0].item()\ntorch._check(f > 0.5)\nout = 1 if f > 0.5 else 2"
    assert shapes(run(body, **INPUTS)) == {"out": "1"}


@pytest.mark.parametrize(
    ("size", "symbol"),
    [
        ("new_dynamic_size() + 1", "new_dynamic_size(min=1)"),
        ("2 * new_dynamic_size(max=4) * new_dynamic_size(max=3)", "new_dynamic_size(max=24)"),
    ],
)
def test_a_rule_that_computes_with_its_symbol_is_told_to_make_the_size_one(size, symbol):
    def report(text):
        header = rule("my::rows(Tensor x) -> Tensor", f"return x.new_empty({text}, x.shape[0] + 1)")
        return run("out = torch.ops.my.rows(x)", header, x="f32[8]")

    assert only_finding(report(size)).fix.endswith(f"write `{symbol}` for `{size}`")
    assert report(symbol).diagnostics == ()
