"""The module `_numerics`: what numpy's stand-in cannot write for itself, or not quickly enough."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shapecli.lang.builtin.arguments import checked
from shapecli.lang.builtin.entries import functions
from shapecli.lang.errors import Raised
from shapecli.lang.native.nested_numbers import telling_numbers
from shapecli.lang.values import Class, Instance, Value, payload

if TYPE_CHECKING:
    from shapecli.lang.interpreter import Interpreter


def _wrap_number(it: Interpreter, cls: Value, number: Value) -> Instance:
    """An instance of a subclass of `int` or `float` around any number, symbolic ones too."""
    return Instance(checked(cls, Class), payload(number))


def _of_floats(it: Interpreter, cls: Value, function: Value, operands: Value, takes_ints: Value) -> Value:
    """`function` of plain numbers and instances of `cls`, as such an instance. None for all that is rarer.

    Tables are often filled one number at a time, and this spares each the dispatch on dtypes.
    """
    numbers = [o.payload if type(o) is Instance and o.cls is cls else o for o in checked(operands, tuple)]
    kinds = set(map(type, numbers))
    if not kinds <= {int, float} or not (takes_ints or float in kinds):
        return None
    try:
        result = it.call(function, [float(number) for number in numbers if isinstance(number, (int, float))])
    except (Raised, OverflowError):
        return None
    return Instance(checked(cls, Class), result) if type(result) is float else None


def _place_of(it: Interpreter, key: Value, shape: Value, strides: Value, offset: Value) -> int | None:
    """Where an element lies, if the key has an integer in range for each axis, and all is concrete."""
    indices, sizes = key if type(key) is tuple else (key,), checked(shape, tuple)
    if len(indices) != len(sizes) or type(offset) is not int:
        return None
    for index, size, stride in zip(indices, sizes, checked(strides, tuple)):
        if not (type(index) is type(size) is type(stride) is int and 0 <= index < size):
            return None
        offset += index * stride
    return offset


MEMBERS = functions(
    {
        "wrap_number": _wrap_number,
        "number_in": lambda it, value: payload(value),
        "of_floats": _of_floats,
        "place_of": _place_of,
        "telling_numbers": telling_numbers,
    }
)
