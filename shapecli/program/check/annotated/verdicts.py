"""What one run says of a function. A fault that may come from how it was called is not the function's."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from shapecli import codes
from shapecli.findings import Finding
from shapecli.lang import Opaque
from shapecli.program.analysis import Analysis, report_of
from shapecli.program.check.annotated.calls import Calls, Variation
from shapecli.program.check.annotated.functions import Annotated
from shapecli.program.loader.call_text import COMMAND_LINE
from shapecli.program.report.data import Diagnostic, Guard, Unchecked
from shapecli.static.examples import symbol_for
from shapecli.symbolic import Narrowing, symbol, symbol_name

_OF_ANY_DTYPE = ("Shaped", "Num", "Real", "Inexact")
_OF_A_LENGTH = ("IndexError", "KeyError", "ValueError", "AssertionError")
_OF_A_STATE = ("AttributeError", "TypeError", "AssertionError", "KeyError")


class Verdict(NamedTuple):
    diagnostics: list[Diagnostic]
    guards: list[Guard]
    unchecked: list[Unchecked]
    obstacle: str = ""  # why the function is not checked


def verdict_of(analysis: Analysis, function: Annotated, calls: Calls, variation: Variation) -> Verdict:
    narrowings = analysis.required.narrowings()
    others = [finding for finding in analysis.findings if finding.code != codes.NARROWED]
    analysis.findings = [*others, *_narrowed(analysis, function, calls, narrowings)]
    report = report_of(analysis)
    call_line = analysis.program.source.text.count("\n") - 1
    has_entered = analysis.runtime.annotations.has_entered
    if not report.ok:
        for file, method in calls.abstract:
            if has_entered(file.path, method.lineno):
                return Verdict([], [], [], f"it calls `{method.name}`, which is abstract")
    diagnostics, obstacles = [], []
    for found in report.diagnostics:
        start = found.stack[0].place if found.stack else found.place
        is_before_call = start.file == COMMAND_LINE and start.line < call_line
        is_calls_own = found.place.file == COMMAND_LINE
        if is_before_call or is_calls_own or _may_be_no_fault(found, function, calls):
            if found.severity == "error" and (found.code != codes.CONTRACT.name or not is_before_call):
                obstacles.append(
                    found.message + f" ({found.place.file}:{found.place.line})" * (not is_calls_own)
                )
        else:
            diagnostics.append(_for_function(found, function, variation))
    if type(result := analysis.runtime.interpreter.program_scope.get(variation.call.output)) is Opaque:
        obstacles.append(result.failure("its result").finding.message)
    if not has_entered(calls.path, function.node.lineno):
        obstacles.append("a call of its name does not reach it")
    settled = {narrowing.origin.span and narrowing.origin.span[1:] for narrowing in narrowings}
    guards = [
        g
        for g in report.required
        if g.kind == "requires" and g.place[1:5] not in settled and g.place.file != COMMAND_LINE
    ]
    unchecked = [entry for entry in report.unchecked if entry.place.file != COMMAND_LINE]
    return Verdict(
        diagnostics, [] if diagnostics or obstacles else guards, unchecked, next(iter(obstacles), "")
    )


def _may_be_no_fault(found: Diagnostic, function: Annotated, calls: Calls) -> bool:
    code = codes.named(found.code)
    if code.gives_up or code == codes.DEVICE_MISMATCH or found.message.startswith("NotImplementedError"):
        return True
    if code == codes.DTYPE_MISMATCH:
        return any(array.kind in _OF_ANY_DTYPE for array in calls.arrays)
    if calls.guesses_lengths and found.message.startswith(_OF_A_LENGTH):
        return True
    # A method may count on others to have run before it.
    is_refusal = found.place.source.lstrip().startswith("raise ")
    return bool(function.owner) and (is_refusal or found.message.startswith(_OF_A_STATE))


def _for_function(found: Diagnostic, function: Annotated, variation: Variation) -> Diagnostic:
    """Without what points into the program that was made for it."""
    given = [f"{name}: {tensor}" for name, tensor in variation.call.inputs.items()]
    given += [argument for argument in variation.call.arguments or () if argument.endswith("=None")]
    note = f"`{function.title}` was checked on {', '.join(given)}"
    return found._replace(
        labels=tuple(label for label in found.labels if label.place.file != COMMAND_LINE),
        stack=tuple(caller for caller in found.stack if caller.place.file != COMMAND_LINE),
        notes=(*found.notes, note) if given else found.notes,
    )


def _narrowed(
    analysis: Analysis, function: Annotated, calls: Calls, narrowings: list[Narrowing]
) -> Iterator[Finding]:
    """A method's axes are often its layers' sizes, and `int` arguments are often sizes too."""
    env = analysis.required
    axes = {symbol_for(axis.text) for array in calls.arrays for axis in array.axes if axis.kind == "name"}

    def is_axis(name: str) -> bool:
        return name not in calls.symbols and (name in axes or name.rpartition("_")[0] in axes)

    given = {env.simplify(symbol(name)) for name in calls.symbols}
    for narrowing in narrowings:
        name, value, span = narrowing.symbol, env.simplify(symbol(narrowing.symbol)), narrowing.origin.span
        guards = [guard for guard in env.guards() if guard.origin == narrowing.origin]
        if (
            not is_axis(name)
            or value in given
            or any(g.kind != "requires" or analysis.is_due_to_error(g) for g in guards)
        ):
            continue
        other = symbol_name(value)
        if other and other != name and is_axis(other):
            message = f"this needs `{other}` and `{name}` to be equal, but the annotations let them differ"
            yield Finding(codes.CONTRACT, message, span, fix="if they are one axis, give them one name")
        elif value == 1 or (isinstance(value, int) and not function.owner):
            message = f"`{name}` is annotated as any size, but it can only be {value}"
            fix = f"if that is intended, write `{name}={value}` in the annotation"
            yield Finding(
                codes.CONTRACT if value == 1 else codes.NARROWED,
                message,
                span,
                fix=fix,
                severity="error" if value == 1 else "warning",
            )
