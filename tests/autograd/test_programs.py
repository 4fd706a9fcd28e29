"""When gradients are on, and what a report says of them."""

import json
import subprocess
import sys

import pytest

from shapecli import infer
from shapecli.files import Files
from shapecli.program import load_program_text, run_program
from shapecli.program.report.json_form import report_from_json, report_to_json
from shapecli.source import Source
from tests.ops.support import only_finding, rule, run
from tests.support import ROOT, codes, guards, infer_text, run_body, run_cli, write

LAYER = "inputs: {x: 'f32[b, 4]'}\nbody: out = nn.Linear(4, 4)(x)\noutputs: [out]\n"
LEAF = "{dtype: f32, shape: [n], requires_grad: true}"


@pytest.mark.parametrize(
    ("key", "setting", "flags", "is_on"),
    [
        ("", "", [], False),
        ("grad: true", "", [], True),
        ("", "", ["--grad"], True),
        ("", "grad = true", [], True),
        ("grad: false", "grad = true", [], False),
        ("grad: false", "", ["--grad"], True),
    ],
)
def test_the_switches(key, setting, flags, is_on, tmp_path):
    write(tmp_path / "pyproject.toml", f"[tool.shapecli]\n{setting}\n")
    printed = run_cli("infer", "--format", "json", *flags, write(tmp_path / "p.yaml", LAYER + key)).stdout
    assert json.loads(printed)["outputs"]["out"]["requires_grad"] is is_on


def test_check_takes_the_flag(tmp_path):
    path = write(tmp_path / "p.yaml", LAYER.replace("(x)", "(x).numpy().shape"))
    assert [run_cli("check", *flags, path).exit_code for flags in ([], ["--grad"])] == [0, 1]


@pytest.mark.parametrize(
    ("last", "flags"),
    [
        ("pass", [False, False]),
        ("with torch.enable_grad():\n    late = net(x)", [False, True]),
        (
            "with torch.enable_grad():\n    late = net(x)\n    torch.autograd.grad(late.sum(), net.bias)",
            [False, True],
        ),
        ("torch.autograd.grad(late.sum(), net.bias)", [True, True]),
        ("late.sum().backward()", [True, True]),
        ("if x.ndim == 3:\n    late.sum().backward()", [False, False]),
    ],
)
def test_what_turns_them_on(last, flags):
    report = run(
        f"net = nn.Linear(4, 4)\nearly = late = net(x)\n{last}", outputs="[early, late]", x="f32[b, 4]"
    )
    assert report.ok
    assert [value.requires_grad for value in report.outputs.values()] == flags


@pytest.mark.parametrize(
    ("body", "is_refused"),
    [
        ("view = net.weight.t()\nwith torch.enable_grad():\n    view.add_(1)", True),
        ("net.weight.t().add_(1)", False),
        ("net.weight.register_hook(abs).remove()\nnet.weight.t().retain_grad()", False),
        ("net(x).retain_grad()", True),
        ("x.t().detach_()", True),
        ("with torch.inference_mode():\n    y = net(x)\ny.add_(1)", True),
    ],
)
def test_views_and_modes_count_while_gradients_are_off(body, is_refused):
    report = run(f"net = nn.Linear(4, 4)\n{body}", outputs="[x]", x="f32[b, 4]")
    assert codes(report) == ["autograd"] * is_refused


def test_a_program_without_gradients_does_not_import_the_layer():
    code = "import shapecli, sys; shapecli.infer(sys.argv[1]); sys.exit('shapecli.autograd' in sys.modules)"
    for name, is_imported in (("gpt.yaml", False), ("train.yaml", True)):
        command = [sys.executable, "-c", code, ROOT / "samples/model" / name]
        assert subprocess.run(command, cwd=ROOT, check=False).returncode == is_imported


def test_inputs_and_contracts():
    report = run("out = w * 2", "grad: true", outputs=f"{{out: {LEAF}}}", w=LEAF)
    assert (report.ok, report.inputs["w"].requires_grad) == (True, True)
    assert codes(run("out = w.detach()", "grad: true", outputs=f"{{out: {LEAF}}}", w=LEAF)) == ["contract"]
    assert codes(run("out = w", w=LEAF.replace("f32", "i64"))) == ["invalid-program"]
    assert codes(run("out = w", "grad: often", w=LEAF)) == ["invalid-program"]


def test_inputs_that_share_storage_share_a_version():
    body = "out = w * x\ny.add_(1)\nout.sum().backward()"
    assert codes(run(body, w=LEAF, x="f32[n]", y="{dtype: f32, shape: [1], storage: x}")) == ["autograd"]


def test_gradients_add_no_guard_and_no_symbol():
    body = """
        q = nn.Linear(8, 8)(x).transpose(0, 1)
        scores = torch.einsum("sbd,tbd->bst", q, q) @ q.transpose(0, 1)
        kept = scores[scores > 0]
        scores[scores < 0] = 0
        out = kept.sum() + F.scaled_dot_product_attention(q[None], q[None], q[None]).sum()
    """
    plain, trained = (run(body + last, x="f32[b, s, 8]") for last in ("", "    out.backward()"))
    assert (trained.ok, trained.unchecked) == (True, ())
    assert (guards(trained), trained.symbols) == (guards(plain), plain.symbols)


def test_parameters_without_a_gradient(tmp_path):
    program = """
        inputs: {x: 'f32[b, 4]'}
        body: |
          layers = [nn.ModuleDict({"used": nn.Linear(4, 4), "spare": nn.LayerNorm(4)}) for _ in range(11)]
          net = nn.ModuleList(layers)
          frozen = nn.Linear(4, 4).requires_grad_(False)
          for layer in net:
              x = layer["used"](x)
          x.sum().backward()
          net.zero_grad()
    """
    path = write(tmp_path / "p.yaml", program)
    report = infer(path)
    assert report.without_gradient == tuple(
        f"net.{n}.spare.{own}" for n in range(11) for own in ("weight", "bias")
    )
    assert report_from_json(json.loads(json.dumps(report_to_json(report)))) == report
    assert "net.0.spare  weight, bias  and in 10 more of net.*.spare" in run_cli("infer", path).stdout
    assert run("out = nn.Linear(4, 4)(x)", "grad: true", x="f32[b, 4]").without_gradient is None


def test_a_module_without_a_name_goes_by_its_class():
    body = "out = nn.Sequential(nn.Linear(4, 4, bias=False))(x).detach() * w\nout.sum().backward()"
    assert run(body, x="f32[4]", w=LEAF).without_gradient == ("Sequential.0.weight",)


@pytest.mark.parametrize(
    "loss", ["torch.autograd.backward(unread)", "y = torch.zeros(())\ny.add_(unread)\ny.backward()"]
)
def test_a_loss_that_cannot_be_read_gives_no_false_error(loss):
    start = "import kernels\nnet = nn.Linear(4, 4)\nunread = kernels.loss"
    report = run(f"{start}\n{loss}\nout = net.weight.grad * 2", "grad: true", x="f32[b, 4]")
    assert (report.ok, str(report.outputs["out"]), report.without_gradient) == (True, "f32[4, 4]", None)
    assert report.unchecked


def test_a_gradient_passes_through_a_stub():
    body = "import fused\nnet = nn.Linear(4, 4)\nout = fused.norm(net(x))\nout.sum().backward()"
    report = run(body, 'stubs: {fused.norm: "lambda x: torch.empty_like(x)"}', x="f32[b, 4]")
    assert (report.ok, report.without_gradient) == (True, ())


@pytest.mark.parametrize(
    ("keys", "write", "expected"),
    [
        (["saves: y"], "y", ["autograd"]),
        (["saves: y"], "out", []),
        (["saves: result"], "out", ["autograd"]),
        (["saves: {x: y}"], "y", ["autograd"]),
        (["saves: {y: y}"], "y", []),
        (["composite: true"], "y", ["autograd"]),
        (["composite: return (x + y).exp()"], "y", []),
        (["composite: return (x + y).exp()"], "out", ["autograd"]),
        (["no_derivative: x"], "y", ["autograd"]),
        (["no_derivative: y"], "y", []),
        (["no_gradient: x"], "y", ["autograd"]),
        (["refuses_gradient: x"], "y", ["autograd"]),
        (["saves: nothing_of_that_name"], "y", ["invalid-opdef"]),
        (["saves: x +"], "y", ["invalid-opdef"]),
        (["saves: {z: y}"], "y", ["invalid-opdef"]),
        (["saves: y", "composite: true"], "y", ["invalid-opdef"]),
    ],
)
def test_the_keys_of_a_users_op(keys, write, expected):
    header = rule("mylib::scale(Tensor x, Tensor y) -> Tensor", "return x * y", *keys)
    body = f"out = torch.ops.mylib.scale(w, y)\n{write}.add_(1)\nout.sum().backward()"
    report = run(body, header, w=LEAF, y="f32[n]")
    assert (codes(report), report.unchecked) == (expected, ())


def test_a_users_op_without_keys_is_listed():
    header = rule("mylib::scale(Tensor x) -> Tensor", "return torch.empty_like(x)")
    report = run("out = torch.ops.mylib.scale(w)\nout.sum().backward()", header, w=LEAF)
    assert (report.ok, [entry.reason for entry in report.unchecked]) == (True, ["gradient"])


def test_a_batch_of_losses_is_no_scalar_even_though_the_batch_may_be_one():
    assert "one real number" in only_finding(run("out = w * 2\nout.backward()", w=LEAF)).message


def test_the_parts_of_a_grad_fn_are_unsupported():
    assert codes(run("out = (w * 2).grad_fn.next_functions", "grad: true", w=LEAF)) == ["unsupported"]


def test_following_the_parts_of_an_op_does_not_start_the_run_again():
    body = "y = nn.Linear(4, 4)(x).transpose(0, 1).reshape(s, b * 4); torch.einsum('ij,kj->ik', y, y)"
    text = f"grad: true\ninputs: {{x: 'f32[b, s, 4]'}}\nbody: {body}"
    analysis = run_program(load_program_text(Source("p.yaml", text), Files()))
    assert (analysis.findings, analysis.options.readings.firm) == ([], frozenset())


def test_a_function_whose_forward_fails_has_that_error_only():
    body = "class F(torch.autograd.Function):\n    forward = staticmethod(lambda ctx, t: t.view(t.shape, 3))"
    program = f"grad: true\ninputs: {{x: {LEAF}}}\nbody: |\n  {body}\n  F.apply(x)"
    assert codes(infer_text(program)) == ["invalid-argument"]


def test_three_like_factors_are_multiplied_from_the_left():
    body = """
        a, b, c = torch.ones(2, 2), *[torch.ones(2, 2, requires_grad=True) * 1 for _ in range(2)]
        out = torch.linalg.multi_dot([a, b, c])
        {}.mul_(2)
        out.sum().backward()
    """
    assert [codes(run_body(body.format(name), grad=True)) for name in "bc"] == [[], ["autograd"]]
