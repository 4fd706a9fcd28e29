"""What the worker process does. It keeps compiled rules and library code, and runs every module anew."""

from __future__ import annotations

import gc
import os
import signal
from collections.abc import Callable, Mapping
from ctypes import c_longlong
from functools import partial
from typing import NamedTuple

from shapecli.editor.readers import annotated_runs, own_runs, programs_reading
from shapecli.editor.survey import Run, Survey, survey_of
from shapecli.files import Files
from shapecli.program import Options, failed_report
from shapecli.source import Source
from shapecli.workers import end_with_parent

_OBJECTS_BETWEEN_COLLECTIONS = 200_000


class Job(NamedTuple):
    path: str  # absolute
    folder: str  # the working folder, whose settings count
    texts: Mapping[str, str]  # of the open files, by their real paths
    python: str | None
    looks_around: bool  # whether to search again for what reads the file
    part: slice = slice(None)  # of the programs, to run


class Superseded(BaseException):
    """A newer job is waiting. No handler of a run catches this."""


class _OpenFiles(Files):
    """The disk, but for the text in the editor."""

    def __init__(self, texts: Mapping[str, str], poll: Callable[[], None]) -> None:
        super().__init__()
        self._texts, self._poll = texts, poll

    def fetch_bytes(self, path: str) -> bytes:
        self._poll()
        text = self._texts.get(os.path.realpath(path))
        return super().fetch_bytes(path) if text is None else text.encode(errors="replace")

    def fetch_is_file(self, path: str) -> bool:
        return super().fetch_is_file(path) or (path.endswith(".py") and os.path.realpath(path) in self._texts)


class _Readers(NamedTuple):
    """What is run for one file. Finding that out takes much longer than running it."""

    runs: list[Run]
    are_own: bool  # no program reads the file
    errors: frozenset[str] = frozenset()  # other inputs have been looked for, in vain


_wanted = c_longlong()  # the number of the one job that is still of use; the server writes it
_readers: dict[str, _Readers] = {}


def start(wanted: c_longlong) -> None:
    global _wanted
    _wanted = wanted
    end_with_parent()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.dup2(2, 1)  # standard output is the protocol's
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)


def carry_out(job: Job, number: int) -> Survey | None:
    """None if it was superseded."""
    try:
        return _survey(job, partial(_poll, number))
    except Superseded:
        return None
    except Exception as error:
        found = failed_report(job.path, error).diagnostics
        return Survey(Source(job.path, job.texts.get(job.path, "")), diagnostics=found)


def _poll(number: int) -> None:
    if _wanted.value != number:
        raise Superseded


def _survey(job: Job, poll: Callable[[], None]) -> Survey:
    os.chdir(job.folder)
    new_files, options = partial(_OpenFiles, job.texts, poll), Options(python=job.python)
    path, files = os.path.relpath(job.path), new_files()
    source = files.read_source(path)
    annotated = annotated_runs(path, files)

    def survey_by(runs: list[Run]) -> Survey:
        return survey_of(source, (runs + annotated)[job.part], options, files, poll)

    known = None if job.looks_around else _readers.get(job.path)
    if known is None or not known.runs:
        programs = [] if known else programs_reading(path, options, new_files)
        known = _Readers(programs or own_runs(path, options, new_files()), not programs)
        _readers[job.path] = known
        return survey_by(known.runs)
    survey = survey_by(known.runs)
    errors = _errors_of_inputs(survey)
    if not known.are_own or errors <= known.errors:
        return survey
    # The edit may have changed what the model takes, and then the fault is the old inputs'.
    runs = own_runs(path, options, new_files())
    other = survey_by(runs)
    is_better = len(_errors_of_inputs(other)) < len(errors)
    _readers[job.path] = _Readers(runs, True) if is_better else known._replace(errors=known.errors | errors)
    return other if is_better else survey


def _errors_of_inputs(survey: Survey) -> frozenset[str]:
    """Those that another call might not have. A name that is half typed is not worth a search."""
    messages = (found.message for found in survey.diagnostics if found.severity == "error")
    return frozenset(text for text in messages if not text.startswith(("NameError", "AttributeError")))
