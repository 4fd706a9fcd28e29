"""Lines of a long body that differ only in their variables share one syntax tree and one compiled form.

An exported model is thousands of statements that each run once, so parsing and compiling would cost more
than running them. A regular expression proposes which words are variables, and the parser has the last word.
"""

from __future__ import annotations

import ast
import keyword
import re
from collections import Counter
from typing import Any, TypeVar

from shapecli.findings import Failure
from shapecli.lang.compiler.scopes import SLOT
from shapecli.lang.frames import Evaluate, Node, Unit
from shapecli.lang.parsing import parse
from shapecli.source import Snippet, Span

_N = TypeVar("_N", bound=Node | None)

_KEYWORDS = frozenset(keyword.kwlist)
_VARIABLE = re.compile(r"([\n (\[])([a-z_]\w*+)(?=[\n ,.)\[\]])", re.ASCII)
_HOLE = "\0"
_SIMPLE = (ast.Assign, ast.AugAssign, ast.Expr)
# These have scopes or text of their own.
_UNSHARED = (ast.Lambda, ast.comprehension, ast.NamedExpr, ast.JoinedStr, ast.Yield, ast.YieldFrom, ast.Await)


class Template:
    """A statement whose variables are numbered slots."""

    __slots__ = ("node", "run")

    def __init__(self, node: ast.stmt) -> None:
        self.node = node
        self.run: Evaluate | None = None


class Line(Unit):
    """One use of a template. Its own syntax tree is built only if a position in it is wanted."""

    __slots__ = ("_nodes", "body", "names", "number", "template")

    def __init__(self, body: Unit, number: int, template: Template, names: list[str]) -> None:
        self.body = body
        self.number = number
        self.template = template
        self.names = names
        self.internal = False
        self.role = body.role
        self._nodes: dict[int, Any] | None = None  # each is of the class of the node with that id

    def own(self, node: _N) -> _N:
        """This line's counterpart of a node of the template; any other node is returned as it is."""
        if self._nodes is None:
            tree = parse(self.body.snippet._replace(text=self.body.line(self.number)))[0]
            ast.increment_lineno(tree, self.number - 1)
            self._nodes = dict(zip(map(id, ast.walk(self.template.node)), ast.walk(tree)))
        own: _N = self._nodes.get(id(node), node)
        return own

    def span(self, node: Node | None) -> Span:
        return self.body.span(self.own(node))


def shared_statements(unit: Unit) -> list[ast.stmt | Line] | None:
    """The statements of a body, with `Line`s where they can be; None if the body must be parsed whole."""
    text = unit.snippet.text
    if _HOLE in text or "\r" in text or "\f" in text:
        return None
    pieces = _VARIABLE.split(f"\n{text}\n")
    words = pieces[2::3]
    names = [word for word in words if word not in _KEYWORDS]
    pieces[2::3] = [word if word in _KEYWORDS else _HOLE for word in words]
    shapes = "".join(pieces).split("\n")[1:-1]
    uses, rest = Counter(shapes), text.split("\n")
    templates: dict[str, Template | None] = {}
    runs: dict[int, list[Line]] = {}
    run: list[Line] = []
    end = 0
    for number, shape in enumerate(shapes, 1):
        start, end = end, end + shape.count(_HOLE)
        if shape not in templates:
            snippet = unit.snippet._replace(text=rest[number - 1])
            templates[shape] = _template(snippet, shape, names[start:end]) if uses[shape] > 2 else None
        template = templates[shape]
        if template is None:
            run = []
            continue
        if not run:
            runs[number] = run
        rest[number - 1] = "" if run else "pass"
        run.append(Line(unit, number, template, names[start:end]))
    return _merge(unit.snippet._replace(text="\n".join(rest)), runs) if runs else None


def _merge(rest: Snippet, runs: dict[int, list[Line]]) -> list[ast.stmt | Line] | None:
    """Each run of shared lines left a `pass` behind. Only if that is a top-level statement were they too."""
    try:
        nodes = parse(rest)
    except Failure:
        return None
    merged: list[ast.stmt | Line] = []
    for node in nodes:
        if type(node) is ast.Pass and node.lineno in runs:
            merged += runs.pop(node.lineno)
        else:
            merged.append(node)
    return None if runs else merged


def _template(line: Snippet, shape: str, names: list[str]) -> Template | None:
    if not line.text.isascii() or line.text[:1] in " \t#" or line.text.endswith("\\"):
        return None
    try:
        statements = parse(line)
    except Failure:
        return None
    if len(statements) != 1 or not isinstance(statements[0], _SIMPLE):
        return None
    nodes = list(ast.walk(statements[0]))
    variables = {node.col_offset: node for node in nodes if type(node) is ast.Name}
    if any(isinstance(node, _UNSHARED) for node in nodes):
        return None
    column = 0
    for slot, (before, name) in enumerate(zip(shape.split(_HOLE), names)):
        column += len(before)
        variable = variables.get(column)
        if variable is None or variable.id != name:
            return None
        variable.id = f"{SLOT}{slot}"
        column += len(name)
    return Template(statements[0])
