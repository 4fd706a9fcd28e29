"""Finding and reading the op files that a program, the project or the command line names."""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import lru_cache

from shapecli import codes
from shapecli.files import Files
from shapecli.findings import Failure
from shapecli.ops.definitions.opfile import OpFile, read_op_file
from shapecli.program.model import PROGRAM_SUFFIXES, placed
from shapecli.source import Source, Span

_FOLDER_DEPTH = 16  # a link to a parent folder would never end


def load_op_files(path: str, files: Files, span: Span | None = None) -> list[OpFile]:
    """The op file at `path`, or those in that folder and below. `span` is where it was named."""
    try:
        sources = [files.read_source(found) for found in _walk(path, files, 0)]
    except Failure as failure:
        raise placed(failure, span) if span else failure from None
    return [_read(source.path, source.text) for source in sources]


def _walk(path: str, files: Files, depth: int) -> Iterator[str]:
    if not files.is_dir(path):
        if depth == 0 or path.lower().endswith((".yaml", ".yml")):
            yield path
        return
    if depth > _FOLDER_DEPTH:
        raise Failure(codes.LIMIT, f"the folders of op files are nested too deep at {path}")
    for name in files.list_dir(path):
        if not name.startswith(".") and not name.lower().endswith(PROGRAM_SUFFIXES):
            yield from _walk(os.path.join(path, name), files, depth + 1)


@lru_cache(maxsize=256)
def _read(path: str, text: str) -> OpFile:
    return read_op_file(Source(path, text))
