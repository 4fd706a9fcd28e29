"""One statement of an installed file, compiled by itself. A function's body waits for its first call."""

from __future__ import annotations

import ast
from functools import lru_cache

from shapecli import codes
from shapecli.findings import Failure
from shapecli.installed.index import InstalledFile
from shapecli.installed.scanner import bare_code, function_bodies
from shapecli.lang.compiler.dispatch import statement
from shapecli.lang.compiler.scopes import Scope
from shapecli.lang.compiler.table import module_scope
from shapecli.lang.frames import Code, Evaluate, Unit
from shapecli.lang.parsing import parse
from shapecli.source import Snippet
from shapecli.tuples import NamedTuple

# Where the test of an `if` leaves its answer.
ANSWER = "_answer_"
# A shorter definition is parsed sooner than it is cut up.
_WORTH_CUTTING = 1500


class Compiled(NamedTuple):
    code: Code
    node: ast.stmt
    scope: Scope
    run: Evaluate


class _PartlyParsed(Unit):
    """A statement, after one line that makes it a block if it is indented."""

    __slots__ = ("omitted",)

    def __init__(self, snippet: Snippet) -> None:
        super().__init__(snippet, "dependency")
        self.omitted: dict[int, tuple[int, int]] = {}  # the lines of a body, by that of its `def`

    def body_of(self, node: ast.FunctionDef | ast.AsyncFunctionDef) -> list[ast.stmt]:
        if node.lineno in self.omitted:
            first, last = self.omitted[node.lineno]
            lines = ["if 1:", *[""] * (first - 2), *map(self.line, range(first, last + 1))]
            node.body[-1:] = self.statements_in(lines)
            del self.omitted[node.lineno]
        return node.body

    def statements_in(self, lines: list[str]) -> list[ast.stmt]:
        nodes = parse(self.snippet._replace(text="\n".join(lines)))
        return nodes[0].body if lines[0] and isinstance(nodes[0], ast.If) else nodes


@lru_cache(maxsize=16384)
def compiled(file: InstalledFile, number: int) -> Compiled:
    kind, first, last, *_ = file.outline.statements[number]
    lines = [*map(file.source.line, range(first, last + 1))]
    lines.insert(0, "if 1:" if lines[0][:1].isspace() else "")
    unit = _PartlyParsed(Snippet(file.source, "\n".join(lines), first - 1))
    if kind == "test":
        indent = lines[1][: -len(lines[1].lstrip())]
        lines[1] = lines[1].replace(f"{indent}elif", f"{indent}if  ", 1)
        lines.append(f"{indent} {ANSWER} = True")
    elif kind in ("def", "class") and len(unit.snippet.text) > _WORTH_CUTTING:
        for line, start, end in function_bodies(bare_code("\n".join(["", *lines[1:]]))):
            unit.omitted[line] = (start, end)
            indent = lines[start - 1][: -len(lines[start - 1].lstrip())]
            lines[start - 1 : end] = [f"{indent}pass", *[""] * (end - start)]
    nodes = unit.statements_in(lines)
    if not nodes:
        raise file.trouble or Failure(codes.UNSUPPORTED, f"{file.path} has changed while it was read")
    node = nodes[0] if len(nodes) == 1 else _as_block(nodes)
    scope, code = module_scope(unit), Code("<module>", unit)
    run = statement(node, scope)
    code.cost = scope.cost
    return Compiled(code, node, scope, run)


def _as_block(nodes: list[ast.stmt]) -> ast.stmt:
    """Statements that share a line."""
    return ast.copy_location(ast.If(ast.copy_location(ast.Constant(True), nodes[0]), nodes, []), nodes[0])
