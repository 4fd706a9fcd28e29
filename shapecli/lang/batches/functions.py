"""The builtins and the library's functions that a batch can call."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from typing import Any

from shapecli.lang.batches.columns import PLAIN, Columns, Irregular, box_of, is_box, kinds_of
from shapecli.lang.values import Builtin, Class, Instance, Value

_MATH = """acos acosh asin asinh atan atan2 atanh ceil cos cosh degrees erf exp expm1 fabs floor fmod hypot
    log log10 log1p log2 pow radians sin sinh sqrt tan tanh trunc"""
# Each with the most arguments for which it is quick.
_BUILTINS: dict[str, tuple[Callable[..., Any], int]] = {
    **{f"math.{name}": (getattr(math, name), 2) for name in _MATH.split()},
    **{"abs": (abs, 1), "round": (round, 1), "pow": (operator.pow, 2), "min": (min, 8), "max": (max, 8)},
}


def call_builtin(columns: Columns, callee: Value, args: list[Value]) -> Value:
    match callee, args:
        case type(), [str("inf" | "-inf" as text)] if callee is float:
            return float(text)
        case type() as kind, [number] if kind in PLAIN:
            return columns.apply(kind, number)
        case Builtin(name="isinstance"), [number, kind] if kind is float and len(kinds_of(number)) == 1:
            return float in kinds_of(number)
        case Builtin(name=name), [_, *_] if name in _BUILTINS:
            function, most = _BUILTINS[name]
            if len(args) <= most and (name.startswith("math.") or not any(map(box_of, args))):
                return columns.apply(function, *args)
    raise Irregular


def call_on_floats(
    columns: Columns, callee: Instance, args: list[Value], call: Callable[[Value, list[Value]], Value]
) -> Value:
    """An object of the library can say what it does to floats: `(function, arity, takes_ints, box)`."""
    match callee.attrs.get("_on_floats"):
        case (function, int(arity), bool(takes_ints), Class() as box) if is_box(box) and arity == len(args):
            kinds = list(map(kinds_of, args))
            if not any(bool in own for own in kinds) and (takes_ints or {float} in kinds):
                result = call(function, [columns.as_floats(arg) for arg in args])
                if kinds_of(result) == {float}:
                    return columns.as_floats(result, box)
    raise Irregular
