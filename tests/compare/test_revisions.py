"""`GITREV:FILE` and `--base`, on real repositories."""

import os

import pytest

from tests.compare.programs import comparisons, program
from tests.support import commit, git, run_cli, write

EVEN = program("y = x.view(a, b // 2, 2)")
OP_FILE = """
ops:
  - schema: mylib::halve(Tensor x) -> Tensor
    meta: |
      require(x.shape[1] % {} == 0, "the width does not divide")
      return x.new_empty(x.shape)
"""


@pytest.fixture
def repo(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    git("init", "-q")
    write(tmp_path / "models/net.yaml", program())
    write(tmp_path / "other.yaml", program("y = x.t()"))
    commit()
    return tmp_path


def relations(*arguments):
    status, found = comparisons(*arguments)
    return status, {(c["left"], c["right"]): c["relation"] for c in found}


def test_a_clean_tree_is_the_same(repo):
    status, found = relations()
    assert (status, set(found.values()), len(found)) == (0, {"same"}, 2)


def test_a_changed_program(repo):
    write(repo / "models/net.yaml", EVEN)
    expected = {
        ("HEAD:other.yaml", "other.yaml"): "same",
        ("HEAD:models/net.yaml", "models/net.yaml"): "stricter",
    }
    assert relations() == (1, expected)
    commit()
    assert relations()[0] == 0
    assert list(relations("HEAD:models/net.yaml", "HEAD~1:models/net.yaml")[1].values()) == ["looser"]
    assert relations("--base", "HEAD~1")[1]["HEAD~1:models/net.yaml", "models/net.yaml"] == "stricter"


def test_a_changed_op_file(repo):
    write(repo / "models/net.yaml", program("y = torch.ops.mylib.halve(x)", extra="opdefs: [../ops]\n"))
    write(repo / "ops/halve.yaml", OP_FILE.format(2))
    commit()
    write(repo / "ops/halve.yaml", OP_FILE.format(4))
    status, found = comparisons()
    (changed,) = [c for c in found if c["relation"] != "same"]
    assert (status, changed["relation"], changed["witness"]) == (1, "stricter", {"x": [1, 2]})


def test_a_changed_python_source(repo):
    write(repo / "models/net.yaml", program("from layers import head\ny = head(x)"))
    write(repo / "models/layers.py", "def head(x):\n    return x[:, 3]\n")
    commit()
    write(repo / "models/layers.py", "def head(x):\n    return x[:, 1]\n")
    assert relations()[1]["HEAD:models/net.yaml", "models/net.yaml"] == "looser"


def test_a_renamed_program_is_compared_with_its_old_self(repo):
    (repo / "models/net.yaml").unlink()
    write(repo / "models/renamed.yaml", EVEN)
    status, found = relations()
    assert (status, found["HEAD:models/net.yaml", "models/renamed.yaml"], len(found)) == (1, "stricter", 2)


def test_new_and_removed_programs_are_listed(repo):
    (repo / "other.yaml").unlink()
    write(repo / "fresh.yaml", "inputs:\n  z: f32[4]\nbody: w = z\n")
    status, found = relations()
    assert (status, found["HEAD:fresh.yaml", "fresh.yaml"], found["HEAD:other.yaml", "other.yaml"]) == (
        1,
        "new",
        "removed",
    )
    assert "new since the base" in run_cli("diff-envs").stdout


def test_a_run_from_a_subfolder(repo, monkeypatch):
    write(repo / "models/net.yaml", EVEN)
    monkeypatch.chdir(repo / "models")
    assert relations() == (1, {("HEAD:net.yaml", "net.yaml"): "stricter"})
    for old in (
        "HEAD:net.yaml",
        "HEAD:./net.yaml",
        "HEAD:models/net.yaml",
        "HEAD:../other.yaml",
        "HEAD@{0}:net.yaml@shared",
    ):
        assert relations(old, "net.yaml") == (1, {(old, "net.yaml"): "stricter"})


def test_a_link_is_followed_inside_the_revision(repo):
    (repo / "latest").symlink_to("models")
    commit()
    write(repo / "models/net.yaml", EVEN)
    assert list(relations("HEAD:latest/net.yaml", "latest/net.yaml")[1].values()) == ["stricter"]


def test_a_program_that_was_invalid_at_the_base_is_unknown(repo):
    write(repo / "other.yaml", program(dims="a,, b"))
    commit()
    write(repo / "other.yaml", program())
    status, found = relations()
    assert (status, found["HEAD:other.yaml", "other.yaml"]) == (1, "unknown")


def test_an_invalid_program_does_not_stop_the_others(repo):
    write(repo / "other.yaml", program(dims="a,, b"))
    assert relations() == (2, {("HEAD:models/net.yaml", "models/net.yaml"): "same"})


def test_the_work_tree_and_the_index_are_not_touched(repo):
    write(repo / "models/net.yaml", EVEN)

    def state():
        return {
            path: (path.stat().st_mtime_ns, path.read_bytes()) for path in repo.rglob("*") if path.is_file()
        }

    before = state()
    assert relations()[0] == 1
    assert state() == before


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["nowhere:other.yaml", "other.yaml"], "unknown git revision `nowhere`"),
        (["--base", "nowhere"], "unknown git revision `nowhere`"),
        (["--base=--output=written"], "`--output=written` is not a git revision"),
        (["--", "--output=written:other.yaml", "other.yaml"], "is not a git revision"),
        (["HEAD:absent.yaml", "other.yaml"], "does not exist at revision HEAD"),
        (["HEAD:models", "other.yaml"], "it is a directory"),
    ],
)
def test_trouble_with_a_revision(repo, arguments, cause):
    result = run_cli("diff-envs", *arguments)
    assert result.exit_code == 2 and cause in result.stderr
    assert not (repo / "written").exists()


def test_no_repository(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = run_cli("diff-envs", env={"GIT_CEILING_DIRECTORIES": str(tmp_path.parent)})
    assert result.exit_code == 2 and "is not in a git repository" in result.stderr


def test_no_git(repo):
    result = run_cli("diff-envs", env={"PATH": os.devnull})
    assert result.exit_code == 2 and "cannot run git" in result.stderr
