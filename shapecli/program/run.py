"""Running a program: all its paths, and then what is judged from them, such as contracts and costs."""

from __future__ import annotations

from functools import partial

from shapecli import codes
from shapecli.findings import Failure, Finding, Sizes, did_you_mean
from shapecli.ops.paths.ledger import Ledger, stops
from shapecli.program.analysis import Analysis
from shapecli.program.family import Family
from shapecli.program.loader.sections import check_target
from shapecli.program.model import DEFAULTS, Options, Program
from shapecli.symbolic.choices import Forced, Imprecise
from shapecli.symbolic.held import Readings
from shapecli.tensor.variable import HistoryWanted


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

        add_accounts(analysis, lambda own, forced, ledger: _run_once(program, own, {}, forced, ledger))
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
    run = partial(_run_once, root, options, separate)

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


def _run_once(
    root: Program, options: Options, separate: dict[int, Analysis], forced: Forced, ledger: Ledger
) -> Analysis:
    """`separate` keeps the runs of programs linked with `env: fresh`, for the other paths."""

    def separately(linked: Program) -> Analysis:
        if id(linked) not in separate:
            own = options._replace(sizes=None, env=None, trace=False, is_metered=False)
            separate[id(linked)] = _run_family(linked, own, separate)
        return separate[id(linked)]

    return Family(root, options, separately, forced, ledger).run()


def _errors_at(program: Program, options: Options, sizes: Sizes) -> list[Finding]:
    """Those at which PyTorch would stop too."""
    all_sizes = {**(options.sizes or {}), **sizes}
    fixed = options._replace(sizes=all_sizes, trace=False, sightings=None, is_metered=False)
    try:
        findings = _run_family(program, fixed, {}, confirms=False).findings
    except (Failure, HistoryWanted):
        return []
    return [f for f in findings if stops(f) and not (f.code.undecided or f.code.aborts)]
