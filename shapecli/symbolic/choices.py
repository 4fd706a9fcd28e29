"""The choices of a run: questions that the facts leave open, and the answer that each got.

A run is a function of the program and of the answers that are forced on it, so forcing those of a prefix
and another one for the next choice leads down another path.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from shapecli.symbolic.guards.records import Origin
from shapecli.symbolic.terms.conditions import Cond, SymBool, negate
from shapecli.symbolic.terms.sizes import SymInt

# A `branch` has few sides and all are followed. A `count` has too many. A `broadcast` is the requirement
# that two sizes be equal, whose other side is that one of them is 1.
ChoiceKind = Literal["branch", "count", "broadcast"]
Key = tuple[Hashable, SymBool | SymInt]
Forced = Mapping[Key, int]


class Infeasible(BaseException):
    """No sizes take the forced side. It is no fault of the program, so nothing on the way may catch it."""


class Checkpoint(NamedTuple):
    facts: int
    records: int
    choices: int


class Asker(NamedTuple):
    """The code that needs an answer."""

    site: Hashable = None  # where it stands, and the calls that led there; the same in every run
    is_users: bool = False  # the project's own code, rather than an op or a library
    follows_data: bool = False  # a branch on data is a choice here, rather than an error
    rescued: bool = False  # an op that failed here would be caught
    findings: int = 0  # how many were reported before


class Choice(NamedTuple):
    key: Key
    answer: int  # true or false, or the value of a count
    kind: ChoiceKind
    taken: Cond  # the guard that it left
    others: Mapping[int, Cond]  # other answers, each with what holds there
    origin: Origin
    asker: Asker
    before: Checkpoint
    end: int  # its guards are the records from `before` up to here
    on_data: bool
    by_written_hints: bool
    is_forced: bool


class Plan(NamedTuple):
    """A path that is yet to be run."""

    forced: Forced
    choice: Choice  # where it leaves the run that it was found in
    answer: int
    conditions: tuple[Cond, ...]  # of the choices on its way

    @property
    def arm(self) -> tuple[Hashable, int]:
        return self.choice.asker.site, self.answer


class Choices:
    def __init__(self, forced: Forced | None = None) -> None:
        self.forced = forced or {}
        self.made: list[Choice] = []
        self.asker: Callable[[], Asker] = Asker


def conditions_of(choices: Sequence[Choice]) -> tuple[Cond, ...]:
    """What tells a path from its siblings. Equal sizes in a broadcast are a requirement instead."""
    return tuple(choice.taken for choice in choices if choice.kind != "broadcast" or not choice.answer)


def plans_from(choices: Sequence[Choice], forced: Forced) -> Iterator[Plan]:
    """The paths that leave this one at each of the choices that nobody forced."""
    prefix = dict(forced)
    for position, choice in enumerate(choices):
        if not choice.is_forced:
            before = conditions_of(choices[:position])
            for answer, condition in choice.others.items():
                yield Plan(prefix | {choice.key: answer}, choice, answer, (*before, condition))
            prefix[choice.key] = choice.answer


def beyond(choices: Sequence[Choice], position: int) -> tuple[Cond, ...]:
    """The conditions of all that differs from this path first at one of its choices."""
    return (*conditions_of(choices[:position]), negate(choices[position].taken))
