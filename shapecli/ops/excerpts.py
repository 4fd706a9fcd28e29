"""The syntax at a recorded call, and edits of it. `program/repairs.py` tries the edits."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator

from shapecli.findings import Repair
from shapecli.lang import parse
from shapecli.lang.positions import Position
from shapecli.lang.units.templates import Line
from shapecli.source import Snippet, Span

_Syntax = ast.expr | ast.stmt | ast.keyword
_NEEDS_NO_BRACKETS = (ast.Name, ast.Attribute, ast.Subscript, ast.Call)
_MODULES = frozenset(("torch", "F", "nn", "np", "numpy", "aten", "copy", "self"))
_LONGEST_SHOWN = 70
_CONTEXT = 5  # tokens on each side of a change


class Excerpt:
    """The innermost node and statement around a span, and all the nodes of their file."""

    def __init__(self, snippet: Snippet, span: Span) -> None:
        self.snippet = snippet
        self.nodes = [node for top in parse(snippet) for node in ast.walk(top) if isinstance(node, _Syntax)]
        around = [
            n for n in self.nodes if n.lineno <= span.line - snippet.first_line + 1 <= (n.end_lineno or 0)
        ]
        holding = [n for n in around if self.span(n)[1:3] <= span[1:3] and span[3:] <= self.span(n)[3:]]
        self.node = holding[-1]
        self.statement = [node for node in holding if isinstance(node, ast.stmt)][-1]

    def span(self, node: _Syntax) -> Span:
        return self.snippet.span(node.lineno, node.col_offset, node.end_lineno or 0, node.end_col_offset or 0)

    def text(self, node: _Syntax) -> str:
        source, line, column, end_line, end_column = self.span(node)
        before = "".join(source.line(number) + "\n" for number in range(line, end_line))
        return (before + source.line(end_line)[: end_column - 1])[column - 1 :]

    def term(self, node: ast.expr) -> str:
        return self.text(node) if isinstance(node, _NEEDS_NO_BRACKETS) else f"({self.text(node)})"

    def place(self, node: _Syntax) -> str:
        span = self.span(node)
        return f"{span.source.path}:{span.line}" if span.source.path.endswith(".py") else f"line {span.line}"

    def replace(self, node: _Syntax, new: str) -> Repair:
        old, shown = _side_by_side(self.text(node), new)
        return Repair(f"write `{shown}` for `{old}` at {self.place(node)}", ((self.span(node), new),))

    def before(self, statement: ast.stmt, line: str, indent: str = "") -> tuple[Span, str]:
        """The edit that puts a line before a statement."""
        start = self.span(statement)
        edit = f"{line}\n{' ' * (start.column - 1)}{indent}"
        return start._replace(end_line=start.line, end_column=start.column), edit


def clipped(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _LONGEST_SHOWN else f"{text[:30]} ... {text[-35:]}"


def _side_by_side(old: str, new: str) -> tuple[str, str]:
    """Long texts lose only what they share, at their ends, so that the change can still be typed in."""
    old, new = (" ".join(text.split()) for text in (old, new))
    if max(len(old), len(new)) <= _LONGEST_SHOWN:
        return old, new
    before, after = (re.findall(r"\w+|\W", text) for text in (old, new))
    head = _shared(before, after)
    tail = _shared(before[head:][::-1], after[head:][::-1])
    start, end = (count - _CONTEXT if count > 2 * _CONTEXT else 0 for count in (head, tail))

    def shortened(tokens: list[str]) -> str:
        return "... " * bool(start) + "".join(tokens[start : len(tokens) - end]) + " ..." * bool(end)

    return clipped(shortened(before)), shortened(after)


def _shared(one: list[str], other: list[str]) -> int:
    return next((n for n, (a, b) in enumerate(zip(one, other)) if a != b), min(len(one), len(other)))


def excerpt_at(position: Position) -> Iterator[Excerpt]:
    """One, or none if the user cannot edit that code."""
    unit, node = position
    snippet = (unit.body if isinstance(unit, Line) else unit).snippet
    if node is not None and unit.role in ("program", "module") and snippet.anchor is None:
        yield Excerpt(snippet, unit.span(node))


def is_namespace(node: ast.expr) -> bool:
    dotted = ast.unparse(node)
    return dotted in _MODULES or (dotted.startswith(("torch.", "nn.")) and "(" not in dotted)


def operands_of(node: ast.AST) -> list[ast.expr]:
    match node:
        case ast.Call(function, args, keywords):
            receiver = [function.value] if isinstance(function, ast.Attribute) else []
            found = [*receiver, *args, *(keyword.value for keyword in keywords)]
        case ast.BinOp(left, _, right):
            found = [left, right]
        case ast.AugAssign(value=value) | ast.Assign(value=value):
            found = [value]
        case _:
            found = [child for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr)]
    found = [item for one in found for item in (one.elts if isinstance(one, ast.List | ast.Tuple) else [one])]
    return [one for one in found if not isinstance(one, ast.Constant | ast.Starred) and not is_namespace(one)]
