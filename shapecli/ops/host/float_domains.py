"""What float arithmetic on sizes needs of a divisor, a root or a logarithm, in order not to raise."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from shapecli import codes
from shapecli.symbolic import Cond, ShapeEnv, SymFloat, both, float_compare, ne
from shapecli.tensor.needs import require

_DOMAINS: dict[str, list[tuple[str, int]]] = {
    "sqrt": [(">=", 0)],
    "log1p": [(">", -1)],
    **{name: [(">", 0)] for name in ("log", "log2", "log10")},
    **{name: [(">=", -1), ("<=", 1)] for name in ("asin", "acos")},
}
_ZERO_WITH_FIRST = ("/", "**", "sqrt", "float", "neg", "abs")
_SIGN_OF_FIRST = ("**", "sqrt", "float")


def require_divisor(env: ShapeEnv, value: Any) -> None:
    needed = _nonzero(env, value)
    require(
        env,
        needed,
        lambda: f"division by zero: the divisor is {value}",
        codes.INVALID_ARGUMENT,
        "ZeroDivisionError",
    )


def require_power(env: ShapeEnv, base: Any, exponent: Any) -> None:
    if type(exponent) is float and not exponent.is_integer():
        _require(env, base, ">=", 0, f"the power {exponent} is real only for a base")
    if type(exponent) in (int, float) and exponent < 0:
        require_divisor(env, base)


def require_domain(env: ShapeEnv, function: str, args: Sequence[Any]) -> None:
    for value in args:
        for relation, bound in _DOMAINS.get(function, ()):
            _require(env, value, relation, bound, f"math.{function} takes only a number")
    if function == "log" and len(args) == 2:
        _require(env, args[1], "!=", 1, "math.log takes only a base")


def _require(env: ShapeEnv, value: Any, relation: str, bound: int, rule: str) -> None:
    if bound or not _is_above_zero(env, value, relation):
        needed = _compare(value, relation, bound)
        require(
            env,
            needed,
            lambda: f"{rule} {relation} {bound}, not {value}",
            codes.INVALID_ARGUMENT,
            "ValueError",
        )


def _compare(value: Any, relation: str, bound: int) -> Cond:
    """A float that comes from the data is taken to be valid."""
    answer = float_compare(relation, value, bound)
    return True if answer is None else answer


def _nonzero(env: ShapeEnv, value: Any) -> Cond:
    """Said of the sizes inside the float where that is possible, since rounded floats are hard to decide."""
    if type(value) is SymFloat:
        if value.ratio is not None:
            return ne(value.ratio.numerator, 0)
        if value.op == "*":
            return both(*[_nonzero(env, factor) for factor in value.args])
        if value.op in _ZERO_WITH_FIRST:
            return _nonzero(env, value.args[0])
        if _is_above_zero(env, value, ">"):
            return True
    return _compare(value, "!=", 0)


def _is_above_zero(env: ShapeEnv, value: Any, relation: str) -> bool:
    """Whether `value > 0`, or `value >= 0`, is sure from the signs of its parts."""
    if type(value) is SymFloat and value.known:
        parts = value.args[:1] if value.op in _SIGN_OF_FIRST else value.args
        signs = (_is_above_zero(env, part, relation) for part in parts)
        if value.op in ("*", "/", *_SIGN_OF_FIRST) and all(signs):
            return True
        if value.op == "+" and all(_is_above_zero(env, part, ">=") for part in parts):
            return relation == ">=" or any(signs)
    return env.decide(_compare(value, relation, 0)) is True
