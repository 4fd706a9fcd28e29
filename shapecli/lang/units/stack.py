"""What interpreted code needs of Python's own stack."""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import TypeVar

_T = TypeVar("_T")

# Enough for the deepest calls and expressions allowed, and safely within an 8 MB C stack.
_PYTHON_RECURSION = 9000


def on_deep_stack(work: Callable[[], _T]) -> _T:
    previous = sys.getrecursionlimit()
    sys.setrecursionlimit(max(previous, _PYTHON_RECURSION))
    try:
        return _in_large_frame(work)
    finally:
        sys.setrecursionlimit(previous)


def _in_large_frame(work: Callable[[], _T]) -> _T:
    return work()


# CPython keeps frames in blocks of 16 kB, and maps and unmaps one each time the stack crosses a border: ten
# thousand times for a large model. A frame of over 1 MB gets a block of 2 MB, and later frames use the rest.
_in_large_frame.__code__ = _in_large_frame.__code__.replace(co_stacksize=1 << 17)
