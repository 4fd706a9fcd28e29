"""`init --scan`."""

from pathlib import Path

import pytest

from shapecli.files import Files
from shapecli.program import Options
from shapecli.scan.models.one_file import calls_in
from shapecli.scan.models.scanning import Scan, project_in
from tests.support import run_cli, write

NET = """
import torch
from torch import nn

class Block(nn.Linear):
    def forward(self, x):
        return super().forward(x).relu()

class Net(nn.Module):
    def __init__(self, {parameters}):
        super().__init__()
        self.block = Block({width}, 2)

    def forward(self, x):
        return self.block(x)
"""
CONFIG = "from dataclasses import dataclass\n@dataclass\nclass NetConfig:\n    width: int = 7\n"


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def net(parameters="width", width="width", more=""):
    write(Path("net.py"), NET.format(parameters=parameters, width=width) + more)


def contents():
    return {str(path): path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("parameters", "more", "others", "expression"),
    [
        ("width=7", "", {}, "Net()"),
        ("width", "def small():\n  net = Net(7)\n  return net.eval()", {}, "small()"),
        ("width", "if __name__ == '__main__':\n  a, b = 3, 4\n  Net(a + b)", {}, "Net(width=3 + 4)"),
        (
            "width",
            "",
            {"tests/test_it.py": "from net import Net as N\ndef test(): N(width=7)"},
            "Net(width=7)",
        ),
        ("width", "", {"README.md": "```python\nNet(7)\n```"}, "Net(width=7)"),
        ("width", "", {"train": "#!/usr/bin/env python\nfrom net import Net\nNet(7)"}, "Net(width=7)"),
        ("width, dropout, n_layers", "", {}, "Net(width=width, dropout=0.1, n_layers=n_layers)"),
        ("width", "pair = 3, 7\na, b = pair\no.c = 1\nNet(b)", {}, "Net(width=(3, 7)[1])"),
        ("width", "def build(size): return Net(size * 7)\nbuild(1)", {}, "Net(width=1 * 7)"),
        (
            "width, rate=0.1",
            "",
            {"train.py": "import net\np.add_argument('--a-b', default=7)\nnet.Net(p.parse().a_b, load())"},
            "Net(width=7)",
        ),
        ("width", "Net(**settings['model'])", {"configs/a.yaml": "model: {width: 7}"}, "Net(width=7)"),
        ("width", "Net(cfg.net.width)", {"a.yaml": "width: 1\nnet: {width: 7}"}, "Net(width=7)"),
        ("width", "options = dict(width=7)\nNet(**options)", {}, "Net(width=7)"),
        ("width", "Net(load().shape[1])", {}, "Net(width=width)"),
        ("config", CONFIG, {}, "Net(config=NetConfig())"),
        ("config", "", {"a.toml": "day = 2020-01-01\n[net]\nwidth = 7"}, "Net(config=Namespace(width=7))"),
        ("config", "", {}, "Net(config=Namespace(width=width))"),
        ("config", "W = 7\np.add_argument('--width', default=W)", {}, "Net(config=Namespace(width=7))"),
        (
            "config",
            "p.add_argument('--width', default=ini['net']['units'])",
            {"a.ini": "[data]\nunits = 1\n[net]\nunits = 7", "broken.ini": "units"},
            "Net(config=Namespace(width=7))",
        ),
        (
            "config",
            "p.add_argument('--width', required=True)",
            {"README.md": "Run `python net.py --width 7 --fast`."},
            "Net(config=Namespace(width=7))",
        ),
        (
            "config",
            "p.add_argument('--width', required=True, choices=[7, 9])",
            {},
            "Net(config=Namespace(width=7))",
        ),
        (
            "width, depth=1",
            "Net(**settings['a'], **settings['b'])",
            {"a.yaml": "a: {width: 7}\nb: {depth: 2}"},
            "Net(width=7, depth=2)",
        ),
        (
            "width, bias",
            "p.add_argument('--bias', action='store_true', required=False)\nNet(7, p.parse().bias)",
            {},
            "Net(width=7, bias=False)",
        ),
        (
            "config",
            "p.add_argument('--width', required=True)",
            {"README.md": "Run `python net.py --name 1__2 --width 7 --fast`."},
            "Net(config=Namespace(width=7))",
        ),
        (
            "width, rate",
            "Net(**settings['a'])",
            {"a.yaml": "a: {tag: _1, width: 1_000, rate: 1.0E+2}"},
            "Net(width=1000, rate=100.0)",
        ),
        ("width", "def build(a, b): return Net(b)\nbuild(*pair, 3)\nbuild(1, 7)", {}, "Net(width=7)"),
        ("width, *more, depth", "Net(7, 1, 2, depth=3)", {}, "Net(7, 1, 2, depth=3)"),
        ("width, device", "Net(7, torch.device(name))", {}, "Net(width=7, device='cpu')"),
        (
            "width",
            "",
            {"a.yaml": "width: 1", "b.yaml": "model: {target: net.Net, params: {width: 7}}"},
            "Net(width=7)",
        ),
        ("config: 'NetConfig'", CONFIG, {}, "Net(config=NetConfig())"),
        ("config", "", {"v1.json": '{"width": 7, "epochs": 3}'}, "Net(config=Namespace(width=7))"),
    ],
)
def test_how_the_project_builds_it(parameters, more, others, expression):
    net(parameters, "config.width" if "config" in parameters else "width", more)
    for path, text in others.items():
        write(Path(path), text)
    (job,) = Scan(project_in(".", Files())).jobs
    assert (job.name, job.recipes[0].call.expression) == ("Net", expression)


@pytest.mark.parametrize(
    ("script", "line"),
    [
        (CONFIG + "c = NetConfig()\nc.width = 2 * 3\nNet(c)", "c.width = 2 * 3"),
        (CONFIG + "ALL = {'a': NetConfig()}\nc = ALL['a']\nc.width = 5\nNet(c)", "x: f32[batch, 5]"),
        (
            CONFIG.replace("7", "None")
            + "def main(data):\n  c = NetConfig()\n  c.width = len(data)\n  Net(c)",
            "x: f32[batch, width]",
        ),
        (
            "p.add_argument('--width', default='3,4')\nc = p.parse()\n"
            "c.width = sum([int(n) for n in c.width.split(',')])\nNet(c)",
            "x: f32[batch, 7]",
        ),
        (
            "p.add_argument('--width', default='3+4')\nc = p.parse()\n"
            "c.width = sum(map(lambda n: int(n), c.width.split('+')))\nNet(c)",
            "x: f32[batch, 7]",
        ),
    ],
)
def test_settings_that_a_script_changes(script, line):
    net("config", "config.width")
    write(Path("train.py"), f"from net import Net\n{script}")
    done = run_cli("init", "--scan")
    assert done.exit_code == 0, done.output
    assert line in Path("shapes/net.yaml").read_text()


def test_numbers_stand_in_for_what_the_project_never_gives():
    net()
    assert "on f32[batch, width]; its arguments are stand-ins" in run_cli("init", "--scan").output


def test_inputs_that_are_joined_take_the_models_own_sizes():
    net("state_dim, action_dim", "state_dim + action_dim")
    joined = "def forward(self, s, a):\n        return self.block(torch.cat([s, a], 1))"
    Path("net.py").write_text(Path("net.py").read_text().rpartition("def forward")[0] + joined)
    assert "on f32[batch, state_dim], f32[batch, action_dim]" in run_cli("init", "--scan").output


def test_infer_and_annotate_build_a_class_as_the_project_does():
    net()
    write(Path("train.py"), "from net import Net\nNet(7)")
    assert "worked out for Net(width=7)(x)" in run_cli("infer", "net.py:Net").output
    assert "# x: f32[batch, 7]" in run_cli("annotate", "net.py").output


def test_a_dict_of_settings_comes_from_the_file_for_that_model():
    net("options", "options['width']")
    write(Path("a.conf"), '{"width": 1}')
    write(Path("b.conf"), '{"model": {"kind": "net", "width": 7}}')
    assert "on f32[batch, 7]" in run_cli("init", "--scan").output


def test_a_part_that_the_settings_choose_is_a_model():
    net("width=7")
    write(Path("a.yaml"), "model: net.Net\npart: {of: net.Block}")
    assert [job.name for job in Scan(project_in(".", Files())).jobs] == ["Net"]
    write(Path("b.yaml"), "model: {_target_: net.Block}")
    assert [job.name for job in Scan(project_in(".", Files())).jobs] == ["Net", "Block"]


def test_a_model_that_is_told_of_a_gpu_is_built_on_one_device():
    net("device", "7", more="if __name__ == '__main__':\n  Net('cuda:3').to('cuda:3')")
    text = Path("net.py").read_text().replace("self.block(x)", "self.block(x.to(self.device))")
    Path("net.py").write_text(text.replace("self.block = ", "self.device = device; self.block = "))
    assert "Net(device='cpu') on f32[batch, 7]" in run_cli("init", "--scan").output


def test_a_missing_package_is_told_rather_than_defaults_that_build_nothing():
    net("config=None", "config[0] + absent.WIDTH", more="import absent\ndef main(): print(Net([1]))")
    output = run_cli("init", "--scan").output
    assert ("`absent.WIDTH`" in output, "--python" in output) == (True, True), output


def test_settings_within_settings():
    net("config", "config.model.width + config.extra")
    write(Path("a.yaml"), "extra: 1")
    write(Path("model/b.yaml"), "width: 6")
    assert "on f32[batch, 7]" in run_cli("init", "--scan").output


def test_settings_that_only_a_part_in_another_file_reads():
    write(Path("part.py"), NET.format(parameters="config", width="config.width").replace("Net", "Part"))
    net("config", "config.depth", more="from part import Part")
    Path("net.py").write_text(
        Path("net.py").read_text().replace("self.block = ", "self.block = Part(config); ")
    )
    write(Path("a.yaml"), "{depth: 1, width: 7, epochs: 3}")
    run_cli("init", "--scan")
    assert "Namespace(depth=1, width=7)" in Path("shapes/net.yaml").read_text()


@pytest.mark.parametrize(("argument", "status"), [("make().n", 0), ("-1", 1)])
def test_stand_ins_replace_what_cannot_be_read_but_hide_no_fault(argument, status):
    net(more=f"import absent\ndef make(): return absent.make()\ndef main(): print(Net({argument}))")
    done = run_cli("init", "--scan")
    assert (done.exit_code, "are stand-ins" in done.output) == (status, not status), done.output


@pytest.mark.parametrize("command", [("infer", "net.py:Net"), ("annotate", "net.py")])
def test_defaults_give_way_to_the_projects_call_only_for_a_missing_file(command):
    write(Path("train.py"), "from net import Net\nNet(False)")
    net("is_trained=True", "exit() if is_trained and not os.path.exists('w.pt') else 7", more="import os")
    assert "Net(is_trained=False)(x)" in run_cli(*command).output
    net("is_trained=True", "-1 if is_trained else 7")
    assert run_cli(*command).exit_code == 1


def test_a_long_call_is_wrapped():
    keywords = ", ".join(f"option_{n}='a, b=c'" for n in range(12))
    net("width, **options", more=f"if __name__ == '__main__':\n  Net(7, {keywords})")
    run_cli("init", "--scan")
    text = Path("shapes/net.yaml").read_text()
    assert (text.count("'a, b=c'"), max(map(len, text.splitlines())) < 110) == (12, True)


def test_programs_pass_and_catch_a_change():
    net(more="if __name__ == '__main__':\n  Net(7)(torch.randn(2, 5, 7))")
    assert "init --scan" in run_cli("check").output
    assert run_cli("init", "--scan").exit_code == 0
    text = Path("shapes/net.yaml").read_text()
    for line in (
        "target: eager",
        "grad: true",
        "x: f32[batch, seq, 7]",
        "out: f32[batch, seq, 2]",
        "guards: []",
    ):
        assert line in text
    assert run_cli("check", "--strict").output == "Checked 1 program: no findings.\n"
    Path("net.py").write_text(Path("net.py").read_text().replace("width, 2", "width, 3"))
    assert "error[contract]" in run_cli("check").output


def test_nothing_is_overwritten_and_a_second_scan_changes_nothing():
    net("width=7", more="class Other(nn.Module):\n  def forward(self, x): return x")
    write(Path("shapes/other.yaml"), "mine")
    run_cli("init", "--scan", "--hook", "https://example.invalid/shapecli")
    first = contents()
    assert (first["shapes/other.yaml"], len(first)) == (b"mine", 4)
    again = run_cli("init", "--scan", "--hook", "https://example.invalid/shapecli")
    assert (again.exit_code, contents()) == (0, first)


@pytest.mark.parametrize(
    ("parameters", "width", "told"),
    [("width, other", "width", "no value was found for `width`, `other`"), ("", "-1", "net.py:11: ")],
)
def test_a_model_without_a_program_is_listed_with_the_reason(parameters, width, told):
    net(parameters, width)
    done = run_cli("init", "--scan")
    assert (done.exit_code, told in done.output, list(contents())) == (1, True, ["net.py"]), done.output


def test_the_projects_own_call_is_not_passed_over_if_it_fails():
    net(more="if __name__ == '__main__':\n  net = Net(7)\n  x = torch.zeros(2, 8)\n  net(x)")
    assert "but the call at net.py:18 fails" in run_cli("init", "--scan").output


def test_another_folder_with_files_that_cannot_be_read():
    write(Path("work/src/pkg/__init__.py"), "")
    write(Path("work/src/pkg/net.py"), NET.format(parameters="width=7", width="width"))
    write(Path("work/old.py"), "print 'no'")
    Path("work/data.json").write_bytes(b"\xff\0")
    assert run_cli("init", "--scan", "work").exit_code == 0
    assert run_cli("check", "work/shapes/net.yaml").exit_code == 0


def test_a_package_whose_files_import_each_other_by_their_bare_names():
    write(Path("core/__init__.py"), "")
    write(Path("core/sizes.py"), "WIDTH = 7")
    write(Path("core/net.py"), "import sizes" + NET.format(parameters="", width="sizes.WIDTH"))
    assert "Net() on f32[batch, 7]" in run_cli("init", "--scan").output


@pytest.mark.parametrize("cores", [1, 2])
def test_the_budget_ends_every_scan_at_the_same_model(monkeypatch, cores):
    monkeypatch.setattr("shapecli.scan.models.scanning._WORK_PER_SCAN", 700_000)
    monkeypatch.setattr("shapecli.workers._cores", lambda: cores)
    net("width=7")
    model = "class {}(nn.Module):\n  def forward(self, x):\n    for _ in [0] * {}: x = x + 1\n    return x\n"
    turns = {"Slow": 1500, "Quick": 1, "Late": 1, "Last": 1}
    write(Path("others.py"), "from torch import nn\n" + "".join(map(model.format, turns, turns.values())))
    for _ in range(2):
        told = "3 models: Slow (others.py:2), Late (others.py:10), Last (others.py:14)"
        assert told in run_cli("init", "--scan").output
        assert sorted(path.stem for path in Path("shapes").iterdir()) == ["net", "quick"]


@pytest.mark.parametrize(("argument", "stems"), [("--all", ["net", "other"]), ("other.py", ["other"])])
def test_what_was_left_out_can_be_asked_for(monkeypatch, argument, stems):
    monkeypatch.setattr("shapecli.scan.models.scanning._WORK_PER_SCAN", 1)
    monkeypatch.setattr("shapecli.cli.scan.MOST_TEXT", 1)
    net("width=7")
    write(Path("other.py"), "import torch\nclass Other(torch.nn.Module):\n  def forward(self, x): return x")
    done = run_cli("init", "--scan")
    assert "1 file (other.py)" in done.output
    assert (done.exit_code, "1 model: Net (net.py:8)" in done.output) == (1, True)
    assert run_cli("init", "--scan", argument).exit_code == 0
    assert sorted(path.stem for path in Path("shapes").iterdir()) == stems


def test_the_model_that_a_project_is_called_after_comes_first():
    write(Path("Tiny-pytorch/net.py"), NET.format(parameters="width=7", width="width"))
    write(
        Path("Tiny-pytorch/tiny.py"),
        "import torch\nclass M(torch.nn.Module):\n  def forward(self, x): return x",
    )
    assert [job.name for job in Scan(project_in("Tiny-pytorch", Files())).jobs] == ["M", "Net"]


def test_a_base_that_is_built_itself_is_a_model_and_a_loss_is_not():
    more = "class Wide(Net): pass\nclass NetLoss(nn.Module):\n  def forward(self, x): return x\n"
    net("width=7", more=more)
    assert [job.name for job in Scan(project_in(".", Files())).jobs] == ["Wide"]
    write(Path("README.md"), "```sh\npip install .\n```\nThen:\n```python\nNet()\n```")
    assert [job.name for job in Scan(project_in(".", Files())).jobs] == ["Net", "Wide"]


def test_the_calls_of_one_file():
    net("width=7")
    (call,) = calls_in("net.py", Options(), Files())
    assert (call.as_python(), call.inputs) == ("Net()(x)", {"x": "f32[batch, 7]"})


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        (["--scan", "absent"], "no folder"),
        (["--all"], "go with --scan"),
        (["--rev", "v1"], "goes with --hook"),
        (["--scan"], "is in the way"),
    ],
)
def test_a_bad_call(arguments, told):
    write(Path("shapes"), "")
    done = run_cli("init", *arguments)
    assert (done.exit_code, told in done.output) == (2, True)


@pytest.mark.parametrize(
    ("between", "is_called"),
    [("net = nn.Linear(8, 1)", False), ("net = net.eval()\nnet = wrap(net)", True), ("if x: net = 1", True)],
)
def test_a_call_counts_for_the_model_that_its_variable_then_holds(between, is_called):
    net()
    write(Path("run.py"), f"from net import *\nnet = Net(7)\n{between}\nnet(torch.zeros(2, 8))")
    (job,) = Scan(project_in(".", Files())).jobs
    assert (job.recipes[0].example is not None) == is_called


def scanned(stem="net"):
    """What the scan says, and the program, which passes."""
    output = run_cli("init", "--scan").output
    assert run_cli("check", "--strict", f"shapes/{stem}.yaml").exit_code == 0, output
    return output, Path(f"shapes/{stem}.yaml").read_text()


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.json", '{"url": "a://b", // no more\n "model": {"width": 7}}'),
        ("a.yaml", "---\nrate: 1\n---\nmodel: {width: 7}"),
        ("a.yaml", "size: 7\nsame: ${size}\nmodel:\n  width: ${same}"),
        ("a.cfg", "[model]\nwidth = 7"),
        ("config.py", "model = dict(width=7)"),
        ("config.py", "def get():\n  c = ConfigDict()\n  c.model = ConfigDict()\n  c.model.width = 7"),
        ("run.py", "flags.DEFINE_integer('width', 7, '')"),
        ("run.py", "@click.option('--width', default=7)\ndef main(width): pass"),
    ],
)
def test_kinds_of_settings(path, text):
    net("config", "config.width")
    write(Path(path), text)
    assert "x: f32[batch, 7]" in scanned()[1]


def test_a_setting_that_is_left_open_gets_a_stand_in():
    net("width, depth")
    write(Path("a.yaml"), "size: ???\nmodel:\n  width: ${size}\n  depth: 3")
    assert "Net(width=width, depth=3)" in scanned()[1]


def test_a_table_in_a_variable_is_looked_up_by_its_whole_path():
    net()
    write(Path("a.yaml"), "model: {rate: 1}")
    write(Path("b.yaml"), "loss: {net: {width: 1}}\nmodel: {net: {width: 7}}")
    write(
        Path("run.py"), "from net import Net\ndef main(c):\n  m = c['model']\n  print(Net(m['net']['width']))"
    )
    assert "Net(width=7)" in scanned()[1]


@pytest.mark.parametrize(
    ("default", "width"), [("'[3, 7]'", "eval(a.w)[1]"), ("'True'", "6 + str2bool(a.w)")]
)
def test_a_setting_that_the_script_parses(default, width):
    net()
    write(Path("run.py"), f"from net import Net\np.add_argument('--w', default={default})\nNet({width})")
    assert "x: f32[batch, 7]" in scanned()[1]


def test_the_table_that_names_a_class_gives_its_optional_arguments_too():
    net("width=None")
    write(Path("a.yaml"), "other: {width: 1}\nmodel: {target: net.Net, params: {width: 7}}")
    assert "Net(width=7)" in scanned()[1]


def test_options_come_from_a_command_where_their_defaults_fail():
    net("args", "args.width")
    write(Path("run.py"), "p.add_argument('--width', default=-3)")
    write(Path("train.sh"), "python other.py --width 1 --rate 1\nw=7\npython run.py \\\n  --width $w\n")
    assert "Namespace(width=7)" in scanned()[1]


def test_a_fault_of_the_defaults_is_told_beside_the_way_that_passes():
    net("args", "7", more="        self.block(torch.ones(self.n))")
    text = Path("net.py").read_text().replace("Block(7, 2)", "Block(7, 2); self.n = args.width")
    write(Path("net.py"), text.replace("return self.block(x)", "x = self.block(x)") + "\n        return x")
    write(Path("run.py"), "p.add_argument('--width', default=5)")
    write(Path("train.sh"), "python run.py --width 7")
    output, text = scanned()
    assert ("Namespace(width=7)" in text, " fails at net.py:" in output) == (True, True)


@pytest.mark.parametrize(("test", "shown"), [("flag", "False"), ("flag == 'sum'", "'sum'")])
def test_a_constant_that_chooses_a_path_is_told(test, shown):
    forward = f"def forward(self, x, flag): return x.sum() if {test} else x"
    write(Path("net.py"), f"from torch import nn\nclass Net(nn.Module):\n    {forward}")
    assert f"only the call (x, {shown}) is covered" in scanned()[0]
    net("width=7")
    Path("shapes/net.yaml").unlink()
    assert "is covered" not in scanned()[0]


def test_a_placeholder_gives_way_to_a_stand_in_and_the_scan_says_so():
    net("config", "config.width")
    script = "class Config:\n  def __init__(self): self.width = -1\n"
    script += "def main(data):\n  config = Config()\n  model = Net(config)\n  config.width = len(data)"
    write(Path("run.py"), f"from net import Net\n{script}")
    output, text = scanned()
    assert "its arguments are stand-ins; with the project's it fails at net.py:11" in output
    assert "x: f32[batch, width]" in text


@pytest.mark.parametrize(
    ("parameters", "width", "call", "named"),
    [
        ("dropout", "7", "Net(dropout=0.1)", "dropout"),
        ("dropout, /", "7", "Net(0.1)", "dropout"),
        ("c", r"7 if c['a\nb'] is None else 1", r"Net(c={'a\nb': None})", r"'a\nb'"),
        ("agent_id", "[7, 8][agent_id]", "Net(agent_id=0)", "agent_id"),
        ("extra", "7 if extra is None else extra.n.m()", "Net(extra=None)", "extra"),
        ("kind", "7 if kind == 'wide' else 1", "Net(kind='wide')", "kind"),
    ],
)
def test_a_program_names_the_constants_that_stand_in(parameters, width, call, named):
    net(parameters, width)
    text = scanned()[1]
    assert (call in text, f"does not give: {named}.\nbody:" in text) == (True, True), text


@pytest.mark.parametrize(
    ("parameters", "width", "call"),
    [
        ("w", "nn.Embedding.from_pretrained(w).embedding_dim", "Net(w=torch.rand(w_rows, w_columns))"),
        ("adj", "torch.from_numpy(adj).shape[0]", "Net(adj=torch.rand(adj_size, adj_size).numpy())"),
        ("shape", "first(shape)", "Net(shape=[shape_0, shape_1])"),
    ],
)
def test_data_that_stands_in(parameters, width, call):
    net(parameters, width, more="def first(pair):\n  assert len(pair) == 2\n  return pair[0]")
    assert call in scanned()[1]


def test_the_parts_of_a_model_that_fails_get_programs_once():
    part = "class Part(nn.Module):\n  def forward(self, x): return x\n"
    net("", "-1 if Part() else 1", more=part)
    output, _ = scanned("part")
    assert ("; a part of Net" in output, "no program for Net" in output) == (True, True)
    first = contents()
    assert ("Wrote 0 programs" in run_cli("init", "--scan").output, contents()) == (True, first)


def test_a_model_that_wants_a_gpu_gets_no_scalar_that_happens_to_mix_with_one():
    net("width=7")
    forward = (
        "def forward(self, x, t):\n        return self.block(x + (t * torch.ones(7).cuda()).sum(1, True))"
    )
    Path("net.py").write_text(Path("net.py").read_text().rpartition("def forward")[0] + forward)
    assert "Net().cuda() on f32[batch, " in scanned()[0]


def test_weights_are_not_downloaded():
    net("pretrained=True", "absent.download() if pretrained else 7", more="import absent")
    assert "Net(pretrained=False)" in scanned()[1]


def test_a_list_that_is_filled_later_is_not_taken_for_empty():
    net()
    write(Path("run.py"), "from net import Net\nsizes = []\nsizes.append(read())\nNet(sizes[0])")
    assert "Net(width=width)" in scanned()[1]


def test_a_setting_that_is_searched_for_a_word_stays_text():
    net("args", "7 if 'wide' in args.kind else 1")
    write(Path("a.yaml"), "kind: very_wide")
    assert "x: f32[batch, 7]" in scanned()[1]


def test_a_command_gives_no_value_to_an_option_with_a_parser_of_its_own():
    net("sizes=(7,)", "sizes[0]")
    script = "from net import Net\np.add_argument('--sizes', type=ints)\nNet(args.sizes)(torch.randn(1, 7))"
    write(Path("run.py"), script)
    write(Path("README.md"), "python run.py --sizes 8\n")
    assert Scan(project_in(".", Files())).jobs[0].recipes[0].call.expression == "Net()"


def test_a_method_is_not_taken_for_the_setting_of_the_same_name():
    net()
    write(Path("a.yaml"), "size: 3")
    write(Path("run.py"), "from net import Net\ndef main(words): print(Net(words.size()))")
    assert Scan(project_in(".", Files())).jobs[0].recipes[0].call.expression == "Net(width=width)"


def test_a_table_may_ask_for_a_gpu():
    net("config", "config['width']")
    table = "{'cuda': torch.cuda.is_available(), 'width': 3 + len('four')}"
    write(Path("run.py"), f"import torch\nfrom net import Net\nNet({table})")
    assert "x: f32[batch, 7]" in scanned()[1]


def test_condas_channels_are_no_setting():
    net("channels", "channels")
    write(Path("environment.yml"), "channels: [pytorch]\ndependencies: [numpy]")
    assert "Net(channels=channels)" in scanned()[1]


@pytest.mark.parametrize(("default", "width"), [("(1 + 2) * 2", "42 // a.n"), ("[7] * 2", "a.n[1]")])
def test_a_setting_stays_one_value_within_an_expression(default, width):
    net()
    write(Path("run.py"), f"from net import Net\np.add_argument('--n', default={default})\nNet({width})")
    assert "x: f32[batch, 7]" in scanned()[1]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.json", '{"n": 3}'),
        ("a.json", '{"n": ' + "[" * 300 + "]" * 300 + "}"),
        ("a.py", "n = " + " + ".join(["1"] * 2000)),
    ],
    ids=["number", "deep list", "long sum"],
)
def test_an_odd_setting_does_not_end_the_scan(path, text):
    net("width=7")
    write(Path(path), text)
    write(Path("run.py"), "from net import Net\nNet()(c.n.split(','))")
    assert "x: f32[batch, 7]" in scanned()[1]


@pytest.mark.parametrize(
    "other", ["$ git clone --depth 1 url", "usage: run.py --depth DEPTH", "Give --depth for more layers."]
)
def test_what_only_looks_like_a_command_gives_no_value(other):
    net("args", "args.depth")
    write(Path("run.py"), "p.add_argument('--depth', type=int, required=True)")
    write(Path("README.md"), f"{other}\n\npython run.py --depth 7\n")
    (job,) = Scan(project_in(".", Files())).jobs
    assert job.recipes[0].call.expression == "Net(args=Namespace(depth=7))"


def test_a_switch_does_not_take_the_word_after_it():
    net("args", "7 if args.wide == True else -1")
    write(Path("run.py"), "p.add_argument('--wide', action='store_false')")
    write(Path("README.md"), "python run.py --wide data\n")
    (job,) = Scan(project_in(".", Files())).jobs
    assert [recipe.call.expression for recipe in job.recipes] == ["Net(args=Namespace(wide=True))"]


def test_an_option_is_named_after_its_first_long_flag():
    net()
    write(Path("run.py"), "from net import Net\np.add_argument('-w', '--w', '--wide', default=7)\nNet(a.w)")
    assert "Net(width=7)" in scanned()[1]


def test_parts_of_one_name_get_the_same_programs_however_they_are_scanned():
    net("", "-1 if Part() else 1", more="class Part(nn.Module):\n  def forward(self, x): return x\n")
    write(Path("other.py"), Path("net.py").read_text())
    for path in ("net.py", "other.py"):
        assert "a part of Net" in run_cli("init", "--scan", path).output
    first = contents()
    assert ("Wrote 0 programs" in run_cli("init", "--scan").output, contents()) == (True, first)


def test_programs_do_not_crowd_out_settings():
    net("config", "config.width")
    for number in range(300):
        write(Path(f"shapes/p{number}.yaml"), "body: out = 1\n")
    write(Path("z/a.yaml"), "width: 7")
    assert "x: f32[batch, 7]" in scanned()[1]


def test_only_positional_parameters_are_passed_by_position():
    net("a, /, b, c", "a + b + c", more="Net(1, c=2, b=4)")
    assert "Net(1, c=2, b=4)" in scanned()[1]


def test_a_symbol_that_gives_way_is_replaced_in_no_import_or_string():
    text = NET.format(parameters="width, out_dim, title", width="width")
    text = text.replace("2)", "2)\n        self.other = Block(out_dim, 2)")
    text = text.replace("self.block(x)", "self.block(x) + self.other(x)")
    write(Path("out_dim.py"), f"{text}def main(data): print(Net(data.a(), data.b(), 'an out_dim b'))")
    assert "Net(width=width, out_dim=width, title='an out_dim b')" in scanned()[1]


def test_a_configuration_whose_class_is_tested():
    net("config", "config.width if isinstance(config, NetConfig) else -1", more=CONFIG)
    assert "Net(config=NetConfig())" in scanned()[1]


@pytest.mark.parametrize(
    ("parameters", "width", "script"),
    [
        ("c", "c.m.n", "m = Namespace()\nm.n = 7\nc = Namespace(m=m)\nc.z = 1\nNet(c)"),
        ("n, **others", "n", "Net(**{'n': 7, 'lambda': 1})"),
        ("c", "c.n + c['self']", "settings = {'n': 6, 'self': 1}"),
    ],
    ids=["an object within another", "a keyword as a key", "self as a key"],
)
def test_the_program_is_valid_python(parameters, width, script):
    net(parameters, width)
    write(Path("run.py"), f"from argparse import Namespace\nfrom net import Net\n{script}")
    assert "x: f32[batch, 7]" in scanned()[1]
