"""The live objects that a run leaves behind, and the report made from them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from shapecli import limits
from shapecli.findings import Failure, Finding, Gap, Sizes
from shapecli.ops.modules import parameter_count
from shapecli.ops.paths.ledger import stops
from shapecli.program.model import Options, Program
from shapecli.program.report.data import (
    Guard,
    ModuleCall,
    Remark,
    Report,
    Step,
    Symbol,
    Value,
    diagnostic_of,
    place_of,
    unchecked_of,
)
from shapecli.program.report.values import Describer
from shapecli.source import Span
from shapecli.symbolic import holds, symbol
from shapecli.tuples import NamedTuple

if TYPE_CHECKING:
    from shapecli.cost.cases import Account
    from shapecli.ops import Runtime
    from shapecli.ops.unbacked.fates import UnbackedSymbol
    from shapecli.program.paths.coverage import Coverage
    from shapecli.symbolic import Cond, ShapeEnv, Size
    from shapecli.symbolic import Guard as LiveGuard
    from shapecli.tensor import FakeMode


class Evidence(NamedTuple):
    """Sizes outside a guard, and the error that a run at them gave."""

    witness: Sizes
    error: Finding


class Analysis:
    """One run. That of the hints' path also gets the findings, gaps and requirements of all the others."""

    def __init__(
        self,
        program: Program,
        mode: FakeMode,
        runtime: Runtime,
        sizes: dict[str, Size],
        inputs: dict[str, Any],
        pinned: dict[str, int],
        options: Options,
    ) -> None:
        self.options = options
        self.program = program
        self.mode = mode
        self.env = mode.env
        self.runtime = runtime
        self.sizes = sizes  # what each symbol's or constant's name means in the body
        self.inputs = inputs
        self.pinned = pinned  # the `--set` sizes of symbols that re-fakeifying made
        self.describer = Describer(self.env)
        self.declared_inputs: dict[str, Value] = {}
        self.outputs: dict[str, Any] = {}
        self.unbacked: dict[str, UnbackedSymbol] = {}
        self.written: list[str] = []
        self.without_gradient: dict[str, Cond] | None = None  # and when each has none
        self.findings: list[Finding] = []
        self.gaps: list[Gap] = []  # the report's `unchecked`, which drops repeats
        self.trace: list[Step] = []
        self.coverage: Coverage | None = None  # the other paths, if there are any
        self.required = self.env  # its guards are those under which some path runs
        self.evidence: dict[str, Evidence] = {}  # by the text of a required guard
        self.requirement = ""
        self.account: Account | None = None  # with `--cost`

    @property
    def work(self) -> int:
        """About what the run cost, in steps of the interpreter."""
        runtime = self.runtime
        own = limits.STEPS_PER_RUN + limits.STEPS_PER_CALL * len(runtime.record)
        return own + runtime.interpreter.steps_taken + limits.STEPS_PER_PROOF_STEP * self.env.declared.work

    def is_due_to_error(self, guard: LiveGuard) -> bool:
        """Whether it only keeps out a path whose failure is reported."""
        witnesses = [f.witness for f in self.findings if stops(f) and f.witness]
        return any(
            guard.condition.symbols <= at.keys() and not holds(guard.condition, at) for at in witnesses
        )

    @property
    def paths(self) -> list[Analysis]:
        """The runs that a contract speaks of. Arms that were joined in place are within one of them."""
        return (self.coverage.under_contract if self.coverage else None) or [self]

    def record(self, span: Span, assigned: dict[str, Any]) -> None:
        """Add a statement to the trace."""
        self.trace.append(Step(place_of(span), self.describer.reportable(assigned)))

    def named_sizes(self) -> dict[str, Size]:
        """What a contract can name: also the symbols that jagged tensors brought along."""
        return {name: symbol(name) for name, info in self.env.symbols.items() if info.backed} | self.sizes


def report_of(analysis: Analysis) -> Report:
    report = report_of_run(analysis)._replace(requirement=analysis.requirement)
    if analysis.options.trace and analysis.options.sightings:
        report = report._replace(inner_trace=analysis.options.sightings.steps())
    if not analysis.coverage and any(map(stops, analysis.findings)):
        return report._replace(path_count=0)
    if analysis.coverage:
        report = analysis.coverage.added_to(report)
    if analysis.account:
        from shapecli.program.costs.reporting import with_cost

        report = with_cost(report, analysis)
    return report


def report_of_run(analysis: Analysis) -> Report:
    path = analysis.program.source.path
    findings, outputs = list(analysis.findings), {}
    for name, value in analysis.outputs.items():
        try:
            outputs[name] = analysis.describer.output(name, value)
        except Failure as failure:
            outputs[name] = Value("unknown")
            finding = failure.finding
            findings.append(finding._replace(span=finding.span or analysis.program.outputs[name].span))
    if findings:
        from shapecli.program.report.libraries import at_the_users_lines

        findings = list(at_the_users_lines(findings, keep_warnings=analysis.runtime.has_tracer))
    missed = analysis.without_gradient
    return Report(
        path,
        _symbols(analysis),
        analysis.declared_inputs,
        outputs,
        guards_of(analysis, analysis.env),
        tuple(diagnostic_of(finding, path) for finding in findings),
        tuple(analysis.written),
        tuple(analysis.trace),
        _module_calls(analysis),
        unchecked_of(analysis.gaps, path),
        without_gradient=None if missed is None else tuple(missed),
        without_gradient_when={name: str(when) for name, when in (missed or {}).items() if when is not True}
        or None,
    )


def guards_of(analysis: Analysis, env: ShapeEnv) -> tuple[Guard, ...]:
    path, guards = analysis.program.source.path, []
    for guard in env.guards():
        shown = Guard(guard.text, guard.kind, place_of(guard.origin.span, path), guard.origin.op)
        if evidence := analysis.evidence.get(guard.text):
            failure = Remark(place_of(evidence.error.span, path), evidence.error.message)
            shown = shown._replace(witness=evidence.witness, failure=failure)
        guards.append(shown)
    return tuple(guards)


def as_one(guards: Sequence[LiveGuard]) -> str:
    """One Python condition."""
    return " and ".join(f"({g.text})" if " or " in g.text and len(guards) > 1 else g.text for g in guards)


def _module_calls(analysis: Analysis) -> tuple[ModuleCall, ...]:
    calls = []
    for traced in analysis.runtime.modules.traced or ():
        call = traced.call
        output = analysis.describer.reportable({"": traced.result}).get("", Value("unknown"))
        count = analysis.env.simplify(parameter_count(traced.module))
        shown = count if isinstance(count, int) else str(count)
        calls.append(ModuleCall(call.path, call.class_name, call.depth, output, shown))
    return tuple(calls)


def _symbols(analysis: Analysis) -> dict[str, Symbol]:
    env, symbols = analysis.env, {}
    for name, info in env.symbols.items():
        if name in analysis.pinned:
            size = analysis.pinned[name]
            symbols[name] = Symbol("backed", size, size, size)
        elif info.backed:
            symbols[name] = Symbol("backed", _number(info.min), _number(info.max), info.hint)
        else:
            low, high = _bound(env, name, info.min, 0), _bound(env, name, info.max, 1)
            made = analysis.unbacked.get(name)
            if made is None:
                symbols[name] = Symbol("unbacked", low, high)
            else:
                place = place_of(made.span, analysis.program.source.path)
                symbols[name] = Symbol("unbacked", low, high, None, made.fate, made.maker, place)
    return symbols


def _number(bound: Size | None) -> int | None:
    return bound if isinstance(bound, int) else None


def _bound(env: ShapeEnv, name: str, declared: Size | None, end: int) -> int | str | None:
    """One end of an unbacked symbol's range: the formula it was made with, unless guards have done better."""
    known = env.bounds(symbol(name))[end]
    if declared is None or isinstance(formula := env.simplify(declared), int):
        return known
    return str(formula) if env.bounds(formula)[end] == known and not env.has_unbacked(formula) else known
