"""One statement of an installed file, compiled by itself. A function's body waits for its first call."""

from __future__ import annotations

import ast
from functools import lru_cache

from shapecli import codes
from shapecli.findings import Failure
from shapecli.installed.index import InstalledFile
from shapecli.installed.scanner import bare_code, function_bodies
from shapecli.lang.compiler.dispatch import statement
from shapecli.lang.compiler.partly_parsed import PartlyParsed
from shapecli.lang.compiler.scopes import Scope
from shapecli.lang.compiler.table import module_scope
from shapecli.lang.frames import Code, Evaluate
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


@lru_cache(maxsize=16384)
def compiled(file: InstalledFile, number: int) -> Compiled:
    kind, first, last, *_ = file.outline.statements[number]
    lines = file.source.lines[first - 1 : last] or [""]
    lines.insert(0, "if 1:" if lines[0][:1].isspace() else "")  # makes it a block if it is indented
    unit = PartlyParsed(Snippet(file.source, "\n".join(lines), first - 1), "dependency")
    bodies = []
    if kind == "test":
        indent = lines[1][: -len(lines[1].lstrip())]
        lines[1] = lines[1].replace(f"{indent}elif", f"{indent}if  ", 1)
        lines.append(f"{indent} {ANSWER} = True")
    elif kind in ("def", "class") and len(unit.snippet.text) > _WORTH_CUTTING:
        bodies = function_bodies(bare_code("\n".join(["", *lines[1:]])))
    nodes = unit.statements_without(lines, bodies)
    if lines[0] and isinstance(nodes[0], ast.If):
        nodes = nodes[0].body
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
