"""Telling the objects that were there before a region from those that a way through it made.

Objects bear no date. But once a region is undone, the old ones are those that can still be reached.
"""

from __future__ import annotations

from collections.abc import Iterable
from gc import get_referents
from types import FunctionType
from typing import Any

from shapecli.lang import Interpreter
from shapecli.lang.frames import Frame
from shapecli.lang.journal import Entry, Journal
from shapecli.lang.values import SCALARS, Class, Function, Instance, Method, Module, Super
from shapecli.tensor import FakeTensor

_VIEWS = frozenset(map(type, ({}.keys(), {}.values(), {}.items())))


def _parts(value: Any) -> Iterable[Any]:
    kind = type(value)
    if kind is Instance:
        return value.attrs, value.payload, value.cls
    if kind is Function:
        return value.attrs, value.defaults, value.outer, value.globals
    if kind is Frame:
        return *value.values(), value.function
    if isinstance(value, dict):
        return *dict.keys(value), *dict.values(value)
    if isinstance(value, (list, tuple, set, frozenset)):
        return value
    if kind is FakeTensor:
        return value.storage, value.attributes, value.variable
    if kind is Class:
        return value.attrs, value.bases, value.cls
    if kind is Module:
        return (value.attrs,)
    if kind is Method:
        return value.function, value.receiver
    if kind in _VIEWS or kind is slice:
        return get_referents(value)
    if kind is FunctionType:  # it holds items of a series
        return get_referents(*value.__closure__ or ())
    return (value.receiver,) if kind is Super else ()


def _walk(roots: Iterable[Any], seen: dict[int, Any], known: dict[int, Any]) -> None:
    """Holding each object keeps its id from being used again."""
    pending = list(roots)
    while pending:
        value = pending.pop()
        if type(value) not in SCALARS and id(value) not in seen and id(value) not in known:
            seen[id(value)] = value
            pending.extend(_parts(value))  # `+=` would let a `torch.Size` make a tuple of it


class Heap:
    """It lasts as long as one journal. What modules hold is walked once, and then only where it changes."""

    def __init__(self, it: Interpreter, journal: Journal) -> None:
        self._it = it
        self.journal = journal
        self._in_modules: dict[int, Any] = {}
        self._sizes: dict[int, int] = {}  # of each module's globals, which installed code fills on demand
        self._last_seen: list[tuple[int, Entry]] = []  # at each look, the journal's length and last entry

    def old_objects(self, frame: Frame) -> tuple[dict[int, Any], dict[int, Any]]:
        """By id, in two parts. The journal must have been undone to the start of the frame's region."""
        known = self._in_modules
        before = len(known)
        changed = [target for target, _ in self._new_changes() if id(target) in known]
        for module in self._it.modules.loaded():
            if self._sizes.get(id(module)) != len(module.attrs):
                self._sizes[id(module)] = len(module.attrs)
                changed += (module, module.attrs)
        for target in changed:
            known[id(target)] = target
            _walk(_parts(target.attrs if type(target) is Class else target), known, {})
        near: dict[int, Any] = {}
        _walk([frame], near, known)
        self._it.steps_left -= 2 * (len(known) - before + len(near))
        return known, near

    def _new_changes(self) -> Iterable[tuple[Any, Any]]:
        """Since the latest look at an entry that has not been undone."""
        entries, looks = self.journal.entries, self._last_seen
        while looks and (looks[-1][0] > len(entries) or entries[looks[-1][0] - 1] is not looks[-1][1]):
            looks.pop()
        seen = looks[-1][0] if looks else 0
        if len(entries) > seen:
            looks.append((len(entries), entries[-1]))
        return self.journal.changes(seen)
