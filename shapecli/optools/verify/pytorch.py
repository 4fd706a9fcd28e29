"""Real PyTorch, as this process sees it: at the other end of a pipe."""

from __future__ import annotations

import importlib.util
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import TypeVar

from shapecli import codes
from shapecli.findings import Failure
from shapecli.optools.verify import eager, graphs, probing
from shapecli.optools.verify.costs.real import expenses_of
from shapecli.optools.verify.isolation import Died, Worker
from shapecli.optools.verify.observations import (
    Conduct,
    Expense,
    Graph,
    GraphProbe,
    Observation,
    Probe,
    PyTorch,
    Refused,
    Returned,
    TraceProbe,
    Trial,
)
from shapecli.optools.verify.tracers import real

_Given = TypeVar("_Given")
_Seen = TypeVar("_Seen")


class _Isolated:
    def __init__(self, worker: Worker) -> None:
        self._worker = worker

    def _map(
        self,
        function: Callable[[_Given], _Seen],
        arguments: Sequence[_Given],
        on_death: Callable[[str], _Seen],
    ) -> list[_Seen]:
        results = self._worker.map(function, arguments)
        return [on_death(f"a fault: the process {r.how}") if isinstance(r, Died) else r for r in results]

    def observe(self, trials: Sequence[Trial]) -> list[Observation]:
        return self._map(eager.observe, trials, lambda fault: Observation(Refused(fault)))

    def probe(self, probes: Sequence[Probe]) -> list[list[Conduct]]:
        return self._map(probing.conduct, probes, lambda fault: [])

    def graphs(self, probes: Sequence[GraphProbe]) -> list[Graph | None]:
        return self._map(graphs.graph_of, probes, lambda fault: None)

    def expenses(self, probes: Sequence[GraphProbe]) -> list[list[Expense]]:
        return self._map(expenses_of, probes, lambda fault: [])

    def trace(self, probes: Sequence[TraceProbe]) -> list[Returned | Refused]:
        return self._map(real.trace, probes, lambda fault: Refused(fault, "unavailable"))

    def tags(self, overloads: Sequence[str]) -> list[list[str]]:
        return self._map(eager.tags, overloads, lambda fault: [])

    def declarations(self, names: Sequence[str]) -> list[str | None]:
        return self._map(eager.declaration, names, lambda fault: None)


@contextmanager
def start_pytorch(modules: Sequence[str] = ()) -> Iterator[PyTorch]:
    """`modules` are names or `.py` files, which register kernels when they are imported."""
    if importlib.util.find_spec("torch") is None:
        raise Failure(
            codes.UNSUPPORTED,
            "`ops verify` runs real PyTorch, which is not installed",
            fix="run `pip install torch`; `shapecli ops test` runs the examples without it",
        )
    worker = Worker(partial(eager.prepare, tuple(modules)), preload=["torch", eager.__name__])
    try:
        worker.start()
        yield _Isolated(worker)
    finally:
        worker.stop()
