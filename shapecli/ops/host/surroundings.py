"""The switches under which a package was imported. Its top-level statements run later, but under these."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from shapecli.ops.calls.interceptors import Interceptors, InterpretedInterceptor
from shapecli.tensor import FakeMode

_T = TypeVar("_T")

_SWITCHES = ("default_dtype", "default_device", "grad_enabled", "inferring")


class Surroundings:
    """Implements `shapecli.lang.host.Surroundings`."""

    def __init__(self, mode: FakeMode, interceptors: Interceptors) -> None:
        self._mode = mode
        self._interceptors = interceptors
        self._switches = self._current()
        self._stack = interceptors.stack

    def _current(self) -> dict[str, object]:
        return {name: getattr(self._mode, name) for name in _SWITCHES}

    def run(self, work: Callable[[], _T]) -> _T:
        interceptors, outer, stack = self._interceptors, self._current(), self._interceptors.stack
        later = tuple(one for one in stack if type(one) is InterpretedInterceptor and one not in self._stack)
        interceptors.stack = shown = tuple(one for one in stack if one not in later)
        vars(self._mode).update(before := dict(self._switches))
        try:
            return work()
        finally:
            # What the package itself switches stays so.
            switched = {name: value for name, value in self._current().items() if value != before[name]}
            self._switches |= switched
            vars(self._mode).update(outer | switched)
            interceptors.stack = stack if interceptors.stack == shown else interceptors.stack + later
