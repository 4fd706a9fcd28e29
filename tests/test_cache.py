import os
import time

import pytest

from shapecli import cache
from tests.support import write


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("SHAPECLI_CACHE_DIR", str(tmp_path / "filled"))
    return tmp_path / "filled"


def wait(folder, days):
    for path in folder.iterdir():
        os.utime(path, (time.time(), path.stat().st_mtime - days * 24 * 60 * 60))


def left_by_the_next_run(folder, monkeypatch):
    """A process prunes a folder once, so the next run is one that finds the folder under another name."""
    moved = folder.rename(folder.with_name("moved"))
    monkeypatch.setenv("SHAPECLI_CACHE_DIR", str(moved))
    cache.store("new", b"")
    return {path.name for path in moved.iterdir()} - {"new", "last-pruned"}


def test_what_was_not_used_for_a_month_is_deleted(folder, monkeypatch):
    for name in ("used", "unused"):
        cache.store(name, b"data")
    write(folder / ".shapecli-0123456789abcdef.tmp", "left by a run that was killed")
    write(folder / "thesis.txt", "the user's own")
    wait(folder, 20)
    assert cache.load("used") == b"data"
    wait(folder, 20)
    assert left_by_the_next_run(folder, monkeypatch) == {"used", "thesis.txt"}


@pytest.mark.parametrize(("limit", "value", "days"), [("_MOST_ENTRIES", 4, 0.001), ("_MOST_BYTES", 250, 1)])
def test_the_oldest_entries_go_when_there_are_too_many(folder, monkeypatch, limit, value, days):
    for name in "abcdef":
        cache.store(name, bytes(70))
        wait(folder, days)
    monkeypatch.setattr(cache, limit, value)
    assert left_by_the_next_run(folder, monkeypatch) == set("def")
