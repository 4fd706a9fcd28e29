"""What the layers below `cost/` tell the meter of a run. It is imported only for its types."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from contextlib import AbstractContextManager
from typing import Any, Protocol


class GradientMeter(Protocol):
    def backward(self) -> AbstractContextManager[None]: ...

    def reach(self, node: Any) -> None: ...

    def note_made(self, node: Any, arrived: Sequence[Any], given: Sequence[Any]) -> None: ...

    def note_sent(self, sender: Any, receiver: Any, total: Any) -> None: ...

    def note_leaf(self, leaf: Any, gradient: Any) -> None: ...


class Meter(Protocol):
    functions: Any  # those that the interpreted library calls

    @property
    def gradients(self) -> GradientMeter: ...

    def lease(self, storage: Any) -> object:
        """What a tensor on this storage holds, for as long as it lives."""

    @property
    def log(self) -> list[Any]:
        """Whoever winds the run back cuts this too."""

    def release(self, kept: list[Any]) -> None:
        """Empties a list of what shapecli itself held on to. The program may have dropped that long ago."""

    def note_saved(self, saved: Any) -> None: ...

    def bill(self, op: Any, values: dict[str, Any], operands: Sequence[Any], saved: Sequence[Any]) -> Any:
        """For the node of a call."""

    def note_join(
        self, start: int, conditions: Sequence[Any], logs: Sequence[Any], stand_ins: Sequence[Any]
    ) -> None: ...

    def note_turns(
        self, turns: tuple[Any, Any, str, Collection[str], Any], start: int, carried: Any, kept: Iterable[Any]
    ) -> None: ...
