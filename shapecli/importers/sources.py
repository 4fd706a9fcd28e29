"""Telling what kind of source the user named, and importing it."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Mapping, Sequence

from shapecli import codes
from shapecli.files import decode, reason_of
from shapecli.findings import Failure
from shapecli.importers.graph.model import Model, Value
from shapecli.importers.graph.syntax import Unreadable, excerpt
from shapecli.importers.readers.archive import read_archive, read_graphs
from shapecli.importers.readers.printed import read_printed
from shapecli.importers.writer.program_text import Imported, write_program
from shapecli.program import Place, Unchecked
from shapecli.source import Source

LOG_BYTES = 64 * 1024 * 1024
_LIVE = re.compile(r"(.+\.py|[\w.]+):([A-Za-z_].*)")


def import_program(
    source: str,
    *,
    renames: Mapping[str, str] | None = None,
    graph: int | None = None,
    inputs: Sequence[str] = (),
    hints: Mapping[str, int] | None = None,
) -> Imported:
    """Import an archive, a printed graph (`-` is standard input) or `MODULE:NAME`. Raises `Failure`."""
    meanings: dict[str, Value] = {}
    live = None if os.path.exists(source) else _LIVE.fullmatch(source)
    if live:
        from shapecli.importers.readers.live import export_live

        model, meanings = export_live(live[1], live[2], inputs, hints or {})
    elif inputs or hints:
        raise Failure(
            codes.INVALID_PROGRAM, f"--input and --hint are only for MODULE:NAME, which {source} is not"
        )
    else:
        model = _read_file(source, graph)
    return _write(model, source, renames or {}, meanings)


def archive_programs(
    path: str, content: bytes | str, most: int
) -> dict[str, tuple[Source, tuple[Unchecked, ...]]]:
    """The programs of a `.pt2` archive's graphs, by name: at most `most`, the usual one first.

    `content` is the archive's bytes, or the file that holds them. Raises `Failure`.
    """
    if isinstance(content, str):
        _check_is_file(content)
    graphs = read_graphs(path, content, most)
    skipped = [f"`{excerpt(name)}`" for name, model in graphs.items() if model is None]
    programs = {}
    for name, model in graphs.items():
        if model is not None:
            source = Source(path, _write(model, path, {}, {}).text)
            unchecked = [Unchecked("unread-guard", message, Place(path)) for message in model.unread_guards]
            if skipped:
                message = (
                    f"the archive has more graphs than `{excerpt(name)}`: {excerpt(', '.join(skipped), 200)}"
                )
                unchecked.append(Unchecked("unread-graph", message, Place(path)))
            programs[name] = (source, tuple(unchecked))
    return programs


def _write(model: Model, source: str, renames: Mapping[str, str], meanings: Mapping[str, Value]) -> Imported:
    title = "standard input" if source == "-" else os.path.basename(source)
    try:
        return write_program(model, title, renames, meanings)
    except Unreadable as error:
        raise Failure(codes.INVALID_PROGRAM, f"cannot import {source}: {error}") from None
    except RecursionError:
        raise Failure(codes.LIMIT, f"cannot import {source}: its graph is nested too deeply") from None


def _check_is_file(path: str) -> None:
    """Opening a pipe or a device might never end."""
    if os.path.exists(path) and not os.path.isfile(path):
        raise Failure(codes.INVALID_PROGRAM, f"cannot read {path}: it is not a regular file")


def _read_file(path: str, graph: int | None) -> Model:
    try:
        if path == "-":
            path = "<stdin>"
            data = sys.stdin.buffer.read(LOG_BYTES + 1)
        else:
            _check_is_file(path)
            with open(path, "rb") as file:
                if path.lower().endswith(".pt2") or file.peek(4).startswith(b"PK\x03\x04"):
                    return read_archive(path, path, graph)
                data = file.read(LOG_BYTES + 1)
    except (OSError, ValueError) as error:
        raise Failure(codes.INVALID_PROGRAM, f"cannot read {path}: {reason_of(error)}") from None
    if len(data) > LOG_BYTES:
        raise Failure(
            codes.LIMIT,
            f"{path} is larger than {LOG_BYTES >> 20} MB",
            fix="copy the graph into a file of its own",
        )
    if data.startswith(b"PK\x03\x04"):
        return read_archive(path, data, graph)
    try:
        return read_printed(decode(path, data), graph)
    except RecursionError:
        raise Failure(codes.LIMIT, f"cannot import {path}: its graph is nested too deeply") from None
