"""What a run found, as plain immutable data. These types are the library's public interface."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Literal

from shapecli import codes
from shapecli.findings import Finding, Gap, Severity, Sizes
from shapecli.source import Span
from shapecli.tensor import dtype_named
from shapecli.tuples import NamedTuple

if TYPE_CHECKING:
    from shapecli.program.report.costs import Cost

_LONGEST_SOURCE = 2000


class Place(NamedTuple):
    """A stretch of a file; the end is exclusive. `source` is the text of its first line."""

    file: str
    line: int = 1
    column: int = 1
    end_line: int = 1
    end_column: int = 1
    source: str = ""


class Remark(NamedTuple):
    """A further place that explains a diagnostic."""

    place: Place
    text: str


class Diagnostic(NamedTuple):
    severity: Severity
    code: str
    message: str
    place: Place
    notes: tuple[str, ...] = ()
    fix: str | None = None
    labels: tuple[Remark, ...] = ()
    stack: tuple[Remark, ...] = ()  # the calls that led here, outermost first, with their functions
    module: str | None = None
    witness: Sizes | None = None  # sizes at which it was seen to happen
    edits: tuple[Remark, ...] = ()  # of a fix that was tried: each place with its new text

    def __str__(self) -> str:
        return f"{self.place.file}:{self.place.line}:{self.place.column}: {self.code} {self.message}"


class Unchecked(NamedTuple):
    """Something that was not read, or was taken on trust."""

    reason: str
    message: str
    place: Place


class Symbol(NamedTuple):
    kind: Literal["backed", "unbacked"]
    min: int | str | None
    max: int | str | None
    hint: int | None = None
    fate: str | None = None
    maker: str | None = None
    place: Place | None = None

    def range_text(self, name: str) -> str:
        return range_text(name, self.min, self.max)


def range_text(name: str, low: int | str | None, high: int | str | None) -> str:
    if high is None:
        return f"any {name}" if low is None else f"{name} >= {low}"
    if low is None:
        return f"{name} <= {high}"
    return f"{name} == {low}" if low == high else f"{low} <= {name} <= {high}"


class Guard(NamedTuple):
    expr: str
    kind: str
    place: Place
    op: str | None
    witness: Sizes | None = None  # sizes outside it at which the program was seen to fail
    failure: Remark | None = None  # the error there


class Value(NamedTuple):
    """An input or an output. A size is an int, or a Python expression over the symbols."""

    type: Literal["tensor", "int", "float", "bool", "none", "list", "dict", "unknown"]
    dtype: str | None = None
    shape: tuple[int | str, ...] = ()
    stride: tuple[int | str, ...] = ()
    offset: int | str = 0
    device: str | None = None
    storage: str | None = None
    layout: Literal["strided", "jagged"] = "strided"
    values: Value | None = None
    offsets: Value | None = None
    value: int | str | None = None
    items: tuple[Value, ...] | dict[str, Value] = ()
    requires_grad: bool = False
    stride_if: tuple[str, ...] = ()  # conditions, besides the guards, on which the strides rest

    def __str__(self) -> str:
        if self.type == "tensor":
            dtype = dtype_named(self.dtype or "")
            return f"{dtype.short if dtype else self.dtype}[{', '.join(map(str, self.shape))}]"
        if isinstance(self.items, dict):
            return "{" + ", ".join(f"{key}: {item}" for key, item in self.items.items()) + "}"
        if self.type == "list":
            return f"[{', '.join(map(str, self.items))}]"
        return self.type if self.value is None else str(self.value)


def leaves_of(name: str, value: Value) -> Iterator[tuple[str, Value]]:
    """The values inside lists and dicts, under names such as `out[0]`. An empty one is a leaf."""
    if not value.items:
        yield name, value
    elif isinstance(value.items, dict):
        for key, item in value.items.items():
            yield from leaves_of(f"{name}.{key}" if key.isidentifier() else f"{name}[{key!r}]", item)
    else:
        for index, item in enumerate(value.items):
            yield from leaves_of(f"{name}[{index}]", item)


def leaves_in(values: dict[str, Value]) -> dict[str, Value]:
    return dict(leaf for name, value in values.items() for leaf in leaves_of(name, value))


class Step(NamedTuple):
    """One executed statement of the body, and the values that it assigned."""

    place: Place
    values: dict[str, Value]


class ModuleCall(NamedTuple):
    """One call of an `nn.Module`. `depth` counts the calls of modules around it."""

    path: str
    kind: str
    depth: int
    output: Value
    parameters: int | str
    cost: Cost | None = None


class Path(NamedTuple):
    """Another path that runs. Each field stands in for the report's of the same name."""

    guards: tuple[Guard, ...]
    outputs: dict[str, Value]
    symbols: dict[str, Symbol]
    when: str
    without_gradient: tuple[str, ...] | None = None
    without_gradient_when: dict[str, str] | None = None
    cost: Cost | None = None


class Report(NamedTuple):
    program: str
    symbols: dict[str, Symbol]
    inputs: dict[str, Value]
    outputs: dict[str, Value]
    guards: tuple[Guard, ...] = ()
    diagnostics: tuple[Diagnostic, ...] = ()
    written: tuple[str, ...] = ()  # the inputs whose storage the body writes
    trace: tuple[Step, ...] = ()
    modules: tuple[ModuleCall, ...] = ()  # with the trace
    unchecked: tuple[Unchecked, ...] = ()
    without_gradient: tuple[str, ...] | None = None  # after a backward pass: the parameters that it missed
    without_gradient_when: dict[str, str] | None = None  # for those that only some arms miss: on which
    paths: tuple[Path, ...] = ()
    when: str = ""  # with `paths`: what selects these shapes; the same for paths that differ only in layout
    requires: tuple[Guard, ...] = ()  # with `paths`: the guards under which some path runs
    path_count: int = 1  # how many paths were run and got through, whether or not their results differ
    requirement: str = (
        ""  # from `check`, for a program without `guards`: all that it requires, as one condition
    )
    worked_out: str = ""  # the call of a model, if shapecli chose its inputs
    inner_trace: tuple[Step, ...] = ()  # with the trace: the lines of functions and of imported files
    cost: Cost | None = None  # where it was asked for

    @property
    def ok(self) -> bool:
        return not any(diagnostic.severity == "error" for diagnostic in self.diagnostics)

    @property
    def required(self) -> tuple[Guard, ...]:
        return self.requires if self.paths else self.guards

    def on_each_path(self) -> list[Report]:
        """This report as each path would have it, the hints' path first."""
        return [self._replace(paths=()), *(self._replace(paths=(), **path._asdict()) for path in self.paths)]

    def also_unchecked(self, entries: Iterable[Unchecked]) -> Report:
        return self._replace(unchecked=(*self.unchecked, *entries))

    @property
    def aliases(self) -> dict[str, tuple[str, ...]]:
        """For each output that shares storage with inputs, their names."""
        owners: dict[str | None, list[str]] = {}
        for name, value in self.inputs.items():
            if value.storage is not None:
                owners.setdefault(value.storage, []).append(name)
        leaves = leaves_in(self.outputs).items()
        return {name: tuple(owners[leaf.storage]) for name, leaf in leaves if leaf.storage in owners}


def place_of(span: Span | None, path: str = "") -> Place:
    """Without a span, the place is the file `path` as a whole."""
    if span is None:
        return Place(path)
    return Place(span.source.path, *span[1:], span.source.line(span.line)[:_LONGEST_SOURCE])


def line_of(place: Place, report: Report) -> str:
    return f"line {place.line}" if place.file == report.program else f"{place.file}:{place.line}"


def diagnostic_of(finding: Finding, path: str) -> Diagnostic:
    return Diagnostic(
        finding.severity,
        finding.code.name,
        finding.message,
        place_of(finding.span, path),
        finding.notes,
        finding.fix,
        tuple(Remark(place_of(label.span), label.text) for label in finding.labels),
        tuple(Remark(place_of(caller.span), caller.function) for caller in finding.stack),
        finding.module,
        finding.witness,
        tuple(Remark(place_of(span), text) for span, text in finding.edits),
    )


def unchecked_of(gaps: Iterable[Gap], path: str) -> tuple[Unchecked, ...]:
    return tuple(dict.fromkeys(Unchecked(gap.reason, gap.message, place_of(gap.span, path)) for gap in gaps))


def exit_status(diagnostics: tuple[Diagnostic, ...], strict: bool = False) -> int:
    """2 for an invalid file, 1 for other errors (and for warnings if `strict`), else 0."""
    if any(d.severity == "error" and codes.named(d.code).invalid for d in diagnostics):
        return 2
    return int(any(strict or diagnostic.severity == "error" for diagnostic in diagnostics))
