"""One side of a comparison: a report, and the set of input shapes that it accepts."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Literal, NamedTuple

from shapecli import codes
from shapecli.program import (
    Diagnostic,
    Guard,
    Options,
    Program,
    Report,
    failed_report,
    infer_loaded,
    report_of,
    run_program,
)
from shapecli.program.model import SymbolSpec
from shapecli.symbolic import Cond, Region, Size, free_symbols, parse_condition, parse_size, symbol


class Trouble(Exception):
    """A comparison cannot be made."""

    def __init__(self, diagnostics: Sequence[Diagnostic]) -> None:
        super().__init__(diagnostics[0].message)
        self.diagnostics = tuple(diagnostics)


def failures_of(report: Report) -> list[Diagnostic]:
    """The errors at which PyTorch would stop too."""
    errors = [d for d in report.diagnostics if d.severity == "error"]
    return [d for d in errors if not (codes.named(d.code).gives_up or codes.named(d.code).still_runs)]


def doubts_of(report: Report) -> list[Diagnostic]:
    return [d for d in report.diagnostics if d.severity == "error" and codes.named(d.code).gives_up]


class Need(NamedTuple):
    guard: Guard
    cond: Cond


class Side:
    """`program` is None for a saved report, which cannot be run again."""

    def __init__(
        self,
        label: str,
        report: Report,
        program: Program | None = None,
        options: Options | None = None,
        constants: Mapping[str, int] | None = None,
        *,
        knows_paths: bool = True,
    ) -> None:
        self.knows_paths = knows_paths  # a report of 0.1 has only the path of its hints
        self.label = label
        self.report = report
        self.program = program
        self.options = options or Options()
        self.constants = constants or {}

    @classmethod
    def of_program(cls, label: str, program: Program, options: Options) -> Side:
        try:
            analysis = run_program(program, options)
            constants = {name: size for name, size in analysis.sizes.items() if isinstance(size, int)}
            return cls(label, report_of(analysis), program, options, constants)
        except Exception as error:
            return cls(label, failed_report(program.source.path, error))

    def checked(self) -> Side:
        invalid = [
            d for d in self.report.diagnostics if codes.named(d.code).invalid and d.severity == "error"
        ]
        if invalid or (self.program is None and not self.report.inputs and doubts_of(self.report)):
            raise Trouble(invalid or doubts_of(self.report))
        return self

    def run_at(self, sizes: Mapping[str, int]) -> Report | None:
        program = self.program
        if program is None:
            return None
        backed = {name: size for name, size in sizes.items() if self.report.symbols[name].kind == "backed"}
        return infer_loaded(
            self.report.program, lambda: program, self.options._replace(sizes=backed, cost=False)
        )

    @cached_property
    def basis(self) -> Report:
        """The report that says what is accepted. An error at the hints leaves the other sizes open."""
        program = self.program
        if program is None or not failures_of(self.report) or not _has_hints(self.report):
            return self.report
        envs = {name: env._replace(symbols=_unhinted(env.symbols)) for name, env in program.envs.items()}
        plain = program._replace(symbols=_unhinted(program.symbols), envs=envs)
        report = infer_loaded(self.report.program, lambda: plain, self.options._replace(cost=False))
        return report if report.symbols else self.report

    @cached_property
    def status(self) -> Literal["runs", "fails", "unknown"]:
        """`runs` means wherever the guards hold; `unknown`, at most there."""
        basis = self.basis
        if failures_of(basis) and (not basis.path_count or _fails_at_hints(basis)):
            return "unknown" if _has_hints(basis) else "fails"
        return "unknown" if doubts_of(basis) else "runs"

    @property
    def is_checked_throughout(self) -> bool:
        if not self.knows_paths:
            return not any(guard.kind == "branch" for guard in self.basis.guards)
        return not any(
            entry.reason in ("path-budget", "one-count", "unread-path") for entry in self.basis.unchecked
        )

    @cached_property
    def on_other_paths(self) -> list[Side]:
        """A side for each path that runs, but for that of the hints."""
        return [self._on_path(report) for report in self.basis.on_each_path()[1:]]

    @cached_property
    def on_each_path(self) -> list[Side]:
        """With the path of the hints, unless its outputs are unknown and there are others."""
        others = self.on_other_paths
        if others and any(value.type == "unknown" for value in self.basis.outputs.values()):
            return others
        return [self._on_path(self.basis._replace(paths=())), *others]

    def _on_path(self, report: Report) -> Side:
        return Side(self.label, report._replace(diagnostics=()), self.program, self.options, self.constants)

    def size(self, written: int | str) -> Size:
        return written if isinstance(written, int) else parse_size(written, symbol)

    @cached_property
    def shapes(self) -> dict[str, tuple[Size, ...]]:
        inputs = self.basis.inputs.items()
        return {name: tuple(map(self.size, value.shape)) for name, value in inputs if value.type == "tensor"}

    @cached_property
    def in_shapes(self) -> frozenset[str]:
        return frozenset(name for shape in self.shapes.values() for n in shape for name in free_symbols(n))

    @cached_property
    def ranges(self) -> dict[str, tuple[int | None, int | None]]:
        """Of the symbols that a caller chooses. An unbacked one counts if a linked input brought it."""
        return {
            name: (_constant(info.min), _constant(info.max))
            for name, info in self.basis.symbols.items()
            if info.kind == "backed" or name in self.in_shapes
        }

    @cached_property
    def free(self) -> list[str]:
        """The symbols that no input's shape has."""
        return [name for name in self.ranges if name not in self.in_shapes]

    @cached_property
    def all_needs(self) -> list[Need]:
        return [Need(guard, parse_condition(guard.expr, symbol)) for guard in self.basis.required]

    @cached_property
    def needs(self) -> list[Need]:
        return [need for need in self.all_needs if free_symbols(need.cond) <= self.ranges.keys()]

    @cached_property
    def runtime_needs(self) -> list[Need]:
        return [need for need in self.all_needs if not free_symbols(need.cond) <= self.ranges.keys()]

    @cached_property
    def region(self) -> Region:
        return Region(self.ranges, [need.cond for need in self.needs])


def _constant(bound: int | str | None) -> int | None:
    return bound if isinstance(bound, int) else None


def _has_hints(report: Report) -> bool:
    return any(info.hint is not None for info in report.symbols.values())


def _fails_at_hints(report: Report) -> bool:
    """Then its path is left out as a whole, though it may run at other sizes."""

    def is_at_hints(error: Diagnostic) -> bool:
        hints = {name: info.hint for name, info in report.symbols.items()}
        return all(hints.get(name) in (None, size) for name, size in (error.witness or {}).items())

    return _has_hints(report) and any(map(is_at_hints, failures_of(report)))


def _unhinted(symbols: dict[str, SymbolSpec]) -> dict[str, SymbolSpec]:
    return {name: spec._replace(hint=None) for name, spec in symbols.items()}
