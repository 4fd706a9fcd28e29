"""A program file after validation, and the options of a run."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from shapecli.findings import Failure, Finding
from shapecli.source import Snippet, Source, Span
from shapecli.tuples import NamedTuple

if TYPE_CHECKING:
    from shapecli import yamltree
    from shapecli.files import Files
    from shapecli.ops.definitions.opfile import OpFile
    from shapecli.program.allowance import Allowance
    from shapecli.program.sightings import Sightings
    from shapecli.symbolic.held import Readings
from shapecli.tensor import Device, DType

BUILT_IN_ENVS = ("shared", "fresh")
PROGRAM_SUFFIXES = (".shapes.yaml", ".shapes.yml")  # such a file is a program, whatever it holds


class Options(NamedTuple):
    """What the command line may change about a run."""

    sizes: Mapping[str, int] | None = None
    env: str | None = None
    target: str | None = None
    opdefs: Sequence[str] = ()
    trace: bool = False
    stubs: Mapping[str, str] | None = None
    python: str | None = None
    environment: bool = True  # whether installed packages are read
    grad: bool = False
    history: bool = False  # follow views and versions from the start, even while gradients are off
    for_check: bool = False  # also say in one condition what the program requires, with sizes that fail
    readings: Readings | None = None
    sightings: Sightings | None = None  # gets the tensors at each place of the user's code
    allowance: Allowance | None = None  # of work, for all runs together
    is_hasty: bool = False  # only the path of the hints is run, so nothing may be promised from it
    cost: bool = False
    memory: int | None = None  # in bytes
    fit: str | None = None  # the symbol to make as large as that allows
    is_metered: bool = False  # this run logs what it costs


DEFAULTS = Options()


class Formula(NamedTuple):
    """A size or a condition as written, and the symbols that it names."""

    text: str
    names: tuple[str, ...]
    span: Span


Extent = int | Formula


class SymbolSpec(NamedTuple):
    """A constant (`value`) or a range. What the user did not write is None."""

    span: Span
    value: int | None = None
    min: int | None = None
    max: int | None = None
    hint: int | None = None

    @property
    def lowest(self) -> int:
        return 1 if self.min is None else self.min

    def admits(self, size: int) -> bool:
        return self.lowest <= size and (self.max is None or size <= self.max)


class TensorSpec(NamedTuple):
    span: Span
    dtype: DType
    shape: tuple[Extent, ...]
    stride: tuple[Extent, ...] | None = None
    offset: Extent | None = None
    device: Device | None = None
    jagged: bool = False
    storage: str | None = None
    requires_grad: bool | None = None


class LinkSpec(NamedTuple):
    """An input that is another program's output."""

    span: Span
    program: Program
    output: str
    fresh: bool


class ListSpec(NamedTuple):
    span: Span
    items: tuple[Contract, ...]


class DictSpec(NamedTuple):
    span: Span
    items: dict[str, Contract]


# What an output must be. A formula stands for an int, and None for anything.
Contract = TensorSpec | ListSpec | DictSpec | Formula | None


class OutputSpec(NamedTuple):
    span: Span
    contract: Contract


class Variation(NamedTuple):
    """One entry of `envs`."""

    symbols: dict[str, SymbolSpec]
    target: str | None


class Program(NamedTuple):
    source: Source
    tree: yamltree.Mapping
    files: Files
    symbols: dict[str, SymbolSpec]  # with those that declare themselves in a shape
    inputs: dict[str, TensorSpec | LinkSpec]
    body: Snippet
    outputs: dict[str, OutputSpec]
    guards: tuple[Formula, ...] | None
    target: str | None
    op_layers: tuple[Sequence[OpFile], ...]
    paths: tuple[str, ...]
    stubs: dict[str, Snippet]
    envs: dict[str, Variation]
    python: str | None = None
    grad: bool = False

    @property
    def links(self) -> list[LinkSpec]:
        return [spec for spec in self.inputs.values() if isinstance(spec, LinkSpec)]


class Failures(Failure):
    """Several independent faults of a file. As a `Failure` it stands for the first."""

    def __init__(self, findings: Sequence[Finding]) -> None:
        super().__init__(findings[0].code, findings[0].message)
        self.finding = findings[0]
        self.findings = tuple(findings)


def findings_of(failure: Failure) -> tuple[Finding, ...]:
    return failure.findings if isinstance(failure, Failures) else (failure.finding,)


def placed(failure: Failure, span: Span) -> Failure:
    """The failure, at `span` unless it has a place of its own."""
    if failure.finding.span is not None:
        return failure
    return Failures([finding._replace(span=finding.span or span) for finding in findings_of(failure)])
