import pytest

from tests.support import infer_text, run_cli, write


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "pyproject.toml", "")


def remarks(result):
    rows = [line.partition(" | ") for line in result.stdout.splitlines()]
    return {
        int(n): code.partition("  # ")[2] for n, _, code in rows if n.strip().isdigit() and "  # " in code
    }


def annotated(tmp_path, source, tensor="f32[b, t]"):
    write(tmp_path / "m.py", source)
    result = run_cli("annotate", "m.py:f", "--input", tensor)
    assert result.exit_code == 0, result.output
    return remarks(result)


def test_each_kind_of_binding(tmp_path):
    source = """
        import torch
        class Box: pass
        def f(x, scale=2):
            a, (b, *c) = x, (x.T, x[0], x[0])
            a += 1
            n: int = x.shape[0]
            box = Box()
            box.row = d = x[0]
            for row in (x[0], x[:, 0]):
                pass
            return x, None
    """
    assert annotated(tmp_path, source) == {
        3: "x: f32[b, t]",
        4: "a: f32[b, t]; b: f32[t, b]; c: [f32[t]] * 2",
        5: "a: f32[b, t]",
        8: "box.row, d: f32[t]",
        9: "row: f32[t] | f32[b]",
        11: "-> [f32[b, t], None]",
    }


def test_all_paths_count_but_a_special_case_is_no_new_shape(tmp_path):
    source = """
        def f(x):
            if x.shape[1] == 1:
                y = x[:, 0]
            else:
                y = x
            z = x + 1
            if x.dim() == 3:
                x = x[0]
                x = x[0]
            return y
        def unused(x):
            return x
    """
    assert annotated(tmp_path, source) == {
        1: "x: f32[b, t]",
        3: "y: f32[b]",
        5: "y: f32[b, t]",
        6: "z: f32[b, t]",
        8: "not reached, to line 9",
        10: "-> f32[b, t] | f32[b]",
        12: "not reached",
    }


def test_a_body_on_the_line_of_its_header_is_marked(tmp_path):
    source = """
        def f(x):
            if "é" and x.dim() == 2: y = x[0]
            if x.dim() == 3: y = x[1]
            return y
        def unused(x): return x
    """
    assert annotated(tmp_path, source) == {
        1: "x: f32[b, t]",
        2: "y: f32[t]",
        3: "the rest not reached",
        4: "-> f32[t]",
        5: "the rest not reached",
    }


def test_generators_asserts_and_handlers_run_as_they_do_without_it(tmp_path):
    source = """
        def rows(x):
            first = yield x[0]
            yield x
        def f(x):
            assert x.dim() == 2 and x.shape[0] >= 1, "rank"
            try:
                y = x[0, 0, 0]
            except IndexError:
                y = [row for row in rows(x)][0]
            return (lambda z: z)(y)
    """
    found = annotated(tmp_path, source)
    assert (found[9], 7 in found, any("reached" in text for text in found.values())) == (
        "y: f32[t]",
        False,
        False,
    )


def test_a_growing_tensor_is_cut_short(tmp_path):
    source = (
        "import torch\ndef f(x):\n    for _ in range(40):\n        x = torch.cat([x, x[:1]])\n    return x\n"
    )
    assert annotated(tmp_path, source, "f32[1]")[4] == "x: f32[2] | f32[3] | f32[4] | f32[5] | ..."


def test_trials_of_a_fix_leave_no_shapes(tmp_path):
    write(tmp_path / "m.py", "def f(x):\n    y = x.sum(1, keepdim=True) - x[:, 0]\n    return y\n")
    result = run_cli("annotate", "m.py:f", "--input", "f32[n, 3]")
    assert remarks(result)[2] == "y: f32[n, n]"
    assert "warning[silent-broadcast]" in result.stdout and "squeeze" in result.stdout


def test_the_programs_that_read_a_file_are_joined(tmp_path):
    write(tmp_path / "m.py", "def f(x):\n    return x[0]\n")
    for name, module, tensor in (("a", "m", "f32[n, 3]"), ("b", "m", "i64[n, k]"), ("c", "gone", "f32[2]")):
        body = f"from {module} import f; y = f(x)"
        write(tmp_path / f"{name}.yaml", f"inputs: {{x: '{tensor}'}}\nbody: {body}\noutputs: [y]\n")
    result = run_cli("annotate", "m.py")
    assert (result.exit_code, remarks(result)[2]) == (0, "-> f32[3] | i64[k]")
    assert result.stdout.endswith("shapes from a.yaml, b.yaml\n")
    assert remarks(run_cli("annotate", "a.yaml")) == {2: "y: f32[3]"}


NET = """
    from torch import nn
    class Net(nn.Module):
        def __init__(self, width=8):
            super().__init__()
            self.words = nn.Embedding(100, width)
        def forward(self, ids):
            x = self.words(ids)
            return x if x.sum() > 0 else -x
"""


@pytest.mark.parametrize(("argument", "width"), [("m.py", 8), ("m.py:Net(4)", 4)])
def test_inputs_are_worked_out_and_their_trials_leave_no_shapes(tmp_path, argument, width):
    write(tmp_path / "m.py", NET)
    result = run_cli("annotate", argument)
    assert (result.exit_code, remarks(result)[7]) == (0, f"x: f32[batch, seq, {width}]")
    assert result.stdout.endswith("(ids) with ids: i64[batch, seq]\n")


def test_annotated_functions_need_no_call(tmp_path):
    write(tmp_path / "kinds.py", 'import jaxtyping, torch\nRows = jaxtyping.Float[torch.Tensor, "b d"]')
    write(tmp_path / "m.py", "from kinds import Rows\ndef f(x: Rows):\n    y = x.T\n")
    assert remarks(run_cli("annotate", "m.py")) == {2: "x: f32[b, d]", 3: "y: f32[d, b]"}
    assert "no program reads kinds.py" in run_cli("annotate", "kinds.py").output


def test_an_error_comes_with_the_shapes_before_it(tmp_path):
    write(tmp_path / "m.py", "def f(x):\n    y = x.T\n    return y @ y\n")
    result = run_cli("annotate", "m.py:f", "--input", "f32[2, 3]")
    assert (result.exit_code, remarks(result)[2]) == (1, "y: f32[3, 2]")
    assert "error[shape-mismatch]" in result.stdout


@pytest.mark.parametrize(
    ("name", "text", "argument", "message"),
    [
        ("m.py", "", "other.py", "cannot read other.py"),
        ("m.py", "x = 1\n", "m.py", "no program reads m.py"),
        ("m.py", "def f(:\n", "m.py:f", "syntax error"),
        ("m.py", "def f(:\n", "m.py", "syntax error"),
        ("m.yaml", "a: 1\n", "m.yaml", "neither a Python file nor a program"),
    ],
)
def test_bad_input(tmp_path, name, text, argument, message):
    write(tmp_path / name, text)
    result = run_cli("annotate", argument)
    assert (result.exit_code, message in result.output) == (2, True), result.output


def test_a_trace_has_the_inside_of_functions_apart_from_the_body():
    text = """
        inputs: {x: "f32[n, 6]"}
        body: |
          def halves(x):
              q, k = x.chunk(2, 1)
              return q
          y = halves(halves(x[:, :4]))
        outputs: [y]
    """
    report = infer_text(text, trace=True)
    inner = [(step.place.line, {k: str(v) for k, v in step.values.items()}) for step in report.inner_trace]
    assert inner[2:4] == [
        (4, {"q": "f32[n, 2]", "k": "f32[n, 2]"}),
        (4, {"q": "f32[n, 1]", "k": "f32[n, 1]"}),
    ]
    assert [step.place.line for step in report.trace] == [6] and len(inner) == 6
    assert infer_text(text).inner_trace == ()
