"""Loops whose count is symbolic, and the lists that they make."""

import pytest

from tests.program.paths.support import by_path, eager, errors, everywhere, reasons, required, run

STEPS = "outs = []\nfor t in range(s):\n    outs.append(x[:, t] * 2)\n"


@pytest.mark.parametrize(
    ("body", "shape"),
    [
        ("for _ in range(s):\n    x = x.tanh()\nout = x", "f32[b, s, 8]"),
        ("out = 0\nfor i in range(0, s, 32):\n    out = out + x[:, i : i + 32].sum(1)", "f32[b, 8]"),
        (
            "out = x[:, :1]\nfor _ in range(s):\n    out = torch.cat([out, out[:, -1:]], 1)",
            "f32[b, s + 1, 8]",
        ),
        ("out = 0\nfor t in range(s):\n    out += 2", "2 * s"),
        ("for t in range(s):\n    out = x[:, : t + 1]", "f32[b, s, 8]"),
        ("for t in reversed(range(s)):\n    out = x[:, : t + 1]", "f32[b, 1, 8]"),
        ("out = x.new_zeros(b, s)\nfor t in range(s):\n    out[:, t] = x[:, t, 0]", "f32[b, s]"),
        (
            "out = None\nfor p in x.split(5, 1):\n    out = p if out is None else torch.cat([out, p], 1)",
            "f32[b, s, 8]",
        ),
        ("for t in range(s):\n    out = x[:, t] + 1 if t % 2 else x[:, t] * 2\nout = out + 1", "f32[b, 8]"),
        ("for i in range(b):\n    for t in range(s):\n        out = x[i, t] + 1", "f32[8]"),
        ("out = 0\nwhile out < s:\n    out += 4", "4 * ((s + 3) // 4)"),
        (STEPS + "out = torch.stack(outs, 1)", "f32[b, s, 8]"),
        (STEPS + "out = torch.cat([x[:, 0]] + outs[::-1], 1)", "f32[b, 8 * s + 8]"),
        (STEPS + "out = len(outs), outs[-1], isinstance(outs, list)", "[s, f32[b, 8], True]"),
        (STEPS + "out = torch.stack([a + c for a, c in zip(outs, x.unbind(1))])", "f32[s, b, 8]"),
        (
            "hs = [x[:, 0]]\nfor t in range(s):\n    hs.append(hs[-1] + 1)\nout = torch.stack(hs)",
            "f32[s + 1, b, 8]",
        ),
        ("hs = ()\nfor row in x:\n    hs += (row.sum(0),)\nout = torch.stack(hs)", "f32[b, 8]"),
        ("out = torch.stack([row[0] * n for n, row in enumerate(x)])", "f32[b, 8]"),
        ("out = torch.cat([part[..., :4] for part in torch.split(x, 24, 1)], 1)", "f32[b, s, 4]"),
    ],
)
@pytest.mark.parametrize("symbols", ["{}", "{b: {hint: 1}, s: {hint: 1}}"])
def test_all_counts(body, shape, symbols):
    assert everywhere(run(body, symbols=symbols)) == shape


def test_what_some_turn_needs_becomes_a_guard():
    body = "for t in range(s):\n    out = torch.ones(32)[s - 1 - t]"
    assert required(run(body)) == [("s <= 32", "requires")]
    assert [code for code, *_ in errors(run(body, symbols="{s: {hint: 33}}"))] == ["invalid-argument"]


def test_a_bug_in_later_turns_is_found():
    report = run("for t in range(s):\n    if t > 99:\n        x = x @ torch.ones(3, 3)")
    assert errors(report) == [("shape-mismatch", 3, {"s": 101})]


def test_a_loop_that_must_run_once_requires_it():
    report = run("for t in range(s - 1):\n    y = x[:, t]\nout = y")
    assert required(report) == [("s >= 2", "requires")]


@pytest.mark.parametrize(
    "body",
    [
        "out = 1\nfor t in range(s):\n    out *= 2",
        "out = 0\nfor t in range(s):\n    out += t",
        "out = 0\nfor t in range(s):\n    out += 1 if t < 9 else 2",
        "v = []\nw = v\nfor t in range(s):\n    v.append(t)\nout = len(w)",
        "p, q = [], []\nr = p\nfor t in range(s):\n    p, q = q, p\np.append(1)\nout = len(r)",
        "v = [[1] for t in range(s)]\nv[0].append(1)\nout = len(v[0])",
        "d = {}\nfor t in range(s):\n    d[t] = 1\nout = len(d)",
        "out = 0\nfor t in range(s):\n    if t == 7:\n        break\n    out += 1",
    ],
)
def test_any_other_loop_is_right_where_it_is_checked_and_says_so(body):
    report = run(body)
    assert reasons(report) == ["one-count"]
    for s in range(1, 20):
        exec(body, scope := {"s": s})
        for path in report.on_each_path():
            if all(eval(guard.expr, {"s": s}) for guard in path.guards):
                assert eval(str(path.outputs["out"]), {"s": s}) == scope["out"]


@pytest.mark.parametrize("items", ["[x[:, t] * 2 for t in range(s)]", "x.unbind(1)"])
def test_a_change_to_an_item_is_kept(items):
    report = run(f"v = {items}\nv[0].unsqueeze_(0)\nout = v[0]")
    assert (set(by_path(report).values()), reasons(report)) == ({"f32[1, b, 8]"}, ["one-count"])


def test_a_write_that_overlaps_only_in_the_first_turn_is_no_crash():
    body = "y = z = x[0] * 1\nfor t in range(s):\n    y[1:] += z[:-1] if t else z[:-1].clone()\n    y = y + 1"
    report = run(body + "\nout = y")
    assert (set(by_path(report).values()), reasons(report)) == ({"f32[s, 8]"}, ["one-count"])


def test_unpacking_requires_the_length():
    assert required(run("p, q = x\nout = p + q")) == [("b == 2", "requires")]


def test_an_output_has_its_items_for_one_count():
    report = run("out = x.unbind(0)")
    assert by_path(report) == {"": "[f32[s, 8], f32[s, 8]]"} and reasons(report) == ["one-count"]
    assert report.unchecked[0].place.line == 4


def test_a_count_from_the_data_needs_the_eager_target():
    body = "out = x.new_zeros(8)\nfor hit in flags.nonzero():\n    out += x[x > hit].sum()"
    assert [code for code, *_ in errors(run(body))] == ["data-dependent"]
    assert everywhere(eager(body)) == "f32[8]"


@pytest.mark.parametrize(
    "loop",
    [
        "while x.sum() > 0:\n    x = {}",
        "while True:\n    x = {}\n    if x.sum() > 0:\n        break",
        "for _ in range(s):\n    x = {}\n    if x.sum() > 0:\n        break",
    ],
)
def test_the_data_may_end_a_loop(loop):
    assert everywhere(eager(loop.format("x / 2") + "\nout = x + 1")) == "f32[b, s, 8]"
    report = eager(loop.format("torch.cat([x, x[:, :1]], 1)") + "\nout = x + 1")
    assert report.ok and not report.unchecked and "u" in str(report.outputs["out"].shape[1])


def test_a_loop_on_data_that_never_settles_is_listed():
    report = eager("while x.sum() > 0:\n    x = x[None]")
    assert report.ok and reasons(report) == ["unread-path"]


def test_gradients_flow_through_a_list_of_symbolic_length():
    body = "net = nn.Linear(8, 8)\ntorch.stack([p.sum() for p in net(x).unbind(1)]).sum().backward()"
    report = run(body)
    assert (report.diagnostics, report.without_gradient, report.unchecked) == ((), (), ())


def test_the_gradient_of_a_stacked_list_has_its_shape():
    stacked = "x.requires_grad_()\n" + STEPS + "y = torch.stack(outs, 1)\n"
    report = run(stacked + "out = torch.autograd.grad(y.sum(), [y, x])", "grad: true")
    assert everywhere(report) == "[f32[b, s, 8], f32[b, s, 8]]"


def test_parts_whose_strides_divide_by_a_difference_of_data():
    body = (
        "p, q = x[0, 0, 0].long().item(), x[0, 0, 1].long().item()\n"
        "torch._check(q - p >= 1)\n"
        "y = torch.ones(64, 6).view(q - p, -1)\n"
        "out = torch.cat([y + 1 for _ in range(s)]).dim()"
    )
    assert errors(run(body)) == []
