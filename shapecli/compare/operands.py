"""From an operand (`FILE`, `FILE@ENV`, `GITREV:FILE`, a saved report) to a side."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from typing import NamedTuple

from shapecli import codes
from shapecli.compare.revisions import Revision, RevisionFiles
from shapecli.compare.saved import is_report, saved_side
from shapecli.compare.sides import Side, Trouble
from shapecli.files import Files
from shapecli.findings import Failure
from shapecli.program import Options, failed_report, load_program_text
from shapecli.program.model import BUILT_IN_ENVS
from shapecli.source import Source

# Makes the program of a `.pt2` archive from its path and, if it is not on disk, its content.
ArchiveReader = Callable[[str, bytes | None], Source]


class Operand(NamedTuple):
    path: str
    revision: str | None = None
    env: str | None = None


def parse_operand(text: str) -> Operand:
    """The name of a file that exists is never taken apart."""
    if os.path.lexists(text):
        return Operand(text)
    rest, _, env = text.rpartition("@")
    if not rest or not re.fullmatch(r"[^/:{}]*", env) or env.endswith((".yaml", ".yml", ".json", ".pt2")):
        rest, env = text, ""
    found = None if os.path.lexists(rest) else re.fullmatch(r"((?:[^:{]|\{[^}]*\})*):(.*)", rest, re.DOTALL)
    return Operand(found[2], found[1], env or None) if found else Operand(rest, None, env or None)


def load_side(text: str, options: Options, read_archive: ArchiveReader) -> Side:
    """Raises `Trouble`."""
    operand = parse_operand(text)
    try:
        path, files = operand.path, Files()
        if operand.revision is not None:
            files = RevisionFiles(Revision(operand.revision, path))
            path = _in_revision(path, files)
        source = _source(path, files, read_archive)
        if is_report(source):
            if operand.env is not None:
                raise Failure(codes.INVALID_PROGRAM, f"{path} is a saved report, which has no environments")
            return saved_side(text, source).checked()
        program = load_program_text(source, files, options)
    except Exception as error:
        raise Trouble(failed_report(text, error).diagnostics) from None
    return Side.of_program(text, program, options._replace(env=operand.env)).checked()


def _in_revision(path: str, files: RevisionFiles) -> str:
    """A path is relative to the working folder, or else to the root, as git's own are."""
    revision = files.revision
    if revision.inside(path) is None:
        raise Failure(codes.INVALID_PROGRAM, f"{path} is outside the repository {revision.root}")
    from_root = os.path.relpath(os.path.join(revision.root, path))
    return from_root if files.entry(path) is None and files.entry(from_root) is not None else path


def _source(path: str, files: Files, read_archive: ArchiveReader) -> Source:
    if not path.endswith(".pt2"):
        return files.read_source(path)
    entry = files.entry(path) if isinstance(files, RevisionFiles) else None
    if isinstance(files, RevisionFiles):
        # An archive holds weights, so it may be larger than any other file that is read.
        return read_archive(path, files.read_bytes(path) if entry is None else files.revision.content(entry))
    return read_archive(path, None)


def sides_of_one(side: Side) -> list[Side]:
    """The program in each of its other environments. Raises `Trouble`."""
    program = side.program
    if program is None:
        failure = Failure(
            codes.INVALID_PROGRAM, "a saved report has no environments", fix="name a second operand"
        )
        raise Trouble(failed_report(side.label, failure).diagnostics)
    own = side.options.env
    stem = side.label if own is None else side.label.rpartition("@")[0]
    return [
        Side.of_program(f"{stem}@{env}", program, side.options._replace(env=env)).checked()
        for env in (*BUILT_IN_ENVS, *program.envs)
        if env != own
    ]
