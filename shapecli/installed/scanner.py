"""Cutting Python source into statements without parsing it, which is many times quicker."""

from __future__ import annotations

import re
from functools import lru_cache

from shapecli.tuples import NamedTuple

_TEXT_OR_COMMENT = re.compile(
    r"(#[^\n]*+"
    r'|"""(?:[^"\\]++|\\.|"(?!""))*+"""'
    r"|'''(?:[^'\\]++|\\.|'(?!''))*+'''"
    r'|"(?:[^"\\\n]++|\\.)*+"'
    r"|'(?:[^'\\\n]++|\\.)*+')",
    re.DOTALL,
)
_FIRST_INDENT = re.compile(r"\n([ \t]*+)\S")
_CLAUSE = re.compile(r"(?:elif|else|except|finally)\b")
_DEFINITION = re.compile(r"(?:async[ \t]+)?def\b")
_DOCSTRING = re.compile(r'\s*+[rRuU]?(?:""|\("\n+\))[ \t]*+\n')
# A shorter body is parsed sooner than it is left out.
_WORTH_OMITTING = 120


class Piece(NamedTuple):
    """A statement, or one decorator or clause of it. `text` is its code, less its first indentation."""

    line: int
    text: str

    @property
    def last_line(self) -> int:
        return self.line + self.text.rstrip().count("\n")


def bare_code(text: str) -> str:
    """The text without comments and with empty strings. Every line keeps its number."""
    parts = _TEXT_OR_COMMENT.split(text)
    parts[1::2] = [
        "" if part[0] == "#" else '("' + "\n" * part.count("\n") + ")" if "\n" in part else '""'
        for part in parts[1::2]
    ]
    return "".join(parts)


def pieces(code: str, line: int = 1) -> list[Piece]:
    """Bare code that starts at `line`, cut wherever a line has the indentation of its first."""
    code = "\n" + code
    first = _FIRST_INDENT.search(code)
    if first is None:
        return []
    found, start, counted, depth = [], first.end(1), first.end(1), 0
    line += code.count("\n", 1, start)
    for candidate in _line_starts(first[1]).finditer(code, start):
        at = candidate.start()
        depth += _opened(code[counted:at])
        counted = at
        if depth <= 0 and code[at - 1] != "\\":
            found.append(Piece(line, text := code[start : at + 1]))
            line, start, depth = line + text.count("\n"), candidate.end(), 0
    return [*found, Piece(line, code[start:])]


@lru_cache(maxsize=32)
def _line_starts(indent: str) -> re.Pattern[str]:
    return re.compile(rf"\n{indent}(?=[^\s)\]}}])")


def _opened(code: str) -> int:
    count = code.count
    return count("(") + count("[") + count("{") - count(")") - count("]") - count("}")


def statements(code: str, line: int = 1) -> list[list[Piece]]:
    """The pieces, grouped: a definition with its decorators, and a statement with its further clauses."""
    groups: list[list[Piece]] = []
    for piece in pieces(code, line):
        if groups and (groups[-1][-1].text[0] == "@" or _CLAUSE.match(piece.text)):
            groups[-1].append(piece)
        else:
            groups.append([piece])
    return groups


def header_and_block(piece: Piece) -> tuple[Piece, Piece]:
    """The first logical line, and what is indented under it."""
    text, start, depth = piece.text, 0, 0
    while (end := text.find("\n", start)) >= 0:
        depth += _opened(text[start:end])
        start = end + 1
        if depth <= 0 and text[end - 1] != "\\":
            return Piece(piece.line, text[:end]), Piece(piece.line + text.count("\n", 0, start), text[start:])
    return piece, Piece(piece.last_line + 1, "")


def function_bodies(code: str) -> list[tuple[int, int, int]]:
    """Of a definition, or each method of a class: the line of `def`, and the first and last of its body.

    A docstring is not counted as a part of the body.
    """
    definition = pieces(code)[-1]
    block = header_and_block(definition)[1]
    found = []
    for piece in pieces(block.text, block.line) if definition.text.startswith("class") else [definition]:
        if len(piece.text) > _WORTH_OMITTING and _DEFINITION.match(piece.text):
            body = header_and_block(piece)[1]
            docstring = _DOCSTRING.match(body.text)
            rest = body.text[docstring.end() if docstring else 0 :]
            if len(rest) > _WORTH_OMITTING and (code := rest.lstrip()):
                found.append((piece.line, body.line + body.text.count("\n", 0, -len(code)), piece.last_line))
    return found
