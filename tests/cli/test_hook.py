"""The hook, installed by the real pre-commit from a copy of this repository."""

import os
import shutil
import subprocess
import sys
import sysconfig

from tests.support import ROOT, write

PUBLISHED = ("shapecli", "opdefs", "pyproject.toml", "README.md", ".pre-commit-hooks.yaml")
PROGRAM = """
    inputs:
      x: f32[batch, 8]
    body: |
      from model import halve
      out = halve(x)
    outputs:
      out: f32[batch, 4]
"""


def test_the_hook_refuses_only_bad_commits(tmp_path):
    env = {
        **os.environ,
        "PRE_COMMIT_HOME": str(tmp_path / "pre-commit"),
        "GIT_CONFIG_GLOBAL": str(
            write(tmp_path / "gitconfig", "[user]\nname = Test\nemail = test@example.com\n")
        ),
        # pip builds the hook with no index: the backend and the dependencies are this environment's.
        "PYTHONPATH": sysconfig.get_path("purelib"),
        "PIP_NO_INDEX": "1",
        "PIP_NO_DEPS": "1",
        "PIP_IGNORE_INSTALLED": "1",
        "PIP_NO_BUILD_ISOLATION": "0",
        "PIP_NO_COMPILE": "0",
        "VIRTUALENV_NO_PERIODIC_UPDATE": "1",
    }

    def run(folder, *call, status=0):
        done = subprocess.run(
            call, cwd=folder, env=env, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
        )
        assert done.returncode == status, done.stdout
        return done.stdout

    def commit(folder, status=0):
        run(folder, "git", "add", "--all")
        return run(folder, "git", "commit", "--message", "Change", status=status)

    hook, user = tmp_path / "hook", tmp_path / "user"
    for folder in (hook, user):
        run(tmp_path, "git", "init", folder)
    for name in PUBLISHED:
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, hook / name, ignore=shutil.ignore_patterns("__pycache__"))
        else:
            shutil.copy(ROOT / name, hook)
    commit(hook)
    revision = run(hook, "git", "rev-parse", "HEAD").strip()
    write(
        user / ".pre-commit-config.yaml",
        f"repos:\n- repo: {hook}\n  rev: {revision}\n  hooks: [id: shapecli]\n",
    )
    run(user, sys.executable, "-m", "pre_commit", "install")

    write(user / "halve.yaml", PROGRAM)
    write(user / "model.py", "def halve(x):\n    return x[:, :4]\n")
    assert "Passed" in commit(user)

    write(user / "chart.yaml", "{{ not yaml: [\n")
    assert "Passed" in commit(user)

    write(user / "model.py", "def halve(x):\n    return x[:, :5]\n")
    assert "error[contract]" in commit(user, status=1)
    assert run(user, "git", "rev-list", "--count", "HEAD").strip() == "2"

    write(user / "model.py", "def halve(x):\n    return x[:, :4]\n")
    write(user / "-x.py", "")
    assert "Passed" in commit(user)

    (user / "model.py").unlink()
    assert "this commit deletes or moves model.py" in commit(user, status=1)
