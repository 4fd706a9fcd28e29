"""`infer model.py:EXPR`, its module tree, its faults, and the commands that follow a model's files."""

import json
import subprocess

import pytest

from shapecli import infer
from tests.support import run_cli, shapes, write

MODEL = """
    from dataclasses import dataclass
    from torch import nn

    @dataclass
    class Pair:
        first: object
        rest: object

    class Block(nn.Module):
        def __init__(self, width):
            super().__init__()
            self.linear = nn.Linear(width, 8)

        def forward(self, x):
            return self.linear(x)

    class Net(nn.Module):
        def __init__(self, width=8):
            super().__init__()
            self.blocks = nn.Sequential(*[Block(width) for _ in range(4)])

        def forward(self, x, y=None, *, scale=None):
            x = self.blocks(x if y is None else x + y)
            return x if scale is None else Pair(x, {"scaled": (x[:, None] * scale, 3)})

    def small():
        return Net()

    def halve(x):
        return x[:, :4]

    READY = Net()
"""
INPUT = ("--input", "f32[batch, 8]")


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "model.py", MODEL)
    return tmp_path


def report_of(*arguments, status=0):
    result = run_cli("infer", *arguments, "--format", "json")
    assert result.exit_code == status, result.output
    return json.loads(result.stdout)


def shape_of(*arguments):
    return report_of(*arguments)["outputs"]["out"]["shape"]


@pytest.mark.parametrize(
    ("expression", "width"),
    [
        *[
            (expression, 8)
            for expression in ("Net()", "Net", "small", "READY", "Net(width=max(2, 8)).eval()")
        ],
        ("halve", 4),
        ("nn.Sequential(*[Block(n) for n in (8, 8)], nn.Linear(8, 2))", 2),
        ("lambda t: Net()(t)[:, {'a': slice(3)}['a']]", 3),
    ],
)
def test_what_may_follow_the_colon(expression, width):
    assert shape_of(f"model.py:{expression}", *INPUT) == ["batch", width]


def test_a_symbol_can_size_the_model():
    assert shape_of("model.py:Block(x)", "--input", "f32[n, x]") == ["n", 8]


def test_several_inputs_and_a_nested_output():
    report = report_of(
        "model.py:Net", "--input", "scale=f32[k, 1]", *INPUT, "--input", "{dtype: f32, shape: [8]}"
    )
    assert list(report["inputs"]) == ["scale", "x", "x2"]
    scaled, three = report["outputs"]["out"]["items"]["rest"]["items"]["scaled"]["items"]
    assert (scaled["shape"], three["value"]) == (["batch", "k", 8], 3)


@pytest.mark.parametrize("marker", ["__init__.py", "README"])
def test_a_file_within_a_package(project, marker):
    write(project / "src/pkg" / marker, "")
    write(project / "src/pkg/nets" / marker, "")
    write(project / "src/pkg/sizes.py", "WIDTH = 3")
    write(project / "src/pkg/nets/top.py", "from ..sizes import WIDTH\ndef f(x):\n    return x[:, :WIDTH]\n")
    assert shape_of("src/pkg/nets/top.py:f", *INPUT) == ["batch", 3]


def test_other_folders_and_odd_names(project):
    write(project / "lib/sizes.py", "WIDTH = 3")
    write(
        project / "01 nets/my-net.py", "import sizes, model\nf = lambda x: model.halve(x)[:, :sizes.WIDTH]\n"
    )
    assert shape_of("01 nets/my-net.py:f", *INPUT, "--path", "lib") == ["batch", 3]


def test_the_saved_program_works_from_anywhere(project, monkeypatch):
    (project / "checks").mkdir()
    report_of("model.py:Net", *INPUT, "--set", "batch=3", "-o", "checks/net.yaml")
    assert 'path: [".."]' in (project / "checks/net.yaml").read_text()
    monkeypatch.chdir(project.parent)
    assert shapes(infer(project / "checks/net.yaml")) == {"out": "f32[3, 8]"}


def test_saving_replaces_nothing_unasked(project):
    kept = write(project / "net.yaml", "kept")
    assert "exists already" in str(report_of("model.py:Net", *INPUT, "-o", "net.yaml", status=2))
    report_of("model.py:Net", "--input", "f99[3]", "-o", "net.yaml", "--force", status=2)
    report_of("model.py:Net", *INPUT, "-o", "model.py", "--force", status=2)
    assert "cannot write" in str(report_of("model.py:Net", *INPUT, "-o", "absent/net.yaml", status=2))
    assert (kept.read_text(), "class Net" in (project / "model.py").read_text()) == ("kept", True)
    report_of("model.py:Net", *INPUT, "-o", "net.yaml", "--force")
    assert infer(kept).ok


@pytest.mark.parametrize(
    ("arguments", "status", "told"),
    [
        (["model.py"], 2, "its classes are Pair, Block, Net"),
        (["absent.py:Net"], 2, "cannot read absent.py"),
        (["model.py:Net("], 2, "syntax error"),
        (["model.py:a = 1"], 2, "is not one expression"),
        (["model.py:Nett()", *INPUT], 1, "did you mean `Net`?"),
        (["model.py:Block()"], 1, "missing the required argument 'width'"),
        (["model.py:Net", "--input", "f32[2] # x"], 2, "invalid-program"),
        (["model.py:Net", "--input", "a=f32[2]", "--input", "a=f32[2]"], 2, "`a` is given twice"),
        (["model.py:Net", "--input", "if=f32[2]"], 2, "`if` cannot name an argument"),
        (["net.yaml", *INPUT], 2, "go with a model"),
        (["model.py:Net", "model.py:Block", "-o", "a.yaml"], 2, "one model"),
    ],
)
def test_a_bad_call(arguments, status, told):
    result = run_cli("infer", *arguments)
    assert (result.exit_code, told in result.output) == (status, True), result.output


def test_a_finding_has_the_line_the_stack_and_the_module():
    (finding,) = report_of("model.py:Net(4)", "--input", "f32[batch, 4]", status=1)["diagnostics"]
    assert (finding["code"], finding["file"], finding["line"]) == ("shape-mismatch", "model.py", 15)
    assert finding["module"] == "blocks.1.linear"
    assert [(call["file"], call["text"]) for call in finding["stack"]] == [("model.py", "Net.forward")]


@pytest.mark.parametrize(
    ("text", "code", "line", "told"),
    [
        ("x = 1\ndef f(x:\n", "invalid-program", 2, "syntax error"),
        ("from other import g\ndef f(x):\n    return g(x)\n", "invalid-argument", 1, "cycle"),
        (
            "import absent\ndef f(x):\n    return x.view(absent.SIZE) if absent.ON else x\n",
            "unsupported",
            3,
            "absent",
        ),
        (
            "class A:\n  def __init__(s):\n    raise OSError('no')\nf = lambda x: A()\n",
            "invalid-argument",
            3,
            "no",
        ),
        ("def f(x):\n    while True: [0] * 900_000\n", "limit", 2, "steps"),
        ("def f(x):\n    return f(x)\n", "limit", 2, "deep"),
    ],
)
def test_bad_python_is_a_finding_at_its_line(project, text, code, line, told):
    write(project / "bad.py", text)
    write(project / "other.py", "from bad import f\ng = f\n")
    result = run_cli("infer", "bad.py:f", *INPUT, "--format", "json")
    finding = json.loads(result.stdout)["diagnostics"][0]
    assert (finding["code"], finding["file"][-3:], finding["line"]) == (code, ".py", line), finding
    assert told in str(finding)


def test_only_python_files_under_the_path_are_read(project):
    write(project / "inner/top.py", "import sizes\ndef f(x):\n    return x[:, :4] if sizes.ON else x\n")
    (project / "inner/sizes.py").symlink_to(write(project / "outside.py", "ON = True"))
    program = write(
        project / "inner/p.yaml", "inputs: {x: 'f32[2, 8]'}\nbody: from top import f; y = f(x)\noutputs: y"
    )
    assert [finding.code for finding in infer(program).diagnostics] == ["unsupported"]


def test_the_trace_has_the_module_tree():
    modules = report_of("model.py:Net", *INPUT, "--trace")["modules"]
    rows = [(call["path"], call["kind"], call["depth"], call["parameters"]) for call in modules]
    assert rows[:3] == [("", "Net", 0, 288), ("blocks", "Sequential", 1, 288), ("blocks.0", "Block", 2, 72)]
    assert (len(rows), modules[-1]["output"]["shape"]) == (10, ["batch", 8])
    text = " ".join(run_cli("infer", "model.py:Net", *INPUT, "--trace").stdout.split())
    assert "0 Block f32[batch, 8] 72 linear Linear f32[batch, 8] 72 ... 3 3 more alike" in text


def test_the_tree_shows_where_a_run_failed_and_symbolic_counts():
    modules = report_of("model.py:Net(d)", "--input", "f32[n, d]", "--set", "d=4", "--trace", status=1)[
        "modules"
    ]
    assert [call["output"]["type"] for call in modules[2:6]] == ["tensor", "tensor", "unknown", "unknown"]
    modules = report_of("model.py:Block(d)", "--input", "f32[n, d]", "--trace")["modules"]
    assert modules[0]["parameters"] == "8 * d + 8"


def test_check_and_diff_envs_follow_the_model(project):
    def git(*arguments):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=0"]
        subprocess.run(["git", *identity, *arguments], check=True, capture_output=True)

    report_of("model.py:Block(8)", *INPUT, "-o", "net.yaml")
    for command in (["init"], ["add", "."], ["commit", "--no-verify", "-m", "Start"]):
        git(*command)
    assert run_cli("check", "model.py").exit_code == run_cli("diff-envs").exit_code == 0

    write(project / "model.py", MODEL.replace("self.linear(x)", "self.linear(x.view(2, -1, 8))"))
    changed = run_cli("diff-envs", "HEAD:net.yaml", "net.yaml", "--format", "json")
    assert json.loads(changed.stdout)["comparisons"][0]["relation"] == "stricter"

    write(project / "model.py", MODEL.replace("Linear(width", "Linear(1 + width"))
    checked = run_cli("check", "model.py")
    assert (checked.exit_code, "model.py:15" in checked.output) == (1, True)


@pytest.mark.parametrize(
    ("expression", "is_built_first"),
    [("Net(8)", False), ("add", False), ("small", True), ("Net().eval()", True)],
)
def test_positional_inputs_are_shown_by_their_parameters(project, monkeypatch, expression, is_built_first):
    write(project / "model.py", MODEL + "\n    def add(x, y): return x + y\n")
    if not is_built_first:
        monkeypatch.setattr("shapecli.scan.inputs.naming.run_paths", None)
    assert run_cli("infer", f"model.py:{expression}", *INPUT, *INPUT, "-o", "net.yaml").exit_code == 0
    assert list(infer("net.yaml").inputs) == ["x", "y"]


def test_a_finding_about_the_result_shows_no_made_up_program(tmp_path):
    code = "import torch, mystery\nclass Net(torch.nn.Module):\n    forward = lambda self, x: mystery.f(x)"
    result = run_cli("infer", f"{write(tmp_path / 'm.py', code)}:Net()", "--input", "f32[b]")
    assert "the model's result depends on `mystery.f`" in result.output and "m.py:1:15" in result.output
    assert "<command line>" not in result.output
