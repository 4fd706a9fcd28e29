"""Float arithmetic over sizes, and the way back to integers.

Rounding is followed faithfully. It is replaced by integer division only where IEEE arithmetic gives the
same integer as long as no intermediate value reaches 2**53, which no tensor's size comes near.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from typing import Any, TypeAlias
from weakref import WeakValueDictionary

from shapecli.symbolic.algebra.division import ceil_div, floor_div
from shapecli.symbolic.algebra.extrema import size_max, size_min
from shapecli.symbolic.algebra.factors import exact_quotient
from shapecli.symbolic.algebra.kinds import CEIL, FLOOR
from shapecli.symbolic.algebra.polynomials import (
    MAX_NESTING,
    NO_SYMBOLS,
    all_terms,
    atom,
    order_key,
    product,
    shortened,
    too_large,
)
from shapecli.symbolic.terms.conditions import Cond, both, ge, negate
from shapecli.symbolic.terms.size_text import operand_text
from shapecli.symbolic.terms.sizes import Size, SymInt
from shapecli.tuples import NamedTuple

Number: TypeAlias = "int | float | SymInt | SymFloat"

OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "//": operator.floordiv,
    "%": operator.mod,
    "**": math.pow,
}
MATH_FUNCTIONS = (
    *("sqrt", "log", "log2", "log10", "log1p", "exp", "expm1"),
    *("sin", "cos", "tan", "sinh", "cosh", "tanh", "asin", "acos", "atan"),
)
FUNCTIONS: dict[str, Callable[..., Any]] = {
    "float": float,
    "neg": operator.neg,
    "abs": abs,
    "min": min,
    "max": max,
    **{name: getattr(math, name) for name in MATH_FUNCTIONS},
}
SHORT_MANTISSA = 4096  # a constant with so few bits multiplies a size without rounding


class Ratio(NamedTuple):
    """The real number that a float stands for. If not `exact`, it was rounded, but past no integer."""

    numerator: Size
    denominator: Size
    exact: bool


class SymFloat:
    """A float that depends on sizes or on data."""

    __slots__ = ("__weakref__", "args", "depth", "key", "known", "op", "ratio", "symbols", "weight")

    op: str
    args: tuple[Number, ...]
    known: bool  # False if it depends on data
    ratio: Ratio | None
    key: str
    symbols: frozenset[str]
    depth: int
    weight: int

    def __bool__(self) -> bool:
        raise TypeError(f"the float `{self}` has no truth value; ask a ShapeEnv")

    def __repr__(self) -> str:
        if not self.known:
            return "<a float that depends on data>"
        if self.op in OPERATORS:
            return f" {self.op} ".join(map(_operand_text, self.args))
        if self.op in ("neg", "float"):
            return ("-{}" if self.op == "neg" else "{} * 1.0").format(_operand_text(self.args[0]))
        name = self.op if self.op in ("abs", "min", "max") else f"math.{self.op}"
        return f"{name}({', '.join(map(_number_text, self.args))})"


def _number_text(value: Number) -> str:
    if isinstance(value, float) and not math.isfinite(value):
        return "math.nan" if math.isnan(value) else "-math.inf" if value < 0 else "math.inf"
    return repr(value)


def _operand_text(value: Number) -> str:
    if isinstance(value, (int, SymInt)):
        return operand_text(value)
    text = _number_text(value)
    if isinstance(value, SymFloat):
        bare = value.op not in OPERATORS and value.op not in ("neg", "float")
    else:
        bare = not text.startswith("-")
    return text if bare else f"({text})"


_interned: WeakValueDictionary[Any, SymFloat] = WeakValueDictionary()


def unknown_float() -> SymFloat:
    made = SymFloat()
    made.op, made.args, made.known, made.ratio = "unknown", (), False, None
    made.key, made.symbols, made.depth, made.weight = "?", NO_SYMBOLS, 0, 1
    return made


def _is_unknown(*values: Number) -> bool:
    return any(isinstance(value, SymFloat) and not value.known for value in values)


def _node(op: str, args: tuple[Number, ...], ratio: Ratio | None) -> SymFloat:
    parts = [arg for arg in args if isinstance(arg, (SymInt, SymFloat))]
    depth = 1 + max(part.depth for part in parts)
    if _is_unknown(*args):
        return unknown_float()
    if depth > MAX_NESTING:
        raise too_large(f"a float made from sizes is nested more than {MAX_NESTING} levels deep")
    identity = (op, *[repr(arg) if isinstance(arg, (int, float)) else arg for arg in args])
    found = _interned.get(identity)
    if found is None:
        found = _interned[identity] = SymFloat()
        found.op, found.args, found.known, found.ratio, found.depth = op, args, True, ratio, depth
        keys = [repr(arg) if isinstance(arg, float) else order_key(arg) for arg in args]
        found.key = shortened(f"{op}({','.join(keys)})")
        found.symbols = NO_SYMBOLS.union(*[part.symbols for part in parts])
        found.weight = len(args) + sum(part.weight for part in parts)
    return found


def _ratio(value: Number) -> Ratio | None:
    if isinstance(value, SymFloat):
        return value.ratio
    if not isinstance(value, float):
        return Ratio(value, 1, True)
    if not math.isfinite(value):
        return None
    numerator, denominator = value.as_integer_ratio()
    short = denominator <= SHORT_MANTISSA and abs(numerator) <= SHORT_MANTISSA**2
    if short:
        return Ratio(numerator, denominator, True)
    # A literal such as 0.1 is a quotient, correctly rounded.
    is_decimal = abs(value) < SHORT_MANTISSA and round(value * 1000) / 1000 == value
    return Ratio(round(value * 1000), 1000, False) if is_decimal else None


def _is_power_of_two(size: Size) -> bool:
    return isinstance(size, int) and abs(size).bit_count() == 1


def _combined_ratio(op: str, a: Ratio | None, b: Ratio | None) -> Ratio | None:
    if a is None or b is None or not (a.exact or b.exact):
        return None
    exact = a.exact and b.exact
    if op in ("+", "-"):
        numerator = OPERATORS[op](a.numerator * b.denominator, b.numerator * a.denominator)
        result = Ratio(numerator, a.denominator * b.denominator, exact)
    elif op == "*" and (exact or _is_power_of_two(a.numerator if a.exact else b.numerator)):
        result = Ratio(a.numerator * b.numerator, a.denominator * b.denominator, exact)
    elif op == "/" and b.exact and (exact or _is_power_of_two(b.numerator)):
        exact = exact and _is_power_of_two(b.numerator)
        result = Ratio(a.numerator * b.denominator, a.denominator * b.numerator, exact)
    elif op in ("//", "%") and exact:
        whole = floor_div(a.numerator * b.denominator, a.denominator * b.numerator)
        rest = a.numerator * b.denominator - whole * b.numerator * a.denominator
        result = Ratio(whole, 1, True) if op == "//" else Ratio(rest, a.denominator * b.denominator, True)
    else:
        return None
    quotient = exact_quotient(result.numerator, result.denominator) if op == "/" and a.exact else None
    if quotient is not None:
        result = Ratio(quotient, 1, True)
    too_fine = result.exact and isinstance(result.denominator, int) and abs(result.denominator) > 2**16
    too_long = any(abs(n) > 2**32 for n in all_terms(result.numerator).values())
    return None if too_fine or too_long else result


def float_binary(op: str, a: Number, b: Number) -> float | SymFloat:
    """`a op b` as a float. Raises what Python does if both are constants or the divisor is 0."""
    if isinstance(a, (int, float)) and isinstance(b, (int, float)):
        return float(OPERATORS[op](a, b))
    if op in ("/", "//", "%") and b == 0:
        raise ZeroDivisionError("division by zero")
    ratio = _combined_ratio(op, _ratio(a), _ratio(b))
    if op == "**" and b == 0.5:
        ratio = _root(a)
    return _node(op, (a, b), ratio)


def _root(value: Number) -> Ratio | None:
    """The square root of a square such as `4 * h * h`."""
    ratio = _ratio(value)
    if ratio is None or ratio.denominator != 1 or not isinstance(square := ratio.numerator, SymInt):
        return None
    (monomial, n), *others = square.terms.items()
    if others or square.const or n < 0 or math.isqrt(n) ** 2 != n or monomial[::2] != monomial[1::2]:
        return None
    return Ratio(abs(product([math.isqrt(n), *monomial[::2]])), 1, True)


def float_function(name: str, *args: Number) -> float | SymFloat:
    """One of FUNCTIONS, as a float; any other name gives an unknown float."""
    if name not in FUNCTIONS:
        return unknown_float()
    if all(isinstance(arg, (int, float)) for arg in args):
        return float(FUNCTIONS[name](*args))
    if name == "float" and isinstance(args[0], SymFloat):
        return args[0]
    ratio, inner = None, _ratio(args[0])
    if name == "sqrt":
        ratio = _root(args[0])
    elif inner is not None and name in ("min", "max"):
        ratio = inner if inner.exact and all(_ratio(arg) == inner for arg in args) else None
    elif inner is not None and name == "float":
        ratio = inner
    elif inner is not None and name == "neg":
        ratio = inner._replace(numerator=-inner.numerator)
    return _node(name, args, ratio)


def float_to_int(mode: str, value: Number) -> Size | None:
    """`floor`, `ceil`, `trunc` or `round` of a float; None if it depends on data."""
    if isinstance(value, (int, SymInt)):
        return value
    if isinstance(value, float):
        return round(value) if mode == "round" else int(getattr(math, mode)(value))
    return _rounded(mode, value) if value.known else None


def _rounded(mode: str, value: SymFloat) -> Size:
    ratio = value.ratio
    if ratio is not None and ratio.denominator == 1:
        return ratio.numerator
    if mode == "trunc":
        return size_max(_rounded("floor", value), size_min(_rounded("ceil", value), 0))
    if mode == "round":
        if ratio is not None and isinstance(ratio.denominator, int) and ratio.denominator > 0:
            return _round_half_even(ratio.numerator, ratio.denominator)
        # The floor and the ceiling of twice the value tell a tie from its neighbours.
        twice = _node("*", (2, value), _combined_ratio("*", _ratio(2), ratio))
        return _round_half_even(_rounded("floor", twice) + _rounded("ceil", twice), 4)
    if ratio is not None:
        return (floor_div if mode == "floor" else ceil_div)(ratio.numerator, ratio.denominator)
    if value.op in ("min", "max") and all(_is_finite(arg) for arg in value.args):
        parts = [size for arg in value.args if (size := float_to_int(mode, arg)) is not None]
        return size_min(*parts) if value.op == "min" else size_max(*parts)
    return atom(FLOOR if mode == "floor" else CEIL, (value,), SymInt)


def _is_finite(value: Number) -> bool:
    return not isinstance(value, float) or math.isfinite(value)


def _round_half_even(numerator: Size, denominator: int) -> Size:
    shifted, period = 2 * numerator + 3 * denominator, 4 * denominator
    is_odd_tie = floor_div(shifted, period) - floor_div(shifted - 1, period)
    return floor_div(2 * numerator + denominator, 2 * denominator) - is_odd_tie


def float_compare(op: str, a: Number, b: Number) -> Cond | None:
    """`a op b` for `<`, `<=`, `>`, `>=`, `==` and `!=`; None if a side depends on data."""
    if _is_unknown(a, b):
        return None
    if any(isinstance(side, float) and math.isnan(side) for side in (a, b)):
        return op == "!="
    if op in ("==", "!="):
        equal = both(_at_least(a, b), _at_least(b, a))
        return equal if op == "==" else negate(equal)
    if op in (">=", "<"):
        return _at_least(a, b) if op == ">=" else negate(_at_least(a, b))
    return _at_least(b, a) if op == "<=" else negate(_at_least(b, a))


def _at_least(a: Number, b: Number) -> Cond:
    if isinstance(a, (int, float)) and isinstance(b, (int, float)):
        return a >= b
    if isinstance(a, float) and math.isinf(a):
        return a > 0
    if isinstance(b, float) and math.isinf(b):
        return b < 0
    if any(isinstance(n, (int, SymInt)) or (isinstance(n, float) and n.is_integer()) for n in (a, b)):
        return ge(_whole("floor", a), _whole("ceil", b))
    # A float subtraction never gets the sign wrong.
    return ge(_whole("floor", float_binary("-", a, b)), 0)


def _whole(mode: str, value: Number) -> Size:
    size = float_to_int(mode, value)
    assert size is not None
    return size
