"""From an operand (`FILE`, `FILE@ENV`, `GITREV:FILE`, a saved report) to a side."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from shapecli import codes
from shapecli.compare.comparing import compare
from shapecli.compare.model import Comparison
from shapecli.compare.revisions import RevisionFiles
from shapecli.compare.saved import is_report, saved_side
from shapecli.compare.sides import Side, Trouble
from shapecli.files import Files, reason_of
from shapecli.findings import Failure
from shapecli.git.revision import Revision
from shapecli.program import Options, Place, Unchecked, failed_report, load_program_text
from shapecli.program.model import BUILT_IN_ENVS
from shapecli.source import Source

# From the path of a `.pt2` archive, and its bytes or the file that holds them: the program of each graph
# by its name, with what that program leaves out.
ArchiveReader = Callable[[str, bytes | str], Mapping[str, tuple[Source, Sequence[Unchecked]]]]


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


def _refuse_model(revision: str, text: str) -> None:
    """`model.py:Net` has the form of `GITREV:FILE`."""
    if revision.endswith(".py") and os.path.isfile(revision):
        fix = f"save it as a program first: shapecli infer {shlex.quote(text)} -o FILE.yaml"
        raise Failure(codes.INVALID_PROGRAM, f"`{text}` is a model, and only programs are compared", fix=fix)


def load_sides(text: str, options: Options, read_archive: ArchiveReader) -> dict[str, Side]:
    """The one side of an operand, or one for each graph of an archive, by its name. Raises `Trouble`."""
    operand = parse_operand(text)
    try:
        path, files = operand.path, Files()
        if operand.revision is not None:
            _refuse_model(operand.revision, text)
            files = RevisionFiles(Revision(operand.revision, path))
            path = _in_revision(path, files)
        if path.endswith(".pt2"):
            graphs = read_archive(path, _archive_content(path, files))
        elif is_report(source := files.read_source(path)):
            if operand.env is not None:
                raise Failure(codes.INVALID_PROGRAM, f"{path} is a saved report, which has no environments")
            return {"": saved_side(text, source).checked()}
        else:
            graphs = {"": (source, ())}
        programs = {name: load_program_text(source, files, options) for name, (source, _) in graphs.items()}
    except Exception as error:
        raise Trouble(failed_report(text, error).diagnostics) from None
    sides = {}
    for name, program in programs.items():
        label = text if len(programs) == 1 else f"{text} (graph {name})"
        side = sides[name] = Side.of_program(label, program, options._replace(env=operand.env)).checked()
        side.report = side.report.also_unchecked(graphs[name][1])
    return sides


def _in_revision(path: str, files: RevisionFiles) -> str:
    """A path is relative to the working folder, or else to the root, as git's own are."""
    revision = files.revision
    if revision.inside(path) is None:
        raise Failure(codes.INVALID_PROGRAM, f"{path} is outside the repository {revision.root}")
    from_root = os.path.relpath(os.path.join(revision.root, path))
    for candidate in (path, from_root):
        if revision.resolve(candidate) in revision.entries:
            return candidate
    if revision.resolve(path) != revision.inside(path):
        return path  # a link that leads out of the tree
    # Were it read from the disk, an ignored file would be compared with itself.
    raise Failure(codes.INVALID_PROGRAM, f"cannot read {path}: it does not exist at revision {revision.name}")


def _archive_content(path: str, files: Files) -> bytes | str:
    """An archive holds weights, so it may be larger than any other file that is read."""
    try:
        return files.content(path) if isinstance(files, RevisionFiles) else path
    except OSError as error:
        raise Failure(codes.INVALID_PROGRAM, f"cannot read {path}: {reason_of(error)}") from None


def compare_operands(left: dict[str, Side], right: dict[str, Side] | None) -> Iterator[Comparison]:
    """The graphs of two archives are paired by name. Without `right`, sides meet their environments."""
    if right is None:
        for side in left.values():
            yield from (compare(side, other) for other in _in_other_envs(side))
    elif "" in left or "" in right or len(left) == len(right) == 1:
        (old, *left_over), (new, *right_over) = left.values(), right.values()
        comparison = compare(old, new)
        unread = [
            Unchecked("unread-graph", f"{side.label} has no counterpart", Place(side.report.program))
            for side in (*left_over, *right_over)
        ]
        yield comparison._replace(unchecked=(*comparison.unchecked, *unread))
    else:
        for name in {**left, **right}:
            if name in left and name in right:
                yield compare(left[name], right[name])
            else:
                label = (left.get(name) or right[name]).label
                yield Comparison(label, label, "removed" if name in left else "new")


def _in_other_envs(side: Side) -> list[Side]:
    """The program in each of its other environments. Raises `Trouble`."""
    program = side.program
    if program is None:
        failure = Failure(
            codes.INVALID_PROGRAM, "a saved report has no environments", fix="name a second operand"
        )
        raise Trouble(failed_report(side.label, failure).diagnostics)
    own = side.options.env
    head, _, tail = (side.label, "", "") if own is None else side.label.rpartition(f"@{own}")
    return [
        Side.of_program(f"{head}@{env}{tail}", program, side.options._replace(env=env)).checked()
        for env in (*BUILT_IN_ENVS, *program.envs)
        if env != own
    ]
