"""Reading sizes and conditions from text, without running it."""

from __future__ import annotations

import ast
import math
import warnings
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

from shapecli import codes, limits
from shapecli.findings import Failure, did_you_mean
from shapecli.symbolic.algebra.extrema import size_max, size_min
from shapecli.symbolic.algebra.polynomials import too_large
from shapecli.symbolic.terms.conditions import Cond, SymBool, both, either, eq, ge, gt, le, lt, ne, negate
from shapecli.symbolic.terms.evaluation import UNDEFINED
from shapecli.symbolic.terms.floats import (
    MATH_FUNCTIONS,
    OPERATORS,
    Number,
    float_binary,
    float_compare,
    float_function,
    float_to_int,
)
from shapecli.symbolic.terms.sizes import Size, SymInt

Names: TypeAlias = "Mapping[str, Size] | Callable[[str], Size]"

MAX_CHARACTERS = 200_000
_SIGNS = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.FloorDiv: "//",
    ast.Mod: "%",
    ast.Pow: "**",
}
_RELATIONS = {
    ast.Eq: ("==", eq),
    ast.NotEq: ("!=", ne),
    ast.Lt: ("<", lt),
    ast.LtE: ("<=", le),
    ast.Gt: (">", gt),
    ast.GtE: (">=", ge),
}
_SIZES = (int, SymInt)


def parse_size(text: str, names: Names) -> Size:
    """`names` is a table of sizes, or a function that gives the size of a name or raises KeyError."""
    if len(text) < 19 and text.isascii() and text.isdigit():
        return int(text)
    reader = _Reader(text, names, "size")
    size = reader.name(text) if text.isascii() and text.isidentifier() and text.islower() else None
    if size is None:
        size = reader.read(reader.number)
    if not isinstance(size, _SIZES):
        raise reader.failure("it is not a whole number", "divide with `//`")
    return size


def parse_condition(text: str, names: Names) -> Cond:
    reader = _Reader(text, names, "condition")
    cond: Cond = reader.read(reader.condition)
    return cond


class _Reader:
    def __init__(self, text: str, names: Names, what: str) -> None:
        self.text, self.names, self.what = text.strip(), names, what

    def failure(self, cause: str, fix: str | None = None) -> Failure:
        shown = self.text if len(self.text) <= 60 else self.text[:57] + "..."
        return Failure(codes.INVALID_PROGRAM, f"`{shown}` is not a {self.what}: {cause}", fix=fix)

    def read(self, convert: Callable[[ast.expr], Any]) -> Any:
        if len(self.text) > MAX_CHARACTERS:
            raise too_large(f"a {self.what} is longer than {MAX_CHARACTERS:,} characters")
        try:
            try:
                with warnings.catch_warnings(action="ignore"):
                    tree = ast.parse(self.text, mode="eval").body
            except (SyntaxError, ValueError) as error:
                raise self.failure(getattr(error, "msg", str(error))) from None
            return convert(tree)
        except (RecursionError, MemoryError):
            raise too_large(f"a {self.what} is nested too deeply") from None
        except ZeroDivisionError:
            raise self.failure("it divides by zero") from None
        except UNDEFINED as error:
            raise self.failure(str(error)) from None

    def name(self, name: str) -> Size:
        from keyword import iskeyword

        if iskeyword(name):
            raise self.failure(f"`{name}` is a Python keyword")
        try:
            return self.names(name) if callable(self.names) else self.names[name]
        except KeyError:
            fix = None if callable(self.names) else did_you_mean(name, self.names)
            raise self.failure(f"there is no symbol `{name}`", fix) from None

    def condition(self, node: ast.expr) -> Cond:
        if isinstance(node, ast.Constant) and isinstance(node.value, bool):
            return node.value
        if isinstance(node, ast.BoolOp):
            return (both if isinstance(node.op, ast.And) else either)(*map(self.condition, node.values))
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
            return negate(self.condition(node.operand))
        if not isinstance(node, ast.Compare) or any(type(op) not in _RELATIONS for op in node.ops):
            raise self.failure("expected a comparison with ==, !=, <, <=, > or >=")
        values = [self.number(side) for side in (node.left, *node.comparators)]
        links = []
        for op, a, b in zip(node.ops, values, values[1:]):
            sign, relation = _RELATIONS[type(op)]
            whole = isinstance(a, _SIZES) and isinstance(b, _SIZES)
            link = relation(a, b) if whole else float_compare(sign, a, b)  # type: ignore[arg-type]
            assert isinstance(link, (bool, SymBool))
            links.append(link)
        return both(*links)

    def number(self, node: ast.expr) -> Number:
        # A long sum leans to the left; walking down it keeps the recursion shallow.
        chain = []
        while isinstance(node, ast.BinOp) and type(node.op) in _SIGNS:
            chain.append(node)
            node = node.left
        value = self.operand(node)
        for link in reversed(chain):
            value = _apply(_SIGNS[type(link.op)], value, self.number(link.right))
        return _checked(value)

    def operand(self, node: ast.expr) -> Number:
        if isinstance(node, ast.Constant) and type(node.value) in (int, float):
            return node.value  # type: ignore[return-value]
        if isinstance(node, ast.Name):
            return self.name(node.id)
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, (ast.USub, ast.UAdd)):
            value = self.number(node.operand)
            if isinstance(node.op, ast.UAdd):
                return value
            return -value if isinstance(value, _SIZES) else float_function("neg", value)
        if isinstance(node, ast.Attribute) and _dotted(node) in ("math.inf", "math.nan"):
            return math.inf if node.attr == "inf" else math.nan
        if isinstance(node, ast.Call) and node.args and not node.keywords:
            return self.call(_dotted(node.func), [self.number(arg) for arg in node.args])
        raise self.failure("only integers, names, + - * // % **, min and max are allowed")

    def call(self, name: str, args: list[Number]) -> Number:
        sizes = [arg for arg in args if isinstance(arg, _SIZES)]
        short = name.removeprefix("math.")
        if name in ("min", "max") and len(args) > 1:
            whole = len(sizes) == len(args)
            return (size_min if name == "min" else size_max)(*sizes) if whole else float_function(name, *args)
        if name == "abs" and len(args) == 1:
            return abs(sizes[0]) if sizes else float_function(name, *args)
        if name in ("math.floor", "math.ceil") and len(args) == 1:
            size = float_to_int(short, args[0])
            assert size is not None
            return size
        if name != short and short in MATH_FUNCTIONS and len(args) <= (2 if short == "log" else 1):
            return float_function(short, *args)
        raise self.failure("only min(a, b), max(a, b), math.floor(x) and math.ceil(x) may be called")


def _dotted(node: ast.expr) -> str:
    if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
        return f"{node.value.id}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else ""


def _checked(value: Number) -> Number:
    if isinstance(value, int) and value.bit_length() > limits.INTEGER_BITS:
        raise too_large(f"an integer has more than {limits.INTEGER_BITS:,} bits")
    return value


def _apply(sign: str, a: Number, b: Number) -> Number:
    if sign == "/" or not isinstance(a, _SIZES) or not isinstance(b, _SIZES):
        return float_binary(sign, a, b)
    if sign != "**":
        return _checked(OPERATORS[sign](a, b))
    if not isinstance(b, int) or b < 0:
        return float_binary(sign, a, b)
    if isinstance(a, int) and (abs(a).bit_length() - 1) * b > limits.INTEGER_BITS:
        raise too_large(f"an integer has more than {limits.INTEGER_BITS:,} bits")
    return _checked(a**b)
