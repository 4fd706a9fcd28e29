"""Checking a list of programs: from the cache where possible, and on all cores where that pays."""

from __future__ import annotations

import gc
import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from shapecli.files import Files
from shapecli.program.check.ignores import apply_ignores
from shapecli.program.check.results import Outcome, ResultCache, outcome_of
from shapecli.program.check.variations import check_in_every_env
from shapecli.program.model import Options

# Starting workers costs about as much as checking this many small programs, or this much text.
_MANY_PROGRAMS = 40
_MUCH_TEXT = 100_000
_MOST_WORKERS = 8
_LARGEST_CHUNK = 25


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
    check = partial(_check, options, new_files, results)
    workers = min(_cores(), len(pending) - 1, _MOST_WORKERS)
    if workers > 1 and (len(pending) >= _MANY_PROGRAMS or sum(map(_size, pending)) >= _MUCH_TEXT):
        # The smallest runs first and here, so that the workers inherit a warm op library.
        pending.sort(key=_size, reverse=True)
        yield check(pending.pop())
        done = 0
        for outcome in _in_workers(check, pending, workers):
            done += 1
            yield outcome
        del pending[:done]
    yield from map(check, pending)


def _check(
    options: Options, new_files: Callable[[], Files], results: ResultCache | None, path: str
) -> Outcome:
    gc.collect(0)  # reusing the last run's memory while the processor still has it cached saves a tenth
    files = new_files()
    report = apply_ignores(check_in_every_env(path, options, files), files)
    if results:
        results.store(report, files)
    return outcome_of(report, files)


def _in_workers(check: Callable[[str], Outcome], paths: list[str], workers: int) -> Iterator[Outcome]:
    """Outcomes in order. Ends early if workers cannot start or one dies; the caller does the rest."""
    import multiprocessing
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

    context = multiprocessing.get_context("fork" if sys.platform == "linux" else None)
    chunk = max(1, min(len(paths) // (8 * workers), _LARGEST_CHUNK))
    try:
        pool = ProcessPoolExecutor(workers, context, _start_worker, (check,))
        try:
            yield from pool.map(_check_in_worker, paths, chunksize=chunk)
        finally:
            pool.shutdown(cancel_futures=True)
    except (OSError, NotImplementedError, BrokenExecutor):
        return


_worker_check: Callable[[str], Outcome]


def _start_worker(check: Callable[[str], Outcome]) -> None:
    from shapecli.workers import end_with_parent

    global _worker_check
    end_with_parent()
    _worker_check = check
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends a worker without a traceback


def _check_in_worker(path: str) -> Outcome:
    return _worker_check(path)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _size(path: str) -> int:
    try:
        return os.path.getsize(path)
    except (OSError, ValueError):
        return 0
