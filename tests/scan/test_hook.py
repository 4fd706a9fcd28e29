import json
import subprocess
from pathlib import Path

import pytest
import yaml

from shapecli.findings import Failure
from shapecli.scan.hook import RELEASE_TAG, add_hook
from tests.support import commit, git, run_cli, write

OURS = {"repo": "git@example.invalid:a/shapecli", "rev": "1.0", "hooks": [{"id": "shapecli"}]}
OTHER = "- repo: local  # theirs\n  hooks: [{id: x}]\n"


@pytest.mark.parametrize(
    "before",
    [
        "",
        "# soon",
        "repos: []\n",
        "repos:  # none yet\n",
        "repos:\nfail_fast: true\n",
        f"repos:\n{OTHER}ci: {{}}",
        f"repos:\n{OTHER}".replace("\n", "\r\n"),
    ],
)
def test_it_is_added_once_and_the_rest_stays(tmp_path, before):
    path = tmp_path / "config.yaml"
    path.write_bytes(before.encode())
    assert [add_hook(str(path), OURS["repo"], "1.0") for _ in range(2)] == [True, False]
    old = yaml.safe_load(before) or {}
    assert yaml.safe_load(path.read_text()) == old | {"repos": [OURS, *(old.get("repos") or ())]}
    assert all(line in path.read_bytes().decode() for line in before.splitlines(True) if "[]" not in line)


@pytest.mark.parametrize("before", ["repos: [{repo: local}]", "- a", "repos: {"])
def test_a_file_that_it_cannot_be_added_to_is_left_alone(tmp_path, before):
    path = tmp_path / "config.yaml"
    path.write_text(before)
    with pytest.raises(Failure):
        add_hook(str(path), "url", "v1")
    assert path.read_text() == before


@pytest.fixture
def added(tmp_path, monkeypatch):
    """Runs `init --hook` in a subfolder of a new repository. Gives the entry and the output."""
    git("init", "-q", tmp_path / "project")
    monkeypatch.chdir(write(tmp_path / "project" / "inner" / "a.py", "").parent)

    def add(*arguments):
        output, path = run_cli("init", "--hook", *arguments).output, Path("../.pre-commit-config.yaml")
        (entry,) = yaml.safe_load(path.read_text())["repos"]
        path.unlink()
        return entry["repo"], entry["rev"], "not looked up" in output

    return add


def test_a_repository_on_disk_is_asked_for_the_revision(tmp_path, added):
    origin = write(tmp_path / "origin" / "a", "").parent
    git("init", "-q", origin)
    commit(origin)
    head = subprocess.check_output(["git", "-C", origin, "rev-parse", "HEAD"], text=True).strip()
    assert added("../../origin") == ("../origin", head, False)
    git("-C", origin, "-c", "tag.gpgsign=false", "tag", RELEASE_TAG)
    assert added(origin.as_uri()) == (origin.as_uri(), RELEASE_TAG, False)


def test_another_has_the_installed_commit_or_a_tag_that_is_said_to_be_a_guess(tmp_path, monkeypatch, added):
    url, record = "https://example.invalid/shapecli", tmp_path / "site" / "shapecli-1.dist-info"
    write(record / "METADATA", "Name: shapecli\n")
    write(record / "direct_url.json", json.dumps({"url": f"{url}.git", "vcs_info": {"commit_id": "1e5"}}))
    monkeypatch.syspath_prepend(record.parent)
    assert added(url) == (url, "1e5", False)
    assert added(f"{url}-fork") == (f"{url}-fork", RELEASE_TAG, True)
    assert added(f"{url}-fork", "--rev", "main") == (f"{url}-fork", "main", False)
