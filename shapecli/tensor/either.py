"""The storage of a tensor that came from one of several arms of a branch."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from shapecli.symbolic import Cond, Origin, both, either
from shapecli.tensor.fake import Metadata, Storage


class EitherStorage(Storage):
    __slots__ = ("origin", "parts")

    def __init__(self, allocated: Metadata, parts: Sequence[tuple[Cond, Storage]], origin: Origin) -> None:
        super().__init__(allocated)
        self.parts = parts  # each storage that it may be, and when it is that one
        self.origin = origin  # of the choice

    def mark_written(self) -> None:
        for storage in self.family():
            Storage.mark_written(storage)

    def family(self) -> Iterator[Storage]:
        """Itself and all that it may be, each once, and each before its parts."""
        seen, pending = set[Storage]([self]), list[Storage]([self])
        while pending:
            yield (storage := pending.pop())
            for _, part in storage.parts if isinstance(storage, EitherStorage) else ():
                if part not in seen:
                    seen.add(part)
                    pending.append(part)


def family_of(storage: Storage) -> set[Storage]:
    return set(storage.family()) if isinstance(storage, EitherStorage) else {storage}


def on_first_way(storage: Storage) -> Storage:
    while isinstance(storage, EitherStorage):
        storage = storage.parts[0][1]
    return storage


def when_it_is(storage: Storage, other: Storage) -> Cond:
    """The condition under which a storage is the other, plain one."""
    found: dict[Storage, Cond] = {other: True}
    pending = [storage]
    while pending:
        top = pending[-1]
        parts = top.parts if isinstance(top, EitherStorage) and top not in found else ()
        if waiting := [part for _, part in parts if part not in found]:
            pending += waiting
        else:
            found.setdefault(pending.pop(), either(*[both(when, found[part]) for when, part in parts]))
    return found[storage]
