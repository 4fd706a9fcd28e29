"""What the turns of a batch change. It is collected first, and done only if all of them are regular."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from operator import itemgetter
from typing import NamedTuple, cast

from shapecli.lang.batches.arrays import Arrays
from shapecli.lang.batches.columns import Column, Columns, Irregular, Specimen
from shapecli.lang.compiler.scopes import Scope
from shapecli.lang.compiler.variables import storer
from shapecli.lang.frames import Frame
from shapecli.lang.runtime.subscripts import set_subscript
from shapecli.lang.values import Value
from shapecli.limits import SEQUENCE_LENGTH

_STEPS_PER_SORTED = 6


class Turns(NamedTuple):
    """Some of a batch's turns, in order."""

    items: Column  # the loop's item on each
    variables: dict[str, Value]


class _Write(NamedTuple):
    items: list[int]
    positions: Sequence[Value] | None  # None for an append
    values: Sequence[Value]


class Effects:
    def __init__(self, frame: Frame, scope: Scope, columns: Columns, direction: int) -> None:
        self._frame = frame
        self._it = frame.interpreter
        self._scope = scope
        self._columns = columns
        self._direction = direction  # -1 if the items fall
        self._variables: dict[str, tuple[int, Value]] = {}
        self._lists: dict[int, tuple[list[Value], list[_Write]]] = {}
        self.arrays = Arrays(frame, columns)

    def assign(self, name: str, value: Value, turns: Turns) -> None:
        turn = turns.items.values[-1] * self._direction
        if name not in self._variables or self._variables[name][0] <= turn:
            last = Column(value.values[-1:], value.kinds, value.box) if type(value) is Column else value
            self._variables[name] = turn, last

    def append(self, owner: Value, value: Value, turns: Turns) -> None:
        if type(owner) is not list:
            raise Irregular
        self._write(owner, None, value, turns)

    def set_item(self, owner: list[Value], key: Value, value: Value, turns: Turns) -> None:
        low, high = self._columns.index_bounds(key)
        if low < -len(owner) or high >= len(owner):
            raise Irregular
        self._write(owner, self._columns.values(key, len(turns.items.values)), value, turns)

    def _write(self, owner: list[Value], positions: list[Value] | None, value: Value, turns: Turns) -> None:
        items = turns.items.values
        _, writes = self._lists.setdefault(id(owner), (owner, []))
        writes.append(_Write(items, positions, self._columns.values(value, len(items))))

    def commit(self, lists_read: Collection[int]) -> None:
        """Raises `Irregular` before it changes anything that the program can see."""
        for identity, (owner, writes) in self._lists.items():
            appended = sum(len(write.items) for write in writes if write.positions is None)
            is_mixed = appended and any(write.positions is not None for write in writes)
            if identity in lists_read or is_mixed or len(owner) + appended > SEQUENCE_LENGTH:
                raise Irregular
        if any(type(value) is Specimen and not value.is_like_all for _, value in self._variables.values()):
            raise Irregular
        self.arrays.commit()
        for owner, writes in self._lists.values():
            self._change_list(owner, writes)
        for name, (_, value) in self._variables.items():
            last = value.array if type(value) is Specimen else self._columns.values(value, 1)[0]
            storer(name, self._scope)(self._frame, last)

    def _change_list(self, owner: list[Value], writes: list[_Write]) -> None:
        it = self._it
        _, positions, values = writes[0]
        if len(writes) > 1:
            rows = [row for w in writes for row in zip(w.items, w.positions or w.items, w.values)]
            it.tick(_STEPS_PER_SORTED * len(rows))
            rows.sort(key=itemgetter(0), reverse=self._direction < 0)  # stable either way
            positions, values = positions and list(map(itemgetter(1), rows)), list(map(itemgetter(2), rows))
        if positions is None:
            it.call(it.attribute(owner, "extend"), [values])
            return
        changed = owner.copy()
        it.tick(len(owner))
        for position, value in zip(positions, values):
            changed[cast(int, position)] = value
        set_subscript(it, owner, slice(None), changed)
