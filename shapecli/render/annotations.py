"""One finding a line: for editors and grep, and as GitHub workflow commands."""

from __future__ import annotations

import os

from shapecli.git.commands import repository_root
from shapecli.git.worktree import relative_to
from shapecli.program.report.data import Diagnostic, Place, Remark
from shapecli.render.escape import printable, printable_lines


def concise_line(diagnostic: Diagnostic) -> str:
    return printable(str(diagnostic))


def full_message(diagnostic: Diagnostic) -> str:
    """The message with all that explains it, as plain lines."""
    lines = [diagnostic.message]
    lines += [f"{label.place.file}:{label.place.line}: {label.text}" for label in diagnostic.labels]
    lines += [f"module: {diagnostic.module}"] if diagnostic.module else []
    lines += [f"called from {call.place.file}:{call.place.line}" for call in reversed(diagnostic.stack)]
    lines += [f"note: {note}" for note in diagnostic.notes]
    lines += [f"help: {diagnostic.fix}"] if diagnostic.fix else []
    return printable_lines("\n".join(lines))


def in_repository(diagnostic: Diagnostic) -> Diagnostic:
    """With the paths that GitHub knows the files by."""

    def moved(remarks: tuple[Remark, ...]) -> tuple[Remark, ...]:
        return tuple(remark._replace(place=_from_root(remark.place)) for remark in remarks)

    place = _from_root(diagnostic.place)
    return diagnostic._replace(place=place, labels=moved(diagnostic.labels), stack=moved(diagnostic.stack))


def _from_root(place: Place) -> Place:
    """The root is that of the working folder's repository, or else of the file's own."""
    folder, name = os.path.split(place.file)
    real = os.path.join(os.path.realpath(folder), name)
    root = repository_root(".") or repository_root(os.path.dirname(real))
    if root is None or not name or name.startswith("<"):
        return place
    return place._replace(file=relative_to(root, real) or real)


def github_line(diagnostic: Diagnostic) -> str:
    place = diagnostic.place
    properties: dict[str, object] = {"file": place.file, "line": place.line, "col": place.column}
    if place.end_line == place.line:
        properties["endColumn"] = max(place.end_column, place.column)
    properties["title"] = f"shapecli {diagnostic.code}"
    listed = ",".join(f"{name}={_property(str(value))}" for name, value in properties.items())
    return f"::{diagnostic.severity} {listed}::{_data(full_message(diagnostic))}"


def _data(text: str) -> str:
    return text.replace("%", "%25").replace("\n", "%0A")


def _property(text: str) -> str:
    return _data(printable(text)).replace(":", "%3A").replace(",", "%2C")
