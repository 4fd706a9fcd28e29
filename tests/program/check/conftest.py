import json

import pytest

from tests.support import git, run_cli


@pytest.fixture
def project(tmp_path, monkeypatch):
    """An empty repository as the working folder, with a cache of its own."""
    root = tmp_path / "project"
    root.mkdir()
    monkeypatch.chdir(root)
    git("init", "-q")
    monkeypatch.setenv("SHAPECLI_CACHE_DIR", str(tmp_path / "cache"))
    return root


@pytest.fixture
def check(project):
    """Runs `check`, and gives the codes of each program that it checked."""

    def run(*arguments):
        lines = run_cli("check", "--format", "json", *arguments).stdout.splitlines()
        return {r["program"]: [d["code"] for d in r["diagnostics"]] for r in map(json.loads, lines)}

    return run
