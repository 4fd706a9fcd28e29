"""PyTorch's sympy expressions, in their `srepr` and printed forms, as values that we can compute with."""

from __future__ import annotations

import ast
import math
import operator
from collections.abc import Callable, Mapping
from functools import lru_cache, reduce
from typing import Any

from shapecli import limits
from shapecli.importers.graph.model import Call, Operation, Symbol, Value, call, parts
from shapecli.importers.graph.syntax import Unreadable, excerpt, parse_expression, read_operation

_OPERATOR_CLASSES = {
    "Add": "+", "Mul": "*", "Pow": "**", "PowByNatural": "**", "FloatPow": "**",
    "FloorDiv": "//", "CleanDiv": "//", "Mod": "%", "PythonMod": "%",
    "IntTrueDiv": "/", "FloatTrueDiv": "/", "Rational": "/",
    "Eq": "==", "Equality": "==", "Ne": "!=", "Unequality": "!=",
    "LessThan": "<=", "StrictLessThan": "<", "GreaterThan": ">=", "StrictGreaterThan": ">",
    "And": "and", "Or": "or",
    "BitwiseFn_bitwise_and": "&", "BitwiseFn_bitwise_or": "|", "BitwiseFn_bitwise_xor": "^",
}  # fmt: skip
_FUNCTION_CLASSES = {
    "Max": "max", "Min": "min", "Abs": "abs", "RoundToInt": "round",
    "FloorToInt": "math.floor", "floor": "math.floor", "CeilToInt": "math.ceil", "ceiling": "math.ceil",
    "TruncToInt": "math.trunc", "TruncToFloat": "math.trunc",
    "OpaqueUnaryFn_sqrt": "math.sqrt", "OpaqueUnaryFn_log2": "math.log2",
    "torch.sym_max": "max", "torch.sym_min": "min", "torch._sym_sqrt": "math.sqrt",
}  # fmt: skip
_TRANSPARENT_CLASSES = {"Integer", "ToFloat", "Identity", "torch.sym_float", "float"}

_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "max": max, "min": min, "abs": abs, "round": round, "math.floor": math.floor, "math.ceil": math.ceil,
    "math.trunc": math.trunc, "math.sqrt": math.sqrt, "math.log2": math.log2,
}  # fmt: skip
_UNARY: dict[str, Callable[[Any], Any]] = {"-": operator.neg, "+": operator.pos, "not": operator.not_}


def _power(base: Any, exponent: Any) -> Any:
    if abs(exponent) * math.log2(max(abs(base), 1)) > limits.INTEGER_BITS:
        raise OverflowError
    return base**exponent


_BINARY: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv,
    "//": operator.floordiv, "%": operator.mod, "**": _power,
    "==": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le,
    ">": operator.gt, ">=": operator.ge, "&": operator.and_, "|": operator.or_, "^": operator.xor,
    "and": lambda a, b: a and b, "or": lambda a, b: a or b,
}  # fmt: skip


@lru_cache(maxsize=4096)
def parse_size(text: str) -> Value:
    """Raises `Unreadable`."""
    try:
        return read_size(parse_expression(text), _symbol)
    except Unreadable as error:
        raise Unreadable(f"cannot read the size `{excerpt(text)}`: {error}") from None


def _symbol(node: ast.expr) -> Value:
    match node:
        case ast.Name("true" | "false" as truth):
            return truth == "true"
        case ast.Name(name) | ast.Call(ast.Name("Symbol"), [ast.Constant(str(name))]):
            return Symbol(name)
    return None


def read_size(tree: ast.expr, read_leaf: Callable[[ast.expr], Value]) -> Value:
    """`read_leaf` gives the value of a node that stands for a symbol, and None for any other."""

    def read(node: ast.expr) -> Value:
        leaf = read_leaf(node)
        if leaf is not None:
            return leaf
        match node:
            case ast.Constant(int() | float() as number):
                if isinstance(number, int) and number.bit_length() > limits.INTEGER_BITS:
                    raise Unreadable("a number in it is too large")
                return number
            case ast.Call(ast.Name("Float"), [ast.Constant(str(digits))]):
                try:
                    return float(digits)
                except ValueError:
                    raise Unreadable(f"`{excerpt(digits)}` is not a number") from None
            case ast.Call(function, [_, *_] as args):
                return _apply(ast.unparse(function), tuple(map(read, args)))
        return read_operation(node, read)

    return read(tree)


def _apply(name: str, args: tuple[Value, ...]) -> Value:
    if name in _TRANSPARENT_CLASSES and len(args) == 1:
        return args[0]
    if name == "Not" and len(args) == 1:
        return Operation("not", args)
    if name in _OPERATOR_CLASSES and (len(args) == 2 or name in ("Add", "Mul", "And", "Or")):
        return args[0] if len(args) == 1 else Operation(_OPERATOR_CLASSES[name], args)
    if name in _FUNCTION_CLASSES or name in _FUNCTIONS:
        return call(_FUNCTION_CLASSES.get(name, name), *args)
    raise Unreadable(f"the function `{excerpt(name)}` is not known")


def symbols_in(value: Value) -> list[str]:
    return list(dict.fromkeys(part.name for part in parts(value) if isinstance(part, Symbol)))


def evaluate(value: Value, sizes: Mapping[str, int]) -> Any:
    """The number or truth value at these sizes; None if it has none there."""

    def compute(part: Value) -> Any:
        match part:
            case Symbol(name):
                return sizes[name]
            case Operation(sign, (operand,)):
                return _UNARY[sign](compute(operand))
            case Operation(sign, operands):
                result = reduce(_BINARY[sign], map(compute, operands))
                if isinstance(result, int) and result.bit_length() > limits.INTEGER_BITS:
                    raise OverflowError
                return result
            case Call(_, args):
                return _FUNCTIONS[part.path](*map(compute, args))
        return part

    try:
        return compute(value)
    except (ArithmeticError, KeyError, TypeError, ValueError):
        return None


def solve_linear(size: Value, result: int, known: Mapping[str, int] | None = None) -> dict[str, int]:
    """The value of the one unknown in `a * unknown + b` that gives this result; empty if there is none."""
    known = known or {}
    names = [name for name in symbols_in(size) if name not in known]
    if len(names) != 1:
        return {}
    at_zero, at_one = (evaluate(size, {**known, names[0]: n}) for n in (0, 1))
    if not isinstance(at_zero, int) or not isinstance(at_one, int) or at_zero == at_one:
        return {}
    solution = {names[0]: (result - at_zero) // (at_one - at_zero)}
    return solution if evaluate(size, {**known, **solution}) == result else {}
