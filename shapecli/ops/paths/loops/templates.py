"""What any one turn of a loop gave, as a recipe for the item of each turn."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from shapecli.lang import Value
from shapecli.lang.values import SCALARS
from shapecli.ops.paths.loops.series import Counted
from shapecli.ops.paths.states import Apart, MadeStorages
from shapecli.ops.paths.timeline import Outcome
from shapecli.symbolic import Size, SymBool, SymFloat, SymInt, free_symbols, substitute, unknown_float
from shapecli.tensor import FakeTensor, Storage

if TYPE_CHECKING:
    from shapecli.ops.host.primitives import RuleContext


class Template:
    """Raises `Apart` for more than tensors and numbers in tuples: a change to a list would be lost."""

    def __init__(self, context: RuleContext, turn: Outcome, counter: str, value: Value) -> None:
        self._context = context
        self._counter = counter
        self._made = MadeStorages([turn])
        self._mentioned: set[str] = set()
        self._is_uniform = True
        self._value = self._frozen(turn, value, 4)
        # What the data decided in that turn, it decides anew in each.
        self._ranges = {
            name: [None if abs(end) == float("inf") else int(end) for end in declaration.span]
            for name, declaration in turn.stretch.symbols.items()
            if name in self._mentioned and name != counter
        }

    def counted(self, count: Size) -> Counted:
        return Counted(count, self._item, self._is_uniform)

    def _frozen(self, turn: Outcome, value: Any, depth: int) -> Any:
        view = turn.view(value)
        if type(value) is FakeTensor:
            self._mentioned.update(*map(free_symbols, (*view.shape, *view.stride, view.offset)))
            self._is_uniform &= not any(self._counter in free_symbols(size) for size in view.shape)
            return view
        if type(value) in (SymInt, SymBool):
            self._mentioned |= free_symbols(value)
        if type(value) in SCALARS or type(value) in (SymInt, SymBool, SymFloat):
            return value
        if isinstance(value, tuple) and depth:
            return type(value)([self._frozen(turn, item, depth - 1) for item in view])
        raise Apart

    def _item(self, position: Size) -> Value:
        fates = self._context.fates
        role = "a size in one item of a list"
        sizes = {name: fates.make(low, high, role).value for name, (low, high) in self._ranges.items()}
        return self._filled(self._value, sizes | {self._counter: position})

    def _filled(self, value: Any, sizes: Mapping[str, Size]) -> Any:
        if type(value) is FakeTensor:
            return self._tensor(value, sizes)
        if type(value) is SymInt:
            return self._context.env.simplify(substitute(value, sizes))
        if type(value) is SymBool:
            return substitute(value, sizes)
        if type(value) is SymFloat:
            return substitute(value, sizes) if value.known else unknown_float()
        if isinstance(value, tuple):
            return type(value)([self._filled(item, sizes) for item in value])
        return value

    def _tensor(self, tensor: FakeTensor, sizes: Mapping[str, Size]) -> FakeTensor:
        shape, stride, offset = self._filled((tensor.shape, tensor.stride, tensor.offset), sizes)
        meta = tensor.meta._replace(shape=shape, stride=stride, offset=offset)
        made = FakeTensor(
            tensor.mode, meta, Storage(meta) if tensor.storage in self._made else tensor.storage
        )
        made.origin, made.has_double = tensor.origin, True  # each look at the item makes another
        if tensor.requires_grad and (history := self._context.mode.history):
            history.arms.stand_for(made, [tensor], [True])
        return made
