"""Finding ops and helpers by name, with a user's definitions laid over the built-in ones."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from shapecli.ops.definitions.builtin import builtin_layer
from shapecli.ops.definitions.entries import Op
from shapecli.ops.definitions.overloads import OpFunction
from shapecli.source import Snippet

if TYPE_CHECKING:
    from shapecli.ops.definitions.layers import Layer
    from shapecli.ops.definitions.opfile import OpFile


_BUILTIN_FUNCTIONS: dict[str, OpFunction] = {}


class Registry:
    def __init__(self, layers: Sequence[Sequence[OpFile]] = ()) -> None:
        """Later layers override earlier ones, overload by overload."""
        self._layers: list[Layer] = [builtin_layer()]
        self._functions = _BUILTIN_FUNCTIONS
        if any(layers):
            from shapecli.ops.definitions.layers import LoadedLayer

            self._layers[:0] = [LoadedLayer(files) for files in reversed(layers) if files]
            self._functions = {}

    def overloads(self, name: str) -> list[Op]:
        """The overloads in force under an op's name (`aten::add`) or a Python name (`torch.add`)."""
        found: dict[str, Op] = {}
        for layer in self._layers:
            for op in layer.ops_named(name):
                found.setdefault(op.schema.full_name, op)
        if "::" in name or len(self._layers) == 1:
            return list(found.values())
        return [self.overload(full_name) or op for full_name, op in found.items()]

    def overload(self, full_name: str) -> Op | None:
        name, _, overload = full_name.partition(".")
        wanted = "" if overload == "default" else overload
        return next((op for op in self.overloads(name) if op.schema.overload == wanted), None)

    def function(self, name: str) -> OpFunction:
        """`name` is a Python name, an op's name, or that with an overload (`aten::add.default`)."""
        if name not in self._functions:
            if "::" in name and "." in name:
                overloads = [op] if (op := self.overload(name)) else []
            else:
                overloads = self.overloads(name)
            self._functions[name] = OpFunction(name, overloads, from_python="::" not in name)
        return self._functions[name]

    def helper(self, name: str) -> Snippet | None:
        """A helper as a user's rule sees it. Built-in rules see only built-in helpers."""
        return next(filter(None, (layer.helper(name) for layer in self._layers)), None)

    def names(self) -> set[str]:
        return {name for layer in self._layers for name in layer.names()}
