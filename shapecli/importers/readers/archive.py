"""Opening a `.pt2` zip. Only the graph's JSON is read: never the weights, and never a pickle."""

from __future__ import annotations

import io
import json
import re
import zipfile
import zlib
from typing import Any

from shapecli import codes
from shapecli.files import reason_of
from shapecli.findings import Failure
from shapecli.importers.graph.model import Model
from shapecli.importers.graph.syntax import Unreadable, excerpt
from shapecli.importers.readers.choice import choose_graph
from shapecli.importers.readers.exported import read_exported

GRAPH_BYTES = 128 * 1024 * 1024
SCHEMA_MAJOR = 8

_GRAPH_MEMBER = re.compile(r"(?:[^/]*/)?(?:models/([^/]+)|(serialized_exported_program))\.json")


def read_archive(path: str, data: bytes | None = None, graph: int | None = None) -> Model:
    """`data` stands in for the file's content."""
    try:
        with zipfile.ZipFile(path if data is None else io.BytesIO(data)) as archive:
            members = [
                (excerpt(match[1] or match[2]), member)
                for member in archive.infolist()
                if (match := _GRAPH_MEMBER.fullmatch(member.filename))
            ]
            if not members:
                raise _no_graph(path, archive.namelist())
            index, notes = choose_graph(path, [title for title, _ in members], graph)
            document = _read_json(path, archive, members[index][1])
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, OverflowError) as error:
        raise Failure(
            codes.INVALID_PROGRAM,
            f"{path} is cut off, damaged or not a zip archive: {excerpt(reason_of(error), 100)}",
        ) from None
    except OSError as error:
        raise Failure(codes.INVALID_PROGRAM, f"cannot read {path}: {reason_of(error)}") from None
    _check_schema(path, document)
    try:
        model = read_exported(document)
    except Unreadable as error:
        raise Failure(codes.INVALID_PROGRAM, f"cannot import {path}: {error}") from None
    model.notes += notes
    return model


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
