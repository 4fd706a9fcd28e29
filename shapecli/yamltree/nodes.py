"""The values of a YAML file."""

from __future__ import annotations

from collections.abc import Iterator

from shapecli.source import Snippet, Source, Span

Mark = tuple[int, int]  # a line and a column, from 0
_NULLS = frozenset(("", "~", "null", "Null", "NULL"))


class Node:
    """A value in a YAML file."""

    __slots__ = ("end", "source", "start")

    source: Source
    start: Mark
    end: Mark

    @property
    def span(self) -> Span:
        (line, column), (end_line, end_column) = self.start, self.end
        return Span(self.source, line + 1, column + 1, end_line + 1, end_column + 1)


class Scalar(Node):
    """Text. `style` is empty for a plain scalar, else one of `'`, `"`, `|` and `>`."""

    __slots__ = ("plain", "style", "text")

    def __init__(self, source: Source, start: Mark, end: Mark, text: str, style: str = "") -> None:
        self.source = source
        self.start = start
        self.end = end
        self.text = text
        self.style = style
        self.plain = not style

    @property
    def is_null(self) -> bool:
        return self.plain and self.text in _NULLS

    def snippet(self) -> Snippet:
        """The text as Python code without its common indentation, placed in the file."""
        span = self.span
        text, margin = _dedent(self.text)
        if self.style == "|":
            lines = enumerate(_lines_of(self.text), span.line + 1)
            number, first = next((row for row in lines if row[1].strip()), (span.line + 1, ""))
            written = self.source.line(number)
            if written.endswith(first):
                return Snippet(self.source, text, span.line + 1, len(written) - len(first) + margin)
        elif span.line == span.end_line:
            end = span.end_column - (2 if self.style else 1)
            start = end - len(self.text)
            if start >= 0 and self.source.line(span.line)[start:end] == self.text:
                return Snippet(self.source, text, span.line, start + margin)
        return Snippet(self.source, text, span.line, anchor=span)


class Sequence(Node):
    __slots__ = ("flow", "items")

    def __init__(self, source: Source, start: Mark, flow: bool) -> None:
        self.source = source
        self.start = self.end = start
        self.flow = flow
        self.items: list[Node] = []


class Mapping(Node):
    __slots__ = ("entries", "flow", "keys")

    def __init__(self, source: Source, start: Mark, flow: bool) -> None:
        self.source = source
        self.start = self.end = start
        self.flow = flow
        self.entries: dict[str, Node] = {}
        self.keys: dict[str, Scalar] = {}


def _is_code(line: str) -> bool:
    return line.lstrip()[:1] not in ("", "#")


def _lines_of(text: str) -> Iterator[str]:
    """One at a time, since a body may be long and only its first few are wanted."""
    start = 0
    while start < len(text):
        end = text.find("\n", start) + 1 or len(text)
        yield text[start:end].removesuffix("\n")
        start = end


def _dedent(text: str) -> tuple[str, int]:
    """The text without the indentation of its first statement, if all others share it; and its width."""
    first = next(filter(_is_code, _lines_of(text)), "")
    margin = first[: len(first) - len(first.lstrip(" \t"))]
    lines = text.split("\n") if margin else []
    code = [line for line in lines if _is_code(line)]
    if not margin or not all(line.startswith(margin) for line in code):
        return text, 0
    return "\n".join(line.removeprefix(margin) for line in lines), len(margin)
