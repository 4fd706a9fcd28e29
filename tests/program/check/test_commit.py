"""The hook as pre-commit calls it, from the published manifest but without installing anything."""

import os
import re
import subprocess

import pytest
import yaml

from tests.support import ROOT, commit, git, run_cli, write

(MANIFEST,) = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
PROGRAM = "inputs:\n  x: f32[n, 8]\nbody: |\n  from net import f\n  out = f(x)\noutputs:\n  out: f32[n, 4]\n"
NET = "def f(x):\n    return x[:, :4]\n"
BROKEN = "inputs:\n  x: f32[3]\nbody: |\n  import net\n  x.view(2)\n"
OPS = "ops:\n  - schema: my::op(Tensor x) -> Tensor\n    meta: return x.clone()\n"


@pytest.fixture(autouse=True)
def committed(project):
    write(project / "p.yaml", PROGRAM)
    write(project / "net.py", NET)
    commit()


def hook(between=("--cached",), env=None):
    """The status and the output."""
    call = ["git", "diff", "--name-only", "--diff-filter=d", *between]
    changed = subprocess.run(call, capture_output=True, text=True, check=True).stdout.splitlines()
    names = [name for name in changed if re.search(MANIFEST["files"], name) and not os.path.islink(name)]
    if not names and not MANIFEST.get("always_run"):
        return 0, ""
    result = run_cli(*MANIFEST["entry"].split()[1:], *names, env=env)
    return result.exit_code, result.output


@pytest.mark.parametrize("change", ["mv net.py net2.py", "rm net.py", "rm --cached net.py"])
def test_a_module_that_the_commit_takes_away(change):
    git(*change.split())
    status, output = hook()
    assert status == 1 and "this commit deletes or moves net.py" in output


def test_a_module_may_become_a_package(project):
    os.mkdir("net")
    git("mv", "net.py", "net/__init__.py")
    assert hook() == (0, "Checked 1 program: no findings.\n")


@pytest.mark.parametrize("module", ["fresh.py", "fresh/__init__.py"])
def test_a_module_that_was_never_added(project, module):
    write(project / "p.yaml", PROGRAM.replace("net", "fresh"))
    write(project / module, NET)
    git("add", "p.yaml")
    assert run_cli("check").exit_code == 0  # and so the cache holds a pass
    status, output = hook()
    assert status == 1 and f"run `git add {module}`" in output and "stubs" not in output
    git("add", module)
    assert hook()[0] == 0


def test_a_missing_module_does_not_pass_as_unchecked(project):
    by_name = PROGRAM.replace("from net import f", "import importlib; f = importlib.import_module('net').f")
    write(project / "p.yaml", by_name.replace("out = f(x)", "@f\n  def g(x): return x[:, :4]\n  out = g(x)"))
    write(project / "net.py", "def f(g):\n    return g\n")
    commit()
    git("rm", "net.py")
    status, output = hook()
    assert status == 2 and "this commit deletes or moves net.py" in output


@pytest.mark.parametrize(
    ("line", "module"),
    [
        ("import plots", "plots.py"),
        ("from tools.plots import show", "tools/plots.py"),
        ("from tools import plots", "tools/plots.py"),
        ("from tools import show", "tools/__init__.py"),
        ("from tools.plots import *", "tools/plots.py"),
    ],
)
def test_a_module_that_is_imported_counts_though_no_shape_depends_on_it(project, line, module):
    write(project / "tools/other.py", "")
    commit()
    write(project / "net.py", f"{line}\n{NET}")
    write(project / module, "def show(): pass\n")
    git("add", "net.py")
    status, output = hook()
    assert status == 1 and f"run `git add {module}`" in output and "net.py:1" in output
    commit()
    git("rm", module)
    assert run_cli("check").exit_code == 0  # and so the cache holds a pass
    status, output = hook()
    assert status == 1 and f"this commit deletes or moves {module}" in output


@pytest.mark.parametrize("line", ["try: import random_plots\nexcept ImportError: pass", "import shutil"])
def test_a_module_that_the_import_can_do_without(project, line):
    write(project / "net.py", f"{line}\nimport vendor\n{NET}")
    for name in ("random_plots.py", "shutil.py"):
        write(project / name, "")
    commit()
    git("rm", "random_plots.py", "shutil.py")
    assert hook() == (0, "Checked 1 program: no findings.\n")


def test_a_draft_is_not_blamed_for_an_error(project):
    write(project / "draft.yaml", BROKEN)
    git("rm", "net.py")
    status, output = hook()
    assert status == 1 and "draft.yaml" not in output


@pytest.mark.parametrize("mark", [".gitignore", "lib/pyvenv.cfg"])
def test_what_is_ignored_or_installed_need_not_be_added(project, mark):
    write(project / "p.yaml", PROGRAM.replace("net", "made") + "path: [lib]\n")
    write(project / "lib/made.py", NET)
    write(project / mark, "lib/\n")
    git("add", "p.yaml")
    assert hook() == (0, "Checked 1 program: no findings.\n")


def test_drafts_block_nothing(project):
    write(project / "ops/mine.yaml", OPS)
    write(project / "p.yaml", PROGRAM + "opdefs: [ops]\n")
    write(project / "net.py", NET + "# changed\n")
    git("add", "-A")
    write(project / "drafts/draft.yaml", BROKEN + "path: [..]\n")
    write(project / "ops/draft.yaml", "ops: [")
    write(project / "pyproject.toml", "[tool.shapecli]\nstrikt = 1\n")
    assert hook() == (0, "Checked 1 program: no findings.\n")


@pytest.mark.parametrize("others", [[], ["ops/README"]])
def test_a_deleted_op_file(project, others):
    for name in ("ops/deep/mine.yaml", *others):
        write(project / name, OPS)
    write(project / "q.yaml", "inputs:\n  x: f32[n]\nopdefs: [ops]\nbody: torch.ops.my.op(x)\n")
    commit()
    git("rm", "ops/deep/mine.yaml")
    assert hook()[0] == (1 if others else 2)


def test_a_link_that_now_leads_elsewhere(project):
    write(project / "wide.py", NET.replace("4", "5"))
    commit()
    os.remove("net.py")
    os.symlink("wide.py", "net.py")
    git("add", "-A")
    assert "error[contract]" in hook()[1]


def test_a_submodule_that_moves_on(project):
    git("init", "-q", "lib")
    os.rename("net.py", "lib/net.py")
    write(project / "p.yaml", PROGRAM + "path: [lib]\n")
    commit("lib")
    commit()
    write(project / "lib/net.py", NET.replace("4", "5"))
    commit("lib")
    git("add", "lib")
    assert "error[contract]" in hook(env={"GIT_INDEX_FILE": str(project / ".git/index")})[1]


def test_a_deletion_between_two_commits():
    git("rm", "net.py")
    commit()
    assert hook(["HEAD~1", "HEAD"], {"PRE_COMMIT_FROM_REF": "HEAD~1", "PRE_COMMIT_TO_REF": "HEAD"})[0] == 1


def test_an_unrelated_commit_checks_nothing_unless_the_user_asks_for_all(project):
    write(project / "old.yaml", BROKEN)
    commit()
    write(project / "README.md", "")
    git("add", "-A")
    assert hook()[0] == 0
    write(project / ".pre-commit-config.yaml", "repos: [{hooks: [{id: shapecli, pass_filenames: false}]}]")
    assert hook()[0] == 1


def test_a_draft_that_is_named_is_checked(project):
    write(project / "drafts/draft.yaml", BROKEN)
    assert "shape-mismatch" in run_cli(*MANIFEST["entry"].split()[1:], "drafts/draft.yaml").output
