"""Running the body of one program, whose inputs and runtime are ready."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shapecli import codes
from shapecli.findings import Failure, Finding, did_you_mean
from shapecli.lang import UNKNOWN
from shapecli.lints import silent_bugs
from shapecli.ops import declare_input
from shapecli.program.analysis import Analysis
from shapecli.program.layouts import read_outputs
from shapecli.program.loader.shapes import identifier
from shapecli.program.model import LinkSpec, Options, TensorSpec
from shapecli.program.report.values import storages_of

if TYPE_CHECKING:
    from shapecli.autograd import Session
    from shapecli.cost.meter import Meter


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


def _attach_meter(analysis: Analysis) -> Meter:
    from shapecli.cost.meter import Meter

    runtime = analysis.runtime
    if runtime.explorer.ledger.is_sparing:
        runtime.modules.outermost = None  # it would keep a model alive after `del`
    return Meter(runtime, analysis.inputs)


def run_body(analysis: Analysis, options: Options, *, is_root: bool) -> None:
    program, runtime = analysis.program, analysis.runtime
    is_traced = is_root and options.trace
    scope = runtime.scope() | analysis.sizes
    gradients = _follow_gradients(analysis, options)
    meter = _attach_meter(analysis) if is_root and options.is_metered else None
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
    if meter:
        meter.finish()
    analysis.findings += runtime.findings + silent_bugs(runtime)
    stopped = stopped or any(finding.code == codes.LIMIT for finding in analysis.findings)
    analysis.written = [name for name in storages if sum(s.writes for s in storages[name]) != writes[name]]
    if gradients and not any(finding.severity == "error" for finding in runtime.findings):
        analysis.without_gradient = gradients.without_gradient(scope)
    if meter:
        kept, runtime.modules.outermost = [runtime.modules.outermost], None
        meter.release(kept)
    for name, output in program.outputs.items():
        analysis.outputs[name] = UNKNOWN if stopped else scope.get(identifier(name), UNKNOWN)
        if identifier(name) not in scope and not stopped:
            message, fix = f"the body never assigns the output `{name}`", did_you_mean(name, scope)
            analysis.findings.append(Finding(codes.INVALID_PROGRAM, message, output.span, fix=fix))
    read_outputs(analysis)
