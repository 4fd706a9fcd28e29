"""Work that is spread over processes."""

from __future__ import annotations

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

Task = TypeVar("Task")
Result = TypeVar("Result")

_MOST_WORKERS = 8
_LARGEST_CHUNK = 25
_work: Callable[[Any], Any]  # in a worker


def in_order(work: Callable[[Task], Result], tasks: Sequence[Task]) -> Iterator[Result]:
    """The result of each task, on all cores. If workers cannot start or one dies, the rest is done here."""
    done, workers = 0, min(_cores(), len(tasks), _MOST_WORKERS)
    for result in _in_workers(work, tasks, workers) if workers > 1 else ():
        done += 1
        yield result
    yield from map(work, tasks[done:])


def _in_workers(work: Callable[[Task], Result], tasks: Sequence[Task], workers: int) -> Iterator[Result]:
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

    context = multiprocessing.get_context("fork" if sys.platform == "linux" else None)
    chunk = max(1, min(len(tasks) // (8 * workers), _LARGEST_CHUNK))
    try:
        pool = ProcessPoolExecutor(workers, context, _start_worker, (work,))
        try:
            yield from pool.map(_do_in_worker, tasks, chunksize=chunk)
        finally:
            pool.shutdown(cancel_futures=True)
    except (OSError, NotImplementedError, BrokenExecutor):
        return


def _start_worker(work: Callable[[Any], Any]) -> None:
    global _work
    end_with_parent()
    _work = work
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends a worker without a traceback


def _do_in_worker(task: Any) -> Any:
    return _work(task)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def end_with_parent() -> None:
    """However the parent ends, even by a signal that it cannot catch, this process follows it."""
    parent = multiprocessing.parent_process()
    assert parent is not None

    def wait() -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=wait, daemon=True).start()
