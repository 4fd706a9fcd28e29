"""A layer is a set of op files in which nothing is defined twice: the built-in ones, or a user's."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Protocol

from shapecli.ops.definitions.entries import Op, overloads_of
from shapecli.ops.definitions.opfile import OpFile, defined_twice
from shapecli.source import Snippet


class Layer(Protocol):
    def ops_named(self, name: str) -> Sequence[Op]:
        """The overloads of an op (`aten::add`), or those behind a Python name (`torch.add`)."""

    def helper(self, name: str) -> Snippet | None: ...

    def names(self) -> Iterable[str]:
        """All names for which `ops_named` has an answer."""


class LoadedLayer:
    """Op files that were read whole."""

    def __init__(self, files: Sequence[OpFile]) -> None:
        self._by_name: dict[str, list[Op]] = {}
        self._helpers: dict[str, Snippet] = {}
        seen: dict[str, Op] = {}
        for file in files:
            for name, snippet in file.helpers.items():
                if (first := self._helpers.setdefault(name, snippet)) is not snippet:
                    raise defined_twice(
                        f"the helper `{name}`", snippet.span(1, 0, 1, 1), first.span(1, 0, 1, 1)
                    )
            for op in (op for entry in file.entries for op in overloads_of(entry)):
                if (twin := seen.setdefault(op.schema.full_name, op)) is not op:
                    raise defined_twice(op.schema.full_name, op.entry.span, twin.entry.span)
                for name in (op.schema.name, *op.python):
                    self._by_name.setdefault(name, []).append(op)

    def ops_named(self, name: str) -> Sequence[Op]:
        return self._by_name.get(name, ())

    def helper(self, name: str) -> Snippet | None:
        return self._helpers.get(name)

    def names(self) -> Iterable[str]:
        return self._by_name
