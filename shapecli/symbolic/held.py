"""Choices that affect only layouts, held back until something reads the layout.

Such a choice takes its usual answer with no guard, and what is made from it carries a *doubt*. Reading a
layout that is in doubt voids the run. The next run has that choice among the *firm* ones, which are branches.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from shapecli.symbolic.terms.conditions import SymBool, condition_key, negate
from shapecli.tuples import NamedTuple

MOST_RUNS = 4

# What may be otherwise where a doubt's condition is false.
UNITS = "units"  # the offset, and the strides of dimensions that are 1 there
SHARING = "sharing"  # whether it is a view or a copy
FORMAT = "format"  # whether it is contiguous or channels-last; it is one of the two
ORDER = "order"  # any stride


class Doubt(NamedTuple):
    condition: SymBool  # taken to be true
    about: str


Doubts = frozenset[Doubt]
NO_DOUBTS: Doubts = frozenset()


class Readings:
    """The choices that are firm in a run, and the held ones that it reads."""

    def __init__(self, firm: frozenset[SymBool] = frozenset(), runs: int = 1) -> None:
        self.firm, self.read, self._runs = firm, set[SymBool](), runs

    @property
    def are_settled(self) -> bool:
        return self.read <= self.firm

    def for_next_run(self) -> Readings | None:
        """None, so that nothing is held, if each run keeps reading other choices."""
        return Readings(self.firm | self.read, self._runs + 1) if self._runs < MOST_RUNS else None


class HeldChoices:
    def __init__(self, readings: Readings | None, decide: Callable[[SymBool], bool | None]) -> None:
        """Without `readings` nobody would run again, so every choice is firm."""
        self._decide = decide
        self._firm = readings.firm if readings else None
        self.read = readings.read if readings else set()
        self.behind_formats: set[SymBool] = set()  # those on which a memory format has turned
        # The doubts of what the running rule makes. Outside a rule nothing could carry them.
        self.pending: Doubts | None = None
        self.is_trusting = False  # a built-in rule says so itself if more than strides turn on a layout

    def enter_rule(self, is_builtin: bool) -> tuple[Doubts | None, bool]:
        """Returns what `pending` and `is_trusting` must be set to again afterwards."""
        outer = self.pending, self.is_trusting
        self.pending, self.is_trusting = NO_DOUBTS, is_builtin
        return outer

    @contextmanager
    def unobserved(self) -> Iterator[None]:
        """What is read meanwhile takes the usual answers, and does not void the run."""
        outer = self.read, self.behind_formats
        self.read, self.behind_formats = set(), set()
        try:
            yield
        finally:
            self.read, self.behind_formats = outer

    def is_firm(self, condition: SymBool) -> bool:
        firm = self._firm
        return firm is None or condition in firm or negate(condition) in firm

    def add(self, doubts: Iterable[Doubt]) -> None:
        if self.pending is None:
            self.mark_read(doubts)
        else:
            self.pending = self.pending.union(doubts)

    def mark_read(self, doubts: Iterable[Doubt]) -> None:
        unread = {doubt.condition for doubt in doubts} - self.read
        self.read.update(cond for cond in sorted(unread, key=condition_key) if not self._decide(cond))


def restated(doubts: Iterable[Doubt], about: str) -> Doubts:
    return frozenset(Doubt(doubt.condition, about) for doubt in doubts)


def only(doubts: Doubts, *about: str) -> Doubts:
    return frozenset(doubt for doubt in doubts if doubt.about in about) if doubts else doubts
