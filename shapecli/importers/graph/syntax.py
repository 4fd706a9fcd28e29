"""Python syntax from an untrusted file: parsed within limits, and never run."""

from __future__ import annotations

import ast
import warnings
from collections.abc import Callable
from itertools import pairwise

from shapecli.importers.graph.model import Operation, Value

OPERATORS: dict[type[ast.AST], str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%",
    ast.Pow: "**", ast.MatMult: "@", ast.LShift: "<<", ast.RShift: ">>",
    ast.BitAnd: "&", ast.BitOr: "|", ast.BitXor: "^",
    ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=",
    ast.Is: "is", ast.IsNot: "is not", ast.And: "and", ast.Or: "or",
    ast.USub: "-", ast.UAdd: "+", ast.Invert: "~", ast.Not: "not",
}  # fmt: skip

_LINE_CHARACTERS = 2_000_000
# Far more than PyTorch prints, and little enough for every later pass to recurse.
_DEPTH = 100


class Unreadable(Exception):
    """A piece of a file makes no sense. Whoever catches it knows where the piece was."""


def parse_statements(text: str) -> list[ast.stmt]:
    if len(text) > _LINE_CHARACTERS:
        raise Unreadable(f"it is longer than {_LINE_CHARACTERS:,} characters")
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text)
    except SyntaxError as error:
        raise Unreadable(error.msg) from None
    except (ValueError, RecursionError, MemoryError):
        raise Unreadable("it is too complex to parse") from None
    level: list[ast.AST] = [tree]
    for _ in range(_DEPTH):
        level = [child for node in level for child in ast.iter_child_nodes(node)]
        if not level:
            return tree.body
    raise Unreadable(f"it is nested more than {_DEPTH} deep")


def parse_expression(text: str) -> ast.expr:
    match parse_statements(text.strip()):
        case [ast.Expr(value)]:
            return value
    raise Unreadable("it is not one expression")


def read_operation(node: ast.expr, read: Callable[[ast.expr], Value]) -> Value:
    """An operator applied to operands, which `read` converts."""
    match node:
        case ast.UnaryOp(ast.USub(), ast.Constant(int() | float() | complex() as number)):
            return -number
        case ast.UnaryOp(operator, operand):
            return Operation(OPERATORS[type(operator)], (read(operand),))
        case ast.BinOp(left, binary, right):
            return Operation(OPERATORS[type(binary)], (read(left), read(right)))
        case ast.BoolOp(joiner, values):
            return Operation(OPERATORS[type(joiner)], tuple(map(read, values)))
        case ast.Compare(left, comparisons, rest) if all(type(each) in OPERATORS for each in comparisons):
            pairs = pairwise(map(read, (left, *rest)))
            links = tuple(Operation(OPERATORS[type(each)], pair) for each, pair in zip(comparisons, pairs))
            return Operation("and", links) if links[1:] else links[0]
    raise Unreadable(f"`{excerpt(ast.unparse(node))}` is not something that PyTorch writes")


def excerpt(text: str, length: int = 60) -> str:
    """Text from a file, made safe for one line of a message or a comment."""
    text = " ".join(text[: 4 * length].split())
    text = text if len(text) <= length else text[: length - 3] + "..."
    return "".join(character if character.isprintable() else "?" for character in text)
