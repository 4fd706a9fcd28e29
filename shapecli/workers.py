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


def in_order(
    work: Callable[[Task], Result], tasks: Sequence[Task], *, may_stop: bool = False
) -> Iterator[Result]:
    """The result of each task, on all cores. If workers cannot start or one dies, the rest is done here.

    For a caller that `may_stop` early, tasks are handed out one at a time.
    """
    done, workers = 0, min(_cores(), len(tasks), _MOST_WORKERS)
    chunk = 1 if may_stop else max(1, min(len(tasks) // (8 * max(workers, 1)), _LARGEST_CHUNK))
    for result in _in_workers(work, tasks, workers, chunk) if workers > 1 else ():
        done += 1
        yield result
    yield from map(work, tasks[done:])


def _in_workers(
    work: Callable[[Task], Result], tasks: Sequence[Task], workers: int, chunk: int
) -> Iterator[Result]:
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

    context = multiprocessing.get_context("fork" if sys.platform == "linux" else None)
    others = set(multiprocessing.active_children())
    try:
        pool = ProcessPoolExecutor(workers, context, _start_worker, (work,))
        try:
            futures = [
                pool.submit(_do_in_worker, tasks[at : at + chunk]) for at in range(0, len(tasks), chunk)
            ]
            for future in futures:
                yield from future.result()
        except GeneratorExit:
            for worker in set(multiprocessing.active_children()) - others:
                worker.terminate()  # nobody wants what it is working on
            pool.shutdown()  # cancelling now would race with the pool's own clearing up
            raise
        finally:
            pool.shutdown(cancel_futures=True)
    except (OSError, NotImplementedError, BrokenExecutor):
        return


def _start_worker(work: Callable[[Any], Any]) -> None:
    global _work
    end_with_parent()
    _work = work
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends a worker without a traceback


def _do_in_worker(tasks: Sequence[Any]) -> list[Any]:
    return list(map(_work, tasks))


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
