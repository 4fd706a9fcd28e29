"""One report for all the annotated functions of a Python file."""

from __future__ import annotations

import gc
import os
from collections.abc import Sequence

from shapecli import codes
from shapecli.files import Files
from shapecli.findings import Failure
from shapecli.program.api import failed_report, without_collecting
from shapecli.program.check.annotated import UNCHECKED_FUNCTION
from shapecli.program.check.annotated.calls import Calls, Unfillable, Variation
from shapecli.program.check.annotated.functions import Annotated, annotated_functions, place_of_module
from shapecli.program.check.annotated.verdicts import Verdict, verdict_of
from shapecli.program.loader.program_file import load_program_text
from shapecli.program.model import Options
from shapecli.program.repairs import EditedFiles
from shapecli.program.report.data import Diagnostic, Guard, Report, Unchecked, place_of
from shapecli.program.run import run_program
from shapecli.source import Snippet, Source
from shapecli.static.names import Names, PythonFile
from shapecli.static.slices import Slicer

_OF_A_LOST_NAME = ("NameError", "ImportError")


def check_functions(path: str, options: Options, files: Files) -> Report:
    try:
        source = files.read_source(os.path.normpath(path))
        folders, _ = place_of_module(source, files)
        return _File(PythonFile(Snippet(source, source.text)), folders, options, files).report(path)
    except Exception as error:
        return failed_report(path, error)


class _File:
    def __init__(self, file: PythonFile, folders: Sequence[str], options: Options, files: Files) -> None:
        self._file, self._folders, self._files = file, folders, files
        self._options = options._replace(env=None, target=options.target or "eager")
        self._names = Names(files, folders)
        self._slicer: Slicer | None = Slicer(self._names, file)

    def report(self, path: str) -> Report:
        verdicts = [self._check(function) for function in annotated_functions(self._names, self._file)]
        diagnostics: dict[object, Diagnostic] = {}
        for found in (found for verdict in verdicts for found in verdict.diagnostics):
            diagnostics.setdefault((found.code, found.place), found)
        guards = tuple(dict.fromkeys(guard for verdict in verdicts for guard in verdict.guards))
        unchecked = tuple(dict.fromkeys(entry for verdict in verdicts for entry in verdict.unchecked))
        return Report(path, {}, {}, {}, guards, tuple(diagnostics.values()), unchecked=unchecked)

    def _check(self, function: Annotated) -> Verdict:
        place = place_of(self._file.span(function.node))
        place = place._replace(end_line=place.line, end_column=len(place.source) + 1)
        try:
            calls = Calls(self._names, self._file, function, self._folders)
        except (Unfillable, Failure) as error:
            return Verdict(
                [], [], [Unchecked(UNCHECKED_FUNCTION, f"`{function.title}` is not checked: {error}", place)]
            )
        verdicts = [self._run(function, calls, variation) for variation in calls.variations]
        passes = [not (verdict.diagnostics or verdict.obstacle) for verdict in verdicts]
        diagnostics = [
            _as_warning(found)
            if variation.is_loose and any(passes) and variation.rank not in _ranks(calls, passes)
            else found
            for verdict, variation in zip(verdicts, calls.variations)
            for found in verdict.diagnostics
        ]
        unchecked = [entry for verdict in verdicts for entry in verdict.unchecked]
        obstacles = [verdict.obstacle for verdict in verdicts if verdict.obstacle]
        obstacles += ["its annotations admit too many kinds of call"] * bool(calls.left_out)
        if obstacles:
            extent = "not checked" if len(obstacles) >= len(verdicts) else "checked only in part"
            unchecked.append(
                Unchecked(UNCHECKED_FUNCTION, f"`{function.title}` is {extent}: {obstacles[0]}", place)
            )
        return Verdict(diagnostics, _guards_of(verdicts), unchecked)

    def _run(self, function: Annotated, calls: Calls, variation: Variation) -> Verdict:
        gc.collect(0)
        if self._slicer is None:
            return self._run_with(self._files, function, calls, variation)
        sliced = EditedFiles(self._files, Source(self._file.path, self._slicer.text_for(calls.own_names)))
        verdict = self._run_with(sliced, function, calls, variation)
        for question, answer in sliced.seen.items():
            self._files.seen.setdefault(question, answer)
        messages = [verdict.obstacle, *(found.message for found in verdict.diagnostics)]
        if not any(message.startswith(_OF_A_LOST_NAME) or "module '" in message for message in messages):
            return verdict
        whole = self._run_with(self._files, function, calls, variation)
        if whole != verdict:
            self._slicer = None  # another file imports from this one, as a package's __init__.py does
        return whole

    def _run_with(self, files: Files, function: Annotated, calls: Calls, variation: Variation) -> Verdict:
        try:
            with without_collecting():
                program = load_program_text(variation.call.source(), files, self._options)
                return verdict_of(run_program(program, self._options), function, calls, variation)
        except Failure as failure:
            return Verdict([], [], [], failure.finding.message)


def _guards_of(verdicts: Sequence[Verdict]) -> list[Guard]:
    """At each place, those of the first call that has any there. Later ones say the same of other ranks."""
    guards: list[Guard] = []
    for verdict in verdicts:
        places = {guard.place for guard in guards}
        guards += [guard for guard in verdict.guards if guard.place not in places]
    return guards


def _ranks(calls: Calls, passes: Sequence[bool]) -> set[int]:
    return {variation.rank for variation, has_passed in zip(calls.variations, passes) if has_passed}


def _as_warning(found: Diagnostic) -> Diagnostic:
    """That a function does not take every number of dimensions is a narrowing; a wrong result is not."""
    if found.code == codes.CONTRACT.name:
        return found
    message = f"the annotations admit a number of dimensions at which this fails: {found.message}"
    return found._replace(severity="warning", code=codes.NARROWED.name, message=message)
