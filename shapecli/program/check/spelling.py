"""Writing YAML values in the manner of the text around them."""

from __future__ import annotations

import json
import re

from shapecli.source import Span
from shapecli.yamltree import Mapping

_SAFE_IN_FLOW = r"[\w(][\w ().+*/%<>=!-]*"
_SAFE_IN_BLOCK = r"[\w(][\w ().+*/%<>=!,\[\]-]*"


def scalar(text: str, in_flow: bool, style: str = "") -> str:
    """Text as a scalar: in the given quotes, else plain where YAML allows that."""
    if not text.isprintable():
        return '"' + "".join(map(_escaped, text)) + '"'
    if style == "'":
        return "'" + text.replace("'", "''") + "'"
    is_safe = re.fullmatch(_SAFE_IN_FLOW if in_flow else _SAFE_IN_BLOCK, text) and text.lower() != "null"
    return text if is_safe and style != '"' and text[-1] != " " else json.dumps(text, ensure_ascii=False)


def _escaped(character: str) -> str:
    """JSON's escapes are YAML's too, except for the pairs that JSON writes above U+FFFF."""
    return json.dumps(character, ensure_ascii=character <= "\uffff" and not character.isprintable())[1:-1]


def can_be_spelt(text: str) -> bool:
    """YAML has no way to write half of a surrogate pair."""
    return not re.search("[\ud800-\udfff]", text)


def style_of(tree: Mapping) -> str:
    """A file whose keys are quoted may be JSON, which new values must not break."""
    return tree.keys["body"].style


def indentation_step(tree: Mapping) -> int:
    for key, node in tree.entries.items():
        if isinstance(node, Mapping) and not node.flow and node.keys:
            return max(next(iter(node.keys.values())).span.column - tree.keys[key].span.column, 1)
    return 2


def between(first: Span, second: Span) -> Span:
    return Span(first.source, first.end_line, first.end_column, second.line, second.column)


def columns(span: Span, start: int, end: int) -> Span:
    """Part of the span's first line."""
    return Span(span.source, span.line, start, span.line, end)


def dash_before(span: Span) -> int:
    """The column of the dash of a block list's item; 0 if it is not on the item's line."""
    return span.source.line(span.line).rfind("-", 0, span.column - 1) + 1
