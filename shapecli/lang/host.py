"""How the interpreter reaches values that it does not own: sizes, conditions, tensors and ops."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterable, Sequence
from typing import Protocol, TypeVar

from shapecli import codes
from shapecli.lang.frames import Evaluate, Frame
from shapecli.lang.values import Unknown, Value

_T = TypeVar("_T")

# The least and greatest of the numbers that an index or an operand is on those turns.
Bounds = tuple[float, float]


class Likeness(Protocol):
    """Which calls on arrays end alike, but for their elements, whatever their numbers are within bounds."""

    def is_inside(self, array: Value, key: Sequence[Bounds | slice]) -> bool:
        """Whether every such index is certainly in range."""

    def holds(self, array: Value, bounds: Bounds, has_floats: bool) -> bool:
        """Whether every such number fits its elements."""

    def overlap(self, array: Value, other: Value) -> bool:
        """Whether the two may share memory."""

    def is_passive(self, owner: Value, name: str) -> bool:
        """Whether reading this attribute computes no array."""

    def maps_elements(self, callee: Value) -> bool:
        """Whether it makes a new array, each element from those at its position, and changes nothing."""

    def wraps_number(self, callee: Value) -> bool:
        """Whether it makes an array of the one number that it is given."""

    def forget_elements(self, result: Value, operands: Sequence[Value]) -> bool:
        """Makes a new array of floats stand for any with its shape. False if the result is something else."""

    def state(self) -> object:
        """It compares unequal once something has been required of sizes."""

    def restore(self, state: object) -> None: ...


class Annotations(Protocol):
    """Holds values to what the project's annotations say of them."""

    def call(self, frame: Frame, node: ast.FunctionDef, body: Evaluate) -> Value:
        """`body(frame)`, between the checks of the arguments and of the result."""

    def assign(self, frame: Frame, node: ast.AnnAssign, value: Value, *, binds: bool) -> None:
        """Where it `binds`, later annotations of the call share the names that this one brings."""

    def fits(self, value: Value, kind: str, axes: str) -> Value:
        """A bool, or a symbolic condition."""


class Surroundings(Protocol):
    """The host's switches, as they stood at some time."""

    def run(self, work: Callable[[], _T]) -> _T:
        """`work()`, as it would have run then."""


class Host(Protocol):
    """A method that takes values is called only when a foreign one takes part. Each may raise `Failure`.

    Operators are named by their spelling: `+`, `//`, `@`, `<=`, `~`. A method that returns
    `NotImplemented` makes the interpreter raise the `TypeError` or `AttributeError` that Python would.
    Messages call a foreign type by its `shown_as` attribute if it has one, and otherwise by its name.
    """

    def surroundings(self) -> Surroundings:
        """As they are now."""

    def truth(self, value: Value) -> bool:
        """`bool(value)` where control flow needs an answer now."""

    def condition(self, value: Value) -> Value:
        """`bool(value)` left undecided: a bool or a symbolic condition."""

    def index(self, value: Value) -> int:
        """A concrete integer, for `range`, a list position, a repeat count or a dict key."""

    def attribute(self, value: Value, name: str) -> Value:
        """`value.name`; also asked for what a tuple lacks (the fields of a named result)."""

    def has_attribute(self, value: Value, name: str) -> bool:
        """For `hasattr` and `getattr` with a default: `attribute` may stand in for a method with no rule."""

    def set_attribute(self, value: Value, name: str, new: Value) -> Value: ...

    def call(self, callee: Value, args: Sequence[Value], kwargs: dict[str, Value]) -> Value: ...

    def subscript(self, value: Value, key: Value) -> Value: ...

    def set_subscript(self, value: Value, key: Value, new: Value) -> Value: ...

    def likeness(self) -> Likeness:
        """For long loops, which make one call stand for the like calls of many turns."""

    def unary(self, operator: str, operand: Value) -> Value: ...

    def binary(self, operator: str, left: Value, right: Value) -> Value:
        """Arithmetic, bitwise and comparison operators; augmented ones keep their `=` (`+=`)."""

    def builtin(self, name: str, args: Sequence[Value]) -> Value:
        """`int`, `float`, `complex`, `abs`, `round`, `len`, `type`, `min` and `max` of two, `math.*`.

        `format` gives a plain number that takes the same formats as the value.
        """

    def iterate(self, value: Value) -> Iterable[Value] | Unknown: ...

    def is_instance(self, value: Value, kind: Value) -> bool:
        """`isinstance` where the value or the class is foreign. Builtin classes come as Python's own."""

    def is_callable(self, value: Value) -> bool: ...

    def describe(self, value: Value) -> str:
        """The text of `str`, `repr` and f-strings."""

    def is_condition(self, value: Value) -> bool:
        """Whether this is a symbolic bool, which `&`, `|` and `~` combine without deciding it."""

    def see_print(self) -> None:
        """The code calls `print`, which does nothing here."""

    def see_truth(self, condition: Value) -> None:
        """Python would decide this symbolic bool here, as for `not`, but the interpreter does not."""

    def takes_condition(self, callee: Value) -> bool:
        """Whether the callee requires its first argument to hold, which makes `a and b` one condition."""

    def require(self, condition: Value, message: Callable[[], str], code: codes.FindingCode) -> None:
        """`assert` and a rule's `require`, when the condition is anything but `True`."""

    def module(self, name: str) -> Value:
        """The module that the host provides under this dotted name, or None."""

    def is_mutator(self, name: str) -> bool:
        """Whether a method of this name, in the host's library, changes the object that it is called on."""

    def has_effect(self, name: str) -> bool:
        """Whether a function or method of the host's with this name changes an operand or a setting."""

    def is_mutable(self, value: Value) -> bool:
        """Whether code that is handed this foreign value could change it."""

    def is_harmless(self, name: str) -> bool:
        """Whether the part of the host's library with this dotted name changes nothing that a run can see."""

    def likely_base(self, defines: Callable[[str], bool]) -> str:
        """The stub to suggest for a base that cannot be read, by the names that its subclass `defines`."""
