import pytest

from shapecli import infer
from tests.support import codes, guards, infer_text, shapes, write

PAIRS = """
    symbols:
      batch: {min: 2, max: 64, hint: 32}
    inputs:
      x: f32[batch, seq]
    body: |
      out = x.view(batch, seq // 2, 2)
    outputs: [out]
    envs:
      single: {symbols: {batch: 1}}
      small: {symbols: {batch: {max: 8}}}
"""
TWINS = """
    inputs:
      x: f32[n, 8]
      y: f32[n, 8]
    body: |
      out = (x + y).view(n, 2, 4)
    outputs: [out]
"""


def test_set_makes_a_symbol_a_constant():
    report = infer_text(PAIRS, sizes={"seq": 6})
    assert (shapes(report), guards(report), list(report.symbols)) == (
        {"out": "f32[batch, 3, 2]"},
        [],
        ["batch"],
    )
    assert codes(infer_text(PAIRS, sizes={"seq": 7})) == ["shape-mismatch"]


@pytest.mark.parametrize(
    ("options", "says"),
    [
        ({"sizes": {"batch": 65}}, "outside its range"),
        ({"sizes": {"sequ": 2}}, "no such symbol"),
        ({"env": "serve"}, "single, small, shared, fresh"),
        ({"target": "torch-1"}, "torch-2.9, torch-2.13"),
    ],
)
def test_bad_options(options, says):
    (found,) = infer_text(PAIRS, **options).diagnostics
    assert found.code == "invalid-program"
    assert says in found.message


def test_a_variation_changes_only_what_it_gives():
    assert shapes(infer_text(PAIRS, env="single")) == {"out": "f32[1, seq // 2, 2]"}
    batch = infer_text(PAIRS, env="small").symbols["batch"]
    assert (batch.min, batch.max) == (2, 8)


def test_every_variation_is_validated():
    (found,) = infer_text(PAIRS + "      typo: {symbols: {bach: 1}}\n").diagnostics
    assert found.fix == "did you mean `batch`?"


def test_the_shared_environment_changes_nothing():
    assert infer_text(TWINS, env="shared") == infer_text(TWINS)


def test_the_fresh_environment_forgets_relations():
    report = infer_text(TWINS, env="fresh")
    assert [str(value) for value in report.inputs.values()] == ["f32[x_0, 8]", "f32[y_0, 8]"]
    assert guards(report) in (["x_0 == y_0"], ["y_0 == x_0"])
    assert "shape-mismatch" in codes(infer_text(TWINS, env="fresh", sizes={"x_0": 2, "y_0": 3}))


def test_narrowing_names_the_line_and_leaves_inputs_as_declared():
    report = infer_text("inputs:\n  x: f32[n]\nbody: |\n  a = x\n  out = a.view(6)\noutputs: [a]")
    (found,) = report.diagnostics
    assert (found.code, found.severity, found.place.line) == ("narrowed", "warning", 5)
    assert (str(report.inputs["x"]), shapes(report)) == ("f32[n]", {"a": "f32[6]"})


def test_a_default_hint_causes_no_error():
    body = "out = torch.stack([x[i] for i in range(a)]).t() @ torch.ones(8, 3)"
    report = infer_text(f"inputs:\n  x: f32[a, b]\nbody: {body}\noutputs: out")
    assert (shapes(report), guards(report)) == ({"out": "f32[b, 3]"}, ["a == 8"])


def test_aliases_and_writes():
    report = infer_text("""
        inputs:
          head: {dtype: f32, shape: [2], storage: x}
          x: f32[4, 4]
          other: f32[4]
        body: |
          views = [x.t(), other.clone()]
          head += 1
          other.unsqueeze_(0)
        outputs: [views]
    """)
    assert report.aliases == {"views[0]": ("head", "x")}
    assert report.written == ("head", "x")
    assert (report.inputs["head"].storage, str(report.inputs["other"])) == ("x", "f32[4]")


def test_jagged_inputs_with_one_name_share_offsets():
    report = infer_text("""
        inputs:
          a: {dtype: f32, shape: [batch, j, 8], layout: jagged}
          b: {dtype: f32, shape: [batch, j, 4], layout: jagged}
        body: same = a.shape[1] == j
        outputs: [same, b]
    """)
    assert shapes(report) == {"same": "True", "b": "f32[batch, j, 4]"}
    assert report.inputs["a"].offsets == report.inputs["b"].offsets
    assert report.inputs["a"].values.storage != report.inputs["b"].values.storage


def test_every_kind_of_output():
    report = infer_text("""
        inputs:
          x: f32[n]
        body: |
          from dataclasses import dataclass
          @dataclass
          class Result:
              hidden: object
          out = (n + 1, n / 2, n > 0, None, {"a": x, 3: []}, Result(x))
        outputs: [out]
    """)
    assert shapes(report) == {"out": "[n + 1, float, True, none, {a: f32[n], 3: []}, {hidden: f32[n]}]"}


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ("out = 'text'", "unsupported"),
        ("out = [lambda: 1]", "unsupported"),
        ("import missing; out = missing.f()", "unsupported"),
        ("out = []; out.append(out)", "limit"),
        ("out = [0]\n  for _ in range(40): out = [out, out]", "limit"),
    ],
)
def test_an_output_that_cannot_be_reported(body, code):
    report = infer_text(f"body: |\n  {body}\noutputs: [out]")
    assert (codes(report), report.outputs["out"].type) == ([code], "unknown")


def test_trace():
    report = infer_text("inputs:\n  x: f32[n, 2]\nbody: |\n  a = x.t()\n  b, f = a[0], len\n", trace=True)
    steps = [(step.place.line, {k: str(v) for k, v in step.values.items()}) for step in report.trace]
    assert steps == [(4, {"a": "f32[2, n]"}), (5, {"b": "f32[n]"})]


class TestComposition:
    @pytest.fixture
    def second(self, tmp_path):
        write(tmp_path / "lib/first.yaml", PAIRS)

        def run(link="", rest="body: out = h", **options):
            text = f"outputs: [out]\ninputs:\n  h: {{from: lib/first.yaml, output: out{link}}}\n{rest}\n"
            return infer(write(tmp_path / "second.yaml", text), **options)

        return run

    def test_shared_keeps_symbols_and_guards(self, second, tmp_path):
        report = second(rest="body: out = h.view(batch, seq)")
        assert (shapes(report), guards(report)) == ({"out": "f32[batch, seq]"}, ["seq % 2 == 0"])
        assert report.guards[0].place.file == str(tmp_path / "lib/first.yaml")
        assert report.aliases == {"out": ("h",)}

    def test_fresh_drops_them(self, second):
        report = second(", env: fresh", "  mask: bool[h_0]\nbody: out = h[:, 0, 0] * mask")
        assert (shapes(report), list(report.symbols)) == ({"out": "f32[h_0]"}, ["h_0", "h_1"])

    def test_ranges_of_one_name_are_met(self, second):
        batch = second(rest="body: out = h\nsymbols: {batch: {max: 8}}").symbols["batch"]
        assert (batch.min, batch.max) == (2, 8)
        (found,) = second(rest="body: out = h\nsymbols: {batch: 100}").diagnostics
        assert "suits both programs" in found.message

    def test_set_reaches_the_first_program(self, second):
        assert shapes(second(sizes={"seq": 8})) == {"out": "f32[batch, 4, 2]"}

    def test_an_error_of_the_first_is_reported_once(self, second):
        report = second(rest="body: out = h @ h", sizes={"seq": 7})
        assert (codes(report), report.outputs["out"].type) == (["shape-mismatch"], "unknown")

    def test_a_cycle_is_spelt_out(self, tmp_path, monkeypatch):
        monkeypatch.chdir(tmp_path)
        for name, other in ("ab", "ba"):
            write(tmp_path / name, f"inputs:\n  x: {{from: {other}}}\nbody: pass\noutputs: x")
        (found,) = infer("a").diagnostics
        assert found.message.endswith("cycle: a -> b -> a")

    def test_a_program_that_is_used_twice_runs_once(self, tmp_path):
        write(tmp_path / "0", "inputs:\n  x: f32[n]\nbody: out = x.nonzero()\noutputs: out")
        for n in range(1, 25):
            links = f"  a: {{from: '{n - 1}'}}\n  b: {{from: '{n - 1}'}}"
            write(tmp_path / str(n), f"inputs:\n{links}\nbody: out = a + b\noutputs: out")
        report = infer(tmp_path / "24")
        assert (shapes(report), guards(report)) == ({"out": "i64[u0, 1]"}, [])
        assert report.symbols["u0"].place.file == str(tmp_path / "0")
