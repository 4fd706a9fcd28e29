"""Marks and findings in the protocol's terms, where columns count in the units that the client chose."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator

from lsprotocol import types
from pygls.uris import from_fs_path
from pygls.workspace import PositionCodec

from shapecli.editor.lsp.documents import Document, lines_of
from shapecli.editor.survey import Mark
from shapecli.files import Files
from shapecli.findings import Failure
from shapecli.program import Diagnostic, Place

_MOST_IN_A_HINT = 3
_SEVERITIES = {"error": types.DiagnosticSeverity.Error, "warning": types.DiagnosticSeverity.Warning}


class Translator:
    """For the survey of one document, whose paths start from its folder."""

    def __init__(self, document: Document, others: Iterable[Document], codec: PositionCodec) -> None:
        self._document = document
        self._open = {other.path: other for other in others}
        self._width: Callable[[str], int] = codec.client_num_units
        self._lines: dict[str, list[str]] = {}

    def hints(self, within: types.Range) -> list[types.InlayHint]:
        """After a name, as an annotation would stand, or after a `return` statement."""
        marks = (mark for mark in self._document.marks() if mark.role != "expression")
        return [
            types.InlayHint(
                self._range(mark.place).end,
                f"{'->' if mark.role == 'returned' else ':'} {mark.summary(_MOST_IN_A_HINT)}",
                types.InlayHintKind.Type,
                padding_left=mark.role == "returned",
            )
            for mark in marks
            if within.start.line < mark.place.end_line <= within.end.line + 1
        ]

    def hover(self, position: types.Position) -> types.Hover | None:
        """Of the smallest expression there that is a tensor."""
        near = (mark for mark in self._document.marks() if mark.place.line <= position.line + 1)
        ranges = ((self._range(mark.place), mark) for mark in near if position.line < mark.place.end_line)
        around = [(own, mark) for own, mark in ranges if own.start <= position < own.end]
        if not around:
            return None
        own, mark = min(around, key=lambda pair: (pair[0].end, -pair[1].place.line, -pair[1].place.column))
        return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, _described(mark)), own)

    def diagnostics(self) -> Iterator[tuple[str, types.Diagnostic]]:
        """Each with the URI of its file."""
        for found in self._document.survey.diagnostics if self._document.survey else ():
            yield self._uri(self._home(found)), self._diagnostic(found)

    def actions(self, uri: str, within: types.Range) -> Iterator[types.CodeAction]:
        """The fixes that were tried."""
        for found in self._document.survey.diagnostics if self._document.survey else ():
            own = self._range(found.place) if found.edits and self._uri(found.place) == uri else None
            if own and found.fix and own.start.line <= within.end.line and within.start.line <= own.end.line:
                edits = [types.TextEdit(self._range(edit.place), edit.text) for edit in found.edits]
                yield types.CodeAction(
                    found.fix[0].upper() + found.fix[1:],
                    types.CodeActionKind.QuickFix,
                    [self._diagnostic(found)],
                    is_preferred=True,
                    edit=types.WorkspaceEdit({self._uri(found.edits[0].place): edits}),
                )

    def _home(self, found: Diagnostic) -> Place:
        """A call that was worked out has no file, so its findings go to the top of the document."""
        return found.place if self._exists(found.place) else Place(self._document.path)

    def _diagnostic(self, found: Diagnostic) -> types.Diagnostic:
        lines = [found.message, *(f"note: {note}" for note in found.notes)]
        lines += [f"fails at {found.witness}"] if found.witness else []
        lines += [f"help: {found.fix}"] if found.fix else []
        remarks = [*found.labels, *(call._replace(text=f"called from {call.text}") for call in found.stack)]
        return types.Diagnostic(
            self._range(self._home(found)),
            "\n".join(lines),
            _SEVERITIES[found.severity],
            code=found.code,
            source="shapecli",
            related_information=[
                types.DiagnosticRelatedInformation(types.Location(self._uri(place), self._range(place)), text)
                for place, text in remarks
                if self._exists(place)
            ],
        )

    def _path(self, place: Place) -> str:
        return os.path.realpath(os.path.join(self._document.folder, place.file))

    def _exists(self, place: Place) -> bool:
        return self._path(place) in self._open or os.path.isfile(self._path(place))

    def _uri(self, place: Place) -> str:
        path = self._path(place)
        return self._open[path].uri if path in self._open else from_fs_path(path) or path

    def _range(self, place: Place) -> types.Range:
        if place.file not in self._lines:
            self._lines[place.file] = lines_of(self._text(self._path(place)))
        lines = self._lines[place.file]

        def position(line: int, column: int) -> types.Position:
            return types.Position(line - 1, self._width("".join(lines[line - 1 : line])[: column - 1]))

        return types.Range(position(place.line, place.column), position(place.end_line, place.end_column))

    def _text(self, path: str) -> str:
        try:
            return self._open[path].text if path in self._open else Files().read_source(path).text
        except Failure:
            return ""


def _described(mark: Mark) -> str:
    name = f"{mark.text}: " if mark.role != "returned" and mark.text.replace(".", "").isidentifier() else ""
    parts = ["\n".join(["```python", *(name + shape for shape in mark.shapes), "```"])]
    if mark.ranges:
        parts.append("for " + ", ".join(f"`{text}`" for text in mark.ranges))
    if mark.guards:
        guards = (f"- `{text}`, from {os.path.basename(at.file)}:{at.line}" for text, at in mark.guards)
        parts.append("\n".join(["Guards:", *guards]))
    return "\n\n".join(parts)
