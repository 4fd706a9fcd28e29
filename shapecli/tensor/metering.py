"""What the layers below `cost/` tell the meter of a run."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

if TYPE_CHECKING:
    from shapecli.symbolic import Cond, Size
    from shapecli.tensor.fake import Storage


class TurnStart(NamedTuple):
    """How many of each there were before the last turn of a loop."""

    events: int
    nodes: int


class EarlierTurns(NamedTuple):
    """The logs of the two turns that were tried and wound back."""

    first: Sequence[Any]
    general: Sequence[Any]  # the turn whose number is the symbol `counter`
    counter: str
    symbols: Collection[str]  # all that the general turn made
    before_last: Size


class GradientMeter(Protocol):
    def backward(self, creates: bool) -> AbstractContextManager[None]: ...

    def reach(self, node: Any) -> None: ...

    def note_made(self, node: Any, arrived: Sequence[Any], given: Sequence[Any]) -> None: ...

    def note_sent(self, sender: Any, receiver: Any, total: Any) -> None: ...

    def note_leaf(self, leaf: Any, gradient: Any) -> None: ...


class Meter(Protocol):
    functions: Any  # those that the interpreted library calls

    @property
    def gradients(self) -> GradientMeter: ...

    def lease(self, storage: Storage) -> object:
        """What a tensor on this storage holds, for as long as it lives."""

    @property
    def log(self) -> list[Any]:
        """Whoever winds the run back cuts this too."""

    def release(self, kept: list[Any]) -> None:
        """Empties a list of what shapecli itself held on to. The program may have dropped that long ago."""

    def note_saved(self, saved: Any) -> None: ...

    def note_function(self, node: Any) -> None: ...

    def bill(self, op: Any, values: dict[str, Any], operands: Sequence[Any], saved: Sequence[Any]) -> Any:
        """For the node of a call."""

    def note_join(
        self,
        start: int,
        conditions: Sequence[Cond],
        logs: Sequence[Sequence[Any]],
        stand_ins: Sequence[tuple[Storage, Sequence[Storage]]],
    ) -> None: ...

    def begin_turn(self) -> TurnStart: ...

    def end_turns(
        self,
        start: TurnStart,
        earlier: EarlierTurns,
        carried: Sequence[tuple[Storage, Storage]],
        kept: Iterable[Any],
    ) -> None:
        """What the last turn leaves in `kept` and for autograd, each turn left.

        `carried` has what a variable held before and after it.
        """
