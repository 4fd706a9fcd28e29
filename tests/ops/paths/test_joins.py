"""Arms that are run in place. A join must never hide what only some combination of arms does."""

import pytest

from shapecli.program.family import Family
from tests.program.paths.support import by_path, eager, errors, everywhere, reasons, required, run


@pytest.fixture
def runs(monkeypatch):
    """The runs from the start."""
    made, original = [], Family.run
    monkeypatch.setattr(Family, "run", lambda self: made.append(self) or original(self))
    return made


def test_a_program_without_choices_runs_once(runs):
    assert run("out = x.view(b, -1, 16)").ok and len(runs) == 1


@pytest.mark.parametrize(
    "turn",
    [
        "if x.max() > n:\n        x = layer(x)",
        "if random.random() < 0.1:\n        continue\n    x = layer(x)",
        "x = layer(x) if s % (n + 2) else x * 2",
        "mask = None if x.max() > n else x > 0\n    if mask is not None:\n        x = x * mask",
        "if s > n + 20:\n        y = layer(x)\n        x = x + y",
        "if x.max() > n:\n        with torch.no_grad():\n            x = layer(x)",
        "if x.max() > n:\n        x += 1",
    ],
)
def test_independent_choices_add_up(turn, runs):
    report = eager(
        f"import random\nfor n, layer in enumerate([nn.Linear(8, 8)] * 30):\n    {turn}\nout = x + 1"
    )
    assert (everywhere(report), len(runs)) == ("f32[b, s, 8]", 1) and report.path_count >= 31


def test_arms_meet_again_where_a_function_returns(runs):
    body = """
        def mask_for(x):
            if s == 1 or (x > 0).all():
                return None
            return {"mask": x > 0}
        def layer(x):
            found, cache = mask_for(x), []
            cache.append(x * found["mask"] if found else x + 1)
            return cache
        for _ in range(20):
            (x,) = layer(x)
        out = x
    """
    assert (everywhere(eager(body)), len(runs)) == ("f32[b, s, 8]", 1)


CHANGES = [
    ("n = 0", "n = 1", "n"),
    ("box = Box()", "box.n = 1", "box.n"),
    ("box = Box()", "setattr(box, 'n', 1)", "box.n"),
    ("box = Box()", "box.__dict__['n'] = 1", "box.n"),
    ("box = Box(); box.n = 1", "del box.n", "1 - box.n"),
    ("", "Box.n = 1", "Box().n"),
    ("", "bump()", "total"),
    ("add, read = counter()", "add()", "read()"),
    ("v = []", "v.append(1)", "len(v)"),
    ("v = []", "v += [1]", "len(v)"),
    ("v = []", "v.extend([1])", "len(v)"),
    ("v = []", "v.insert(0, 1)", "len(v)"),
    ("v = [0]", "v[0] = 1", "v[0]"),
    ("v = [0]", "v[:] = [1]", "v[0]"),
    ("v = [1, 0]", "v.pop()", "v[-1]"),
    ("v = [0, 1]", "v.pop(0)", "v[0]"),
    ("v = [0, 1]", "v.remove(0)", "v[0]"),
    ("v = [0, 1]", "del v[0]", "v[0]"),
    ("v = [0, 1]", "v.reverse()", "v[0]"),
    ("v = [1, 0]", "v.sort()", "v[1]"),
    ("v = [0]", "v.clear()", "1 - len(v)"),
    ("v = [0]", "v *= 2", "len(v) - 1"),
    ("d = {}", "d['n'] = 1", "len(d)"),
    ("d = {}", "d.update(n=1)", "len(d)"),
    ("d = {}", "d |= {'n': 1}", "len(d)"),
    ("d = {}", "d.setdefault('n')", "len(d)"),
    ("d = {0: 0, 1: 0}", "d.pop(0)", "list(d)[0]"),
    ("d = {0: 0, 1: 0}", "del d[0]", "list(d)[0]"),
    ("d = {0: 0}", "d.popitem()", "1 - len(d)"),
    ("d = collections.OrderedDict()", "d['n'] = 1", "len(d)"),
    ("d = collections.defaultdict(int)", "d['n']", "len(d)"),
    ("q = collections.deque()", "q.appendleft(1)", "len(q)"),
    ("m = set()", "m.add(1)", "len(m)"),
    ("m = set()", "m |= {1}", "len(m)"),
    ("m = {0}", "m.discard(0)", "1 - len(m)"),
    ("m = {0}", "m.pop()", "1 - len(m)"),
    ("i = iter([0, 1])", "next(i)", "next(i)"),
    ("i = (n for n in (0, 1))", "next(i)", "next(i)"),
    ("i = (n for n in (0,))", "list(relay(i))", "1 - len(list(i))"),
    ("v = []", "v.__init__([1])", "len(v)"),
    ("d = {}", "d.__init__(n=1)", "len(d)"),
    ("d = {Box(): 0}", "list(d)[0].n = 1", "list(d)[0].n"),
    ("rows = {0: []}.values()", "list(rows)[0].append(1)", "len(list(rows)[0])"),
    ("v = [x[:, t] for t in range(s)] + [[]]", "v[-1].append(1)", "len(v[-1])"),
    ("", "Box.__name__ = 'Case'", "len(Box.__name__) - 3"),
    ("y = x", "y = x * 2", "int(y is not x)"),
    ("y = x", "y = x.view(b, s, 8)", "int(y is not x)"),
    ("y = x", "y = x * 2", "len({x, y}) - 1"),
    ("y = x", "y = x * 2", "int(id(y) != id(x))"),
    ("y = z = x + 1", "y = z * 2", "4 - (y.unsqueeze_(0), z)[1].ndim"),
    ("y = z = x + 1", "y = z * 2", "4 - (z.unsqueeze_(0), y)[1].ndim"),
    ("y = z = x + 1", "y = z * 2", "setattr(y, 'tag', 0) or getattr(z, 'tag', 1)"),
    ("a, c = [], []; v = a", "v = c", "v.append(1) or len(c)"),
    ("t = torch.ones(())", "t.unsqueeze_(0)", "t.ndim"),
    ("t = torch.zeros((), dtype=torch.long)", "t += 1", "t.item()"),
    ("t = torch.ones(2); t.tag = 0", "t.tag = 1", "t.tag"),
    ("t = torch.ones(2)", "t.requires_grad_()", "int(t.requires_grad)"),
    ("net = nn.Dropout().eval()", "net.train()", "int(net.training)"),
    ("", "torch.set_default_dtype(torch.float64)", "torch.ones(1).element_size() // 8"),
]
HELPERS = """
import collections
class Box:
    n = 0
total = 0
def bump():
    global total
    total += 1
def relay(items):
    yield from items
def counter():
    n = 0
    def add():
        nonlocal n
        n += 1
    return add, lambda: n
"""


@pytest.mark.parametrize(("setup", "change", "reading"), CHANGES)
@pytest.mark.parametrize("hint", [4, 40])
def test_what_one_arm_changes_is_seen_on_that_path_alone(setup, change, reading, hint):
    body = f"{HELPERS}\ndef f():\n    {setup or 'pass'}\n    if s > 8:\n        {change}\n"
    body += f"    return {reading}\nout = f()"
    if reading == "t.item()":
        body += "\nassert out == 0 or s > 8"
        assert run(body, symbols=f"{{s: {{hint: {hint}}}}}").ok
    else:
        assert by_path(run(body, symbols=f"{{s: {{hint: {hint}}}}}")) == {"s <= 8": "0", "s >= 9": "1"}


def test_arms_that_add_the_same_keys_in_another_order_stay_apart():
    body = "d = {}\nif s > 8:\n    d[1] = d[0] = None\nelse:\n    d[0] = d[1] = None\nout = list(d)[0]"
    assert by_path(run(body)) == {"s <= 8": "0", "s >= 9": "1"}


def test_what_a_module_gains_after_an_arm_is_undone_counts_as_old(tmp_path):
    (tmp_path / "registry.py").write_text("tables = {}\n")
    body = """
        import registry
        def f():
            if s > 8:
                junk = [[].append(n) for n in range(20)]
                if b > 8:
                    [].append(0)
                return 0
            registry.tables["new"] = []
            if b > 1:
                registry.tables["new"].append(1)
            return len(registry.tables.pop("new"))
        out = f()
    """
    assert set(by_path(run(body, f"path: [{tmp_path}]")).values()) == {"0", "1"}


def test_an_arm_that_fails_spoils_nothing_for_the_others():
    body = """
        class Box:
            weight = torch.ones(3, 3)
        if s > 3:
            y = x.view(b, 3, 8)
            if y.ndim:
                Box.weight = None
        out = x @ Box.weight
    """
    assert {line for _, line, _ in errors(run(body, symbols="{}"))} == {4, 7}


@pytest.mark.parametrize("use", ["x[:, at]", "x.index_select(1, at)"])
def test_positions_on_which_a_branch_on_sizes_differs_are_still_checked(use):
    report = run(f"at = torch.arange(s)\nif s > 99:\n    at = at + 1\nout = {use}")
    assert errors(report) == [("invalid-argument", 4, {"s": 100})]


def test_a_number_that_stands_for_two_arms_has_no_third_value():
    body = "dim = 0\nif flags[0]:\n    dim = {}\nout = x.sum(dim)"
    assert {str(path.outputs["out"]) for path in eager(body.format(2)).on_each_path()} == {
        "f32[s, 8]",
        "f32[b, s]",
    }
    assert errors(eager(body.format(5))) == [("invalid-argument", 4, None)]


def test_a_random_number_stays_one_after_a_join():
    body = """
        import random
        def draw():
            chance = random.random()
            return chance, x * 2 if s > 8 else x + 1
        chance, y = draw()
        out = y * 2 if chance < 0.5 else y + 1
    """
    assert everywhere(run(body)) == "f32[b, s, 8]"


def test_sizes_on_which_the_data_makes_arms_differ_become_unbacked():
    report = eager("y = x\nif flags[0]:\n    x, y = x[:, 1:], y[:, 1:]\nout = x + y")
    assert everywhere(report) == "f32[b, u1, 8]"
    assert (report.symbols["u1"].min, report.symbols["u1"].max) == ("s - 1", "s")


def test_an_unbacked_size_does_not_hide_that_one_arm_fails():
    report = eager("if flags[0]:\n    x = x[..., :4]\nout = x @ torch.ones(8, 2)")
    assert errors(report) == [("shape-mismatch", 3, None)]


def test_a_joined_storage_does_not_hide_an_overlapping_write():
    report = run("y = x[0] if s > 32 else x[0].clone()\ny[1:] += x[0, :-1]")
    assert errors(report) == [("overlapping-write", 2, {"s": 33})]


def test_what_an_arm_on_data_needs_is_needed_whatever_the_data():
    assert required(eager("out = x[:, 3] * 2 if flags[0] else x.sum(1)")) == [("s >= 4", "requires")]


def test_an_input_that_some_arm_writes_is_written():
    assert run("if s > 99:\n    x += 1").written == ("x",)


def test_a_remembered_call_is_not_trusted_outside_its_arm():
    report = run("if s % 16 == 0:\n    y = x.view(b, -1, 16)\nout = x.view(b, -1, 16)")
    assert required(report) == [("s % 2 == 0", "requires")]


def test_a_module_that_an_arm_loads_stays_loaded():
    body = "def f():\n    import functools, einops\n    return einops.rearrange(x, 'b s d -> s b d') + 1\n"
    assert everywhere(run(body + "y = f() if s > 99 else f()\nout = f()")) == "f32[s, b, 8]"


def test_random_numbers_may_be_branched_on_by_any_code():
    body = "import random\nout = x[:, 0] * 2 if random.random() < {} else x + 1"
    assert set(by_path(run(body.format(0.1))).values()) == {"f32[b, 8]", "f32[b, s, 8]"}
    assert everywhere(run(body.format(0.0))) == "f32[b, s, 8]"
    assert len(by_path(run("import random\nout = x.sum(random.choice([0, 1, 2]))"))) == 3


def test_a_parameter_that_some_arm_leaves_out_gets_no_gradient_there(runs):
    body = """
        net = nn.ModuleList([nn.Linear(8, 8, bias=False) for _ in range(3)])
        h, out = net[0](x), x.new_zeros(b, s, 8)
        if flags[0]:
            h = net[1](h)
        if flags[1]:
            out += net[2](h)
        (out + h).sum().backward()
    """
    report = run(body, "target: eager\ngrad: true\noutputs: [h]")
    assert (report.without_gradient, reasons(report), len(runs)) == (("net.1.weight", "net.2.weight"), [], 1)


def test_a_shape_among_the_old_objects():
    body = "kept = [[1], x.shape, [2]]\nif b > 2:\n    kept[0] = [1]\nout = x, kept"
    assert run(body).ok


def test_a_name_of_torch_that_one_arm_replaces_is_unchanged_on_the_other():
    report = run("if s > 4:\n    torch.relu = lambda t: t[0]\nout = torch.relu(x)")
    assert by_path(report) == {"s >= 5": "f32[s, 8]", "s <= 4": "f32[b, s, 8]"}
