import os

import pytest

from shapecli import cache, limits
from shapecli.files import Files, LayeredFiles, decode, write_atomically
from shapecli.findings import Failure


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-16-le", "utf-32"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends_give_the_same_text(encoding, line_end):
    assert decode("a.yaml", f"ab: é{line_end}c: 长{line_end}".encode(encoding)).text == "ab: é\nc: 长\n"


def test_a_wrong_encoding_is_placed():
    with pytest.raises(Failure, match="not valid UTF-8") as raised:
        decode("a.yaml", "a: 1\nb: größe".encode("latin-1"))
    assert str(raised.value.finding.span) == "a.yaml:2:6"


def test_python_may_declare_its_encoding():
    assert decode("a.py", "# coding: latin-1\né = 1".encode("latin-1")).text.endswith("é = 1")


def test_refuses_what_is_not_a_small_regular_file(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 4)
    (tmp_path / "big").write_text("12345")
    os.mkfifo(tmp_path / "pipe")
    for name, says in {
        "big": "larger",
        "pipe": "not a regular file",
        ".": "directory",
        "no": "no such",
    }.items():
        with pytest.raises(Failure, match=says):
            Files().read_bytes(str(tmp_path / name))


def test_records_every_question(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a").write_text("x")
    files = Files()
    files.read_source("a"), files.is_file("b"), files.list_dir(".")
    assert files.seen == {("read", "a"): b"x", ("file", "b"): False, ("list", "."): ["a"]}


def test_writing_keeps_links_and_permissions(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.write_text("old")
    real.chmod(0o640)
    link.symlink_to(real)
    write_atomically(str(link), b"new")
    assert (real.read_text(), real.stat().st_mode & 0o777, link.is_symlink()) == ("new", 0o640, True)


def test_an_interrupted_write_leaves_nothing_behind(tmp_path, monkeypatch):
    def interrupt(*args):
        raise KeyboardInterrupt

    (tmp_path / "a").write_text("old")
    monkeypatch.setattr(os, "fsync", interrupt)
    with pytest.raises(KeyboardInterrupt):
        write_atomically(str(tmp_path / "a"), b"new")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("a", "old")]


def test_the_cache_notices_damage(tmp_path, monkeypatch):
    monkeypatch.setenv("SHAPECLI_CACHE_DIR", str(tmp_path))
    cache.store("entry", b"data")
    assert cache.load("entry") == b"data"
    stored = (tmp_path / "entry").read_bytes()
    for damaged in (b"", stored[:-1], stored.replace(b"data", b"date")):
        (tmp_path / "entry").write_bytes(damaged)
        assert cache.load("entry") is None


def test_a_cache_that_cannot_be_written_is_empty(tmp_path, monkeypatch):
    (tmp_path / "file").write_text("")
    monkeypatch.setenv("SHAPECLI_CACHE_DIR", str(tmp_path / "file" / "cache"))
    cache.store("entry", b"data")
    assert cache.load("entry") is None


def test_layers_share_answers_and_keep_their_own_records(tmp_path):
    path, missing, below = str(tmp_path / "a.py"), str(tmp_path / "b.py"), Files()
    (tmp_path / "a.py").write_text("one")
    first, second = LayeredFiles(below), LayeredFiles(below)
    assert (first.read_bytes(path), first.is_file(missing)) == (b"one", False)
    (tmp_path / "a.py").write_text("two")
    assert second.read_bytes(path) == b"one"
    assert second.seen == {("read", path): b"one"}
    with pytest.raises(Failure, match="no such file"):
        second.read_bytes(missing)
