"""Real PyTorch, as this process sees it: at the other end of a pipe."""

from __future__ import annotations

import importlib.util
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from shapecli import codes
from shapecli.findings import Failure
from shapecli.optools.verify import eager, graphs, probing
from shapecli.optools.verify.isolation import Died, Worker
from shapecli.optools.verify.observations import (
    Conduct,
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


class _Isolated:
    def __init__(self, worker: Worker) -> None:
        self._worker = worker

    def observe(self, trials: Sequence[Trial]) -> list[Observation]:
        return [
            Observation(Refused(f"a fault: the process {result.how}")) if isinstance(result, Died) else result
            for result in self._worker.map(eager.observe, trials)
        ]

    def probe(self, probes: Sequence[Probe]) -> list[list[Conduct]]:
        return [[] if isinstance(seen, Died) else seen for seen in self._worker.map(probing.conduct, probes)]

    def graphs(self, probes: Sequence[GraphProbe]) -> list[Graph | None]:
        return [
            None if isinstance(seen, Died) else seen for seen in self._worker.map(graphs.graph_of, probes)
        ]

    def trace(self, probes: Sequence[TraceProbe]) -> list[Returned | Refused]:
        return [
            Refused(f"a fault: the process {seen.how}", "unavailable") if isinstance(seen, Died) else seen
            for seen in self._worker.map(real.trace, probes)
        ]

    def tags(self, overloads: Sequence[str]) -> list[list[str]]:
        return [[] if isinstance(own, Died) else own for own in self._worker.map(eager.tags, overloads)]

    def declarations(self, names: Sequence[str]) -> list[str | None]:
        return [
            None if isinstance(found, Died) else found for found in self._worker.map(eager.declaration, names)
        ]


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
