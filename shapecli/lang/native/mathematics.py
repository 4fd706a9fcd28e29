"""The `math` module. Where an argument is symbolic, the host computes `math.NAME`."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from shapecli.lang.builtin.numbers import fold, numeric
from shapecli.lang.errors import checked_integer, too_large
from shapecli.lang.runtime.protocols import collect, index
from shapecli.lang.values import Builtin, Value, is_foreign, vaguest
from shapecli.limits import INTEGER_BITS

if TYPE_CHECKING:
    from shapecli.lang.interpreter import Interpreter

_OF_REALS = """acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh degrees erf erfc exp exp2
    expm1 fabs floor fmod frexp gamma hypot isfinite isinf isnan ldexp lgamma log log10 log1p log2 modf
    nextafter pow radians remainder sin sinh sqrt tan tanh trunc ulp"""
_OF_INTEGERS = "comb factorial gcd isqrt lcm perm"


def _of_reals(name: str) -> Builtin:
    real, full_name = getattr(math, name), f"math.{name}"
    return Builtin(lambda it, first, /, *rest: numeric(it, full_name, real, first, *rest), full_name)


def _of_integers(name: str) -> Builtin:
    def apply(it: Interpreter, /, *args: Value) -> Value:
        if vague := vaguest(*args):
            return vague
        if (
            any(map(is_foreign, args))
            and (result := it.host.builtin(f"math.{name}", args)) is not NotImplemented
        ):
            return result
        numbers = [index(it, arg) for arg in args]
        bits = sum(number.bit_length() for number in numbers)
        factors = _factor_count(name, numbers)
        if factors > INTEGER_BITS or (name == "lcm" and bits > 16 * INTEGER_BITS):
            raise too_large()
        it.tick((bits >> 3) + (factors * bits >> 2))
        return checked_integer(getattr(math, name)(*numbers))

    return Builtin(apply, f"math.{name}")


def _factor_count(name: str, numbers: list[int]) -> int:
    if name not in ("comb", "perm", "factorial") or not numbers or numbers[-1] > numbers[0]:
        return 0
    return max(0, min(numbers[-1], numbers[0] - numbers[-1]) if name == "comb" else numbers[-1])


def _product(it: Interpreter, values: Value, /, *, start: Value = 1) -> Value:
    return fold(it, "*", values, start)


def _exact_sum(it: Interpreter, values: Value, /) -> Value:
    return numeric(it, "math.fsum", lambda *parts: math.fsum(parts), 0.0, *collect(it, values))


def _is_close(it: Interpreter, a: Value, b: Value, *, rel_tol: Value = 1e-9, abs_tol: Value = 0.0) -> Value:
    def close(a: float, b: float, relative: float, absolute: float) -> bool:
        return math.isclose(a, b, rel_tol=relative, abs_tol=absolute)

    return numeric(it, "math.isclose", close, a, b, rel_tol, abs_tol)


MEMBERS: dict[str, Value] = {
    **{name: getattr(math, name) for name in ("pi", "e", "tau", "inf", "nan")},
    **{name: _of_reals(name) for name in _OF_REALS.split()},
    **{name: _of_integers(name) for name in _OF_INTEGERS.split()},
    "prod": Builtin(_product, "math.prod"),
    "fsum": Builtin(_exact_sum, "math.fsum"),
    "isclose": Builtin(_is_close, "math.isclose"),
}
