"""Revisions of repositories that do not hold all their files themselves."""

import os
import shutil

import pytest

from tests.compare.programs import comparisons, program
from tests.importers.helpers import FIXTURES
from tests.support import commit, git, run_cli, write

HEAD = "def head(x):\n    return x[:, {}]\n"


@pytest.fixture
def repo(tmp_path, monkeypatch):
    git("init", "-q", tmp_path / "repo")
    monkeypatch.chdir(tmp_path / "repo")
    return tmp_path / "repo"


def importing(repo, folder):
    write(repo / "net.yaml", program("from layers import head\ny = head(x)", extra=f"path: [{folder}]\n"))


def relations(*arguments):
    status, found = comparisons(*arguments)
    return status, {c["right"]: c["relation"] for c in found}


@pytest.fixture
def submodule(repo):
    git("init", "-q", library := repo.parent / "library")
    write(library / "layers.py", HEAD.format(3))
    write(library / "own.yaml", program())
    commit(library)
    git("submodule", "add", library, "vendor/library")
    importing(repo, "vendor/library")
    commit()
    return repo / "vendor/library"


def test_a_submodule_is_read_at_the_commit_that_the_revision_names(submodule):
    assert relations() == (0, {"net.yaml": "same", "vendor/library/own.yaml": "same"})
    write(submodule / "layers.py", HEAD.format(1))
    commit(submodule)
    commit()
    assert relations("--base", "HEAD~1")[1] == {"net.yaml": "looser", "vendor/library/own.yaml": "same"}


def test_a_submodule_that_lacks_the_commit(submodule):
    git("update-index", "--cacheinfo", f"160000,{'1' * 40},vendor/library")
    git("commit", "-qm", "step")
    result = run_cli("diff-envs")
    assert (result.exit_code, "vendor/library lacks the commit 1111" in result.stderr) == (2, True)


@pytest.mark.parametrize("mark", ["svc/.venv/pyvenv.cfg", "svc/.venv/conda-meta/history", "svc/.gitignore"])
def test_what_is_installed_or_ignored_comes_from_the_disk(repo, mark):
    importing(repo, "svc/.venv/lib")
    write(repo / "svc/README", "")
    commit()
    write(repo / mark, ".venv\n")
    write(repo / "svc/.venv/lib/layers.py", HEAD.format(3))
    assert relations() == relations("HEAD:net.yaml", "net.yaml") == (0, {"net.yaml": "same"})


def test_an_ignored_operand_is_not_compared_with_itself(repo):
    write(repo / ".gitignore", "net.yaml\n")
    write(repo / "net.yaml", program())
    commit()
    assert "does not exist at revision HEAD" in run_cli("diff-envs", "HEAD:net.yaml", "net.yaml").stderr


def test_a_link_that_leaves_the_repository(repo):
    (repo / "shared").symlink_to(write(repo.parent / "shared/layers.py", HEAD.format(3)).parent)
    (repo / "circle.yaml").symlink_to("circle.yaml")
    importing(repo, "shared")
    commit()
    assert relations() == (0, {"net.yaml": "same"})


def test_a_sparse_checkout_removes_no_program(repo):
    for name in ("kept/a.yaml", "kept/B.YML"):
        write(repo / name, program())
    write(repo / "left/c.yaml", "{inputs: {}, body: pass}")
    commit()
    git("sparse-checkout", "set", "kept")
    assert relations() == (0, {"kept/a.yaml": "same", "kept/B.YML": "same"})


@pytest.mark.parametrize(
    ("base", "command"),
    [("HEAD~1", "fetch --unshallow"), ("origin/old", "fetch origin old:refs/remotes/origin/old")],
)
def test_a_shallow_clone_is_told_what_to_fetch(repo, monkeypatch, base, command):
    for body in ("y = x", "y = x + 1"):
        write(repo / "net.yaml", program(body))
        commit()
    git("branch", "old", "HEAD~1")
    git("clone", "--depth=1", repo.as_uri(), repo.parent / "clone")
    monkeypatch.chdir(repo.parent / "clone")
    assert f"this clone is shallow: run `git {command}`" in run_cli("diff-envs", "--base", base).stderr
    git(*command.split())
    assert relations("--base", base) == (0, {"net.yaml": "same"})


def test_an_archive_that_git_lfs_keeps(repo):
    name = "abcd" * 16
    write(repo / "model.pt2", f"version https://git-lfs.github.com/spec/v1\noid sha256:{name}\nsize 9\n")
    commit()
    shutil.copy(FIXTURES / "branch.pt2", "model.pt2")
    assert "git lfs fetch origin HEAD" in run_cli("diff-envs", "HEAD:model.pt2", "model.pt2").stderr
    os.makedirs(".git/lfs/objects/ab/cd")
    shutil.copy("model.pt2", f".git/lfs/objects/ab/cd/{name}")
    assert relations("HEAD:model.pt2", "model.pt2") == (0, {"model.pt2": "same"})
