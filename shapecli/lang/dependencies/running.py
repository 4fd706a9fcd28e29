"""Running a top-level statement of installed code, so that nothing that goes wrong in it escapes."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from shapecli import codes
from shapecli.findings import Failure, Finding
from shapecli.lang.errors import Abandon

if TYPE_CHECKING:
    from shapecli.lang.interpreter import Interpreter

_T = TypeVar("_T")

_STEPS_PER_STATEMENT = 10_000_000
_STEPS_FOR_ALL = 150_000_000
_DEEPEST = 100


class Runner:
    """Each statement gets an empty stack and a budget of its own, whatever made it run."""

    def __init__(self, it: Interpreter) -> None:
        self._it = it
        self._root = it.frame
        while self._root.back is not None:
            self._root = self._root.back
        self._steps_left = _STEPS_FOR_ALL
        self.depth = 0

    def contained(self, work: Callable[[], _T]) -> _T | Finding:
        """The result, or why there is none."""
        it = self._it
        if self._steps_left < 0:
            raise Failure(codes.LIMIT, "the installed packages did not load within their budget of steps")
        if self.depth >= _DEEPEST:
            return Finding(codes.LIMIT, f"more than {_DEEPEST} top-level statements wait for one another")
        outer = it.frame, it.handlers, it.rescuing, it.handling, it.steps_left, it.last_unread
        it.frame, it.steps_left = self._root, _STEPS_PER_STATEMENT
        it.handlers, it.rescuing, it.handling = 1, [], ()
        self.depth += 1
        try:
            return it.for_good(work)
        except Failure as failure:
            if self._steps_left < 0:
                raise
            return it.locate(failure)
        except (Abandon, RecursionError):
            return Finding(codes.UNSUPPORTED, "its statement could not be followed to the end")
        finally:
            self.depth -= 1
            self._steps_left -= 100 + max(0, _STEPS_PER_STATEMENT - it.steps_left)
            it.frame, it.handlers, it.rescuing, it.handling, it.steps_left, it.last_unread = outer
