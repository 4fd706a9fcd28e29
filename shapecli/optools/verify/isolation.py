"""Running functions in a second process, which is replaced when a kernel crashes or hangs it."""

from __future__ import annotations

import multiprocessing
import os
import signal
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from shapecli import codes
from shapecli.findings import Failure
from shapecli.workers import end_with_parent


class Died(NamedTuple):
    """Stands in for the result of a call that took the process with it."""

    how: str


def _serve(connection: Any, prepare: Callable[[], None]) -> None:
    end_with_parent()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    silence = os.open(os.devnull, os.O_WRONLY)  # kernels print warnings from C++, too
    for stream in (1, 2):
        os.dup2(silence, stream)
    try:
        prepare()
    except Failure as failure:
        connection.send(failure.finding)
        return
    connection.send(None)
    while True:
        try:
            function, arguments = connection.recv()
        except EOFError:
            return
        for argument in arguments:
            connection.send(function(argument))


class Worker:
    """`prepare` runs in each new process; `preload` names modules that need importing only once."""

    def __init__(
        self, prepare: Callable[[], None], preload: Sequence[str] = (), patience: float = 30
    ) -> None:
        can_fork = "forkserver" in multiprocessing.get_all_start_methods()
        self._context: Any = multiprocessing.get_context("forkserver" if can_fork else "spawn")
        if can_fork:
            self._context.set_forkserver_preload(list(preload))
        self._prepare = prepare
        self._patience = patience
        self._process: Any = None
        self._connection: Any = None

    def start(self) -> None:
        self._connection, theirs = self._context.Pipe()
        self._process = self._context.Process(target=_serve, args=(theirs, self._prepare), daemon=True)
        self._process.start()
        theirs.close()
        finding = self._receive(None)
        if isinstance(finding, Died):
            raise Failure(
                codes.INVALID_PROGRAM, f"the process that loads PyTorch and your modules {finding.how}"
            )
        if finding is not None:
            self.stop()
            raise Failure(finding.code, finding.message, notes=finding.notes, fix=finding.fix)

    def stop(self) -> None:
        if self._process is not None:
            self._process.kill()
            self._process.join()
            self._connection.close()
            self._process = None

    def _receive(self, patience: float | None) -> Any:
        try:
            if self._connection.poll(patience):
                return self._connection.recv()
            how = f"does not finish within {patience:g} seconds"
        except (EOFError, OSError):
            self._process.join()
            code = self._process.exitcode
            how = f"crashes with {signal.Signals(-code).name}" if code < 0 else f"exits with status {code}"
        self.stop()
        return Died(how)

    def map(self, function: Callable[[Any], Any], arguments: Sequence[Any]) -> list[Any]:
        results: list[Any] = []
        while len(results) < len(arguments):
            if self._process is None:
                self.start()
            try:
                self._connection.send((function, arguments[len(results) :]))
            except OSError:  # damage from an earlier call has shown only now
                self.stop()
                continue
            while self._process is not None and len(results) < len(arguments):
                results.append(self._receive(self._patience))
        return results
