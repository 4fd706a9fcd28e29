"""From printed graphs and logs to programs."""

import pytest

from shapecli.importers import import_program
from tests.importers.helpers import FIXTURES, printed, program, refusal, saved

X = 'x: "f32[s0, 4]"'


def text_of(fixture):
    return (FIXTURES / fixture).read_text()


@pytest.mark.parametrize("style", ["program", "graph", "module", "colour", "expanded"])
def test_every_way_of_printing_gives_one_program(style):
    loaded = program(f"pairs.{style}.txt")
    assert loaded["inputs"] == program("pairs.pt2")["inputs"]
    assert list(loaded["inputs"]) == ["input", "layers_0_weight", "layers_0_bias"]
    assert loaded["code"] == [
        "output_1 = aten.linear.default(input, layers_0_weight, layers_0_bias)",
        "sym_size_int = input.size(1)",
        "output_0 = aten.reshape.default(output_1, [s31, sym_size_int // 2, -1])",
    ]
    assert loaded["outputs"] == ["output_0", "output_1"]
    assert "# models.py:31: pairs = hidden.reshape(" in loaded["body"]


def test_a_printed_program_keeps_its_ranges():
    assert program("pairs.program.txt")["symbols"] == {"s31": {"max": 32}, "s44": {"min": 2, "max": 64}}


@pytest.mark.parametrize("name", ["writes", "regions"])
def test_a_printed_program_agrees_with_its_archive(name):
    loaded, expected = program(f"{name}.program.txt"), program(f"{name}.pt2")
    assert (loaded["code"], loaded["outputs"]) == (expected["code"], expected["outputs"])


def test_the_one_line_signature_of_older_versions(tmp_path):
    def spec(kind, name, target):
        return f"Spec(kind=<{kind}: 1>, arg=TensorArgument(name='{name}'), target={target!r})"

    path = printed(tmp_path, f'p_w: "f32[4]", {X}', 'mul: "f32[s0, 4]" = x * p_w\nreturn (mul,)')
    specs = [spec("InputKind.PARAMETER", "p_w", "Fc.w"), spec("InputKind.USER_INPUT", "x", None)]
    specs.append(spec("OutputKind.USER_OUTPUT", "mul", None))
    text = path.read_text() + f"Graph signature: ExportGraphSignature({', '.join(specs)})\n"
    text += "Range constraints: {s0: ValueRanges(lower=2, upper=9223372036854775806, is_bool=False)}\n"
    loaded = program(saved(tmp_path, text))
    assert (list(loaded["inputs"]), loaded["symbols"]) == (["x", "Fc_w"], {"s0": {}})


def test_a_log_gives_its_first_graph_and_lists_the_others():
    loaded = program("compiled.log.txt")
    assert loaded["inputs"] == {"x": "f32[s77, 4]", "fc_weight": "f32[6, 4]", "fc_bias": "f32[6]"}
    assert loaded["code"] == [
        "with torch.autocast('cpu', dtype=torch.bfloat16):",
        "    hidden = F.linear(x, fc_weight, fc_bias)",
        "hidden[0] = 0",
        "hidden += 1",
        "head = hidden[:math.ceil(s77 / 3), ::2]",
    ]
    notes = import_program(str(FIXTURES / "compiled.log.txt")).notes
    assert notes[0] == "This is the first of 3 graphs in the file."
    assert notes[2].startswith("--graph 2: Forward graph 0, line ")


def test_the_forward_graph_of_a_log():
    loaded = program("compiled.log.txt", graph=2)
    assert list(loaded["symbols"]) == ["s77"]
    assert any(" = aten.addmm.default(" in line for line in loaded["code"])


def test_lines_of_other_ranks_and_loggers_are_passed_over(tmp_path):
    lines = text_of("pairs.program.txt").splitlines()
    mixed = [
        f"[rank0]:V0102 03:04:05.{n:06} 7 a.py:1] {line}\r\n"
        f"[rank1]:V0102 03:04:05.{n:06} 8 a.py:1] other\r\nstep {n}\r\n"
        for n, line in enumerate(lines)
    ]
    assert program(saved(tmp_path, "".join(mixed))) == program("pairs.program.txt")


def test_the_models_own_source_in_a_bug_report_is_passed_over(tmp_path):
    report = (
        f"It fails:\n```python\n{text_of('models.py')}```\nThe graph:\n```\n{text_of('pairs.graph.txt')}```\n"
    )
    assert program(saved(tmp_path, report)) == program("pairs.graph.txt")


def test_strides_and_devices(tmp_path):
    parameters = 'x: "bf16[s0, 4][1, s0]cuda:0", y: "b8[Max(1, s0), 2][2, 1]cpu", z: "f8e5m2[]meta"'
    assert program(printed(tmp_path, parameters, "return (x,)"))["inputs"] == {
        "x": {"dtype": "bf16", "shape": ["s0", 4], "stride": [1, "s0"], "device": "cuda:0"},
        "y": "bool[max(1, s0), 2]",
        "z": {"dtype": "float8_e5m2", "shape": [], "device": "meta"},
    }


def test_inputs_that_only_look_like_weights_keep_their_names(tmp_path):
    parameters = 'p_w: "f32[4]", c_0: "f32[4]", b_mask: "f32[s0]", p_last: "f32[4]"'
    assert list(program(printed(tmp_path, parameters, "return (p_w,)"))["inputs"]) == [
        "c_0",
        "b_mask",
        "p_last",
        "w",
    ]


def test_an_argument_named_like_a_global(tmp_path):
    path = printed(tmp_path, 'inf: "f32[4]"', "inf_1 = inf\nadd = torch.add(inf_1, inf)\nreturn (add,)")
    assert program(path)["code"] == ["output = torch.add(inf_1, inf)"]


@pytest.mark.parametrize(
    ("printed_as", "written_as"),
    [
        ("torch._C._nn.avg_pool2d(x, 2)", "aten.avg_pool2d(x, 2)"),
        ("torch.nn.functional.relu(x, inplace = False)", "F.relu(x, inplace=False)"),
        ("torch.functional.split(x, 2)", "torch.split(x, 2)"),
        ("x.to(device(type='cuda', index=0))", "x.to('cuda:0')"),
        ("x[(Ellipsis, slice(1, None, None), None)]", "x[..., 1:, None]"),
        ("x * torch._sym_sqrt(2)", "x * math.sqrt(2)"),
        ("(-2) ** x", "(-2) ** x"),
        ("x - (x - 1)", "x - (x - 1)"),
        ("einops_rearrange(x, 'a b -> b a')", "torch.ops.python.einops_rearrange(x, 'a b -> b a')"),
        ("os.remove('f')", "torch.ops.python.os_remove('f')"),
    ],
)
def test_spellings(tmp_path, printed_as, written_as):
    path = printed(tmp_path, X, f"y = {printed_as};  x = None\nreturn (y,)")
    assert program(path)["code"] == [f"output = {written_as}"]


def test_updating_a_size_in_place_leaves_its_symbol_alone(tmp_path):
    path = printed(tmp_path, f's0: "Sym(s0)", {X}', "n = s0\nn += 1\ny = x.new_zeros(n, s0)\nreturn (y,)")
    assert program(path)["code"] == ["n = s0 + 1", "output = x.new_zeros(n, s0)"]


@pytest.mark.parametrize("fixture", ["pairs.program.txt", "regions.program.txt"])
def test_a_graph_cut_off_anywhere_is_refused(tmp_path, fixture):
    text = text_of(fixture).rstrip()
    whole_graph = len(text[: text.index("Graph signature")].rstrip())
    for length in range(0, len(text), 11):
        # Between the two, the graph is whole and the signature has not begun.
        if not whole_graph <= length <= text.index("Graph signature") + len("Graph signature"):
            assert refusal(saved(tmp_path, text[:length])).code.name == "invalid-program", length


def test_a_refusal_points_at_the_line(tmp_path):
    finding = refusal(printed(tmp_path, X, "a = x + 1\nb = a + c\nreturn (b,)"))
    assert "`c` is used, but no line before it defines it" in finding.message
    assert (finding.span.line, finding.span.text) == (4, "b = a + c")


@pytest.mark.parametrize(
    ("parameters", "body", "cause"),
    [
        (X, "y = x + 1", "cut off: it ends without a `return`"),
        ("x : torch.Tensor", "y = x + 1\nreturn y", "`x` has no shape"),
        (X, "y = self.fc(x)\nreturn y", "calls the module `self.fc`"),
        (X, "import os\nreturn x", "not a statement that FX prints"),
        (X, "y = [a for a in x]\nreturn y", "not something that PyTorch writes"),
        (X, f"y = {'-' * 200}x\nreturn y", "nested more than 100 deep"),
        (X, f"y = x{' + x' * 50_000}\nreturn y", "too complex"),
        ('f: "Sym(zf0)"', "return (f,)", "symbolic float"),
        (f'x: "f32[{"1, " * 64}1]"', "return (x,)", "more than 64 dimensions"),
    ],
    ids=range(9),
)
def test_graphs_that_cannot_be_imported(tmp_path, parameters, body, cause):
    assert cause in refusal(printed(tmp_path, parameters, body)).message
