"""Opening archives, sound and broken."""

import zipfile

import pytest

from shapecli.importers import import_program
from shapecli.importers.readers import archive
from tests.importers.helpers import FIXTURES, archive_source, edited, members, program, refusal, zipped

GRAPH = "archive/models/model.json"


def test_only_the_graph_is_opened(monkeypatch):
    opened = []
    original = zipfile.ZipFile.open
    monkeypatch.setattr(
        zipfile.ZipFile, "open", lambda self, member: opened.append(member.filename) or original(self, member)
    )
    program("pairs.pt2")
    assert opened == [GRAPH]


def test_an_archive_is_known_by_its_content_too(tmp_path):
    (tmp_path / "model.bin").write_bytes((FIXTURES / "pairs.pt2").read_bytes())
    assert program(tmp_path / "model.bin") == program("pairs.pt2")


def test_bytes_stand_in_for_the_file():
    path = str(FIXTURES / "pairs.pt2")
    source = archive_source("elsewhere/pairs.pt2", (FIXTURES / "pairs.pt2").read_bytes())
    assert source.path == "elsewhere/pairs.pt2"
    assert source.text == archive_source(path).text == import_program(path).text


def test_the_layout_of_older_archives(tmp_path):
    path = zipped(tmp_path, {"serialized_exported_program.json": members("pairs.pt2")[GRAPH]})
    assert program(path) == program("pairs.pt2")


def test_one_of_several_models(tmp_path):
    content = {f"a/models/{name}.json": members(f"{name}.pt2")[GRAPH] for name in ("pairs", "branch")}
    path = zipped(tmp_path, content)
    assert import_program(str(path)).notes[-2:] == ["--graph 1: pairs", "--graph 2: branch"]
    assert program(path, graph=2) == program("branch.pt2")
    assert "has no graph 3: it has 2" in refusal(path, graph=3).message


@pytest.mark.parametrize("length", [0, 3, 100, -10])
def test_a_truncated_archive(tmp_path, length):
    (tmp_path / "cut.pt2").write_bytes((FIXTURES / "pairs.pt2").read_bytes()[:length])
    assert "is cut off, damaged or not a zip archive" in refusal(tmp_path / "cut.pt2").message


def test_a_flipped_byte_in_the_graph(tmp_path):
    path = zipped(tmp_path, members("pairs.pt2"))
    path.write_bytes(path.read_bytes().replace(b"aten.linear", b"aten.lineas"))
    assert "CRC" in refusal(path).message


def test_a_checkpoint_is_told_from_an_export(tmp_path):
    finding = refusal(zipped(tmp_path, {"model/data.pkl": b""}))
    assert "not an exported program" in finding.message
    assert "torch.save" in finding.notes[0]


@pytest.mark.parametrize(("major", "word"), [(9, "newer"), (7, "older")])
def test_another_schema(tmp_path, major, word):
    path = edited(tmp_path, "pairs.pt2", lambda content: content["schema_version"].update(major=major))
    assert f"schema version {major}, which is {word}" in refusal(path).message


def test_a_newer_minor_version_is_read(tmp_path):
    path = edited(tmp_path, "pairs.pt2", lambda content: content["schema_version"].update(minor=999))
    assert program(path) == program("pairs.pt2")


def test_an_oversized_graph(tmp_path, monkeypatch):
    monkeypatch.setattr(archive, "GRAPH_BYTES", 1 << 20)
    finding = refusal(zipped(tmp_path, {GRAPH: b" " * (2 << 20)}, zipfile.ZIP_DEFLATED))
    assert (finding.code.name, finding.message.endswith("is larger than 1 MB")) == ("limit", True)


def test_compression_that_cannot_be_bounded(tmp_path):
    assert "compressed" in refusal(zipped(tmp_path, members("pairs.pt2"), zipfile.ZIP_BZIP2)).message


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"{", "not valid JSON"),
        (b"\xff", "not valid JSON"),
        (b"[" * 10**5, "not valid JSON"),
        (b"[]", "no schema"),
    ],
    ids=["cut", "binary", "deep", "foreign"],
)
def test_a_graph_that_is_not_ours(tmp_path, data, cause):
    assert cause in refusal(zipped(tmp_path, {GRAPH: data})).message


def test_a_missing_file_and_a_folder(tmp_path):
    assert "no such file" in refusal(tmp_path / "absent.pt2").message
    assert "not a regular file" in refusal(tmp_path).message
