import pytest

from shapecli import infer
from tests.support import codes, guards, infer_text, shapes, write


def declare(spec, symbols="{}"):
    return infer_text(f"symbols: {symbols}\ninputs:\n  x: {spec}\nbody: out = x\noutputs: out\n")


@pytest.mark.parametrize(
    ("spec", "shown"),
    [
        ("f32[]", "f32[]"),
        ("torch.float32[ 1_024 ,n, ]", "f32[1024, n]"),
        ("Long[y, on, no]", "i64[y, on, no]"),
        ("bf16[min(n, 4), 0]", "bf16[min(4, n), 0]"),
        ("{dtype: half, shape: [größe, 2]}", "f16[größe, 2]"),
    ],
)
def test_spellings_of_a_tensor(spec, shown):
    assert shapes(declare(spec)) == {"out": shown}


@pytest.mark.parametrize(
    ("spec", "column", "says"),
    [
        ("flaot32[2]", 6, "unknown dtype"),
        ("f32[2, -1]", 13, "negative"),
        ("f32[2,, 3]", 12, "missing"),
        ("f32[1,024]", 12, "leading zero"),
        ("f32[2, ...]", 13, "must be fixed"),
        ("f32[None, 2]", 10, "not a size"),
        ("f32[2, 3", 6, "never closed"),
        ("f32[2] cuda", 12, "unexpected text"),
        ("f32(2, 3)", 6, "square brackets"),
        ("[2, 3]", 6, "must be a tensor"),
        ("f32[3 - 4]", 10, "negative"),
        ("f32[max]", 10, "cannot name a symbol"),
        ("f32[2 ** 70]", 10, "64 bits"),
        ("f32[2 ** 40, 2 ** 40]", 6, "64 bits"),
        ("{dtype: f32}", 6, "no `shape`"),
        ("{dtype: f32, shape: [2], stride: [1, 1]}", 39, "2 entries"),
        ("{dtype: f32, shape: [2], layout: sparse}", 39, "unknown layout"),
        ("{dtype: f32, shape: [2], storage: w}", 6, "not an input"),
        ("{dtype: f32, shape: [2], storage: x}", 6, "circle"),
        ("{dtype: f32, shape: [2, 3], layout: jagged}", 26, "must be a name"),
        ("{dtype: f32, shape: [2, if], layout: jagged}", 26, "must be a name"),
        ("{dtype: f32, shape: [j, j], layout: jagged}", 27, "ragged"),
    ],
)
def test_a_bad_tensor_is_placed_and_explained(spec, column, says):
    (found,) = declare(spec).diagnostics
    assert (found.code, found.place.line, found.place.column) == ("invalid-program", 3, column)
    assert says in found.message


@pytest.mark.parametrize(
    ("symbols", "says"),
    [
        ("{n: {min: 9, max: 4}}", "above its max"),
        ("{n: {max: 4, hint: 5}}", "outside its range"),
        ("{n: {maximum: 4}}", "unknown key"),
        ("{n: [1, 4]}", "number or a range"),
        ("{n: 1.5}", "must be an integer"),
        ("{in: 3}", "keyword"),
    ],
)
def test_a_bad_symbol(symbols, says):
    (found,) = declare("f32[n]", symbols).diagnostics
    assert says in found.message


def test_independent_faults_come_in_one_run():
    report = infer_text("inputs:\n  a: f33[2]\n  b: f32[-1]\nbody: pass\ntarget: 2.9\n")
    assert [d.place.line for d in report.diagnostics] == [2, 3, 5]
    assert "torch-2.9, torch-2.13" in report.diagnostics[2].message
    report = infer_text("inputs:\n  a: f32[n 3]\n  b: f32[n / 2]\nbody: pass\n")
    assert [d.place.line for d in report.diagnostics] == [2, 3]


def test_a_size_that_can_be_negative_is_guarded():
    assert guards(declare("f32[n - 5]")) == ["n >= 5"]


def test_strides_offset_and_device():
    out = declare("{dtype: f32, shape: [n, 4], stride: [1, n], offset: 3, device: meta}").outputs["out"]
    assert (out.stride, out.offset, out.device) == ((1, "n"), 3, "meta")


def test_an_input_hides_a_symbol_of_its_name():
    assert shapes(infer_text("inputs:\n  w: f32[h, w]\nbody: out = w\noutputs: out")) == {"out": "f32[h, w]"}


def test_names_are_normalised_as_python_does():
    report = infer_text("inputs:\n  µ: f32[ℓ]\nbody: ﬁt = (µ, ℓ)\noutputs: [ﬁt]")
    assert shapes(report) == {"ﬁt": "[f32[l], l]"}


@pytest.mark.parametrize("body", [">\n  a = 1\n  b = 2", "\n  a = 1\n  b = 2", ">\n  a = 1  # one\n  a += 1"])
def test_a_folded_body_is_refused(body):
    (found,) = infer_text(f"body: {body}\n").diagnostics
    assert "folds" in found.message


def test_a_body_that_a_yaml_writer_folded_is_read():
    assert shapes(infer_text("body: >\n  a = (1 +\n  2)\n\n  b = a\noutputs: b")) == {"b": "3"}


def test_an_output_that_is_never_assigned():
    (found,) = infer_text("body: logits = 1\noutputs: [logit]").diagnostics
    assert (found.place.line, found.fix) == (2, "did you mean `logits`?")


def test_a_syntax_error_does_not_blame_the_outputs():
    assert codes(infer_text("body: a = (\noutputs: [a]")) == ["invalid-program"]


def rule(size):
    return f"ops:\n  - schema: my::op(Tensor x) -> Tensor\n    meta: return x.new_empty([{size}])\n"


@pytest.mark.parametrize("name", ["a.shapes.yaml", "a.shapes.yml"])
def test_a_program_may_lie_among_its_op_files(tmp_path, name):
    assert infer(write(tmp_path / name, "opdefs: [.]\nbody: pass\n")).ok


def test_nearer_op_definitions_win(tmp_path):
    program = "inputs:\n  x: f32[1]\nbody: out = torch.ops.my.op(x)\noutputs: out\n"
    for size, name in enumerate(["project/deep/a.yaml", "own.yaml", "call.yaml"], 1):
        write(tmp_path / name, rule(size))
    write(tmp_path / "pyproject.toml", '[tool.shapecli]\nopdefs = ["project"]')

    def size_with(more, **options):
        return infer(write(tmp_path / "sub/p.yaml", program + more), **options).outputs["out"].shape[0]

    assert size_with("") == 1
    assert size_with("opdefs: ../own.yaml\n") == 2
    assert size_with("opdefs: ../own.yaml\n" + rule(9)) == 9
    assert size_with(rule(9), opdefs=[tmp_path / "call.yaml"]) == 3


@pytest.mark.parametrize(
    ("table", "says"),
    [
        ("strcit = true", "unknown key"),
        ("opdefs = 'a'", "list of strings"),
        ("target = '3'", "unknown target"),
        ("a =", "TOML"),
    ],
)
def test_bad_settings_are_placed(tmp_path, table, says):
    settings = write(tmp_path / "pyproject.toml", f"[tool.shapecli]\n{table}\n")
    (found,) = infer(write(tmp_path / "p.yaml", "body: pass")).diagnostics
    assert (found.place.file, found.place.line) == (str(settings), 2)
    assert says in found.message


def test_a_quantised_dtype_is_unsupported_rather_than_misspelt():
    (found,) = infer_text("inputs: {x: 'qint8[2]'}\nbody: pass").diagnostics
    assert (found.code, found.fix) == ("unsupported", None)
