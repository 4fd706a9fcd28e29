"""How the interpreter reaches values that it does not own: sizes, conditions, tensors and ops."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Protocol

from shapecli import codes


class Host(Protocol):
    """Each method is called only when a foreign value takes part, and may raise `Failure`.

    Operators are named by their spelling: `+`, `//`, `@`, `<=`, `~`. A method that returns
    `NotImplemented` makes the interpreter raise the `TypeError` or `AttributeError` that Python would.
    """

    def truth(self, value: Any) -> bool:
        """`bool(value)` where control flow needs an answer now."""

    def condition(self, value: Any) -> Any:
        """`bool(value)` left undecided: a bool or a symbolic condition."""

    def index(self, value: Any) -> int:
        """A concrete integer, for `range`, a list position, a repeat count or a dict key."""

    def attribute(self, value: Any, name: str) -> Any:
        """`value.name`; also asked for what a tuple lacks (`shape.numel`, `result.values`)."""

    def has_attribute(self, value: Any, name: str) -> bool:
        """For `hasattr` and `getattr` with a default: `attribute` may stand in for a method with no rule."""

    def set_attribute(self, value: Any, name: str, new: Any) -> Any: ...

    def call(self, callee: Any, args: Sequence[Any], kwargs: dict[str, Any]) -> Any: ...

    def subscript(self, value: Any, key: Any) -> Any: ...

    def set_subscript(self, value: Any, key: Any, new: Any) -> Any: ...

    def unary(self, operator: str, operand: Any) -> Any: ...

    def binary(self, operator: str, left: Any, right: Any) -> Any:
        """Arithmetic, bitwise and comparison operators; augmented ones keep their `=` (`+=`)."""

    def builtin(self, name: str, args: Sequence[Any]) -> Any:
        """`int`, `float`, `complex`, `abs`, `round`, `len`, `type`, `min` and `max` of two, `math.*`."""

    def iterate(self, value: Any) -> Iterable[Any]: ...

    def is_instance(self, value: Any, kind: Any) -> bool:
        """`isinstance` where the value or the class is foreign. Builtin classes come as Python's own."""

    def is_callable(self, value: Any) -> bool: ...

    def describe(self, value: Any) -> str:
        """The text of `str`, `repr` and f-strings."""

    def is_condition(self, value: Any) -> bool:
        """Whether this is a symbolic bool, which `&`, `|` and `~` combine without deciding it."""

    def require(self, condition: Any, message: Callable[[], str], code: codes.FindingCode) -> None:
        """`assert` and a rule's `require`, when the condition is anything but `True`."""

    def module(self, name: str) -> Any:
        """The module that the host provides under this dotted name, or None."""
