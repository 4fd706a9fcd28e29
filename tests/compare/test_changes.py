"""What a comparison lists besides the relation, and which of it decides the exit status."""

import pytest

from tests.compare.programs import compared, messages, program

TWO = 'x: "f32[{}]", z: "f32[{}]"'
INDEXED = 'x: "f32[a, b]", i: "i32[]"'


def test_renaming_symbols_is_no_change(tmp_path):
    left = program("y = x.view(a, b // 2, 2)", outputs="y")
    right = program("\ny = x.view(b, a // 2, 2)", dims="b, a", outputs="y")
    comparison = compared(tmp_path, left, right)
    assert (comparison["changes"], comparison["status"]) == ([], 0)
    assert comparison["kept"] == {"a": "b", "b": "a"}


@pytest.mark.parametrize(
    ("left", "right", "kind", "message"),
    [
        (
            program(inputs=TWO.format("n", "n")),
            program(inputs=TWO.format("p", "q")),
            "symbol",
            "`n` became two symbols, `p` and `q`",
        ),
        (
            program(inputs=TWO.format("p", "q")),
            program(inputs=TWO.format("n", "n")),
            "symbol",
            "`p` and `q` were merged into `n`",
        ),
        (program(), program("y = x @ x"), "symbol", "`a` and `b` were merged into `a`, through the guards"),
        (program(), program(dims="1, b"), "symbol", "`a` was pinned to 1"),
        (program(), program(symbols="{b: {max: 64}}"), "range", "b >= 1 became 1 <= b <= 64"),
        (program(), program("y = x[:, 4]"), "guard", "gained the guard b >= 5"),
        (program("y = x[:, 4]"), program(), "guard", "lost the guard b >= 5"),
        (program("y = x[:, 4]"), program("y = x[:, 7]"), "guard", "gained the guard b >= 8"),
        (program(), program(inputs='x: "f16[a, b]"'), "input", "`x`: f32[a, b] became f16[a, b]"),
        (program(), program(inputs=TWO.format("a, b", "4")), "input", "added `z`, f32[4]"),
        (program(), program("x.add_(1)"), "input", "`x` is now written"),
    ],
)
def test_changes_are_named(tmp_path, left, right, kind, message):
    comparison = compared(tmp_path, left, right)
    assert (messages(comparison, kind), comparison["status"]) == ([message], 1)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("y = x.t() + 1", "`y`: f32[a, b] became f32[b, a]"),
        ("y = x > 1", "`y`: f32[a, b] became bool[a, b]"),
        ("y = x.t().contiguous().t()", "`y`: strides [b, 1] became [1, a]"),
        ("y = x", "`y` aliased no input and now aliases `x`"),
    ],
)
def test_a_changed_output_differs_though_the_relation_is_same(tmp_path, body, message):
    comparison = compared(tmp_path, program(outputs="y"), program(body, outputs="y"))
    assert (comparison["relation"], messages(comparison, "output"), comparison["status"]) == (
        "same",
        [message],
        1,
    )


def test_outputs_are_compared_where_both_sides_run(tmp_path):
    left, right = (
        program("y = x[:, ::2] + 1", outputs="y"),
        program("y = x.view(a, -1, 2).sum(2)", outputs="y"),
    )
    assert messages(compared(tmp_path, left, right), "output") == []


def test_a_guard_comes_with_its_line(tmp_path):
    (change,) = compared(tmp_path, program(), program("y = x + 1\nz = x[:, 4]"))["changes"]
    assert (change["file"], change["line"]) == (str(tmp_path / "right.yaml"), 5)


def test_unbacked_symbols_are_matched_by_what_made_them(tmp_path):
    left = program("y = x.nonzero()", inputs=INDEXED, outputs="y")
    right = program("k = i.item()\ny = x.nonzero()", inputs=INDEXED, outputs="y")
    comparison = compared(tmp_path, left, right)
    (added,) = messages(comparison, "unbacked")
    assert added.startswith("added `u0`") and messages(comparison, "output") == []


def test_a_runtime_guard_differs_without_changing_the_relation(tmp_path):
    left, right = (program(f"k = i.item()\ntorch._check(k >= {low})", inputs=INDEXED) for low in (0, 2))
    comparison = compared(tmp_path, left, right)
    assert (comparison["relation"], comparison["status"]) == ("same", 1)
    assert messages(comparison, "guard") == ["gained the runtime guard u0 >= 2"]


def test_a_changed_fate_and_its_finding(tmp_path):
    left, right = (
        program("x[i.item()] += 1", inputs=INDEXED, extra=f"target: {target}\n")
        for target in ("torch-2.13", "torch-2.9")
    )
    comparison = compared(tmp_path, left, right)
    assert messages(comparison, "unbacked") == ["`u2` was consumed and is now leaked"]
    (finding,) = messages(comparison, "finding")
    assert finding.startswith("new error[unbacked-leak]")
    assert (comparison["relation"], comparison["status"]) == ("same", 1)
