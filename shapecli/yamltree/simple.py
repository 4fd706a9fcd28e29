"""Reading the YAML that most programs keep to, without PyYAML, whose import is a tenth of a short run.

That is indented mappings with names as keys, lists, `|` blocks, and values that end on their line.
Nothing is refused here: a file with anything else, right or wrong, is left to `general.py` as a whole.
"""

from __future__ import annotations

import re

from shapecli import limits
from shapecli.source import Source
from shapecli.yamltree.nodes import Mapping, Node, Scalar, Sequence

_DEEPEST = 16
_KEY = re.compile(r"(\w[\w.]{,500}):(?: +|$)")  # YAML looks for the colon within 1,024 characters
_PLAIN = bytes(range(32, 127)) + b"\n"
_FLOW_TEXT = re.compile(r"[^][{},:?]*")


class _NotSimple(Exception):
    pass


def _expect(condition: object) -> None:
    if not condition:
        raise _NotSimple


def read_simple(source: Source) -> Mapping | None:
    """The very tree that PyYAML's events give, or None."""
    text = source.text
    if len(text) > limits.YAML_NODES or not _is_printable(text):
        return None
    try:
        reader = _Reader(source)
        _expect(reader.indent == 0)
        return reader.mapping(0)
    except _NotSimple:
        return None


def _is_printable(text: str) -> bool:
    """But for line ends. The plain characters are deleted first, since `isprintable` is slow."""
    others = text.encode(errors="surrogatepass").translate(None, _PLAIN)
    return others.decode(errors="surrogatepass").isprintable()


class _Reader:
    """Stands at a line that is neither blank nor a comment. Past the last of them, `indent` is -1."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.text = source.text
        self.row = -1
        self.next_start = 0
        self.advance()

    def advance(self) -> None:
        while (start := self.next_start) < len(self.text):
            self.next_start = self.text.find("\n", start) + 1 or len(self.text)
            self.row += 1
            self.line = self.text[start : self.next_start].rstrip()
            content = self.line.lstrip()
            if content and content[0] != "#":
                self.indent = len(self.line) - len(content)
                return
        self.line, self.indent = "", -1

    def skip_spaces(self, column: int) -> int:
        while self.line.startswith(" ", column):
            column += 1
        return column

    def mapping(self, depth: int) -> Mapping:
        _expect(depth < _DEEPEST)
        indent = self.indent
        mapping = Mapping(self.source, (self.row, indent), flow=False)
        while self.indent == indent:
            name, column = self.key(mapping, indent)
            mapping.entries[name] = value = self.block_value(indent, column, depth + 1)
            mapping.end = value.end
        _expect(self.indent < indent)
        return mapping

    def key(self, mapping: Mapping, column: int) -> tuple[str, int]:
        """Adds the key. Gives its name, and where its value starts."""
        found = _KEY.match(self.line, column)
        if found is None or (name := found[1]) in mapping.keys:
            raise _NotSimple
        mapping.keys[name] = Scalar(self.source, (self.row, column), (self.row, found.end(1)), name)
        return name, found.end()

    def block_value(self, indent: int, column: int, depth: int) -> Node:
        rest = self.line[column:]
        if rest == "|":
            return self.literal(indent, column)
        if rest and rest[0] != "#":
            return self.rest_of_line(column, depth)
        self.advance()
        _expect(self.indent > indent)
        return self.items(depth) if self.line.startswith("- ", self.indent) else self.mapping(depth)

    def items(self, depth: int) -> Sequence:
        indent = self.indent
        sequence = Sequence(self.source, (self.row, indent), flow=False)
        while self.indent == indent:
            _expect(self.line.startswith("- ", indent))
            sequence.items.append(self.rest_of_line(self.skip_spaces(indent + 1), depth + 1))
        _expect(self.indent < indent)
        sequence.end = sequence.items[-1].end
        return sequence

    def literal(self, indent: int, column: int) -> Scalar:
        text, start, mark = self.text, self.next_start, (self.row, column)
        first = text[start : text.find("\n", start)]
        margin = len(first) - len(first.lstrip())
        _expect(indent < margin < len(first))
        last_break = re.compile(rf"\n(?! {{{margin}}}|\n)").search(text, start)
        if last_break is None:
            raise _NotSimple
        self.next_start = end = last_break.end()
        _expect(text[end : end + margin].lstrip(" ")[:1] not in "\n" or end == len(text))
        self.row += text.count("\n", start, end)
        value = text[start + margin : end].replace("\n" + " " * margin, "\n").rstrip("\n") + "\n"
        scalar = Scalar(self.source, mark, (self.row + 1, 0), value, "|")
        self.advance()
        return scalar

    def rest_of_line(self, column: int, depth: int) -> Node:
        node = self.value(column, depth, in_flow=False)
        if rest := self.line[node.end[1] :]:
            _expect(rest[0] == " " and rest.lstrip()[0] == "#")
        self.advance()
        return node

    def value(self, column: int, depth: int, in_flow: bool) -> Node:
        line, row = self.line, self.row
        _expect(column < len(line))
        first = line[column]
        if first in "[{":
            return self.flow(column, depth)
        if first in "'\"":
            end = line.find(first, column + 1)
            _expect(end > 0 and "\\" not in (text := line[column + 1 : end]))
            return Scalar(self.source, (row, column), (row, end + 1), text, first)
        _expect(
            first.isalnum() or first in "_.(/" or (first == "-" and line[column + 1 : column + 2].isdigit())
        )
        found = _FLOW_TEXT.match(line, column) if in_flow else None
        text = (found[0] if found else line[column:]).partition(" #")[0].rstrip()
        _expect(": " not in text and text[-1] != ":")
        return Scalar(self.source, (row, column), (row, column + len(text)), text)

    def flow(self, column: int, depth: int) -> Node:
        _expect(depth < _DEEPEST)
        kind, closing = (Sequence, "]") if self.line[column] == "[" else (Mapping, "}")
        node = kind(self.source, (self.row, column), flow=True)
        column = self.skip_spaces(column + 1)
        while not self.line.startswith(closing, column):
            if isinstance(node, Mapping):
                name, column = self.key(node, column)
                node.entries[name] = item = self.value(column, depth + 1, in_flow=True)
            else:
                node.items.append(item := self.value(column, depth + 1, in_flow=True))
            column = self.skip_spaces(item.end[1])
            if not self.line.startswith(closing, column):
                _expect(self.line.startswith(",", column))
                column = self.skip_spaces(column + 1)
        node.end = (self.row, column + 1)
        return node
