import os
import re
import shutil

import pytest

from shapecli.program.check import batch
from tests.support import git, run_cli, write

PROGRAM = "inputs:\n  x: f32[n]\nbody: out = x\noutputs: [out]\n"
OPS = "ops:\n  - schema: my::op(Tensor x) -> Tensor\n    meta: return x.clone()\n"


def test_what_counts_as_a_program(project, check):
    files = {
        "plain.YML": PROGRAM,
        "flow.yaml": "{symbols: {n: 1}, body: pass}",
        "broken.yaml": PROGRAM + "guards: [\n",
        "named.shapes.yaml": "anything: 1\n",
        "form.yaml": "name: Bug\nbody:\n  - type: input\n",
        "action.yaml": "inputs:\n  body: {required: true}\noutputs: {}\n",
        "template.yaml": "{{ body }} inputs: {% if\n",
        "documents.yaml": "body: a\n---\ninputs: b\n",
        "ops.yaml": OPS,
        "notes.txt": PROGRAM,
    }
    for name, text in files.items():
        write(project / name, text)
    (project / "wide.yaml").write_bytes(PROGRAM.encode("utf-16"))
    (project / "binary.yaml").write_bytes(bytes(range(256)))
    invalid = ["invalid-program"]
    expected = {
        "plain.YML": [],
        "flow.yaml": [],
        "wide.yaml": [],
        "broken.yaml": invalid,
        "named.shapes.yaml": invalid,
    }
    assert check() == expected
    assert check(*files, "wide.yaml", "binary.yaml") == expected


def test_gitignore(project, check, monkeypatch):
    for name in ("a", "a.tmp", "build/b", "sub/c.tmp", "sub/keep.tmp", "sub/d", "sub/e", "env/f"):
        write(project / f"{name}.yaml", PROGRAM)
    write(project / ".gitignore", "# comment\nbuild/\n*.tmp.yaml\n/d.yaml\n\\\n")
    write(project / "sub/.gitignore", "!keep.tmp.yaml\n")
    write(project / ".git/info/exclude", "e.yaml\n")
    write(project / "env/pyvenv.cfg", "")
    (project / "sub/loop").symlink_to(project)
    assert list(check()) == ["a.yaml", "sub/d.yaml", "sub/keep.tmp.yaml"]
    assert list(check("build", "a.tmp.yaml")) == ["build/b.yaml", "a.tmp.yaml"]
    monkeypatch.chdir("sub")
    assert list(check()) == ["d.yaml", "keep.tmp.yaml"]


def test_excluded_files_are_skipped_even_by_name(project, check):
    write(project / "pyproject.toml", '[tool.shapecli]\nexclude = ["old/"]\n')
    write(project / "old/a.yaml", PROGRAM)
    write(project / "b.yaml", PROGRAM)
    assert check() == check("old/a.yaml", "b.yaml", "./b.yaml") == {"b.yaml": []}
    assert "Skipped 1 program that pyproject.toml excludes." in run_cli("check", "old/a.yaml").stdout


def test_a_missing_path_is_an_error(check):
    assert check("gone") == {"gone": ["invalid-program"]}


@pytest.mark.parametrize(
    ("changed", "expected"),
    [
        ("ops/mine.yaml", {"first.yaml", "deep/second.yaml"}),
        ("first.yaml", {"first.yaml", "deep/second.yaml"}),
        ("net/layers.py", {"python.yaml"}),
        ("unused.py", set()),
        ("pyproject.toml", {"first.yaml", "deep/second.yaml", "python.yaml", "alone.yaml"}),
    ],
)
def test_dependents(project, check, changed, expected):
    write(project / "ops/mine.yaml", OPS)
    write(project / "first.yaml", PROGRAM + "opdefs: [ops]\n")
    write(project / "deep/second.yaml", PROGRAM.replace("f32[n]", "{from: ../first.yaml}"))
    write(project / "python.yaml", PROGRAM.replace("out = x", "from net import f; out = f(x)"))
    write(project / "net/__init__.py", "from .layers import f\n")
    write(project / "net/layers.py", "def f(x):\n    return x\n")
    write(project / "unused.py", "")
    write(project / "alone.yaml", PROGRAM)
    write(project / "pyproject.toml", "[tool.shapecli]\n")
    for _cold_then_cached in range(2):
        assert check(changed) == {name: [] for name in expected}


def test_of_a_programs_neighbours_only_those_that_link_it_are_run(project, check, monkeypatch):
    importing = PROGRAM.replace("out = x", "from math import pi; out = x")
    links = {"second": "first", "third": "second", "other": "apart"}
    for name in ("first", "apart", *links):
        given = f"{{from: {links[name]}.yaml}}" if name in links else "f32[n]"
        write(project / f"{name}.yaml", importing.replace("f32[n]", given))
    ran, run = [], batch.check_in_every_env
    monkeypatch.setattr(batch, "check_in_every_env", lambda path, *rest: ran.append(path) or run(path, *rest))
    assert list(check("first.yaml")) == ran == ["first.yaml", "second.yaml", "third.yaml"]


def test_dependents_are_found_from_a_subfolder_and_through_settings(project, check, monkeypatch):
    write(project / "pyproject.toml", '[tool.shapecli]\nopdefs = ["ops"]\n')
    write(project / "ops/mine.yaml", OPS.replace("Tensor x", "Tensr x"))
    write(project / "a.yaml", PROGRAM)
    monkeypatch.chdir("ops")
    assert check("mine.yaml") == {"../a.yaml": ["invalid-opdef"]}


@pytest.fixture(params=["a repository", "no repository"])
def anywhere(project, request):
    if request.param == "no repository":
        shutil.rmtree(project / ".git")
    return project


def test_a_tracked_program_is_found_though_a_pattern_ignores_it(project, check):
    for name in ("models/tracked.yaml", "models/draft.yaml", "models/deleted.shapes.yaml"):
        write(project / name, PROGRAM.replace("out = x", "from net import f; out = f(x)"))
    write(project / "models/net.py", "def f(x):\n    return x\n")
    write(project / ".gitignore", "models/\n")
    git("add", "--force", "models/tracked.yaml", "models/deleted.shapes.yaml")
    os.remove("models/deleted.shapes.yaml")
    assert check() == check("models/net.py") == {"models/tracked.yaml": []}
    assert list(check("models")) == ["models/draft.yaml", "models/tracked.yaml"]


@pytest.mark.parametrize(
    ("file", "text"),
    [
        (".gitignore", "*\n!*/\n!*.yaml\n"),
        ("pyproject.toml", 'tool.shapecli.exclude = ["*", "!*/", "!*.yaml"]'),
    ],
)
def test_a_list_of_what_to_keep(anywhere, check, file, text):
    write(anywhere / file, text)
    for name in ("a.yaml", "sub/deep/b.yaml", "sub/c.yml"):
        write(anywhere / name, PROGRAM)
    assert list(check()) == ["a.yaml", "sub/deep/b.yaml"]


def test_a_conda_environment_is_skipped(anywhere, check):
    for name in ("a.yaml", "envs/gpu/lib/b.yaml", "envs/gpu/conda-meta/history"):
        write(anywhere / name, PROGRAM)
    assert list(check()) == ["a.yaml"]


def test_a_nested_repository_is_searched_by_its_own_rules(project, check):
    git("init", "-q", "inner")
    for name in ("inner/a.yaml", "inner/b.yaml", "z.yaml"):
        write(project / name, PROGRAM)
    write(project / "inner/.git/info/exclude", "b.yaml\n")
    assert list(check()) == ["z.yaml", "inner/a.yaml"]


def test_without_git_the_patterns_decide_and_a_note_says_so(project):
    for name in ("a.yaml", "b.yaml"):
        write(project / name, PROGRAM)
    write(project / ".gitignore", "b.yaml\n")
    result = run_cli("check", env={"PATH": os.devnull})
    assert "Checked 1 program" in result.stdout and "cannot run git" in result.stderr


def test_each_program_is_under_the_settings_above_it(project, check):
    warns = "inputs:\n  x: f32[n]\nbody: x.view(6)\n"
    write(project / "svc/pyproject.toml", '[tool.shapecli]\nstrict = true\nexclude = ["old/"]\n')
    write(project / "svc/inner/pyproject.toml", '[tool.shapecli]\ntarget = "torch-2.9"\n')
    write(project / "svc/lax/pyproject.toml", "[tool.shapecli]\nstrict = false\n")
    statuses = {"a.yaml": 0, "old/a.yaml": 0, "svc/a.yaml": 1, "svc/inner/a.yaml": 1, "svc/lax/a.yaml": 0}
    for name in (*statuses, "svc/old/a.yaml"):
        write(project / name, warns)
    assert {name: run_cli("check", name).exit_code for name in statuses} == statuses
    assert (check().keys(), check("svc/old/a.yaml")) == (statuses.keys(), {})
    assert run_cli("check", "--no-strict").exit_code == 0


def test_invalid_settings_further_up_are_reported(project, check):
    write(project / "svc/pyproject.toml", "[tool.shapecli]\nstrikt = true\n")
    write(project / "svc/inner/pyproject.toml", "[tool.shapecli]\n")
    write(project / "svc/inner/a.yaml", PROGRAM)
    result = run_cli("check", "--format", "concise")
    assert (result.exit_code, result.stdout[:24]) == (2, "svc/pyproject.toml:2:1: ")


@pytest.mark.parametrize("name", ["-x.yaml", "--opdefs=a.yaml", "-h/a.yaml"])
def test_a_file_that_looks_like_an_option(project, check, name):
    write(project / name, PROGRAM)
    assert check("--strict", name) == {f"./{name}": []}


@pytest.mark.parametrize(("folder", "argument"), [("svc", "."), ("svc", "{}/svc/a.yaml"), ("..", "project")])
def test_github_and_sarif_name_files_from_the_root(project, monkeypatch, folder, argument):
    write(
        project / "svc/a.yaml",
        PROGRAM.replace("out = x", "from net import f; out = f(x)") + "path: [../lib]\n",
    )
    write(project / "lib/net.py", "def f(x):\n    return x.sum(5)\n")
    monkeypatch.chdir(folder)
    github, sarif = (
        run_cli("check", "--format", f, argument.format(project)).stdout for f in ("github", "sarif")
    )
    assert github.startswith("::error file=lib/net.py,") and "called from svc/a.yaml:3" in github
    assert set(re.findall('"uri": "(.*)"', sarif)) == {"lib/net.py", "svc/a.yaml"}
