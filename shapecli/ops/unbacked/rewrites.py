"""Other ways to write a call or a subscript of the user's, made from its own text."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Iterator
from typing import Any

from shapecli.ops.definitions.entries import Op
from shapecli.ops.definitions.overloads import OpFunction
from shapecli.source import Span
from shapecli.tensor import FakeTensor
from shapecli.tensor.dtypes import BOOL

_NEEDS_NO_BRACKETS = (ast.Name, ast.Attribute, ast.Subscript, ast.Call, ast.Constant, ast.List)


def text_at(span: Span) -> str:
    """On one line."""
    source, first, column, last, end = span
    if first == last:
        return span.text
    lines = [source.line(first)[column - 1 :], *map(source.line, range(first + 1, last))]
    tree = _parsed("\n".join([*lines, source.line(last)[: end - 1]]))
    return ast.unparse(tree) if tree else span.text


def _parsed(text: str) -> ast.expr | None:
    try:
        return ast.parse(f"({text}\n)", mode="eval").body
    except (SyntaxError, ValueError, RecursionError):
        return None


def syntax_at(span: Span) -> ast.expr | None:
    return _parsed(text_at(span))


def term(node: ast.expr) -> str:
    """Text that a method call can follow."""
    return ast.unparse(node) if isinstance(node, _NEEDS_NO_BRACKETS) else f"({ast.unparse(node)})"


def arguments_at(span: Span, function: OpFunction, op: Op) -> dict[str, ast.expr]:
    """The syntax of each argument that the call spells out, by its parameter's name, and of the `callee`."""
    call = syntax_at(span)
    if not isinstance(call, ast.Call) or any(isinstance(arg, ast.Starred) for arg in call.args):
        return {}
    is_method = function.name.startswith("Tensor.")
    receiver = [call.func.value] if is_method and isinstance(call.func, ast.Attribute) else []
    names = [parameter.name for parameter in op.schema.parameters]
    given = dict(zip(names, [*receiver, *call.args]))
    given["callee"] = call.func
    return given | {
        "self" if k.arg == "input" and "self" in names else k.arg or "": k.value for k in call.keywords
    }


def rewritten(span: Span, function: OpFunction, op: Op, template: str) -> str | None:
    """The advice to write the template, in which `<name>` is an argument. None if the call lacks that."""
    arguments = arguments_at(span, function, op)
    if not arguments.keys() >= set(re.findall(r"<(\w+)>", template)):
        return None
    new = re.sub(r"<(\w+)>", lambda name: term(arguments[name[1]]), template)
    return f"write `{new}` for `{text_at(span)}`"


def formulas_returned(code: str, function: str) -> list[str]:
    """The text of each whole formula in a `return` that has a call of the function among its operands."""

    def formulas(node: ast.AST) -> Iterator[str]:
        if isinstance(node, ast.BinOp) and any(f.startswith(f"{function}(") for f in operands(node)):
            yield ast.get_source_segment(code, node) or ast.unparse(node)
        else:
            for child in ast.iter_child_nodes(node):
                yield from formulas(child)

    def operands(node: ast.expr) -> list[str]:
        return (
            operands(node.left) + operands(node.right) if isinstance(node, ast.BinOp) else [ast.unparse(node)]
        )

    returns = [node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Return)]
    return [formula for node in returns for formula in formulas(node)]


def _taken(item: Any) -> int:
    """How many dimensions an item of a subscript stands for."""
    if item is None or item is ... or isinstance(item, bool):
        return 0
    return item.ndim if type(item) is FakeTensor and item.dtype is BOOL else 1


def subscript_by_select(
    span: Span,
    tensor: FakeTensor,
    key: Any,
    is_refused: Callable[[Any], bool],
    position: Callable[[ast.expr, Any], str],
) -> str | None:
    """The subscript with `select` for its refused positions. `position` gives the text of one as a number."""
    node = syntax_at(span)
    if not isinstance(node, ast.Subscript):
        return None
    nodes = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
    items = list(key) if isinstance(key, tuple) else [key]
    if len(nodes) != len(items) or any(isinstance(one, ast.Starred) for one in nodes):
        return None
    selects, kept, dim = "", [], 0
    for one, item in zip(nodes, items):
        if isinstance(one, ast.Slice):
            ends = zip((one.lower, one.upper, one.step), (item.start, item.stop, item.step))
            texts = [
                "" if end is None else f"{term(end)}.item()" if is_refused(value) else ast.unparse(end)
                for end, value in ends
            ]
            kept.append(":".join(texts).removesuffix(":"))
        elif isinstance(item, list) and any(map(is_refused, item)):
            kept.append(f"torch.tensor({ast.unparse(one)})")
        elif is_refused(item):
            selects += f".select({dim}, {position(one, item)})"
            continue
        else:
            kept.append(ast.unparse(one))
        dim += tensor.ndim - sum(map(_taken, items)) if item is ... else _taken(item)
    while kept and kept[-1] in (":", "..."):
        kept.pop()
    return term(node.value) + selects + (f"[{', '.join(kept)}]" if kept else "")
