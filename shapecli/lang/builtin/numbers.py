"""The builtins that make and combine numbers."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from shapecli.lang.builtin.entries import MethodsByType, constructors, functions, methods
from shapecli.lang.doubts import require_real_text
from shapecli.lang.errors import checked_integer, python_error, too_large
from shapecli.lang.runtime.comparisons import as_condition, compare, holds
from shapecli.lang.runtime.kinds import type_of
from shapecli.lang.runtime.operators import binary
from shapecli.lang.runtime.protocols import call_special, collect, index, iterate, truth, type_name
from shapecli.lang.uses import is_converted
from shapecli.lang.values import MISSING, SCALARS, VAGUE, Instance, Value, is_foreign, payload, vaguest
from shapecli.limits import INTEGER_BITS

if TYPE_CHECKING:
    from shapecli.lang.interpreter import Interpreter


def numeric(it: Interpreter, name: str, real: Callable[..., Value], *args: Value) -> Value:
    """Applies a function of numbers through whoever owns its arguments."""
    if not all(type(arg) in SCALARS for arg in args):
        if vague := vaguest(*args):
            return vague
        if type(args[0]) is Instance:
            result = call_special(it, args[0], f"__{name.removeprefix('math.')}__", *args[1:])
            if result is not MISSING:
                return result
        args = tuple(_as_number(it, arg) for arg in args)
        if any(map(is_foreign, args)):
            result = it.host.builtin(name, args)
            if result is not NotImplemented:
                return result
        for arg in args:
            if type(arg) not in SCALARS:
                raise python_error("TypeError", f"{name}() needs a number, not '{type_name(arg)}'")
    it.tick(sum(len(arg) for arg in args if isinstance(arg, (str, bytes))))
    result = real(*args)
    return checked_integer(result) if type(result) is int else result


def _as_number(it: Interpreter, value: Value) -> Value:
    value = payload(value)
    if type(value) is Instance:
        for name in ("__index__", "__float__"):
            if (number := call_special(it, value, name)) is not MISSING:
                return number
    return value


def _int(it: Interpreter, value: Value = 0, /, base: Value = MISSING) -> Value:
    if type(value) is int and base is MISSING:
        return value
    require_real_text(value)
    if base is not MISSING and not (2 <= index(it, base) <= 36 or index(it, base) == 0):
        raise python_error("ValueError", "the base of int() must be 0, or from 2 to 36")
    if isinstance(text := payload(value), (str, bytes)) and len(text) > INTEGER_BITS:
        raise too_large()
    return numeric(it, "int", int, value, *([] if base is MISSING else [index(it, base)]))


def _float(it: Interpreter, value: Value = 0.0, /) -> Value:
    require_real_text(value)
    return numeric(it, "float", float, value)


def _complex(it: Interpreter, real: Value = 0, imag: Value = MISSING) -> Value:
    return numeric(it, "complex", complex, real, *([] if imag is MISSING else [imag]))


def _bool(it: Interpreter, value: Value = False, /) -> Value:
    return as_condition(it, value)


def _abs(it: Interpreter, value: Value, /) -> Value:
    return abs(value) if type(value) is int else numeric(it, "abs", abs, value)


def _round(it: Interpreter, number: Value, ndigits: Value = None) -> Value:
    if ndigits is None:
        return numeric(it, "round", round, number)
    digits = max(index(it, ndigits), -INTEGER_BITS)
    if digits >= 0 and is_foreign(number) and type_of(it, number) is int:
        return number
    return numeric(it, "round", round, number, digits)


def _divmod(it: Interpreter, left: Value, right: Value, /) -> Value:
    if type(left) is Instance and (result := call_special(it, left, "__divmod__", right)) is not MISSING:
        return result
    return binary(it, "//", left, right), binary(it, "%", left, right)


def _pow(it: Interpreter, base: Value, exp: Value, mod: Value = None) -> Value:
    if mod is None:
        return binary(it, "**", base, exp)
    base, exp, mod = index(it, base), index(it, exp), index(it, mod)
    it.tick(exp.bit_length() * (1 + (mod.bit_length() >> 7) ** 2))
    return pow(base, exp, mod)


def fold(it: Interpreter, symbol: str, values: Value, total: Value) -> Value:
    """The sum or the product of the values."""
    for value in iterate(it, values):
        it.tick(4)
        if symbol == "+" and type(total) is int and type(value) is int:
            total += value
        else:
            total = binary(it, symbol, total, value)
    return checked_integer(total) if type(total) is int else total


def _sum(it: Interpreter, values: Value, /, start: Value = 0) -> Value:
    if type(start) is str:
        raise python_error("TypeError", "sum() cannot add strings; use ''.join(...)")
    if type(values) is range and values:
        count = (values[-1] - values[0]) // values.step + 1
        return binary(it, "+", start, checked_integer((values[0] + values[-1]) * count // 2))
    return fold(it, "+", values, start)


def _wins_with_its_type(it: Interpreter, symbol: str, value: Value, best: Value) -> bool | None:
    """`max(n, 2.5)` is an int or a float by which is greater, so no one formula has its type. Else None."""
    kinds = {type_of(it, value), type_of(it, best)}
    if not kinds <= {bool, int, float} or kinds in ({int}, {float}):
        return None
    if it.frame.function.code.internal or is_converted(it.frame):
        return None
    decide = partial(holds, it, compare(it, symbol, value, best))
    wins = decide() if it.explorer is None else it.explorer.unwritten(decide)
    if wins is None and kinds != {bool}:
        taken = "a float" if float in kinds else "an int"
        it.unchecked("number-type", f"the data decides the type of this result, which is taken to be {taken}")
    return wins


def _extreme(name: str, symbol: str, real: Callable[..., Value]) -> Callable[..., Value]:
    def choose(it: Interpreter, *args: Value, key: Value = None, default: Value = MISSING) -> Value:
        if len(args) == 2 and key is None and type(args[0]) is int and type(args[1]) is int:
            return real(args)
        if not args or (len(args) > 1 and default is not MISSING):
            raise python_error("TypeError", f"{name}() takes one iterable or several values")
        values = collect(it, args[0]) if len(args) == 1 else args
        if not values:
            if default is MISSING:
                raise python_error("ValueError", f"{name}() of an empty sequence")
            return default
        best = best_rank = MISSING
        for value in values:
            it.tick(6)
            rank = value if key is None else it.call(key, [value])
            if type(rank) in VAGUE:
                return rank
            if best is MISSING:
                best, best_rank = value, rank
                continue
            if key is None and (is_foreign(best) or is_foreign(value)):
                if (wins := _wins_with_its_type(it, symbol, value, best)) is not None:
                    best = best_rank = value if wins else best
                    continue
                formula = it.host.builtin(name, [best, value])
                if formula is not NotImplemented:
                    best = best_rank = formula
                    continue
            if truth(it, compare(it, symbol, rank, best_rank)):
                best, best_rank = value, rank
        return best

    return choose


FUNCTIONS = functions(
    {
        "abs": _abs,
        "round": _round,
        "divmod": _divmod,
        "pow": _pow,
        "sum": _sum,
        "min": _extreme("min", "<", min),
        "max": _extreme("max", ">", max),
        "bin": lambda it, value, /: bin(index(it, value)),
        "hex": lambda it, value, /: hex(index(it, value)),
        "oct": lambda it, value, /: oct(index(it, value)),
        "chr": lambda it, value, /: chr(index(it, value)),
    }
)
CONSTRUCTORS = constructors({int: _int, float: _float, complex: _complex, bool: _bool})
_OF_NUMBERS = methods({"conjugate": lambda it, value: value.conjugate()})
_OF_RATIOS = methods({"as_integer_ratio": lambda it, value: value.as_integer_ratio()})
_OF_INTEGERS = methods(
    {"bit_length": lambda it, value: value.bit_length(), "bit_count": lambda it, value: value.bit_count()}
)
METHODS: MethodsByType = {
    bool: _OF_NUMBERS | _OF_INTEGERS,
    int: _OF_NUMBERS | _OF_INTEGERS | _OF_RATIOS,
    float: _OF_NUMBERS | _OF_RATIOS | methods({"is_integer": lambda it, value: value.is_integer()}),
    complex: _OF_NUMBERS,
}
