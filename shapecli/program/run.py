"""Running a program: its linked programs, then its body, then its contracts."""

from __future__ import annotations

import os
from contextlib import nullcontext
from functools import partial
from typing import TYPE_CHECKING, Any

from shapecli import codes
from shapecli.findings import Failure, Finding, Gap, Sizes, did_you_mean
from shapecli.lang import UNKNOWN
from shapecli.lints import silent_bugs
from shapecli.ops import Registry, Runtime, declare_input
from shapecli.ops.paths.ledger import Ledger, stops
from shapecli.program import symbols
from shapecli.program.analysis import Analysis
from shapecli.program.inputs import make_inputs
from shapecli.program.layouts import read_outputs
from shapecli.program.loader.sections import check_target
from shapecli.program.loader.shapes import identifier
from shapecli.program.model import DEFAULTS, LinkSpec, Options, Program, SymbolSpec, TensorSpec
from shapecli.program.report.values import storages_of
from shapecli.symbolic import ShapeEnv, Size, eq, symbol, symbol_name
from shapecli.symbolic.choices import Forced, Imprecise
from shapecli.symbolic.held import Readings
from shapecli.tensor import FakeMode, FakeTensor, JaggedTensor
from shapecli.tensor.variable import HistoryWanted

if TYPE_CHECKING:
    from shapecli.autograd import Session


def run_program(program: Program, options: Options = DEFAULTS) -> Analysis:
    """Raises `Failure` if the program cannot start. Faults of the body are in the findings."""
    if options.target is not None:
        check_target(options.target, None)
    if options.trace and options.sightings is None:
        from shapecli.program.sightings import Sightings

        options = options._replace(sightings=Sightings())
    # A trace keeps tensors, and gives a figure at every moment.
    options = options._replace(is_metered=options.cost and not options.trace)
    analysis = run_paths(program, options)
    interpreter = analysis.runtime.interpreter
    if interpreter.modules.used_environment or interpreter.disk:
        from shapecli.program.fallback import without_environment_if_better

        bare = options._replace(environment=False)
        analysis = without_environment_if_better(analysis, lambda: run_paths(program, bare))
    if any(finding.repairs for finding in analysis.findings):
        from shapecli.program.repairs import with_tried_fixes

        analysis.findings = with_tried_fixes(analysis, partial(_run_edited, analysis.options))
    for name in options.sizes or ():
        if name not in analysis.sizes:
            fix = did_you_mean(name, analysis.sizes)
            raise Failure(
                codes.INVALID_PROGRAM, f"cannot set `{name}`: the program has no such symbol", fix=fix
            )
    if analysis.required.records:
        from shapecli.program.paths.requirements import weigh_guards

        weigh_guards(analysis, partial(_errors_at, program, analysis.options), for_check=options.for_check)
    if analysis.coverage and not analysis.runtime.is_eager:
        from shapecli.program.paths.specialising import narrowed_by_tracing

        analysis.findings += narrowed_by_tracing(analysis)
    # A contract speaks of the declared symbols, which a fresh environment has replaced.
    has_contract = program.guards is not None or any(spec.contract for spec in program.outputs.values())
    if has_contract and options.env != "fresh":
        from shapecli.program.contracts import breaches

        analysis.findings += breaches(analysis)
    if analysis.findings and analysis.runtime.interpreter.disk:
        from shapecli.program.configs import with_config_labels

        analysis.findings = with_config_labels(analysis, partial(_run_edited, analysis.options))
    if options.cost:
        from shapecli.program.costs.metering import add_accounts

        add_accounts(analysis, lambda own, forced, ledger: _Family(program, own, {}, forced, ledger).run())
    return analysis


def _run_edited(options: Options, edited: Program) -> Analysis:
    """Its shapes are not those of the user's text."""
    return run_paths(edited, options._replace(sightings=None, is_metered=False))


def run_paths(program: Program, options: Options) -> Analysis:
    """All its paths, without weighing the guards, trying repairs or checking contracts.

    Most programs use no gradients and read no held choice. One that turns out to do so starts again.
    """
    options = options._replace(readings=Readings())
    while True:
        try:
            analysis = _run_family(program, options, {})
        except HistoryWanted as wanted:
            options = options._replace(grad=options.grad or wanted.gradients_on, history=True)
            continue
        if options.readings is None or options.readings.are_settled:
            return analysis
        options = options._replace(readings=options.readings.for_next_run())


def _run_family(
    root: Program, options: Options, separate: dict[int, Analysis], *, confirms: bool = True
) -> Analysis:
    """Where it `confirms`, failing sizes are tried."""

    def run(forced: Forced, ledger: Ledger) -> Analysis:
        return _Family(root, options, separate, forced, ledger).run()

    def explore(ledger: Ledger) -> Analysis:
        first = run({}, ledger)
        if options.is_hasty or not (first.env.choices.made or first.runtime.explorer.has_joined):
            return first
        from shapecli.program.paths.exploration import Exploration
        from shapecli.program.paths.verdicts import concluded

        return concluded(
            Exploration(first, ledger, run), partial(_errors_at, root, options) if confirms else None
        )

    ledger = Ledger(is_hasty=options.is_hasty)
    while True:
        try:
            return explore(ledger)
        except Imprecise as reason:
            ledger = ledger.after(reason)


def _errors_at(program: Program, options: Options, sizes: Sizes) -> list[Finding]:
    """Those at which PyTorch would stop too."""
    all_sizes = {**(options.sizes or {}), **sizes}
    fixed = options._replace(sizes=all_sizes, trace=False, sightings=None, is_metered=False)
    try:
        findings = _run_family(program, fixed, {}, confirms=False).findings
    except (Failure, HistoryWanted):
        return []
    return [f for f in findings if stops(f) and not (f.code.undecided or f.code.aborts)]


class _Family:
    """Runs a program, and those that it links with `env: shared`, in one shape environment."""

    def __init__(
        self, root: Program, options: Options, separate: dict[int, Analysis], forced: Forced, ledger: Ledger
    ) -> None:
        self.forced = forced
        self.ledger = ledger
        self.root = root
        self.options = options
        self.separate = separate  # the runs of programs linked with `env: fresh`
        self.members = symbols.family_of(root)
        self.variation = symbols.variation_of(root, options)
        self.env = ShapeEnv(forced=forced, readings=options.readings)
        self.modes = {id(member): FakeMode(self.env) for member in self.members}
        self.done: dict[int, Analysis] = {}
        self.findings: list[Finding] = []
        self.gaps: list[Gap] = []
        self.pinned: dict[str, int] = {}

    def run(self) -> Analysis:
        merged = symbols.merge_symbols(self.members)
        for variation in self.root.envs.values():
            symbols.vary(merged, variation)
        specs = symbols.pin(symbols.vary(merged, self.variation), self.options.sizes or {})
        # Fresh inputs come first, so that other inputs can use the names of their sizes.
        linked = {id(member): self._fresh_inputs(member) for member in self.members}
        sizes = self._new_symbols(self.env, specs)
        for name, spec in specs.items():
            if name not in sizes:
                sizes[name] = symbols.declare(self.env, name, spec)
        changed = {name for name in specs if specs[name] is not merged[name]}
        for member in self.members:
            visible = self._sizes_of(member, sizes, changed, linked[id(member)])
            self.done[id(member)] = self._run_member(member, visible, linked[id(member)], specs)
        return self.done[id(self.root)]

    def _fresh_inputs(self, member: Program) -> dict[str, Any]:
        inputs = {}
        for name, link in member.inputs.items():
            if isinstance(link, LinkSpec) and link.fresh:
                key = id(link.program)
                if key not in self.separate:
                    options = self.options._replace(sizes=None, env=None, trace=False, is_metered=False)
                    self.separate[key] = _run_family(link.program, options, self.separate)
                self.findings += [f for f in self.separate[key].findings if f.severity == "error"]
                self.gaps += self.separate[key].gaps + _other_outputs(self.separate[key], link)
                inputs[name] = _take_output(self.separate[key], link, name, self.modes[id(member)])
        return inputs

    def _new_symbols(self, env: ShapeEnv, specs: dict[str, SymbolSpec]) -> dict[str, Size]:
        """The symbols that re-fakeifying made in `env`, with `--set` applied."""
        sizes: dict[str, Size] = {name: symbol(name) for name in env.symbols}
        for name in sizes:
            is_declared = name in specs and specs[name] != SymbolSpec(specs[name].span)
            if is_declared and name not in (self.options.sizes or ()):
                message = f"`{name}` is already the name of a size of a fresh input"
                raise Failure(codes.INVALID_PROGRAM, message, specs[name].span, fix="remove this declaration")
            if self.options.sizes and name in self.options.sizes:
                self.pinned[name] = size = self.options.sizes[name]
                if env.decide(eq(sizes[name], size)) is False:
                    raise Failure(codes.INVALID_PROGRAM, f"{name} is set to {size}, outside its range")
                env.assume(eq(sizes[name], size))
        return sizes

    def _sizes_of(
        self, member: Program, sizes: dict[str, Size], changed: set[str], fresh_inputs: dict[str, Any]
    ) -> dict[str, Size]:
        """The symbols in one program's scope: its own, and those of the programs that it shares."""
        visible: dict[str, Size] = {}
        for tensor in fresh_inputs.values():
            for size in () if tensor is UNKNOWN else tensor.shape:
                if name := symbol_name(size):
                    visible[name] = size
        for link in member.links:
            if not link.fresh:
                visible |= self.done[id(link.program)].sizes
        for name, spec in member.symbols.items():
            visible[name] = sizes[name] if spec.value is None or name in changed else spec.value
        return visible

    def _run_member(
        self, member: Program, sizes: dict[str, Size], linked: dict[str, Any], specs: dict[str, SymbolSpec]
    ) -> Analysis:
        mode, is_root = self.modes[id(member)], member is self.root
        for name, link in member.inputs.items():
            if isinstance(link, LinkSpec) and not link.fresh:
                linked[name] = _take_output(self.done[id(link.program)], link, name, mode)
        inputs = make_inputs(member.inputs, linked, sizes, mode)
        unbacked = {name: made for run in self.done.values() for name, made in run.unbacked.items()}
        if is_root and self.options.env in ("shared", "fresh"):
            is_shared = self.options.env == "shared"
            mode = FakeMode(
                self.env if is_shared else ShapeEnv(forced=self.forced, readings=self.options.readings)
            )
            old = inputs
            inputs = {name: t if t is UNKNOWN else mode.refakeify(t, name) for name, t in old.items()}
            if mode.env is not self.env:
                sizes, unbacked = self._carry_over(sizes, old, inputs, specs, mode.env), {}
        target = self.options.target or self.variation.target or member.target
        runtime = Runtime(
            mode,
            Registry(member.op_layers),
            target=target,
            files=member.files,
            paths=member.paths,
            stubs=member.stubs,
            python=member.python,
            home=os.path.dirname(member.source.path) if self.options.environment else None,
            ledger=self.ledger,
            is_metered=is_root and self.options.is_metered,
        )
        analysis = Analysis(member, mode, runtime, sizes, inputs, self.pinned, self.options)
        if is_root and member.guards and self.options.env != "fresh":
            from shapecli.program.contracts import allowed_by_contract

            self.ledger.allowed = allowed_by_contract(analysis)
        if self.options.sightings:
            runtime.interpreter.lookout = self.options.sightings.lookout(mode.env, member.source)
        runtime.modules.traced = [] if self.options.trace else None
        with self.options.allowance.paying_for(runtime) if self.options.allowance else nullcontext():
            _run_body(analysis, self.options, is_root=is_root)
        analysis.unbacked = unbacked | runtime.unbacked
        self.findings += analysis.findings
        analysis.findings = list(dict.fromkeys(self.findings))
        self.gaps += runtime.interpreter.gaps
        analysis.gaps += self.gaps
        return analysis

    def _carry_over(
        self,
        sizes: dict[str, Size],
        old_inputs: dict[str, Any],
        new_inputs: dict[str, Any],
        specs: dict[str, SymbolSpec],
        env: ShapeEnv,
    ) -> dict[str, Size]:
        """In a fresh environment, a declared name means the first input size that it used to be."""
        successors: dict[Size, Size] = {}
        for old, new in zip(old_inputs.values(), new_inputs.values()):
            for before, after in () if old is UNKNOWN else zip(old.shape, new.shape):
                successors.setdefault(before, after)
        carried = self._new_symbols(env, {})
        for name, size in sizes.items():
            if isinstance(size, int) or size in successors:
                carried[name] = size if isinstance(size, int) else successors[size]
            elif name not in carried and name in specs:
                carried[name] = symbols.declare(env, name, specs[name])
        return carried


def _other_outputs(source: Analysis, link: LinkSpec) -> list[Gap]:
    """Fresh symbols stand for any sizes, but not for another rank, dtype or constant."""

    def kind(analysis: Analysis) -> tuple[object, list[int | None]]:
        value = analysis.outputs[link.output]
        sizes = map(analysis.env.simplify, getattr(value, "shape", ()))
        return getattr(value, "dtype", None), [size if isinstance(size, int) else None for size in sizes]

    dtype, sizes = kind(source)
    for other_dtype, others in map(kind, source.paths):
        if (other_dtype, len(others)) != (dtype, len(sizes)) or any(
            a not in (None, b) for a, b in zip(sizes, others)
        ):
            message = f"`{link.output}` is taken as on the path of the hints, but it differs on others"
            return [Gap("linked-path", message, link.span)]
    return []


def _take_output(source: Analysis, link: LinkSpec, name: str, mode: FakeMode) -> Any:
    value = source.outputs[link.output]
    if value is UNKNOWN:
        return value
    if not isinstance(value, (FakeTensor, JaggedTensor)):
        message = f"the output `{link.output}` of {link.program.source.path} is not a tensor"
        raise Failure(codes.INVALID_PROGRAM, message, link.span)
    return mode.refakeify(value, name)


def _follow_gradients(analysis: Analysis, options: Options) -> Session | None:
    specs, enabled = analysis.program.inputs, options.grad or analysis.program.grad
    leaves = [name for name, spec in specs.items() if isinstance(spec, TensorSpec) and spec.requires_grad]
    if not (enabled or leaves or options.history):
        return None
    from shapecli.autograd import attach

    for name in leaves:
        if analysis.inputs[name] is not UNKNOWN:
            analysis.inputs[name].want_gradient(True)
    return attach(analysis.runtime, analysis.inputs.values(), enabled=enabled)


def _run_body(analysis: Analysis, options: Options, *, is_root: bool) -> None:
    program, runtime = analysis.program, analysis.runtime
    is_traced, is_metered = is_root and options.trace, is_root and options.is_metered
    scope = runtime.scope() | analysis.sizes
    gradients = _follow_gradients(analysis, options)
    if is_metered:
        from shapecli.cost.meter import Meter

        meter = Meter(runtime, analysis.inputs)
        if runtime.explorer.ledger.is_sparing:
            runtime.modules.outermost = None  # it would keep a model alive after `del`
    for name, tensor in reversed(analysis.inputs.items()):  # of several owners, the first names a storage
        spec = program.inputs[name]
        if isinstance(spec, LinkSpec) or spec.storage is None:
            for storage, owner in storages_of(tensor, name):
                storage.name = owner
    describer = analysis.describer
    for name, tensor in analysis.inputs.items():
        scope[identifier(name)] = tensor
        if tensor is not UNKNOWN:
            declare_input(tensor, program.inputs[name].span)
        # The body may change an input's metadata in place, so it is described now.
        analysis.declared_inputs[name] = describer.as_declared(tensor)
    storages = {name: [s for s, _ in storages_of(t, name)] for name, t in analysis.inputs.items()}
    writes = {name: sum(storage.writes for storage in owned) for name, owned in storages.items()}

    stopped, outputs = False, [identifier(name) for name in program.outputs]
    runtime.explorer.outputs = outputs
    try:
        runtime.interpreter.run_body(program.body, scope, analysis.record if is_traced else None)
        runtime.explorer.fix_lengths(map(scope.get, outputs))
        if runtime.dispatcher.tracer:
            runtime.dispatcher.tracer.finish(map(scope.get, outputs))
    except Failure as failure:
        runtime.interpreter.report(failure)
        stopped = True
    if is_metered:
        meter.finish()
    analysis.findings += runtime.findings + silent_bugs(runtime)
    stopped = stopped or any(finding.code == codes.LIMIT for finding in analysis.findings)
    analysis.written = [name for name in storages if sum(s.writes for s in storages[name]) != writes[name]]
    if gradients and not any(finding.severity == "error" for finding in runtime.findings):
        analysis.without_gradient = gradients.without_gradient(scope)
    if is_metered:
        kept, runtime.modules.outermost = [runtime.modules.outermost], None
        meter.release(kept)
    for name, output in program.outputs.items():
        analysis.outputs[name] = UNKNOWN if stopped else scope.get(identifier(name), UNKNOWN)
        if identifier(name) not in scope and not stopped:
            message, fix = f"the body never assigns the output `{name}`", did_you_mean(name, scope)
            analysis.findings.append(Finding(codes.INVALID_PROGRAM, message, output.span, fix=fix))
    read_outputs(analysis)
