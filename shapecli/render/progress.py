"""A progress bar that appears only on a terminal, and only once a run has proved long."""

from __future__ import annotations

import sys
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")
_PATIENCE_SECONDS = 1.0
_REFRESH_SECONDS = 0.1


def with_progress(items: Iterable[Item], total: int) -> Iterator[Item]:
    remaining = iter(items)
    deadline = time.monotonic() + _PATIENCE_SECONDS
    for done, item in enumerate(remaining, 1):
        yield item
        if done < total and time.monotonic() > deadline and sys.stderr.isatty():
            yield from _with_bar(remaining, done, total)


def _with_bar(items: Iterator[Item], done: int, total: int) -> Iterator[Item]:
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress

    # A refreshing thread would not be safe beside forked workers.
    columns = ("checking", BarColumn(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, auto_refresh=False) as bar:
        task, refreshed = bar.add_task("", total=total, completed=done), 0.0
        for item in items:
            bar.advance(task)
            if time.monotonic() > refreshed + _REFRESH_SECONDS:
                bar.refresh()
                refreshed = time.monotonic()
            yield item
