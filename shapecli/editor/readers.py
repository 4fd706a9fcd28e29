"""What to run in order to see into a file. Each function may raise `Failure`."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from functools import partial

from shapecli.editor.survey import Run
from shapecli.files import Files
from shapecli.ops.definitions.targets import EAGER
from shapecli.program import Options, Report, infer_file, infer_source
from shapecli.program.check.annotated.functions import count_in_file
from shapecli.program.check.batch import check_programs
from shapecli.program.check.discovery import Finder, is_yaml, program_text
from shapecli.program.check.scopes import Scopes
from shapecli.program.check.selection import select
from shapecli.program.loader.call_text import CallText
from shapecli.program.loader.model_call import model_call
from shapecli.scan.calls import worked_out
from shapecli.scan.models.one_file import calls_in


def programs_reading(path: str, options: Options, new_files: Callable[[], Files]) -> list[Run]:
    """The cache of `check` remembers what each program reads, so few of them have to run for this."""
    if is_yaml(path):
        return []
    candidates = select([], [path], Finder(Scopes(new_files()))).candidates
    outcomes = check_programs(candidates, Options(python=options.python), new_files, use_cache=True)
    own = os.path.realpath(path)
    programs = [o.report.program for o in outcomes if own in map(os.path.realpath, o.looked_at)]
    return [partial(infer_file, program) for program in sorted(programs)]


def own_runs(path: str, options: Options, files: Files) -> list[Run]:
    """A program itself, or the models that a Python file defines, on inputs that are worked out."""
    if not path.endswith(".py"):
        return [partial(infer_file, path)] if program_text(path, files) is not None else []
    calls = calls_in(path, _without_tracer(options)._replace(sizes=None), files)
    return [partial(_run_worked_out, call) for call in calls]


def annotated_runs(path: str, files: Files) -> list[Run]:
    """The functions that `check` calls as their annotations say."""
    if not path.endswith(".py") or not count_in_file(path, files):
        return []
    from shapecli.program.check.annotated.checking import check_functions

    return [lambda options, files: check_functions(path, options, files)._replace(program="its annotations")]


def run_of_call(
    argument: str, inputs: Sequence[str], folders: Sequence[str], options: Options, files: Files
) -> Run:
    """A call as `infer` takes it."""
    if not inputs:
        return partial(_run_worked_out, worked_out(argument, folders, _without_tracer(options), files).call)
    call = model_call(argument, inputs, folders, files)
    return lambda options, files: infer_source(call.source(), options, files)._replace(program=argument)


def _without_tracer(options: Options) -> Options:
    """Nobody has said that the model is to be compiled, so its branches on data are followed."""
    return options._replace(target=options.target or EAGER)


def _run_worked_out(call: CallText, options: Options, files: Files) -> Report:
    report = infer_source(call.source(), _without_tracer(options), files)
    inputs = ", ".join(f"{name}: {value}" for name, value in report.inputs.items())
    title = call.as_python() + f" with {inputs}" * bool(inputs)
    note = f"the call was worked out: {title}"
    diagnostics = tuple(found._replace(notes=(*found.notes, note)) for found in report.diagnostics)
    return report._replace(program=title, diagnostics=diagnostics)
