"""What is asked of real PyTorch, and what it answers, as plain data."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple, Protocol

from shapecli.optools.examples import Expression
from shapecli.optools.variants import Variant

# The first is valid for most ops: indices of 0, and matrices that are positive definite.
FILLS = ("typical", "ones", "counting")
UNBACKED, MOST_ROWS = "_u", 1024  # the name in a traced call of a count of rows, and its greatest value


class Trial(NamedTuple):
    call: Expression
    variant: Variant
    sizes: Mapping[str, int]
    fill: str = FILLS[0]


class RealTensor(NamedTuple):
    dtype: str
    shape: tuple[int, ...]
    stride: tuple[int, ...]
    offset: int
    storage: int  # the call's own tensors have the first numbers
    values: list[Any] | None = None  # of a small one
    bounds: tuple[int, int] | None = None  # of an integer one


class Named(NamedTuple):
    """A value that is compared by its name, such as a dtype."""

    text: str


class Returned(NamedTuple):
    value: Any


class Refused(NamedTuple):
    """`cause` blames the call itself, the made-up data, or something that this installation lacks."""

    message: str
    cause: Literal["call", "data", "unavailable"] = "call"
    builtin_class: str = ""  # the nearest builtin class of the exception


class Observation(NamedTuple):
    outcome: Returned | Refused
    inputs: tuple[str, ...] = ()  # the call's tensors, as messages show them
    has_empty_input: bool = False


class Probe(NamedTuple):
    """A trial in which the calls of one op are watched."""

    trial: Trial
    names: frozenset[str]  # of the op, without namespaces


class Conduct(NamedTuple):
    """What one call shows of the kind of its op."""

    gives_view: bool
    breach: str | None  # how it fails to be pointwise


class GraphProbe(NamedTuple):
    trial: Trial
    needs: frozenset[int]  # the inputs that require a gradient, by their numbers


class Graph(NamedTuple):
    """What shows of the graph that a call builds."""

    refusal: str | None  # what the call raises, only because of gradients
    # For each result, the inputs that its gradient reaches: None if it has none, "nothing" if that fails.
    reaches: tuple[frozenset[int] | str | None, ...] = ()
    watched: frozenset[str] = frozenset()  # the inputs and results that must not be written
    saves: bool = False  # anything at all
    hidden: tuple[int, ...] | None = ()  # the bytes of each other storage that is saved
    is_once: bool | None = None  # its gradients have no derivative


class Expense(NamedTuple):
    """What the forward or the backward pass of a call takes."""

    flops: int
    held: int  # the most bytes that it holds between two kernels, less the inputs and what it was given
    uncounted: frozenset[str] = frozenset()  # what `flops` leaves out; in PyTorch, the kernels


class TraceProbe(NamedTuple):
    call: Expression
    sizes: Mapping[str, int]
    target: str
    with_gradients: bool


class PyTorch(Protocol):
    def trace(self, probes: Sequence[TraceProbe]) -> list[Returned | Refused]: ...

    def graphs(self, probes: Sequence[GraphProbe]) -> list[Graph | None]: ...

    def expenses(self, probes: Sequence[GraphProbe]) -> list[list[Expense]]:
        """Of the forward pass and then the backward pass, as far as they run."""

    def observe(self, trials: Sequence[Trial]) -> list[Observation]: ...

    def probe(self, probes: Sequence[Probe]) -> list[list[Conduct]]: ...

    def tags(self, overloads: Sequence[str]) -> list[list[str]]:
        """PyTorch's own tags of each; none if it lacks the overload."""

    def declarations(self, names: Sequence[str]) -> list[str | None]:
        """For an overload (`aten::sum.out`) its schema, for a Python name itself; None if there is none."""
