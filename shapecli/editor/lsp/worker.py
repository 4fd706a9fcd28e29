"""The server's side of the worker process."""

from __future__ import annotations

import asyncio
import contextlib
import multiprocessing
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from ctypes import c_longlong

from shapecli.editor.lsp import jobs
from shapecli.editor.survey import Survey

# A job looks for its cancellation only in the user's code. Elsewhere it gets so long to come back to that.
_SECONDS_TO_STOP = 1.0


class Worker:
    """Does one job at a time. Raises `BrokenExecutor` if the process dies by itself."""

    def __init__(self) -> None:
        self._context = multiprocessing.get_context("spawn")  # the server has threads
        self._wanted = self._context.RawValue(c_longlong)
        self._pool: ProcessPoolExecutor | None = None
        self._is_cancelled = asyncio.Event()
        self._has_started: asyncio.Future[int]

    async def survey(self, job: jobs.Job) -> Survey | None:
        """None if it was cancelled."""
        self._is_cancelled.clear()
        number = self._wanted.value
        if self._pool is None:
            self._pool = ProcessPoolExecutor(1, self._context, jobs.start, (self._wanted,))
            self._has_started = asyncio.wrap_future(self._pool.submit(int))
        deadline = asyncio.create_task(self._stop_if_stuck())
        try:
            found = await asyncio.wrap_future(self._pool.submit(jobs.carry_out, job, number))
        except BrokenExecutor:
            self.stop()
            if not self._is_cancelled.is_set():
                raise
            return None
        finally:
            deadline.cancel()
        return None if self._is_cancelled.is_set() else found

    def cancel(self) -> None:
        self._wanted.value += 1
        self._is_cancelled.set()

    def stop(self) -> None:
        """The next job starts a new process."""
        for process in self._context.active_children():
            with contextlib.suppress(OSError):
                process.kill()
        if self._pool:
            self._pool.shutdown(wait=False)
        self._pool = None

    async def _stop_if_stuck(self) -> None:
        await asyncio.wait([self._has_started])
        await self._is_cancelled.wait()
        await asyncio.sleep(_SECONDS_TO_STOP)
        self.stop()
