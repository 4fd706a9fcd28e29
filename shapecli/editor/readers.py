"""What to run in order to see into a file."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from functools import partial

from shapecli.editor.survey import Run
from shapecli.files import Files
from shapecli.program import Options, infer_file, infer_source
from shapecli.program.check.batch import check_programs
from shapecli.program.check.discovery import Finder, is_yaml, program_text
from shapecli.program.check.scopes import Scopes
from shapecli.program.check.selection import select
from shapecli.program.loader.model_call import ModelCall


def runs_for(path: str, options: Options, new_files: Callable[[], Files]) -> list[Run]:
    """A program itself, or the programs that read a Python file. Raises `Failure`."""
    if is_yaml(path):
        return [partial(infer_file, path)] if program_text(path, new_files()) is not None else []
    return [partial(infer_file, program) for program in _programs_reading(path, options, new_files)]


def run_of_call(
    argument: str, inputs: Sequence[str], folders: Sequence[str], options: Options, files: Files
) -> Run:
    """A call as `infer` takes it. Raises `Failure`."""
    source = ModelCall(argument, inputs, folders, files).source()
    return lambda options, files: infer_source(source, options, files)._replace(program=argument)


def _programs_reading(path: str, options: Options, new_files: Callable[[], Files]) -> list[str]:
    """The cache of `check` remembers what each program reads, so few of them have to run for this."""
    candidates = select([], [path], Finder(Scopes(new_files())), ()).candidates
    own, common = os.path.realpath(path), Options(python=options.python)
    outcomes = check_programs(candidates, common, new_files, use_cache=True)
    return sorted(o.report.program for o in outcomes if own in map(os.path.realpath, o.looked_at))
