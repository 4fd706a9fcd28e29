"""Finding printed graphs in a log or a bug report, and taking off what surrounds their lines."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from shapecli.importers.graph.syntax import excerpt

_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_STRING_OR_COMMENT = re.compile(r""""(?:[^"\\]|\\.)*+"?|'(?:[^'\\]|\\.)*+'?|#.*""")
_TITLE = re.compile(r"===== (.{1,200}?) =====")
_RANK = re.compile(r"\[rank\d+\]")
_DIGITS_AS_ZERO = str.maketrans("123456789", "000000000")
_FORWARD = "def forward("
_ANNOTATION = re.compile(r': "?(?:[a-z]+\d\w*\[|Sym\()')
_LONGEST_INTERRUPTION = 200  # lines
_LONGEST_STATEMENT = 50_000  # lines
_MOST_LISTINGS = 1000
_SIGNATURE_LINE = re.compile(r"Graph signature:|Range constraints:|# (in|out)puts|\w*: [A-Z_]+\b")


class Line(NamedTuple):
    """One statement or comment, without its prefix and indentation."""

    number: int
    indent: int
    text: str


class Listing(NamedTuple):
    """A printed graph: its `def forward` and subgraphs, then what `print(exported_program)` adds."""

    title: str
    lines: list[Line]
    signature: list[Line]


def find_listings(text: str) -> list[Listing]:
    """A bug report often holds the model's own `forward` too, which has no shape annotations."""
    raw = _COLOUR.sub("", text).replace("\xa0", " ").split("\n")
    listings: list[Listing] = []
    position = 0
    while position < len(raw) and len(listings) < _MOST_LISTINGS:
        if _FORWARD in raw[position]:
            listings.append(_read_listing(raw, position))
            position = listings[-1].lines[-1].number
        else:
            position += 1
    annotated = [each for each in listings if any(_ANNOTATION.search(line.text) for line in each.lines)]
    return annotated or listings


def _read_listing(raw: list[str], start: int) -> Listing:
    titles = (_TITLE.search(line) for line in raw[max(start - 3, 0) : start])
    title = next((f"{excerpt(match[1])}, " for match in titles if match), "") + f"line {start + 1}"
    remaining = _statements(_without_prefix(raw, start))
    first = next(remaining)
    listing = Listing(title, [first], [])
    for line in remaining:
        is_subgraph = line.indent == first.indent > 0 and line.text.startswith("class ")
        if not listing.signature and (line.indent > first.indent or is_subgraph):
            listing.lines.append(line)
        elif _SIGNATURE_LINE.match(line.text) and (listing.signature or line.text.startswith("Graph")):
            listing.signature.append(line)
        else:
            break
    return listing


def _without_prefix(raw: list[str], start: int) -> Iterator[Line]:
    """The lines that start as the first does, but for its numbers. Others are from another logger."""
    prefix = raw[start].partition(_FORWARD)[0].rstrip()
    pattern = prefix.translate(_DIGITS_AS_ZERO)
    rank = _RANK.search(prefix)
    latest = start
    for position in range(start, len(raw)):
        if position - latest > _LONGEST_INTERRUPTION:
            return
        head, rest = raw[position][: len(prefix)], raw[position][len(prefix) :]
        if head.translate(_DIGITS_AS_ZERO) == pattern and (not rank or rank[0] in head) and rest.strip():
            latest = position
            yield Line(position + 1, len(rest) - len(rest.lstrip()), rest.strip())


def _statements(lines: Iterator[Line]) -> Iterator[Line]:
    """Join the lines of a statement whose brackets stay open."""
    for first in lines:
        pieces = [first.text]
        depth = _opened_brackets(first.text)
        while depth > 0 and len(pieces) < _LONGEST_STATEMENT and (line := next(lines, None)):
            if _FORWARD in line.text:  # the statement was cut off, and the next graph has begun
                yield first
                return
            pieces.append(line.text)
            depth += _opened_brackets(line.text)
        yield first._replace(text="\n".join(pieces))
        if depth > 0:
            return


def _opened_brackets(text: str) -> int:
    code = _STRING_OR_COMMENT.sub("", text)
    return sum(map(code.count, "([{")) - sum(map(code.count, ")]}"))
