"""Files as text, and positions in them."""

from __future__ import annotations

from shapecli.tuples import NamedTuple


class Source:
    """A file's decoded text, with `\\n` line ends, under the path that messages show."""

    __slots__ = ("_lines", "path", "text")

    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.text = text
        self._lines: list[str] | None = None

    @property
    def lines(self) -> list[str]:
        if self._lines is None:
            self._lines = self.text.split("\n")
        return self._lines

    def line(self, number: int) -> str:
        lines = self.lines
        return lines[number - 1] if 0 < number <= len(lines) else ""


class InstalledSource(Source):
    """A file of an installed package, which the user did not write."""

    __slots__ = ()


class Span(NamedTuple):
    """A stretch of a file. Lines and columns count from 1, in characters; the end is exclusive."""

    source: Source
    line: int
    column: int
    end_line: int
    end_column: int

    @property
    def text(self) -> str:
        """What the span covers on its first line."""
        end = self.end_column - 1 if self.end_line == self.line else None
        return self.source.line(self.line)[self.column - 1 : end]

    def __str__(self) -> str:
        return f"{self.source.path}:{self.line}:{self.column}"


class Snippet(NamedTuple):
    """Python code within a file: a whole `.py` file, or one YAML scalar.

    Line `n` of `text` is line `first_line + n - 1` of the file, after `indent` characters. Where YAML
    escapes or folding break that correspondence, `anchor` is set and stands for every position.
    """

    source: Source
    text: str
    first_line: int = 1
    indent: int = 0
    anchor: Span | None = None

    def span(self, line: int, offset: int, end_line: int, end_offset: int) -> Span:
        """The place in the file of a position as `ast` gives it (offsets in UTF-8 bytes, from 0)."""
        if self.anchor is not None:
            return self.anchor
        line += self.first_line - 1
        end_line += self.first_line - 1
        return Span(
            self.source, line, self._column(line, offset), end_line, self._column(end_line, end_offset)
        )

    def _column(self, line: int, offset: int) -> int:
        code = self.source.line(line)[self.indent :]
        if not code.isascii():
            offset = len(code.encode(errors="replace")[:offset].decode(errors="ignore"))
        return self.indent + offset + 1
