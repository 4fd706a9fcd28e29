"""Reading an example: `EXPRESSION -> RESULT`, `... -> RESULT if GUARDS` or `... -> CODE`, and its marks."""

from __future__ import annotations

import ast
import builtins
import copy
import re
from collections.abc import Iterator
from typing import NamedTuple

from shapecli import codes
from shapecli.findings import Failure, did_you_mean
from shapecli.lang import parse
from shapecli.ops.host.namespaces import PREDEFINED_NAMES
from shapecli.optools.marks import Mark, split_marks
from shapecli.source import Snippet, Span
from shapecli.tensor import DTYPE_NAMES, DType

MAKE_TENSOR = "_tensor"  # `f32[a, b]` is rewritten to `_tensor(NUMBER, (a, b))`
_PREDEFINED = {*PREDEFINED_NAMES, "_", MAKE_TENSOR}


class Expression(NamedTuple):
    tree: ast.expr
    dtypes: tuple[DType, ...]  # of its tensor literals, by their numbers
    ranks: tuple[int, ...]


class Example(NamedTuple):
    span: Span
    call: Expression
    symbols: tuple[str, ...]
    result: Expression | None = None
    guards: str | None = None
    code: codes.FindingCode | None = None
    marks: tuple[Mark, ...] = ()

    def assignment(self, name: str, expression: Expression) -> Snippet:
        """A statement for the interpreter, whose findings point at the example."""
        return Snippet(self.span.source, f"{name} = ({ast.unparse(expression.tree)})", anchor=self.span)


class _Literals(ast.NodeTransformer):
    def __init__(self) -> None:
        self.dtypes: list[DType] = []
        self.ranks: list[int] = []

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        self.generic_visit(node)
        if not isinstance(node.value, ast.Name) or node.value.id not in DTYPE_NAMES:
            return node
        shape = node.slice if isinstance(node.slice, ast.Tuple) else ast.Tuple([node.slice], ast.Load())
        self.dtypes.append(DTYPE_NAMES[node.value.id])
        self.ranks.append(len(shape.elts))
        return ast.Call(ast.Name(MAKE_TENSOR, ast.Load()), [ast.Constant(len(self.dtypes) - 1), shape], [])


class _WrittenLiterals(ast.NodeTransformer):
    def __init__(self, dtypes: tuple[DType, ...]) -> None:
        self._dtypes = dtypes

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        match node:
            case ast.Call(ast.Name(name), [ast.Constant(int(number)), ast.Tuple(sizes)]) if (
                name == MAKE_TENSOR
            ):
                shape = sizes[0] if len(sizes) == 1 else ast.Tuple(sizes, ast.Load())
                return ast.Subscript(ast.Name(self._dtypes[number].short, ast.Load()), shape, ast.Load())
        return node


def written_form(expression: Expression) -> str:
    return ast.unparse(_WrittenLiterals(expression.dtypes).visit(copy.deepcopy(expression.tree)))


def tensor_numbers(tree: ast.expr) -> Iterator[int]:
    """Of the tensor literals in a part of an expression."""
    for node in ast.walk(tree):
        match node:
            case ast.Call(ast.Name(name), [ast.Constant(int(number)), _]) if name == MAKE_TENSOR:
                yield number


def _expression(tree: ast.expr) -> Expression:
    literals = _Literals()
    return Expression(literals.visit(tree), tuple(literals.dtypes), tuple(literals.ranks))


def _tree(text: str, span: Span) -> ast.expr:
    try:
        statements = parse(Snippet(span.source, f"({text}\n)", anchor=span))
    except Failure as failure:
        fix = "a 0-d tensor is written `f32[()]`" if re.search(r"\w\[ *\]", text) else None
        raise _unreadable(failure.finding.message, span, fix) from None
    if len(statements) != 1 or not isinstance(statements[0], ast.Expr) or not text.strip():
        raise _unreadable("each side of `->` must be one expression", span)
    return statements[0].value


def _unreadable(problem: str, span: Span, fix: str | None = None) -> Failure:
    return Failure(codes.INVALID_OPDEF, f"cannot read this example: {problem}", span, fix=fix)


def _free_names(tree: ast.expr) -> tuple[str, ...]:
    names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    bound = {name.id for name in names if isinstance(name.ctx, ast.Store)} | _PREDEFINED
    bound |= {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}
    free = [name for name in names if name.id not in bound and not hasattr(builtins, name.id)]
    return tuple(dict.fromkeys(name.id for name in sorted(free, key=lambda n: (n.lineno, n.col_offset))))


def span_of(snippet: Snippet) -> Span:
    lines = snippet.text.rstrip().split("\n")
    span = snippet.span(1, 0, len(lines), len(lines[-1].encode(errors="replace")))
    # Filling in a family's values changes the length of the text.
    return span if snippet.anchor else span._replace(end_column=len(span.source.line(span.end_line)) + 1)


def read_call(text: str, span: Span) -> Example:
    """An example that expects nothing yet."""
    call = _expression(_tree(text, span))
    return Example(span, call, _free_names(call.tree))


def read_example(snippet: Snippet) -> Example:
    span = span_of(snippet)
    text, marks = split_marks(snippet.text, span)
    left, arrow, right = text.strip().rpartition(" -> ")
    if not arrow:
        raise _unreadable(
            "it has no ` -> `", span, "write `CALL -> RESULT`, as in `f32[a, b].t() -> f32[b, a]`"
        )
    example = read_call(left, span)._replace(marks=marks)
    if (right := right.strip()) in codes.BY_NAME:
        return example._replace(code=codes.named(right))
    if re.fullmatch(r"[a-z]{3,}(-[a-z]{2,})+", right) and right.partition("-")[0] not in example.symbols:
        raise _unreadable(f"`{right}` is not a finding's code", span, did_you_mean(right, codes.BY_NAME))
    if len(re.findall(r"\bif\b", right)) > len(re.findall(r"\belse\b", right)):
        head, word, tail = right.rpartition(" if ")
        if word and tail.count("[") == tail.count("]") and tail.count("(") == tail.count(")"):
            right, example = head, example._replace(guards=tail)
    return example._replace(result=_expression(_tree(right, span)))
