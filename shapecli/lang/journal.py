"""A log of the changes to objects, so that a piece of a run can be undone, tried another way, and redone.

The invariant: while `Interpreter.journal` is set, whatever changes an object for interpreted code notes
that here first. Variables of the running frame are left out; they are copied where a region starts. So are
the changes that an op's rule makes to its own lists, and those made while a module loads, which stay.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING, Any

from shapecli.lang.values import MISSING, Class, Iterator, Object

if TYPE_CHECKING:
    from shapecli.lang.interpreter import Interpreter

Entry = tuple[Any, Any, Any]  # the object, the part of it, and what that part was

WHOLE: Any = object()
_ADVANCED: Any = object()
_LARGEST_COPY = 2000
_MOST_ENTRIES = 500_000


class Irreversible(BaseException):
    """Ends a trial that is about to do what cannot be undone."""


class Journal:
    __slots__ = ("_it", "entries", "sealed", "trial")

    def __init__(self, it: Interpreter) -> None:
        self._it = it
        self.entries: list[Entry] = []
        self.sealed = -1  # nothing can be undone back to this position, or beyond
        self.trial: int | None = None  # in a trial, the serial number of the first iterator that it may use

    def part(self, target: Any, key: Any) -> None:
        """Before a key, a list's position or tail, a member, a class's attribute or the `WHOLE` changes."""
        if self._it.frame.function.code.unit.role == "rule":
            return
        if key is WHOLE and isinstance(target, (list, dict, set)):
            if len(target) > _LARGEST_COPY:
                return self.seal()
            self._it.steps_left -= len(target) >> 3
        self._add((target, key, _read(target, key)))

    def attribute(self, owner: Object, name: str) -> None:
        if type(owner) is Class:
            self.part(owner, name)
        elif name in ("__class__", "__dict__"):
            self.whole(owner)
        else:
            self.part(owner.attrs, name)

    def whole(self, target: Any) -> None:
        """Before the fields of an object change, in a rule too."""
        self._add((target, WHOLE, copy_of(target)))

    def advance(self, iterator: Iterator) -> None:
        """An iterator cannot be wound back, but one that a region made is made again."""
        if self.trial is not None and iterator.serial < self.trial:
            raise Irreversible
        if self._it.frame.function.code.unit.role != "rule":
            self._add((iterator.serial, _ADVANCED, None))

    def seal(self) -> None:
        """Before what cannot be undone."""
        if self.trial is not None:
            raise Irreversible
        self.sealed = len(self.entries)
        self.entries.append((0, _ADVANCED, None))

    def _add(self, entry: Entry) -> None:
        if len(self.entries) < _MOST_ENTRIES:
            self.entries.append(entry)
        elif self.sealed < _MOST_ENTRIES or self.trial is not None:
            self.seal()

    def can_undo(self, position: int, serial: int) -> bool:
        if position <= self.sealed or position >= _MOST_ENTRIES:
            return False
        return all(key is not _ADVANCED or made >= serial for made, key, _ in self.entries[position:])

    def changes(self, position: int) -> Iterable[tuple[Any, Any]]:
        """The objects and parts that have changed since."""
        return ((target, key) for target, key, _ in self.entries[position:] if key is not _ADVANCED)

    def undo(self, position: int) -> list[Entry]:
        """What it returns is for `redo`."""
        undone = [_swap(entry) for entry in reversed(self.entries[position:])]
        del self.entries[position:]
        return undone

    def redo(self, undone: list[Entry]) -> None:
        self.entries += [_swap(entry) for entry in reversed(undone)]

    def write(self, target: Any, key: Any, value: Any) -> None:
        self._add(_swap((target, key, value)))


def _read(target: Any, key: Any) -> Any:
    if key is WHOLE:
        return copy_of(target)
    if type(target) is list:
        return target[key]
    if type(target) is set:
        return key in target
    return dict.get(target.attrs if type(target) is Class else target, key, MISSING)


def _swap(entry: Entry) -> Entry:
    target, key, value = entry
    if key is _ADVANCED:
        return entry
    before = _read(target, key)
    if key is WHOLE:
        restore(target, value)
    elif type(target) is set:
        (target.add if value else target.discard)(key)
    else:
        table = target.attrs if type(target) is Class else target
        if value is MISSING:
            table.pop(key, None)
        else:
            table[key] = value
        if type(target) is Class:
            target.forget(key)
    return target, key, before


def copy_of(target: Any) -> Any:
    """A shallow copy, which runs no interpreted code."""
    if isinstance(target, dict):
        return dict.copy(target)
    if isinstance(target, (list, set)):
        return target.copy()
    copy = object.__new__(type(target))
    restore(copy, target)
    return copy


def restore(target: Any, copy: Any) -> None:
    if isinstance(target, list):
        target[:] = copy
    elif isinstance(target, (dict, set)):
        if isinstance(target, set) or list(target) != list(copy):  # a loop may be running over it
            target.clear()
        target.update(copy)
    else:
        kind: type = type(target)
        for name in _slots(kind):
            setattr(target, name, getattr(copy, name))
        if hasattr(copy, "__dict__"):
            restore(vars(target), vars(copy))


@cache
def _slots(kind: type) -> tuple[str, ...]:
    names = (name for base in kind.__mro__ for name in vars(base).get("__slots__", ()))
    return tuple(name for name in names if name != "__weakref__")
