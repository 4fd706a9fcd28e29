"""Checking a list of programs: from the cache where possible, and on all cores where that pays."""

from __future__ import annotations

import gc
import os
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from shapecli.files import Files, LayeredFiles
from shapecli.program.check.discovery import is_python
from shapecli.program.check.ignores import apply_ignores
from shapecli.program.check.results import Outcome, ResultCache, looked_at
from shapecli.program.check.variations import check_in_every_env
from shapecli.program.model import Options

# Starting workers costs about as much as checking this many small programs, or this much text.
_MANY_PROGRAMS = 40
_MUCH_TEXT = 100_000


def check_programs(
    paths: Sequence[str], options: Options, new_files: Callable[[], Files], use_cache: bool
) -> Iterator[Outcome]:
    """The outcome of each program, in no fixed order."""
    results = ResultCache(options, new_files) if use_cache and paths else None
    pending = []
    for path in paths:
        if results and (outcome := results.load(path)):
            yield outcome
        else:
            pending.append(path)
    check = partial(_check, options, new_files, new_files(), results)
    if len(pending) > 2 and (len(pending) >= _MANY_PROGRAMS or sum(map(_size, pending)) >= _MUCH_TEXT):
        from shapecli.workers import in_order

        # The smallest runs first and here, so that the workers inherit a warm op library.
        pending.sort(key=_size, reverse=True)
        yield check(pending.pop())
        yield from in_order(check, pending)
    else:
        yield from map(check, pending)


def _check(
    options: Options, new_files: Callable[[], Files], sources: Files, results: ResultCache | None, path: str
) -> Outcome:
    """The Python files of a package import each other, so they share what `sources` has read."""
    gc.collect(0)  # reusing the last run's memory while the processor still has it cached saves a tenth
    files = LayeredFiles(sources) if is_python(path) else new_files()
    if is_python(path):
        from shapecli.program.check.annotated.checking import check_functions

        report = apply_ignores(check_functions(path, options, files), files)
    else:
        report = apply_ignores(check_in_every_env(path, options, files), files)
    if results:
        results.store(report, files)
    return Outcome(report, looked_at(files))


def _size(path: str) -> int:
    try:
        return os.path.getsize(path)
    except (OSError, ValueError):
        return 0
