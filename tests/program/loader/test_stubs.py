"""Stubs and `path` from the settings and the command line, and the stubs that findings suggest."""

import json
import re
import shlex

import pytest

from shapecli import infer
from tests.support import holds, run_cli, shapes, write

PROGRAM = "body: |\n  import absent.sizes\n  out = torch.zeros(absent.sizes.WIDTH)\noutputs: [out]\n"
MODEL = ("model.py:run", "--input", "f32[b, 4]", "--format", "json")


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "sub/p.yaml", PROGRAM)
    write(tmp_path / "model.py", "from absent import fused\ndef run(x):\n    return fused(x, eps=1).T")


def settle(tmp_path, table):
    write(tmp_path / "pyproject.toml", f"[tool.shapecli]\n{table}\n")


@pytest.mark.parametrize(
    "table",
    [
        'stubs = {"absent.sizes.WIDTH" = "1 + 2"}',
        "stubs.absent.sizes.WIDTH = 3",
        '[tool.shapecli.stubs]\n"absent.sizes.WIDTH" = """\n  3\n"""',
    ],
)
def test_the_settings_give_stubs(tmp_path, table):
    settle(tmp_path, table)
    assert shapes(infer("sub/p.yaml")) == {"out": "f32[3]"}


def test_the_nearer_stub_wins(tmp_path):
    settle(tmp_path, 'stubs."absent.sizes.WIDTH" = "1"')
    write(tmp_path / "own.yaml", PROGRAM + "stubs: {absent.sizes.WIDTH: 2}")
    assert shapes(infer("own.yaml")) == {"out": "f32[2]"}
    assert shapes(infer("own.yaml", stubs={"absent.sizes.WIDTH": "3"})) == {"out": "f32[3]"}


def test_the_settings_folders_come_after_the_programs_own(tmp_path):
    settle(tmp_path, 'path = ["src"]')
    write(tmp_path / "src/absent/sizes.py", "WIDTH = 5")
    assert shapes(infer("sub/p.yaml")) == {"out": "f32[5]"}
    write(tmp_path / "sub/absent/sizes.py", "WIDTH = 6")
    assert shapes(infer("sub/p.yaml")) == {"out": "f32[6]"}


@pytest.mark.parametrize(
    ("table", "says"),
    [
        ('path = ["nowhere"]', "no folder nowhere"),
        ('stubs = ["a"]', "must be a table"),
        ('stubs."a.b" = [1]', "string of Python"),
        ('stubs."a-b" = "1"', "not a dotted Python name"),
        ('stubs."a.b" = "x = 1"', "one Python expression"),
        ('stubs."a.b" = "lambda x"', "syntax error"),
    ],
)
def test_bad_settings_are_placed(tmp_path, table, says):
    settle(tmp_path, f"strict = true\n{table}")
    (found,) = infer("sub/p.yaml").diagnostics
    assert (found.code, found.place.file, found.place.line) == ("invalid-program", "pyproject.toml", 3)
    assert says in found.message


def test_check_does_not_reuse_the_result_of_another_stub():
    stubs = [("--stub", f"absent.sizes.WIDTH={width}") for width in (3, -1, 3)]
    assert [run_cli("check", *stub).exit_code for stub in [*stubs, ()]] == [0, 1, 0, 1]


@pytest.mark.parametrize("stubs", [["a.b"], ["a.b="], ["a b=1"], ["a=1", "a=2"], ["a=1 +"], ["a=b=1"]])
def test_a_bad_option_is_refused(stubs):
    assert run_cli("infer", "sub/p.yaml", *(f"--stub={stub}" for stub in stubs)).exit_code == 2


def test_a_suggested_option_names_its_hole_until_that_is_filled():
    def finding(*options):
        return json.loads(run_cli("infer", *MODEL, *options).stdout)["diagnostics"][0]

    option, filling = re.search(r"(--stub '.*'), .* such as (.*)", finding()["fix"]).groups()
    assert "still has its hole, <result>" in finding(*shlex.split(option))["message"]
    filled = shlex.split(option.replace("<result>", filling))
    assert run_cli("infer", *MODEL, *filled, "-o", "saved.yaml").exit_code == 0
    assert shapes(infer("saved.yaml")) == {"out": "f32[4, b]"}


@pytest.mark.parametrize(
    ("use", "filling"),
    [
        ("absent.WIDTH + 1", "2"),
        ("absent.TABLE['a']", "dict(a=3)"),
        ("absent.make(1).shape[0]", "torch.zeros(3)"),
        ("torch.add(torch.zeros(1), absent.BIAS).shape[0]", "torch.zeros(3)"),
        ("int(input())", "3"),
        ("numpy.busday_count('2020-01', '2020-02')", "3"),
        ("torch.Generator().seed()", "3"),
    ],
)
def test_a_suggested_stub_works_once_its_hole_is_filled(tmp_path, use, filling):
    write(tmp_path / "model.py", f"import absent, numpy, torch\ndef run(): return torch.zeros({use})")
    path = write(tmp_path / "p.yaml", "body: |\n  import model\n  out = model.run()\noutputs: [out]\n")
    line = re.search(r"stubs: \{.*\}", infer(path).diagnostics[0].fix)[0]
    write(path, path.read_text() + re.sub(r"<\w+>", filling, line))
    assert shapes(infer(path)) == {"out": "f32[3]"}


@pytest.mark.parametrize(
    "name",
    [
        "math.floor",
        "json.dumps",
        "os.path.join",
        "itertools.chain",
        "random.random",
        "torch.cuda.device_count",
    ],
)
@pytest.mark.parametrize(
    "use",
    ["import {0}; found = {0}.{1}", "from {0} import {1} as found", "from {0} import *; found = {1}"],
)
def test_a_stub_replaces_what_a_built_in_module_defines(name, use):
    # The stub names a variable that is set only after the module has loaded.
    module, _, member = name.rpartition(".")
    holds(
        f"import {module}\nlater = 7\n{use.format(module, member)}\nassert found == 7", stubs={name: "later"}
    )


def test_a_long_loop_sees_such_a_stub():
    body = "table = [math.floor(n / 2) for n in range(2000)]\nassert sum(table) == 2000"
    holds(body, stubs={"math.floor": "lambda number: 1"})


def test_rules_and_stand_ins_do_not_see_it():
    body = "import numpy\nassert numpy.ones((2, 3)).size == 6 and x.flatten().shape == (2 * batch,)"
    holds(body, stubs={"math.prod": "lambda sizes: 1"})
