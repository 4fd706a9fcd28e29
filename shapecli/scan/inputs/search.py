"""Choosing one guess for each parameter. What gets further is changed first, where its error points."""

from __future__ import annotations

import heapq
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

from shapecli import codes
from shapecli.findings import Finding
from shapecli.scan.inputs.probe import Trial
from shapecli.static.examples import Argument

_PASSED = 10**9

Picks = tuple[int, ...]  # for each parameter, the number of its guess


class Tried(NamedTuple):
    arguments: list[Argument]
    trial: Trial


def search(
    names: Sequence[str], guesses: Sequence[Sequence[Argument]], attempt: Callable[[list[Argument]], Trial]
) -> Iterator[Tried]:
    """Every combination that is one change away from one that was tried. The caller says when to stop."""
    serial, seen, endings = count(), set(), set()
    pending: list[tuple[tuple[float, ...], Picks]] = [((), (0,) * len(names))]
    kinds = [
        [[(t.dtype, len(t.sizes)) for t in guess.tensors.values()] for guess in each] for each in guesses
    ]
    while pending:
        _, picks = heapq.heappop(pending)
        if picks in seen:
            continue
        seen.add(picks)
        arguments = [options[pick] for options, pick in zip(guesses, picks)]
        trial = attempt(arguments)
        yield Tried(arguments, trial)
        error = trial.error
        ending = (trial.calls, error.code, error.span) if error else trial.oddness
        is_stale = ending in endings  # the last change made no difference
        endings.add(ending)
        for position, options in enumerate(guesses):
            distance = 0 if error and is_named_by(error, names[position]) else 3
            # Such as the two halves of a state, where changing one alone gets no further.
            twins = [
                n for n in range(1, len(picks)) if (kinds[n], picks[n]) == (kinds[position], picks[position])
            ]
            for pick, option in enumerate(options):
                is_apt = error is None or _is_apt(arguments[position], option, error)
                progress = -trial.calls if error else trial.oddness - _PASSED
                order = is_stale, progress, distance + pick / 2 + 4 * (not is_apt), next(serial)
                heapq.heappush(pending, (order, (*picks[:position], pick, *picks[position + 1 :])))
                if len(twins) > 1 and position == twins[0]:
                    together = tuple(pick if n in twins else old for n, old in enumerate(picks))
                    heapq.heappush(pending, ((*order[:-1], next(serial)), together))


def is_named_by(error: Finding, name: str) -> bool:
    """In the failing line, or in a call that led there."""
    spans = [error.span, *(caller.span for caller in error.stack[1:])]
    lines = [span.source.line(span.line) for span in spans if span]
    return any(re.search(rf"\b{re.escape(name)}\b", line) for line in lines)


def _is_apt(old: Argument, new: Argument, error: Finding) -> bool:
    """A wrong dtype wants another dtype, and anything else another rank."""
    changed = [a.dtype != b.dtype for a, b in zip(old.tensors.values(), new.tensors.values())]
    return any(changed) == (error.code == codes.DTYPE_MISMATCH)
