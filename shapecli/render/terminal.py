"""Styled lines for a terminal or a pipe. Everything given is plain text, never markup."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Sequence

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from shapecli.render.escape import printable

Piece = str | tuple[str, str]  # text, or text and a style
_WORD = r"(?:\[[^][]{0,24}\]|[^ ])+ *| +"  # a short shape stays in one piece
_PIPE_WIDTH = 200
_NARROWEST = 30
_WIDEST_COLUMN = 44


class Terminal:
    """Collects lines, and prints them at `flush`. Into a pipe, prose is not wrapped, so that grep works."""

    def __init__(self, *, stderr: bool = False) -> None:
        plain = bool(os.environ.get("NO_COLOR"))  # rich would keep bold and dim
        self._console = Console(stderr=stderr, highlight=False, color_system=None if plain else "auto")
        self._wraps = self._console.is_terminal or os.environ.get("COLUMNS", "").isdigit()
        self.width = max(self._console.width, _NARROWEST) if self._wraps else _PIPE_WIDTH
        self._lines: list[list[tuple[str, str]]] = []

    def line(self, *pieces: Piece) -> None:
        """A line that is never wrapped."""
        self._lines.append(_styled(pieces))

    def paragraph(self, *pieces: Piece, indent: int = 0) -> None:
        """A line that is wrapped at spaces, with `indent` columns before each continuation."""
        styled = _styled(pieces)
        if not self._wraps or sum(cell_len(text) for text, _ in styled) <= self.width:
            self._lines.append(styled)
            return
        row: list[tuple[str, str]] = []
        used = 0
        for text, style in styled:
            for word in re.findall(_WORD, text):
                if used > indent and used + cell_len(word.rstrip()) > self.width:
                    self._lines.append(row)
                    row, used = [(" " * indent, "")], indent
                row.append((word, style))
                used += cell_len(word)
        self._lines.append(row)

    def table(self, rows: Sequence[Sequence[Piece]], indent: int = 2) -> None:
        """Aligned columns. One very long cell does not widen its column."""
        cells = [_styled(row) for row in rows]
        widths: dict[int, int] = {}
        for row in cells:
            for column, (text, _) in enumerate(row):
                if cell_len(text) <= min(_WIDEST_COLUMN, self.width // 2):
                    widths[column] = max(widths.get(column, 0), cell_len(text))
        for row in cells:
            padded = [
                (text + " " * (max(widths.get(column, 0) - cell_len(text), 0) + 2), style)
                for column, (text, style) in enumerate(row)
                if text or widths.get(column)
            ]
            self.paragraph(" " * indent, *padded, indent=indent + 2)

    def flush(self) -> None:
        lines, self._lines = self._lines, []
        if self._console.color_system is None:
            self._console.file.writelines("".join(text for text, _ in line).rstrip() + "\n" for line in lines)
            return
        for line in lines:
            text = Text.assemble(*line)
            text.rstrip()
            self._console.print(text, soft_wrap=True)


def _styled(pieces: Iterable[Piece]) -> list[tuple[str, str]]:
    return [(printable(p), "") if isinstance(p, str) else (printable(p[0]), p[1]) for p in pieces]
