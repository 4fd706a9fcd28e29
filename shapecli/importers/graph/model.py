"""A traced graph as data: what every reader produces and the writer consumes.

No text from a file is kept as code. It is held as a name, which the writer makes into an
identifier, or as a constant, which the writer quotes.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

# Constants, lists, tuples and dicts stand for themselves; anything else is one of the classes below.
Value: TypeAlias = object


class TensorType(NamedTuple):
    """What PyTorch recorded about a tensor. Sizes are sympy's text, which is parsed only when needed."""

    dtype: str
    shape: tuple[str, ...]
    stride: tuple[str, ...] | None = None
    offset: str = "0"
    device: str = "cpu"


class ScalarType(NamedTuple):
    """A symbolic int, float or bool, as sympy's text."""

    expression: str


@dataclass(eq=False)
class Variable:
    """A value that is assigned once. Its name is a wish: the writer makes names unique."""

    name: str
    recorded: TensorType | ScalarType | None = None


@dataclass(frozen=True)
class Symbol:
    name: str


@dataclass(frozen=True)
class Global:
    """A dotted name that every program has in scope, such as `aten.add.Tensor`."""

    path: str


@dataclass(frozen=True)
class Member:
    owner: Value
    name: str


@dataclass(frozen=True)
class Item:
    owner: Value
    key: Value


@dataclass(frozen=True)
class Operation:
    operator: str
    operands: tuple[Value, ...]


@dataclass(frozen=True)
class Call:
    function: Value
    args: tuple[Value, ...] = ()
    kwargs: dict[str, Value] = field(default_factory=dict, hash=False)

    @property
    def path(self) -> str:
        """The function's dotted name; empty for a method or a subgraph."""
        return self.function.path if isinstance(self.function, Global) else ""


@dataclass
class Assign:
    """`target` is a variable, an item, a tuple of targets, or None when the value is not wanted."""

    target: Value
    value: Value
    origin: str | None = None  # the line of the model that this came from
    operator: str = "="
    returned: tuple[Call, ...] | None = None  # of an op with no rule: each result, as a dtype called on sizes


@dataclass
class With:
    context: Call
    body: list[Statement]
    origin: str | None = None


Statement: TypeAlias = Assign | With


@dataclass(eq=False)
class Function:
    """A subgraph. It uses no variable from outside."""

    name: str
    parameters: list[Variable]
    body: list[Statement]
    result: Value


class Input(NamedTuple):
    variable: Variable
    is_weight: bool = False


class Output(NamedTuple):
    name: str
    value: Value


@dataclass
class Range:
    min: int | None = None
    max: int | None = None


@dataclass
class Model:
    """A whole graph, with what its file says about how it is called."""

    inputs: list[Input]
    body: list[Statement]
    outputs: list[Output]
    ranges: dict[Value, Range] = field(default_factory=dict)  # by size expression
    hints: dict[Value, int] = field(default_factory=dict)  # the sizes that it was traced with
    guards: list[Value] = field(default_factory=list)  # conditions on symbols that the trace rests on
    notes: list[str] = field(default_factory=list)
    unread_guards: list[str] = field(default_factory=list)

    def leave_out_guard(self, text: str) -> None:
        self.unread_guards.append(f"the program lacks a guard of the export: {text}")
        self.notes.append(f"This guard of the export is not checked here: {text}")


def call(path: str, /, *args: Value, **kwargs: Value) -> Call:
    return Call(Global(path), args, kwargs)


def rewrite(value: Value, change: Callable[[Value], Value]) -> Value:
    """A copy with `change` applied to every part, innermost first. Subgraphs are not entered."""

    def visit(part: Value) -> Value:
        match part:
            case Call(function, args, kwargs):
                part = Call(
                    visit(function), tuple(map(visit, args)), {key: visit(v) for key, v in kwargs.items()}
                )
            case list():
                part = list(map(visit, part))
            case tuple():
                part = tuple(map(visit, part))
            case dict():
                part = {key: visit(item) for key, item in part.items()}
            case Operation(operator, operands):
                part = Operation(operator, tuple(map(visit, operands)))
            case Member(owner, name):
                part = Member(visit(owner), name)
            case Item(owner, key):
                part = Item(visit(owner), visit(key))
        return change(part)

    return visit(value)


def parts(value: Value) -> Iterator[Value]:
    """The value and everything in it, left to right. Subgraphs are not entered."""
    pending = [value]
    while pending:
        part = pending.pop()
        yield part
        match part:
            case Call(function, args, kwargs):
                pending += reversed((function, *args, *kwargs.values()))
            case list() | tuple():
                pending += reversed(part)
            case dict():
                pending += reversed(part.values())
            case Operation(_, operands):
                pending += reversed(operands)
            case Member(owner, _):
                pending.append(owner)
            case Item(owner, key):
                pending += (key, owner)


def leaves(value: Value) -> list[Value]:
    """The contents of nested lists, tuples and dicts, in order."""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple):
        return [leaf for item in value for leaf in leaves(item)]
    return [value]
