"""Remembering op calls. A model repeats a few distinct calls many times, and a rule sees only metadata.

A remembered result stays right as guards accumulate, since those that it rests on are already recorded.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from shapecli.symbolic import SymBool, SymFloat, SymInt
from shapecli.tensor import Constant, Device, DType, FakeTensor, Storage
from shapecli.tensor.fake import TorchSize

Replay = Callable[[Sequence[FakeTensor], dict[int, Storage]], Any]

_AS_THEY_ARE = frozenset((int, str, type(None), type(...), SymInt, SymBool, DType, Device, Constant))
_EQUAL_TO_INTS = frozenset((bool, float, complex, SymFloat))
_DEEPEST = 4


class Unkeyable(Exception):
    """The arguments hold something other than plain data and dense tensors."""


def freeze(values: Iterable[Any], key: list[Any], tensors: list[FakeTensor], depth: int = 0) -> None:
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
            key += (kind, len(value))
            freeze(value, key, tensors, depth + 1)
        elif kind is slice and depth < _DEEPEST:
            key.append(kind)
            freeze((value.start, value.stop, value.step), key, tensors, depth + 1)
        else:
            raise Unkeyable


def aliasing(tensors: Sequence[FakeTensor]) -> tuple[tuple[int, int], ...]:
    """For each tensor, the first that is the same object and the first with the same storage."""
    first: dict[object, int] = {}
    return tuple((first.setdefault(t, n), first.setdefault(t.storage, n)) for n, t in enumerate(tensors))


def recipe(result: Any, tensors: Sequence[FakeTensor]) -> Replay:
    """How to make the same result again from other tensors with the same metadata."""
    kind = type(result)
    if kind is FakeTensor:
        return _tensor_recipe(result, tensors)
    if isinstance(result, list | tuple):
        parts = [recipe(item, tensors) for item in result]
        return lambda given, made: kind([part(given, made) for part in parts])
    if kind in _AS_THEY_ARE or kind in _EQUAL_TO_INTS:
        return lambda given, made: result
    raise Unkeyable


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
