import signal
import sys
import time
from functools import partial

import pytest

from shapecli.findings import Failure
from shapecli.ops.definitions.schema import parse_schema
from shapecli.optools.verify.isolation import Died, Worker


@pytest.fixture
def worker():
    made = Worker(prepare=list)
    yield made
    made.stop()


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_a_crash_costs_only_its_own_call(worker):
    results = worker.map(signal.raise_signal, [signal.SIGCHLD, signal.SIGKILL, signal.SIGCHLD])
    assert results == [None, Died("crashes with SIGKILL"), None]


def test_an_exit_is_reported(worker):
    assert worker.map(sys.exit, [3]) == [Died("exits with status 3")]
    assert worker.map(abs, [-1, 2]) == [1, 2]


def test_a_hang_is_ended():
    assert Worker(list, patience=0.2).map(time.sleep, [60]) == [Died("does not finish within 0.2 seconds")]


def test_a_failure_to_prepare_reaches_the_caller():
    with pytest.raises(Failure, match="bad schema"):
        Worker(partial(parse_schema, "?")).start()
