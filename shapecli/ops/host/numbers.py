"""Python's operators and number builtins on symbolic ints, floats and bools."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from typing import Any

from shapecli import codes, symbolic
from shapecli.findings import Failure
from shapecli.lang import Interpreter
from shapecli.ops.host.float_domains import require_divisor, require_domain, require_power
from shapecli.ops.unbacked.fates import Fates
from shapecli.symbolic import (
    ShapeEnv,
    Size,
    SymBool,
    SymFloat,
    SymInt,
    both,
    either,
    eq,
    ge,
    ne,
    negate,
    size_max,
    size_min,
)
from shapecli.tensor.dtypes import BOOL, INT64

COMPARISONS: dict[str, Callable[[Size, Size], Any]] = {
    **{"==": eq, "!=": ne, "<": symbolic.lt, "<=": symbolic.le, ">": symbolic.gt, ">=": ge},
}
EXACT: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    **COMPARISONS,
}
_LOGIC: dict[str, Callable[[Any, Any], Any]] = {
    "&": both,
    "|": either,
    "==": lambda a, b: either(both(a, b), both(negate(a), negate(b))),
    **dict.fromkeys(("^", "!="), lambda a, b: either(both(a, negate(b)), both(negate(a), b))),
}
_ROUNDINGS = {
    "int": "trunc",
    "round": "round",
    "math.floor": "floor",
    "math.ceil": "ceil",
    "math.trunc": "trunc",
}
_FLOAT_OPERATORS = ("+", "-", "*", "/", "//", "%", "**")
_TESTS_OF_FLOATS = ("math.isclose", "math.isfinite", "math.isinf", "math.isnan")
_OF_PLAIN_INTS = ("round", "math.gcd", "math.lcm", "math.isqrt", "math.factorial", "math.comb", "math.perm")
_WIDEST_MASK = 64
_CONDITIONS = (bool, SymBool)
_FLOATS = (float, SymFloat)


class Numbers:
    def __init__(self, interpreter: Interpreter, env: ShapeEnv, fates: Fates) -> None:
        self._interpreter = interpreter
        self._env = env
        self._fates = fates

    def as_number(self, value: Any) -> Any:
        """A bool as 0 or 1; anything else as it is."""
        if type(value) is SymBool:
            if (known := self._env.decide(value)) is not None:
                return int(known)
            unbacked = [self._fates.symbols.get(name) for name in symbolic.free_symbols(value)]
            if len(unbacked) == 1 and unbacked[0] and unbacked[0].value is value:
                return symbolic.symbol(unbacked[0].name)
            if self._env.hinted(value) is not None:
                return int(self._interpreter.host.truth(value))
            made = self._fates.derived_number(("int", value), BOOL, f"1 if {value}, else 0")
            self._env.assume(_LOGIC["=="](made, value))
            return self.as_number(made)
        return int(value) if type(value) is bool else value

    def binary(self, spelling: str, left: Any, right: Any) -> Any:
        if type(left) in _CONDITIONS and type(right) in _CONDITIONS and spelling in _LOGIC:
            return _LOGIC[spelling](left, right)
        left, right = self.as_number(left), self.as_number(right)
        if spelling in ("/", "//", "%") and not (type(right) is int and right):
            require_divisor(self._env, right)
        elif spelling == "**":
            require_power(self._env, left, right)
        if type(left) in _FLOATS or type(right) in _FLOATS or spelling == "/":
            return self._float_binary(spelling, left, right)
        if spelling in EXACT:
            return EXACT[spelling](left, right)
        if spelling in ("//", "%"):
            return self._env.simplify(left // right if spelling == "//" else left % right)
        if spelling in ("**", "<<", ">>") and type(right) is not int:
            return self._interpreter.binary(spelling, left, self._interpreter.host.index(right))
        if spelling == "**":
            return left**right if right >= 0 else self._float_binary(spelling, left, right)
        if spelling in ("<<", ">>") and right >= 0:
            scale = self._interpreter.binary("**", 2, right)
            return left * scale if spelling == "<<" else left // scale
        if spelling in ("&", "|", "^") and int in (type(left), type(right)):
            size, mask = (left, right) if type(right) is int else (right, left)
            if mask.bit_length() <= _WIDEST_MASK:
                shared = self._env.simplify(_masked(size, mask))
                return shared if spelling == "&" else size + mask - shared * (1 if spelling == "|" else 2)
        if spelling == "@":
            return NotImplemented
        return self._interpreter.binary(
            spelling, self._interpreter.host.index(left), self._interpreter.host.index(right)
        )

    def _float_binary(self, spelling: str, left: Any, right: Any) -> Any:
        if spelling in _FLOAT_OPERATORS:
            return symbolic.float_binary(spelling, left, right)
        if spelling not in COMPARISONS:
            return NotImplemented
        answer = symbolic.float_compare(spelling, left, right)
        if answer is None:
            role = "a comparison of data-dependent floats"
            return self._fates.derived_number((spelling, left, right), BOOL, role)
        return answer

    def unary(self, spelling: str, operand: Any) -> Any:
        if type(operand) is SymBool and spelling == "~":
            return negate(operand)
        operand = self.as_number(operand)
        if spelling == "+":
            return operand
        if type(operand) is SymFloat:
            return symbolic.float_function("neg", operand) if spelling == "-" else NotImplemented
        return -operand if spelling == "-" else -operand - 1

    def builtin(self, name: str, args: Sequence[Any]) -> Any:
        args = [self.as_number(value) for value in args]
        whole = all(type(value) in (int, SymInt) for value in args)
        if name in _ROUNDINGS and len(args) == 1:
            rounded = args[0] if whole else symbolic.float_to_int(_ROUNDINGS[name], args[0])
            return (
                self._fates.derived_number((name, *args), INT64, "a rounded float")
                if rounded is None
                else self._env.simplify(rounded)
            )
        if whole and name in ("min", "max", "abs"):
            return self._env.simplify(
                size_min(*args) if name == "min" else size_max(*args, *[-args[0]] * (name == "abs"))
            )
        if whole and name == "math.isqrt" and len(args) == 1:
            require_domain(self._env, "sqrt", args)
            root = self.builtin("int", [symbolic.float_function("sqrt", args[0])])
            if root * root == args[0]:  # only a perfect square is safe from the rounding of floats
                return root
        if name == "math.pow" and len(args) == 2:
            return symbolic.float_function("float", self.binary("**", *args))
        if name == "math.fabs":
            return symbolic.float_function("float", self.builtin("abs", args))
        if name in _TESTS_OF_FLOATS:
            if len(args) == 1 and (whole or (type(args[0]) is SymFloat and args[0].ratio is not None)):
                return name == "math.isfinite"
            return self._fates.derived_number((name, *args), BOOL, f"the answer of {name}")
        if name in ("math.frexp", "math.modf"):
            raise Failure(codes.UNSUPPORTED, f"{name} of a symbolic number is not supported")
        if name == "len":
            return NotImplemented
        if name == "complex":
            raise Failure(codes.UNSUPPORTED, "a complex number made of symbolic sizes is not supported")
        if whole and name in _OF_PLAIN_INTS:
            module, _, function = name.rpartition(".")
            fixed = [self._interpreter.host.index(value) for value in args]
            if not module:
                return round(*fixed)
            interpreter = self._interpreter
            return interpreter.call(interpreter.attribute(interpreter.import_module(module), function), fixed)
        function = name.removeprefix("math.")
        require_domain(self._env, function, args)
        return symbolic.float_function(function, *args)


def _masked(size: Size, mask: int) -> Size:
    """`size & mask`: each run of ones in the mask keeps the difference of two remainders."""
    if mask < 0:
        return size - _masked(size, ~mask)
    edges = [bit for bit in range(mask.bit_length() + 1) if (mask ^ mask << 1) >> bit & 1]
    return sum(size % 2**high - size % 2**low for low, high in zip(edges[::2], edges[1::2]))
