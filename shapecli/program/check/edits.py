"""Changing stretches of a file while every other byte stays as it was."""

from __future__ import annotations

import re

from shapecli.files import encoding_of
from shapecli.source import Span


class Editor:
    """Positions are those of the decoded `Source`; the file keeps its encoding, mark and line ends."""

    def __init__(self, data: bytes) -> None:
        self._encoding = encoding_of(data)
        self._text = data.decode(self._encoding)
        breaks = list(re.finditer(r"\r\n?|\n", self._text))
        self._line_end = breaks[0][0] if breaks else "\n"
        self._starts = [int(self._text.startswith("\ufeff")), *(found.end() for found in breaks)]
        self._ends = [*(found.start() for found in breaks), len(self._text)]
        self._edits: list[tuple[int, int, str]] = []

    def replace(self, span: Span, text: str) -> None:
        start = self._index(span.line, span.column)
        self._edits.append((start, self._index(span.end_line, span.end_column), text))

    def insert_after(self, span: Span, text: str) -> None:
        index = self._index(span.end_line, span.end_column)
        self._edits.append((index, index, text))

    def add_lines_after(self, line: int, lines: list[str]) -> None:
        index = self._ends[line - 1]
        self._edits.append((index, index, "".join(self._line_end + added for added in lines)))

    def add_lines_before(self, line: int, lines: list[str]) -> None:
        index = self._starts[line - 1]
        self._edits.append((index, index, "".join(added + self._line_end for added in lines)))

    def delete_line(self, line: int) -> None:
        """Deletes the line end before the line, so that lines can still be added after it."""
        self._edits.append((self._ends[line - 2], self._ends[line - 1], ""))

    def result(self) -> bytes:
        pieces, position = [], 0
        for start, end, text in sorted(self._edits, key=lambda edit: edit[:2]):
            pieces += [self._text[position:start], text]
            position = max(position, end)
        return "".join([*pieces, self._text[position:]]).encode(self._encoding)

    def _index(self, line: int, column: int) -> int:
        return self._starts[line - 1] + column - 1 if line <= len(self._starts) else len(self._text)
