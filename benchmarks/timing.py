"""Measuring whole processes."""

from __future__ import annotations

import os
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

SHAPECLI = (sys.executable, "-m", "shapecli")


class Cost(NamedTuple):
    cpu: float
    wall: float
    megabytes: int


def measure(
    command: Sequence[str | Path],
    *,
    cwd: Path | None = None,
    cache: Path | None = None,
    worst_status: int = 0,
) -> Cost:
    """The seconds and peak memory of one run. `cache` is the folder that shapecli may cache in."""
    env = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    if cache is not None:
        env["SHAPECLI_CACHE_DIR"] = str(cache)
    start = time.perf_counter()
    with subprocess.Popen(command, cwd=cwd, env=env, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    wall = time.perf_counter() - start
    if not 0 <= os.waitstatus_to_exitcode(status) <= worst_status:
        sys.exit(f"failed: {' '.join(map(str, command))[:300]}")
    return Cost(
        usage.ru_utime + usage.ru_stime, wall, usage.ru_maxrss >> (20 if sys.platform == "darwin" else 10)
    )


def best(
    rounds: int, command: Sequence[str | Path], *, cwd: Path | None = None, worst_status: int = 0
) -> Cost:
    """The least of each figure over several runs; noise only ever adds."""
    costs = [measure(command, cwd=cwd, worst_status=worst_status) for _ in range(rounds)]
    return Cost(min(c.cpu for c in costs), min(c.wall for c in costs), min(c.megabytes for c in costs))
