"""What cannot be read is either needed, and then `unsupported`, or listed in `unchecked`, or harmless."""

import textwrap

import pytest

import shapecli
from tests.support import codes, write

HEAD = "import json, os, torch, vendor\nfrom torch import nn\n"
PROGRAM = "inputs: {x: 'f32[n, 8]'}\nbody: |\n  from net import f\n  y = f(x)\noutputs: [y]\n"


@pytest.fixture
def report_of(tmp_path):
    def run(body, top=""):
        function = "def f(x):\n" + textwrap.indent(body, "    ") + "\n    return x\n"
        write(tmp_path / "net.py", f"{HEAD}{top}\n{function}")
        return shapecli.infer(str(write(tmp_path / "p.yaml", PROGRAM)))

    return run


def listed(report):
    assert report.ok, [str(diagnostic) for diagnostic in report.diagnostics]
    return [(entry.reason, entry.place.source.strip()) for entry in report.unchecked]


@pytest.mark.parametrize(
    ("before", "line", "reason"),
    [
        ("", "vendor.squeeze(x)", "unread-call"),
        ("", "vendor.fuse(layers=[x])", "unread-call"),
        ("", "vendor.call(x, **vendor.options)", "unread-call"),
        ("m = nn.Linear(8, 2)", "vendor.quantise(m)", "unread-call"),
        ("m = nn.Linear(8, 2)", "m.apply(vendor.init)", "unread-call"),
        ("m = nn.Linear(8, 2)", "vendor.shard(m.parameters())", "unread-call"),
        ("table = {'a': x}", "vendor.shard(table.values())", "unread-call"),
        ("", "vendor.shard({x})", "unread-call"),
        ("", "vendor.shard([[[[x]]]])", "unread-call"),
        ("import net", "vendor.configure(net)", "unread-call"),
        ("from unittest import mock", "with mock.patch('net.f'): pass", "unread-call"),
        ("sizes = [1]", "vendor.grow(sizes)", "unread-call"),
        ("", "vendor.later(lambda: x.t_())", "unread-call"),
        ("", "vendor.apply_fused_kernels('all')", "unread-call"),
        ("import contextlib", "with contextlib.suppress(OSError): open('file')", "unread-call"),
        ("", "with vendor.amp(): pass", "unread-call"),
        (
            "from contextlib import ExitStack",
            "with ExitStack() as s: s.enter_context(vendor.amp())",
            "unread-call",
        ),
        ("", "try: open('file')\nexcept OSError: x = x[0]", "unread-file"),
        ("m = nn.Linear(8, 2)", "m.weight.data = vendor.weights", "unread-value"),
        ("m = nn.Linear(8, 2)", "m.weight.requires_grad = vendor.flag", "unread-value"),
        ("m = nn.Linear(8, 2)", "m.to(vendor.dtype)", "unread-value"),
        ("m = nn.Linear(8, 2)", "m.type(vendor.dtype)", "unread-value"),
        ("m = nn.Linear(8, 2)", "m.head = vendor.Head()", "unread-value"),
        ("", "with torch.autocast('cpu', enabled=os.environ.get('AMP')): pass", "unread-value"),
        ("", "torch.is_tensor(vendor.thing)", "unread-value"),
        ("", "x.set_(vendor.thing)", "unread-value"),
        ("", "torch.mm(x, vendor.weights)", "unread-value"),
        ("a, b = [], []", "(a if vendor.flag else b).append(1)", "unread-value"),
        ("table = {'a': []}", "table.get(vendor.key).append(1)", "unread-value"),
        ("rows = [[1], [2]]", "rows[vendor.at][0] = 3", "unread-value"),
    ],
)
def test_what_is_taken_on_trust_is_listed_at_its_line(report_of, before, line, reason):
    assert listed(report_of(f"{before}\n{line}")) == [(reason, line.partition("\n")[0])]


@pytest.mark.parametrize(
    "body",
    [
        "vendor.log.info('%s', x)",
        "vendor.get_logger().log(10, x)",
        "import wandb; wandb.log({'loss': x})",
        "vendor.count(3, 'text', [1, 2], x.shape, x.dtype)",
        "table = {'a': x}; vendor.count(table.keys(), {1, 2}, range(3), len)",
        "sizes = [1]; json.dumps(sizes)",
        "torch.testing.assert_close(x, x)",
        "with open('file') as file: pass",
        "with torch.profiler.profile(): pass",
        "try: vendor.check(1)\nexcept ValueError as error: raise RuntimeError from error",
        "m = nn.Linear(8, 2); m.logger = vendor.get_logger()",
        "@vendor.fused\ndef never_called(): pass",
        "class NeverUsed(vendor.Base): pass",
        "@torch._dynamo.optimize()\ndef g(x): return x\nx = g(x)",
    ],
)
def test_what_is_harmless_is_not(report_of, body):
    assert listed(report_of(body)) == []


@pytest.mark.parametrize(
    ("top", "body", "reason"),
    [
        ("@vendor.fused\ndef g(x): return x", "g(x); g(x)", "unread-decorator"),
        ("@vendor.config\nclass C: width = 3", "C.width", "unread-decorator"),
        ("class M(vendor.Base): pass\nclass N(M): pass", "hasattr(N(), 'scale')", "unread-base"),
        ("load()", "", "skipped-statement"),
        ("if vendor.flag: load()", "", "skipped-statement"),
        ("if vendor.flag: torch.set_default_dtype(torch.float64)", "", "skipped-statement"),
        ("CFG['model'].update(json.load(open('a')))", "", "skipped-statement"),
        ("for key in vendor.keys: CFG[key] = 1", "", "skipped-statement"),
        ("if vendor.flag: MODEL.half()", "", "skipped-statement"),
        ("if vendor.flag: nn.Linear.extra = 1", "", "skipped-statement"),
        ("from vendor import *", "", "unread-call"),
    ],
)
def test_the_top_of_a_file(report_of, top, body, reason):
    start = "CFG, MODEL = {'model': {}}, nn.ReLU()\ndef load():\n    CFG.update(json.load(open('a')))\n"
    assert listed(report_of(body, start + top)) == [(reason, top.partition("\n")[0])]


def test_a_skipped_statement_that_only_binds_names_is_not_listed(report_of):
    top = "if vendor.flag:\n    import other\n    WIDTH = int(vendor.width)\n    print(WIDTH)"
    assert listed(report_of("", top)) == []


@pytest.mark.parametrize(
    "body",
    [
        "m = nn.Sequential(nn.Linear(8, 2)); m.head = vendor.Head(); x = m(x)",
        "@torch.autograd.forward_ad.make_dual\ndef g(x): return x\nx = g(x)",
        "sizes = [1]\nif vendor.flag: print(sizes.pop())",
        "torch.set_default_device(vendor.device); x = torch.zeros(2)",
    ],
)
def test_what_would_change_the_result_is_unsupported(report_of, body):
    assert codes(report_of(body)) == ["unsupported"]


def test_a_branch_on_data_that_prints_but_also_writes_is_not_skipped(report_of):
    assert codes(report_of("if x.sum() > 0: print(x.unsqueeze_(0))")) == ["data-dependent"]


@pytest.mark.parametrize(
    ("before", "line", "reason"),
    [
        ("", "max(torch.nonzero(x).shape[0], 2.5)", "number-type"),
        ("", "table = {f'rows{x.shape[0]}': 1}", "size-text"),
        ("g = torch.jit.trace(lambda t: t + 1, x)", "g(x)", "traced"),
        ("class M(nn.ReLU): _load_from_state_dict = print", "M().load_state_dict({})", "state-hooks"),
        ("import contextlib", "with contextlib.suppress(TypeError): x['a']", "exception-class"),
    ],
)
def test_what_is_assumed_of_code_that_is_read(report_of, before, line, reason):
    assert listed(report_of(f"{before}\n{line}")) == [(reason, line)]


@pytest.mark.parametrize(
    "body",
    [
        "x = torch.jit.trace(lambda t: t + 1 if t.ndim == 1 else t * 2, x[0])(x)",
        "with torch.overrides.TorchFunctionMode(): x = x + 1",
        "try: x['a']\nexcept TypeError: pass",
    ],
)
def test_what_cannot_be_followed_is_unsupported(report_of, body):
    assert codes(report_of(body)) == ["unsupported"]


def test_an_exit_counts_as_a_raise(report_of):
    needed = "import sys\ntry: import absent\nexcept ImportError: sys.exit('install it')"
    report = report_of("if x.shape[0] > 64:\n    print('too many')\n    sys.exit(1)", needed)
    assert (listed(report), [guard.expr for guard in report.guards]) == ([], ["n <= 64"])


def test_a_suspended_generator_catches_nothing_for_its_caller(report_of):
    top = "def rows():\n    try: yield 1\n    except Exception: pass"
    body = "next(rows())\nif x.sum() > 0: raise ValueError"
    assert listed(report_of(body, top)) == []


@pytest.mark.parametrize(
    "body",
    [
        "m = nn.Module(); m.norm = vendor.Norm(8)",
        "m = nn.ModuleList([vendor.Norm(8)]); m[0](x); list(m.parameters())",
    ],
)
def test_the_entry_for_an_unread_layer_says_what_is_lost(report_of, body):
    entry = report_of(body).unchecked[-1]
    assert entry.message.endswith("if it is one, `parameters()`, `modules()` and the like miss it")


@pytest.mark.parametrize(
    ("body", "need"),
    [("torch.set_default_dtype(vendor.kind)", "this call"), ("if vendor.kind: x = x[0]", "a branch")],
)
def test_only_a_branch_that_the_user_wrote_is_called_one(report_of, body, need):
    (found,) = report_of(body).diagnostics
    assert found.message.startswith(f"{need} depends on `vendor.kind")
