"""The builtins and the functions of `math` that make a plain number of a symbolic one."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from shapecli.findings import Finding
from shapecli.ops.tracers.stops import is_data, stop
from shapecli.ops.unbacked.rewrites import syntax_at, term, text_at
from shapecli.source import Span
from shapecli.tensor import FakeTensor

if TYPE_CHECKING:
    from shapecli.ops.host.primitives import RuleContext

_ROUNDINGS = ("floor", "ceil", "trunc")
_TRIGONOMETRY = ("sin", "cos", "tan", "sinh", "cosh", "tanh", "asin", "acos", "atan")
_SYMBOLIC_IN_COMPILE = (*_ROUNDINGS, *_TRIGONOMETRY, "sqrt", "log2")
_SYMBOLIC_IN_EXPORT = (*_ROUNDINGS, "pow")
_LOGARITHMS = ("log", "log2", "log10", "log1p")
_ALSO_OF_TENSORS = (*_TRIGONOMETRY, *_LOGARITHMS, "exp", "expm1", "erf", "isnan", "isinf", "isfinite")


def made_plain(name: str, args: Sequence[Any], *, by_compile: bool) -> Sequence[Any]:
    """Export runs the code as Python, while compile knows more of these functions."""
    if name.startswith("math."):
        symbolic = _SYMBOLIC_IN_COMPILE if by_compile else _SYMBOLIC_IN_EXPORT
        stays_symbolic = name.removeprefix("math.") in symbolic
        return [arg for arg in args if type(arg) is FakeTensor or not stays_symbolic]
    if by_compile or name not in ("len", "int", "float"):
        return ()
    return args[0].shape[:1] if name == "len" and type(args[0]) is FakeTensor else args[:1]


def refusal_of(run: RuleContext, name: str, args: Sequence[Any], plain: Sequence[Any]) -> Finding | None:
    refused = [number for number in plain if is_data(run, number)]
    if not refused:
        return None
    span = run.interpreter.where()
    new = _other_way(span, name.removeprefix("math."), args)
    fix = f"write `{new}` for `{text_at(span)}`" if new else "compute it with tensors"
    return stop(
        run, f"`{name}`", "Python needs a plain number, but this one depends on the data", fix, refused
    )


def _other_way(span: Span, function: str, args: Sequence[Any]) -> str | None:
    call = syntax_at(span)
    if not isinstance(call, ast.Call) or len(call.args) != len(args):
        return None
    operands, is_tensor = list(map(term, call.args)), type(args[0]) is FakeTensor
    number = operands[0] + ".item()" * is_tensor
    match function, operands:
        case "len", [tensor]:
            return f"{tensor}.shape[0]"
        case "int" | "float", [_]:
            return f"torch.sym_{function}({number})"
        case _, [_] if function in _ROUNDINGS:
            return f"{ast.unparse(call.func)}({number})"
        case "fabs", [_]:
            return f"abs({number})"
        case "sqrt", [_]:
            return f"({number} ** 0.5)"
        case "pow", [_, exponent]:
            return f"(torch.sym_float({number}) ** {exponent})"
        case _, [operand] if function in _ALSO_OF_TENSORS:
            tensor = operand if is_tensor else f"torch.scalar_tensor({operand}, dtype=torch.float64)"
            return f"{tensor}.{function}()"
    return None
