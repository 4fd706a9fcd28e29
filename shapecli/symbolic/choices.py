"""The choices of a run: questions that the facts leave open, and the answer that each got.

A run is a function of the program and of the answers that are forced on it, so forcing those of a prefix
and another one for the next choice leads down another path.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from typing import Literal, TypeVar

from shapecli.symbolic.guards.records import Origin
from shapecli.symbolic.terms.conditions import Cond, SymBool
from shapecli.symbolic.terms.floats import SymFloat
from shapecli.symbolic.terms.sizes import SymInt
from shapecli.tuples import NamedTuple

# A `branch` has few sides and all are followed. A `count` has too many. A `broadcast` is the requirement
# that two sizes be equal, whose other side is that one of them is 1.
ChoiceKind = Literal["branch", "count", "broadcast"]
Key = tuple[Hashable, SymBool | SymInt]
Forced = Mapping[Key, int]
_T = TypeVar("_T")


class Infeasible(BaseException):
    """No sizes take the forced side. It is no fault of the program, so nothing on the way may catch it."""


class Imprecise(BaseException):
    """Ends a run in which something turns on what a join forgot. It starts again, with exact joins.

    If it names choices, it is their arms that are to stay apart instead.
    """

    def __init__(self, choices: Collection[Key] = ()) -> None:
        self.choices = frozenset(choices)


class Checkpoint(NamedTuple):
    facts: int
    lessons: int
    records: int
    choices: int


class Asker(NamedTuple):
    """The code that needs an answer."""

    site: Hashable = None  # where it stands, and the calls that led there; the same in every run
    is_in_project: bool = False  # it is the project's own code, or an op or a layer which that called
    is_users: bool = False  # it is that code itself, so the user wrote the branch
    follows_data: bool = False  # a branch on data is a choice here, rather than an error
    rescued: bool = False  # an op that failed here would be caught
    findings: int = 0  # how many were reported before


class Turn(NamedTuple):
    """What tells a path from those that part from it at one choice."""

    condition: SymBool
    origin: Origin


class Choice(NamedTuple):
    key: Key
    answer: int  # true or false, or the value of a count
    kind: ChoiceKind
    taken: SymBool  # the guard that it left
    others: Mapping[int, Cond]  # other answers, each with what holds there
    origin: Origin
    asker: Asker
    before: Checkpoint
    end: int  # its guards are the records from `before` up to here
    on_data: bool
    by_written_hints: bool
    is_forced: bool

    @property
    def is_turn(self) -> bool:
        """The guard of a count or a broadcast is a need of the path instead."""
        return self.kind == "branch"

    @property
    def arm(self) -> tuple[Hashable, int]:
        return self.asker.site, self.answer


class Plain(NamedTuple):
    """A size of which a tracer makes a plain number, so that it stays as in the example."""

    size: SymInt | SymFloat
    origin: Origin
    cause: str


class Plan(NamedTuple):
    """A path that is yet to be run."""

    found_in: Sequence[Choice]  # the choices of a run, which it shares up to a position
    position: int
    answer: int

    @property
    def earlier(self) -> Sequence[Choice]:
        return self.found_in[: self.position]

    @property
    def choice(self) -> Choice:
        return self.found_in[self.position]

    @property
    def arm(self) -> tuple[Hashable, int]:
        return self.choice.asker.site, self.answer

    @property
    def forced(self) -> dict[Key, int]:
        return {choice.key: choice.answer for choice in self.earlier} | {self.choice.key: self.answer}

    @property
    def turns(self) -> tuple[Turn, ...]:
        condition = self.choice.others[self.answer]
        last = [Turn(condition, self.choice.origin)] if isinstance(condition, SymBool) else []
        return (*turns_of(self.earlier), *last)


class Choices:
    def __init__(self, forced: Forced | None = None) -> None:
        self.forced = forced or {}
        self.made: list[Choice] = []
        self.joined: list[Choice] = []  # the turns of the hints' path whose other ways were joined to it
        self.plain: dict[SymInt | SymFloat, Plain] = {}  # on that path too
        self.asker: Callable[[], Asker] = Asker
        self.counters: set[str] = set()  # unbacked symbols that stand for any turn of a loop, not for data
        self.random: set[str] = set()  # those for random numbers; any code may branch on both kinds
        self.reserved: Mapping[Key, Collection[str]] = {}  # names that other ways on from a choice have used

    def unwritten(self, decide: Callable[[], _T]) -> _T:
        """For choices that the user did not write, so a side that fails is a requirement and no error."""
        made = self.made
        before, answer = len(made), decide()
        made[before:] = [c._replace(asker=c.asker._replace(is_users=False)) for c in made[before:]]
        return answer


def turns_of(choices: Sequence[Choice]) -> tuple[Turn, ...]:
    return tuple(Turn(choice.taken, choice.origin) for choice in choices if choice.is_turn)


def plans_from(choices: Sequence[Choice], kind: ChoiceKind) -> Iterator[Plan]:
    """The paths that leave this one at the choices of a kind that nobody forced."""
    for position, choice in enumerate(choices):
        if choice.kind == kind and not choice.is_forced:
            yield from (Plan(choices, position, answer) for answer in choice.others)
