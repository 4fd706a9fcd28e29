import os
import subprocess
import sys

import pytest

from shapecli.program.check import batch, results
from tests.support import run_cli, write

PROGRAM = "inputs:\n  x: f32[4]\nbody: |\n  from model import size\n  x.view(size)\npath: [first, second]\n"
FINE, BROKEN = {"p.yaml": []}, {"p.yaml": ["shape-mismatch"]}


@pytest.fixture
def runs(project, monkeypatch):
    """The programs that were really run, in a project with one program."""
    write(project / "p.yaml", PROGRAM)
    write(project / "second/model.py", "size = 4")
    (project / "first").mkdir()
    paths, check_in_every_env = [], batch.check_in_every_env
    monkeypatch.setattr(
        batch, "check_in_every_env", lambda path, *rest: paths.append(path) or check_in_every_env(path, *rest)
    )
    return paths


def test_an_unchanged_program_is_not_run_again(project, runs):
    write(project / "second/model.py", "size = 5")
    assert run_cli("check").output == run_cli("check").output
    assert runs == ["p.yaml"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("p.yaml", PROGRAM.replace("[4]", "[5]")),
        ("second/model.py", "size = 5"),
        ("first/model.py", "size = 5"),
    ],
    ids=["the program", "what it read", "what it did not find"],
)
def test_a_change_is_noticed_by_content(project, check, runs, name, text):
    assert check() == FINE
    os.utime(write(project / name, text), ns=(0, (project / "second/model.py").stat().st_mtime_ns))
    assert check() == BROKEN


def test_options_and_the_version_are_part_of_the_key(check, runs, monkeypatch):
    check(), check("--target", "torch-2.9"), check("--no-cache")
    monkeypatch.setattr(results, "__version__", "99")
    check()
    assert len(runs) == 4


@pytest.mark.parametrize(
    "damage", [lambda data: data[:50], lambda data: data.replace(b'"ok"', b'"no"'), lambda _: b""]
)
def test_a_damaged_cache_changes_no_answer(project, check, runs, damage):
    write(project / "second/model.py", "size = 5")
    check()
    (entry,) = (project.parent / "cache").glob("result-*")
    entry.write_bytes(damage(entry.read_bytes()))
    assert (check(), len(runs)) == (BROKEN, 2)


@pytest.fixture
def many(project):
    for n in range(batch._MANY_PROGRAMS + 5):
        write(project / f"{n:02}.yaml", f"inputs:\n  x: f32[{n + 1}]\nbody: x.view(-1, 2)\n")
    return {f"{n:02}.yaml": [] if n % 2 else ["shape-mismatch"] for n in range(batch._MANY_PROGRAMS + 5)}


def test_workers_give_the_same_answers_in_order(check, many, monkeypatch):
    monkeypatch.setattr("shapecli.workers._cores", lambda: 2)
    assert list(check("--no-cache").items()) == list(many.items())


def test_a_worker_that_dies_loses_nothing(check, many, monkeypatch):
    parent, check_in_every_env = os.getpid(), batch.check_in_every_env

    def die_in_a_worker(path, *rest):
        return os._exit(1) if path == "20.yaml" and os.getpid() != parent else check_in_every_env(path, *rest)

    monkeypatch.setattr("shapecli.workers._cores", lambda: 2)
    monkeypatch.setattr(batch, "check_in_every_env", die_in_a_worker)
    assert check() == many


def test_runs_that_share_a_cache_agree(many):
    call = [sys.executable, "-m", "shapecli", "check", "--format", "concise"]
    processes = [subprocess.Popen(call, stdout=subprocess.PIPE, text=True) for _ in range(2)]
    printed = {process.communicate()[0] for process in processes}
    assert printed == {run_cli("check", "--format", "concise", "--no-cache").stdout}


def test_a_link_that_becomes_a_file_is_noticed(project, check, runs):
    link = project / "first/model.py"
    link.symlink_to(write(project.parent / "outside.py", "size = 5"))
    assert check() == FINE
    link.unlink()
    write(link, "size = 5")
    assert check() == BROKEN
