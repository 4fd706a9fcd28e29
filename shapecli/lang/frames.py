"""Compiled code, and one activation of it."""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, TypeAlias

from shapecli.lang.errors import python_error
from shapecli.lang.values import Function, Value
from shapecli.source import Snippet, Span

if TYPE_CHECKING:
    from shapecli.lang.compiler.scopes import Scope
    from shapecli.lang.interpreter import Interpreter


# The syntax nodes that have a place in the text.
Node: TypeAlias = ast.expr | ast.stmt | ast.pattern | ast.alias | ast.keyword


class Frame(dict[str, Value]):
    """The local variables of a call. As it is a dict, a variable is read by a C-level `itemgetter`."""

    __slots__ = ("at", "back", "depth", "function", "interpreter")

    interpreter: Interpreter
    function: Function
    back: Frame | None
    depth: int
    at: Node | None  # the syntax node now running; stored only before steps that can fail or call

    def __missing__(self, key: str) -> Value:
        name = key.partition("@")[0]
        if self is self.interpreter.frame:
            self.at = self._next_read(name) or self.at
        raise python_error("UnboundLocalError", f"variable `{name}` is read before it has a value")

    def _next_read(self, name: str) -> ast.Name | None:
        """A read does not store its place, so the first after the last place that was stored is blamed."""
        node = self.function.code.node
        start = (self.at.lineno, self.at.col_offset) if self.at else (0, 0)
        reads = {
            (found.lineno, found.col_offset): found
            for found in (ast.walk(node) if node else ())
            if type(found) is ast.Name and found.id == name and type(found.ctx) is ast.Load
        }
        return reads.get(min((place for place in reads if place >= start), default=start))


def new_frame(
    it: Interpreter, code: Code, names: dict[str, Value], outer: Frame | None = None, at: Node | None = None
) -> Frame:
    """For code that is not a function's body. `Interpreter.resume` puts it on the stack."""
    frame = Frame()
    frame.interpreter, frame.at = it, at
    frame.function = Function(code, names, outer, {})
    return frame


Evaluate = Callable[[Frame], Value]
Store = Callable[[Frame, Value], None]

# A statement returns None to go on, one of these, or the value of a `return`.
BREAK: Value = object()
CONTINUE: Value = object()
RETURN_NONE: Value = object()


class Unit:
    """A piece of source text and the role that it plays: program, module, dependency, library or rule."""

    __slots__ = ("_lines", "internal", "role", "snippet")

    def __init__(self, snippet: Snippet, role: str) -> None:
        self.snippet = snippet
        self.role = role
        self.internal = role in ("library", "rule")
        self._lines: list[str] | None = None

    def span(self, node: Node | None) -> Span:
        if node is None:
            return self.snippet.span(1, 0, 1, 0)
        return self.snippet.span(node.lineno, node.col_offset, node.end_lineno or 0, node.end_col_offset or 0)

    def body_of(self, node: ast.FunctionDef | ast.AsyncFunctionDef) -> list[ast.stmt]:
        """That of a library or a dependency is parsed only now."""
        return node.body

    @property
    def lines(self) -> list[str]:
        if self._lines is None:
            self._lines = self.snippet.text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
        return self._lines

    def line(self, number: int) -> str:
        return self.lines[number - 1] if number <= len(self.lines) else ""

    def mentioning(self, word: str, body: Sequence[ast.stmt]) -> list[ast.stmt]:
        """The statements whose lines have the word. No walk need look for its syntax in the others."""
        if not body or not self._has(word, body[0], body[-1]):
            return []
        return [statement for statement in body if self._has(word, statement, statement)]

    def _has(self, word: str, first: ast.stmt, last: ast.stmt) -> bool:
        start = min(node.lineno for node in (first, *getattr(first, "decorator_list", ())))
        return word in "\n".join(self.lines[start - 1 : last.end_lineno])

    def text(self, node: ast.expr) -> str:
        """The first line of a node as it was written."""
        line = self.line(node.lineno)
        end = node.end_col_offset if node.end_lineno == node.lineno else None
        return line.encode(errors="replace")[node.col_offset : end].decode(errors="ignore")


class Code:
    """A function's parameters and body. The body is compiled by the first call."""

    __slots__ = (
        "arity", "body", "build", "cost", "internal", "keyword_only", "keywords", "name",
        "node", "positional", "qualified_name", "scope", "star", "star_star", "unit",
    )  # fmt: skip

    def __init__(self, name: str, unit: Unit, node: ast.expr | ast.stmt | None = None) -> None:
        self.name = self.qualified_name = name
        self.unit = unit
        self.node = node
        self.internal = unit.internal
        self.positional: tuple[str, ...] = ()
        self.keyword_only: tuple[str, ...] = ()
        self.keywords: frozenset[str] = frozenset()  # the parameters that can be passed by name
        self.star: str | None = None
        self.star_star: str | None = None
        self.arity = -1  # so many positional arguments fill every parameter
        self.cost = 0
        self.scope: Scope | None = None  # of the compiled body
        self.body: Evaluate | None = None
        self.build: Callable[[], Evaluate] | None = None

    def compile(self) -> Evaluate:
        assert self.build is not None
        self.body = self.build()
        return self.body
