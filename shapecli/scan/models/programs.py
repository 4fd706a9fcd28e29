"""From a model's recipes to a program that passes, with its contract."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from shapecli import codes
from shapecli.files import Files
from shapecli.program import Diagnostic, Options, failed_report, load_program_text, report_of
from shapecli.program.check.edits import Editor
from shapecli.program.check.update_guards import update_guards
from shapecli.program.check.update_outputs import update_outputs
from shapecli.program.contracts import breaches
from shapecli.program.loader.call_text import CallText
from shapecli.scan.inputs.working_out import WorkedOut, work_out
from shapecli.scan.models.builders import Reach
from shapecli.scan.models.recipes import Recipe
from shapecli.source import Source

_MOST_ATTEMPTS = 10
_WORK_PER_MODEL = 6_000_000  # no further attempt starts beyond it
_WIDTH = 90
_GPU = re.compile(r"'cuda(:\d+)?'")
_SOMETHING_MISSING = re.compile(r"(Attribute|Key|FileNotFound|OS|Import|ModuleNotFound)Error")
_CHOOSES_A_PATH = re.compile(r"\b(None|True|False)\b|'(?!:)(?=[,)}]|$)")  # a constant, or a word
_COMPUTED = "# These only stand in for values that the project computes or does not give"


class Outcome(NamedTuple):
    text: str = ""  # of the program, if one passes
    call: str = ""
    remarks: tuple[str, ...] = ()
    obstacle: Diagnostic | None = None  # otherwise
    is_built: bool = False  # the obstacle came later, in the call
    work: float = 0
    is_cut_short: bool = False  # by the budget


def program_for(recipes: Sequence[Recipe], path: str, options: Options, files: Files) -> Outcome:
    """The first that passes and is not `narrowed`; failing that, one that is; or else a fault."""
    outcomes: list[Outcome] = []
    faults: list[tuple[Outcome, Recipe]] = []  # with the project's own arguments
    pending, allowance = list(recipes), options.allowance
    assert allowance is not None
    while pending and len(outcomes) < _MOST_ATTEMPTS:
        recipe = pending.pop(0)
        # Where the work went into loading data, the ways that load none still get their turn.
        is_fresh = recipe.reach is not Reach.AS_WRITTEN and not any(o.is_built or o.text for o in outcomes)
        if allowance.used >= _WORK_PER_MODEL and not is_fresh:
            continue
        if any(_may_hide(recipe, *fault) for fault in faults):
            continue
        try:
            found = _worked_out(recipe, path, options, files)
            outcome = _with_contract(found, recipe, path, options, files)
        except Exception as crash:
            outcomes.append(Outcome(obstacle=failed_report(path, crash).diagnostics[0]))
            continue
        told = [fault for fault, _ in faults if fault.is_built or recipe.is_invented]
        if told and (error := told[0].obstacle):
            other = "with the project's it" if recipe.is_invented else told[0].call
            remark = f"{other} fails at {error.place.file}:{error.place.line}: {error.message}"
            outcome = outcome._replace(remarks=(*outcome.remarks, remark))
        if outcome.text and (outcome.obstacle is None or outcome.obstacle.code != codes.NARROWED.name):
            return outcome
        outcomes.append(outcome)
        faults += [(outcome, recipe)] * _is_own_fault(outcome, recipe)
        pending[:0] = _variations(recipe, outcome)
    return max(outcomes, key=_progress)


def _progress(outcome: Outcome) -> tuple[bool, bool, bool]:
    """Defaults that build nothing, or a device that was varied afterwards, say little of the model."""
    code = outcome.obstacle.code if outcome.obstacle else ""
    return bool(outcome.text), code != codes.DEVICE_MISMATCH.name, outcome.is_built or _is_unread(outcome)


def _is_own_fault(outcome: Outcome, recipe: Recipe) -> bool:
    """It does not come from an argument that could not be read, or from a stand-in."""
    if outcome.obstacle is None or outcome.text or recipe.is_invented or _is_unread(outcome):
        return False
    is_missing = _SOMETHING_MISSING.match(outcome.obstacle.message)
    return not is_missing and (outcome.is_built or not recipe.call.symbols)


def _may_hide(recipe: Recipe, fault: Outcome, faulty: Recipe) -> bool:
    """A model that could not be built may have got a placeholder, for which one stand-in is right."""
    has_more = not {*recipe.call.symbols, *recipe.constants} <= {*faulty.call.symbols, *faulty.constants}
    return recipe.reach is Reach.INVENTED or (recipe.is_invented and has_more and fault.is_built)


def _is_unread(outcome: Outcome) -> bool:
    return outcome.obstacle is not None and outcome.obstacle.code == codes.UNSUPPORTED.name


def _worked_out(recipe: Recipe, path: str, options: Options, files: Files) -> WorkedOut:
    example = recipe.example.tensors if recipe.example else None
    return work_out(
        recipe.call._replace(expression=_wrapped(recipe.call.expression)),
        options,
        files,
        example=example,
        path=path,
    )


def _wrapped(expression: str) -> str:
    """A long call gets several lines. It is broken before a keyword or a key, and never within a string."""
    if len(expression) <= _WIDTH:
        return expression
    lines = [""]
    for piece in re.findall(
        r"""(?:'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|[^,]|,(?! \w+=| '\w+':))+(?:, )?""", expression
    ):
        lines += [""] * (bool(lines[-1]) and len(lines[-1] + piece) > _WIDTH)
        lines[-1] += piece
    return "\n    ".join(line.rstrip() for line in lines)


def _variations(recipe: Recipe, outcome: Outcome) -> Iterator[Recipe]:
    """A fault of the model's own is not got around."""
    call, obstacle = recipe.call, outcome.obstacle
    if obstacle is None:
        return
    if obstacle.code == codes.DEVICE_MISMATCH.name and ".cuda()" not in call.expression:
        if _GPU.search(call.expression):
            yield recipe._replace(call=call._replace(expression=_GPU.sub("'cpu'", call.expression)))
        yield recipe._replace(call=call._replace(expression=_GPU.sub("'cuda'", call.expression) + ".cuda()"))
    elif obstacle.code == codes.UNSUPPORTED.name and "a report cannot describe" in obstacle.message:
        yield recipe._replace(call=call._replace(has_output=False))
    elif "{}" in call.symbols.values() and not _SOMETHING_MISSING.match(obstacle.message):
        numbers = {name: "64" if entry == "{}" else entry for name, entry in call.symbols.items()}
        yield recipe._replace(call=call._replace(symbols=numbers))
    elif outcome.is_built and _is_unread(outcome) and ".eval()" not in call.expression:
        yield recipe._replace(call=call._replace(expression=f"{call.expression}.eval()"))


def _with_contract(found: WorkedOut, recipe: Recipe, path: str, options: Options, files: Files) -> Outcome:
    report, shown = found.report, _shown(found.call)
    if report.ok:
        editor = Editor(found.analysis.program.source.text.encode())
        update_outputs(editor, found.analysis)
        update_guards(editor, found.analysis, [])
        text = editor.result().decode().replace("\nsymbols:\n", f"\n{_COMPUTED}.\nsymbols:\n")
        if recipe.constants:
            text = text.replace("\nbody: |\n", f"\n{_COMPUTED}: {', '.join(recipe.constants)}.\nbody: |\n")
        found.analysis.program = load_program_text(Source(path, text), files, options)
        found.analysis.findings += breaches(found.analysis)
        report = report_of(found.analysis)
    if not report.ok:
        error = next(d for d in report.diagnostics if d.severity == "error")
        return Outcome(call=shown, obstacle=error, is_built=bool(found.call.inputs))
    remarks = [f"{len(report.unchecked)} unchecked"] * bool(report.unchecked)
    remarks += ["its arguments are stand-ins"] * recipe.is_invented
    if _CHOOSES_A_PATH.search(arguments := ", ".join(found.call.arguments or ())):
        remarks.append(f"only the call ({arguments}) is covered")
    if recipe.example and recipe.example.is_whole and found.example_error:
        remarks.append(f"but the call at {recipe.example.place} fails: {found.example_error.message}")
    return Outcome(text, shown, tuple(remarks), next(iter(report.diagnostics), None))


def _shown(call: CallText) -> str:
    name = call.expression if len(call.expression) <= 40 else call.expression.partition("(")[0] + "(...)"
    name += "".join(re.findall(r"(?:\.cuda\(\)|\.eval\(\))+$", call.expression)) * (name != call.expression)
    inputs = re.sub(r"\{dtype: (\w+), shape: (.*?), device: .*?\}", r"\1\2", ", ".join(call.inputs.values()))
    return f"{name} on {inputs}" if inputs else name
