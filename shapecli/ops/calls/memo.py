"""Remembering op calls: a model repeats a few distinct calls many times.

The invariant: a remembered result is a function of its key. The key holds all that a rule can read through
its arguments and the pure primitives: the arguments' metadata, known values and aliasing, the default dtype
and device, and which facts are in force. Facts that are added leave a result right, since its own guards are
already recorded. When facts are taken back, so are the results that may rest on them. A call that makes a
symbol, uses a stateful primitive or runs a user's rule is not kept. So a built-in rule that reads more, such
as `requires_grad` or a switch of the interpreted library, must use a stateful primitive too.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from shapecli.ops.definitions.entries import Op
from shapecli.symbolic import ShapeEnv, SymBool, SymFloat, SymInt
from shapecli.tensor import Constant, Device, DType, FakeMode, FakeTensor, Storage
from shapecli.tensor.doubts import link, new_sharing_doubts
from shapecli.tensor.fake import TorchSize

Key = tuple[Any, ...]
Replay = Callable[[Sequence[FakeTensor], dict[int, Storage]], Any]

_AS_THEY_ARE = frozenset((int, str, type(None), type(...), SymInt, SymBool, DType, Device, Constant))
_EQUAL_TO_INTS = frozenset((bool, float, complex, SymFloat))
_DEEPEST = 4
_LONGEST_LIST = 32
_LONGEST_KEY = 500  # making a key is not paid for


class Unkeyable(Exception):
    """The arguments hold something other than plain data and dense tensors."""


class Memo:
    def __init__(self, mode: FakeMode) -> None:
        self._mode = mode
        self._results: dict[Key | None, tuple[Op, Replay, list[int]]] = {}
        self._ages: list[tuple[Key, int, int]] = []  # each key, with the lessons and symbols that there were
        self._stateful_calls = 0

    def key(
        self, function: object, args: Sequence[Any], kwargs: dict[str, Any]
    ) -> tuple[Key, list[FakeTensor]]:
        """A call's key, and its tensors in order. Raises `Unkeyable`."""
        mode = self._mode
        if mode.env.low_water is not None:
            self._take_back()
        parts: list[Any] = [function, mode.default_dtype, mode.default_device, *kwargs]
        tensors: list[FakeTensor] = []
        _freeze(args, parts, tensors)
        if kwargs:
            parts.append(dict)
            _freeze(kwargs.values(), parts, tensors)
        if len(tensors) > 1 and len({t.storage.twins or t.storage for t in tensors}) < len(tensors):
            parts.append(_aliasing(tensors))
        return tuple(parts), tensors

    def _take_back(self) -> None:
        env, ages = self._mode.env, self._ages
        assert env.low_water is not None
        (lessons, symbols), lost_backed = env.low_water, env.has_lost_backed
        env.low_water, env.has_lost_backed, kept = None, False, []
        while ages and (ages[-1][1] > lessons or ages[-1][2] > symbols):
            key, known, _ = ages.pop()
            if (known > lessons and lost_backed) or not _is_backed(env, key):
                self._results.pop(key, None)
            else:
                kept.append((key, min(known, lessons), symbols))
        ages += reversed(kept)

    def replay(self, key: Key | None, tensors: Sequence[FakeTensor]) -> tuple[Op, Any] | None:
        """The op and the result of a remembered call, with its writes made again."""
        remembered = self._results.get(key)
        if remembered is None:
            return None
        op, replay, written = remembered
        for position in written:
            self._mode.before_change(tensors[position], by_op=True)
            tensors[position].storage.mark_written()
        return op, replay(tensors, {})

    def token(self, key: Key) -> object:
        """The same object for as long as the call is remembered, and None if it is not."""
        remembered = self._results.get(key)
        return remembered and remembered[1]

    def note_state(self) -> None:
        """A stateful primitive or a user's rule runs. `host/rule_scope.py` is the only caller."""
        self._stateful_calls += 1

    def begin(self, tensors: Sequence[FakeTensor]) -> tuple[int, list[int]]:
        """What `keep` compares with, taken before the rule runs."""
        return self._changes(), [tensor.storage.writes for tensor in tensors]

    def keep(
        self, key: Key, tensors: Sequence[FakeTensor], before: tuple[int, list[int]], op: Op, result: Any
    ) -> None:
        changes, writes = before
        if self._mode.env.low_water is not None:
            self._take_back()
        if changes != self._changes():
            return
        written = [n for n, tensor in enumerate(tensors) if tensor.storage.writes != writes[n]]
        try:
            self._results[key] = op, _recipe(result, tensors), written
            env = self._mode.env
            self._ages.append((key, len(env.lessons), len(env.symbols)))
        except Unkeyable:
            self._stateful_calls += 1  # nor can a caller's result be made again from it

    def _changes(self) -> int:
        return self._stateful_calls + len(self._mode.env.symbols)


def _is_backed(env: ShapeEnv, part: Any) -> bool:
    if isinstance(part, tuple):
        return all(_is_backed(env, inner) for inner in part)
    return type(part) not in (SymInt, SymBool, SymFloat) or (
        type(part) is not SymFloat and env.is_backed(part)
    )


def _freeze(values: Iterable[Any], key: list[Any], tensors: list[FakeTensor], depth: int = 0) -> None:
    """Append the values' metadata to `key`, and their tensors to `tensors`."""
    for value in values:
        kind = type(value)
        if kind is FakeTensor:
            tensors.append(value)
            key.append(value.meta)
            if value.storage.contents is not None:
                key += (Storage, value.storage.contents, value.storage.allocated.dtype)
        elif kind in _AS_THEY_ARE:
            key.append(value)
        elif kind in _EQUAL_TO_INTS:
            key += (kind, value)
        elif (kind is list or kind is tuple or kind is TorchSize) and depth < _DEEPEST:
            if len(key) + len(value) > _LONGEST_KEY:
                raise Unkeyable
            key += (kind, len(value))
            _freeze(value, key, tensors, depth + 1)
        elif kind is slice and depth < _DEEPEST:
            key.append(kind)
            _freeze((value.start, value.stop, value.step), key, tensors, depth + 1)
        else:
            raise Unkeyable


def _aliasing(tensors: Sequence[FakeTensor]) -> tuple[tuple[int, ...], ...]:
    """For each tensor, the first that is the same object, that has its storage, and that may have it."""
    first: dict[object, int] = {}
    return tuple(
        tuple([first.setdefault(owner, n) for owner in (t, t.storage, t.storage.twins or t.storage)])
        for n, t in enumerate(tensors)
    )


def _recipe(result: Any, tensors: Sequence[FakeTensor]) -> Replay:
    """How to make the same result again from other tensors with the same metadata."""
    kind = type(result)
    if kind is FakeTensor:
        return _linking(_tensor_recipe(result, tensors), result, tensors)
    if kind is list and (len(result) > _LONGEST_LIST or list in map(type, result)):
        raise Unkeyable  # replaying it would not be paid for
    if isinstance(result, list | tuple):
        parts = [_recipe(item, tensors) for item in result]
        return lambda given, made: kind([part(given, made) for part in parts])
    if kind in _AS_THEY_ARE or kind in _EQUAL_TO_INTS:
        return lambda given, made: result
    raise Unkeyable


def _linking(recipe: Replay, result: FakeTensor, tensors: Sequence[FakeTensor]) -> Replay:
    """The recipe, for a result of which a held choice may have made a view or a copy."""
    for source, tensor in enumerate(tensors):
        if doubts := new_sharing_doubts(result, tensor):
            return lambda given, made: link(recipe(given, made), given[source], doubts)
    return recipe


def _tensor_recipe(result: FakeTensor, tensors: Sequence[FakeTensor]) -> Replay:
    mode, meta, storage = result.mode, result.meta, result.storage
    if result in tensors:
        same = tensors.index(result)
        return lambda given, made: given[same]
    base = next((n for n, tensor in enumerate(tensors) if tensor.storage is storage), None)
    if base is not None:
        return lambda given, made: FakeTensor(mode, meta, given[base].storage)
    slot, allocated, contents = id(storage), storage.allocated, storage.contents
    return lambda given, made: FakeTensor(mode, meta, made.setdefault(slot, Storage(allocated, contents)))
