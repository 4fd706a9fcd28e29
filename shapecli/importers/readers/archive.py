"""Opening a `.pt2` zip. Only the graph's JSON is read: never the weights, and never a pickle."""

from __future__ import annotations

import io
import json
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from shapecli import codes
from shapecli.files import LFS_POINTER_BYTES, reason_of, refuse_lfs_pointer
from shapecli.findings import Failure
from shapecli.importers.graph.model import Model
from shapecli.importers.graph.syntax import Unreadable, excerpt
from shapecli.importers.readers.choice import choose_graph
from shapecli.importers.readers.exported import read_exported

GRAPH_BYTES = 128 * 1024 * 1024
SCHEMA_MAJOR = 8

_GRAPH_MEMBER = re.compile(r"(?:[^/]*/)?(?:models/([^/]+)|serialized_exported_program)\.json")
_USUAL_GRAPH = "model"  # the one that `torch.export.load` takes


def read_archive(path: str, content: bytes | str, graph: int | None = None) -> Model:
    """`content` is the archive's bytes, or the file that holds them."""
    with _opened(path, content) as archive:
        members = _graph_members(path, archive)
        usual = list(members).index(_USUAL_GRAPH) if _USUAL_GRAPH in members else 0
        index, notes = choose_graph(path, list(map(excerpt, members)), graph, usual)
        document = _read_json(path, archive, list(members.values())[index])
    model = _read_model(path, document)
    model.notes += notes
    return model


def read_graphs(path: str, content: bytes | str, most: int) -> dict[str, Model | None]:
    """Every graph by its name, the usual one first. Those after the first `most` are None."""
    with _opened(path, content) as archive:
        members = _graph_members(path, archive)
        names = sorted(members, key=lambda name: name != _USUAL_GRAPH)
        if len(names[:most]) > 1 and sum(members[name].file_size for name in names[:most]) > GRAPH_BYTES:
            raise Failure(codes.LIMIT, f"the graphs in {path} are larger than {GRAPH_BYTES >> 20} MB")
        documents = {name: _read_json(path, archive, members[name]) for name in names[:most]}
    return {name: _read_model(path, documents[name]) if name in documents else None for name in names}


@contextmanager
def _opened(path: str, content: bytes | str) -> Iterator[zipfile.ZipFile]:
    try:
        with io.BytesIO(content) if isinstance(content, bytes) else open(content, "rb") as file:
            refuse_lfs_pointer(path, file.read(LFS_POINTER_BYTES))
            with zipfile.ZipFile(file) as archive:
                yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, OverflowError) as error:
        raise Failure(
            codes.INVALID_PROGRAM,
            f"{path} is cut off, damaged or not a zip archive: {excerpt(reason_of(error), 100)}",
        ) from None
    except OSError as error:
        raise Failure(codes.INVALID_PROGRAM, f"cannot read {path}: {reason_of(error)}") from None


def _graph_members(path: str, archive: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    members = {}
    for member in archive.infolist():
        if match := _GRAPH_MEMBER.fullmatch(member.filename):
            name = match[1] or _USUAL_GRAPH
            if name in members:
                raise Failure(codes.INVALID_PROGRAM, f"{path} has two graphs named `{excerpt(name)}`")
            members[name] = member
    if not members:
        raise _no_graph(path, archive.namelist())
    return members


def _read_model(path: str, document: Any) -> Model:
    _check_schema(path, document)
    try:
        return read_exported(document)
    except Unreadable as error:
        raise Failure(codes.INVALID_PROGRAM, f"cannot import {path}: {error}") from None


def _no_graph(path: str, names: list[str]) -> Failure:
    notes = []
    if any("/aotinductor/" in name for name in names):
        notes.append("it holds code compiled by AOTInductor")
    elif any(name.endswith("data.pkl") for name in names):
        notes.append("it was written by `torch.save` or `torch.jit.save`")
    return Failure(
        codes.INVALID_PROGRAM,
        f"{path} is a zip archive, but not an exported program: it has no `models/model.json`",
        notes=notes,
        fix="write it with `torch.export.save`",
    )


def _read_json(path: str, archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Any:
    name = excerpt(member.filename)
    if member.file_size > GRAPH_BYTES:
        raise Failure(codes.LIMIT, f"`{name}` in {path} is larger than {GRAPH_BYTES >> 20} MB")
    # zipfile bounds what it inflates only for these two methods, and only if `read` is given a size.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Failure(
            codes.INVALID_PROGRAM, f"`{name}` in {path} is compressed in a way that PyTorch never uses"
        )
    with archive.open(member) as file:
        text = file.read(member.file_size + 1)
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise Failure(codes.INVALID_PROGRAM, f"`{name}` in {path} is not valid JSON: {error}") from None


def _check_schema(path: str, document: Any) -> None:
    """A new minor version only adds to the schema, and the reader refuses whatever it does not know."""
    match document:
        case {"schema_version": {"major": int(major)}}:
            if major != SCHEMA_MAJOR:
                newer = major > SCHEMA_MAJOR
                raise Failure(
                    codes.INVALID_PROGRAM,
                    f"{path} uses export schema version {major}, which is {'newer' if newer else 'older'} "
                    f"than the version {SCHEMA_MAJOR} that shapecli reads",
                    fix="upgrade shapecli, or import the text of `print(exported_program)`"
                    if newer
                    else "export the model again with a recent PyTorch",
                )
        case _:
            raise Failure(
                codes.INVALID_PROGRAM, f"{path} is not an exported program: it has no schema version"
            )
