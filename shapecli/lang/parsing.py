"""Source text to syntax trees, without letting hostile text take the parser down."""

from __future__ import annotations

import ast
import sys
import warnings
from types import FrameType

from shapecli import codes, limits
from shapecli.findings import Failure
from shapecli.source import Snippet, Span

# Shorter text cannot nest deeply enough to overflow the C stack.
_HARMLESS_LENGTH = 4000
# The parser needs about a hundred bytes of memory for each character.
_LARGEST_TEXT = 6_000_000


def parse(snippet: Snippet) -> list[ast.stmt]:
    """The statements of a snippet, which may be indented as a whole."""
    text = snippet.text
    if len(text) > _LARGEST_TEXT:
        message = f"this is more than {_LARGEST_TEXT:,} characters of Python in one piece"
        raise Failure(codes.LIMIT, message, snippet.span(1, 0, 1, 0))
    indented = _is_indented(text)
    try:
        tree = _parse_guarded("if 1:\n" + text if indented else text)
    except SyntaxError as error:
        raise _syntax_failure(snippet, error, int(indented)) from None
    except ValueError as error:
        raise Failure(codes.INVALID_PROGRAM, f"syntax error: {error}", snippet.span(1, 0, 1, 0)) from None
    except (RecursionError, MemoryError):
        lengths = [len(line) for line in text.split("\n")]
        line = lengths.index(max(lengths)) + 1
        if max(lengths) < limits.EXPRESSION_DEPTH:
            message = "the code is too large or too deeply nested to parse"
            raise Failure(codes.LIMIT, message, snippet.span(1, 0, 1, 0)) from None
        raise too_deep(snippet.span(line, 0, line, 1)) from None
    if not indented:
        return tree.body
    ast.increment_lineno(tree, -1)
    wrapper = tree.body[0]
    assert isinstance(wrapper, ast.If)
    if wrapper.orelse:
        raise Failure(codes.INVALID_PROGRAM, "syntax error: `else` without `if`", snippet.span(1, 0, 1, 0))
    return wrapper.body + tree.body[1:]


def too_deep(span: Span) -> Failure:
    message = f"an expression is nested more than {limits.EXPRESSION_DEPTH} levels deep"
    return Failure(codes.LIMIT, message, span, fix="split it into several statements")


def _is_indented(text: str) -> bool:
    start = 0
    while start < len(text):
        end = text.find("\n", start) + 1 or len(text)
        code = text[start:end].strip()
        if code and not code.startswith("#"):
            return text[start] in " \t"
        start = end
    return False


def _parse_guarded(text: str) -> ast.Module:
    """`ast.parse` bounds its C recursion by Python's limit, which a run raises; so lower it meanwhile."""
    previous = sys.getrecursionlimit()
    if len(text) > _HARMLESS_LENGTH:
        depth = 0
        frame: FrameType | None = sys._getframe()
        while frame is not None:
            depth, frame = depth + 1, frame.f_back
        sys.setrecursionlimit(min(previous, depth + depth // 2 + 1000))
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(text)
    finally:
        sys.setrecursionlimit(previous)


def _syntax_failure(snippet: Snippet, error: SyntaxError, added_lines: int) -> Failure:
    lines = snippet.text.rstrip("\n").split("\n")
    line = min(max((error.lineno or 1) - added_lines, 1), len(lines))
    column = max((error.offset or 1) - 1, 0)
    offset = len(lines[line - 1][:column].encode(errors="replace"))
    span = snippet.span(line, offset, line, offset + 1)
    if "too many nested" in error.msg or "too many levels" in error.msg:
        return Failure(codes.LIMIT, f"the code is nested too deeply: {error.msg}", span)
    from shapecli.lang.newer_syntax import newer_syntax

    if failure := newer_syntax(error.msg, lines[line - 1], span):
        return failure
    # The parser counts lines from the start of the snippet, not of the file.
    message = error.msg.partition(" (detected at line")[0].partition(" on line ")[0]
    return Failure(codes.INVALID_PROGRAM, f"syntax error: {message}", span)
