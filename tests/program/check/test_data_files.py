"""A config or a checkpoint that a program reads is a dependency: of the cache, the hook and `diff-envs`."""

import shutil
from pathlib import Path

import pytest

from tests.support import ROOT, commit, git, run_cli, write

CONFIG, WEIGHTS = Path("conf/config.yaml"), Path("digits.safetensors")


@pytest.fixture(autouse=True)
def committed(project):
    shutil.copytree(ROOT / "samples" / "configs", project, dirs_exist_ok=True)
    commit()


def edit(path, old, new):
    path.write_bytes(path.read_bytes().replace(old, new))


def test_the_hook_refuses_a_commit_that_changes_only_a_size():
    assert run_cli("check").exit_code == 0  # and so the cache holds a pass
    edit(CONFIG, b"784", b"768")
    git("add", "-A")
    result = run_cli("check", "--hook", CONFIG)
    assert result.exit_code == 1
    assert "conf/config.yaml:6:15" in result.output and "size 768 comes from here" in result.output


def test_the_hook_refuses_a_checkpoint_of_another_shape():
    assert run_cli("check").exit_code == 0
    edit(WEIGHTS, b"[10,4]", b"[4,10]")
    git("add", "-A")
    result = run_cli("check", "--hook")
    assert (result.exit_code, "`head.weight` is [10, 4], but the state has [4, 10]" in result.output) == (
        1,
        True,
    )


def test_diff_envs_reads_the_revisions_copies():
    edit(CONFIG, b"classes: 10", b"classes: 20")
    edit(WEIGHTS, b'"F16","shape":[10', b' "U8","shape":[20')
    result = run_cli("diff-envs", "HEAD:digits.yaml", "digits.yaml")
    assert "f32[batch, 10]" in result.output and "f32[batch, 20]" in result.output


def test_the_hook_sees_a_new_name_in_a_folder_that_was_listed():
    write(Path("classes/cat/a.txt"), "")
    program = (
        'body: |\n  import os\n  out = torch.empty(len(os.listdir("classes")))\noutputs: {out: "f32[1]"}'
    )
    write(Path("count.yaml"), program)
    commit()
    assert run_cli("check", "count.yaml").exit_code == 0
    write(Path("classes/dog/a.txt"), "")
    git("add", "-A")
    result = run_cli("check", "--hook")
    assert (result.exit_code, "count.yaml" in result.output) == (1, True)


def test_diff_envs_does_without_weights_that_were_not_fetched():
    write(WEIGHTS, f"version https://git-lfs.github.com/spec/v1\noid sha256:{'a' * 64}\nsize 9\n")
    commit()
    edit(CONFIG, b"classes: 10", b"classes: 20")
    result = run_cli("diff-envs", "HEAD:digits.yaml", "digits.yaml")
    assert "f32[batch, 10]" in result.output and "f32[batch, 20]" in result.output
