"""Turning the interpreter's values into the plain values of a report."""

from __future__ import annotations

import contextlib
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from shapecli import codes, limits
from shapecli.findings import Failure
from shapecli.lang import UNKNOWN, Opaque, fields_of, plain
from shapecli.program.report.data import Value
from shapecli.symbolic import ShapeEnv, Size, SymBool, SymFloat, SymInt
from shapecli.tensor import FakeTensor, JaggedTensor, Metadata, Storage
from shapecli.tensor.doubts import about_long_strides

_MOST_VALUES = 100_000
_Fields = tuple[str, tuple[int | str, ...], tuple[int | str, ...], int | str, str]


def storages_of(tensor: Any, name: str) -> list[tuple[Storage, str]]:
    """An input's storages, each with the name that reports give it."""
    if isinstance(tensor, JaggedTensor):
        return [(tensor.values.storage, name), (tensor.offsets.storage, f"{name}.offsets")]
    return [(tensor.storage, name)] if isinstance(tensor, FakeTensor) else []


def children_of(value: Any) -> list[Any] | dict[str, Any] | None:
    """The items of a list, tuple, dict or dataclass, with keys as text; None for other values."""
    if isinstance(value, (list, tuple)):
        return list(value)
    fields = value if isinstance(value, dict) else fields_of(value)
    if fields is None:
        return list(inner) if isinstance(inner := plain(value), (list, tuple)) else None
    if not all(isinstance(plain(key), (str, int)) for key in fields):
        return None
    named = {str(plain(key)): item for key, item in fields.items()}
    return named if len(named) == len(fields) else None


class Describer:
    """Describes the values of one run, so that tensors with one storage get one storage name."""

    def __init__(self, env: ShapeEnv) -> None:
        self._env = env
        self._storage_names: dict[Storage, str] = {}
        self._unnamed = 0
        self._budget = _MOST_VALUES

    def storages(self) -> dict[str, Storage]:
        """Those described so far, by their names."""
        return {name: storage for storage, name in self._storage_names.items()}

    def as_declared(self, tensor: Any) -> Value:
        """An input, without what guards have taught since. Inputs are described before all else."""
        if tensor is UNKNOWN:
            return Value("unknown")
        for storage, _ in storages_of(tensor, ""):
            self._storage_names[storage] = storage.name or ""
        return self._tensor(tensor, _written)

    def output(self, name: str, value: Any) -> Value:
        self._budget = _MOST_VALUES
        return self._describe(name, value, 0)

    def reportable(self, values: dict[str, Any]) -> dict[str, Value]:
        """Those of the values that a report can hold."""
        described = {}
        for name, value in values.items():
            with contextlib.suppress(Failure):
                described[name] = self.output(name, value)
        return described

    def _describe(self, name: str, value: Any, depth: int) -> Value:
        self._budget -= 1
        if self._budget < 0 or depth > limits.YAML_DEPTH:
            raise Failure(codes.LIMIT, f"the output `{name}` is too large or too deeply nested to report")
        if isinstance(value, (FakeTensor, JaggedTensor)):
            return self._tensor(value, self._simplified)
        if value is None or value is UNKNOWN:
            return Value("none" if value is None else "unknown")
        if isinstance(value, Opaque):
            raise value.failure(f"the output `{name}`")
        children = children_of(value)
        if isinstance(children, list):
            return Value("list", items=tuple(self._describe(name, item, depth + 1) for item in children))
        if children is not None:
            return Value("dict", items={k: self._describe(name, v, depth + 1) for k, v in children.items()})
        return self._number(name, plain(value))

    def _number(self, name: str, value: Any) -> Value:
        if isinstance(value, (bool, SymBool)):
            known = self._env.decide(value)
            return Value("bool", value=self._env.show(value) if known is None else known)
        if isinstance(value, (int, SymInt)):
            return Value("int", value=self._simplified(value))
        if isinstance(value, (float, SymFloat)):
            return Value("float")
        raise Failure(
            codes.UNSUPPORTED,
            f"the output `{name}` holds a value that a report cannot describe",
            notes=["an output is a tensor, a number, None, or a list, tuple, dict or dataclass of these"],
        )

    def _simplified(self, size: Size) -> int | str:
        return size if isinstance(size, int) else _written(self._env.simplify(size))

    def _tensor(self, tensor: FakeTensor | JaggedTensor, show: Callable[[Size], int | str]) -> Value:
        if isinstance(tensor, JaggedTensor):
            values = self._tensor(tensor.values, show)
            return values._replace(
                shape=tuple(map(show, tensor.shape)),
                stride=tuple(map(show, tensor.stride)),
                layout="jagged",
                requires_grad=tensor.requires_grad,
                values=values,
                offsets=self._tensor(tensor.offsets, show),
            )
        if tensor.storage not in self._storage_names:
            self._unnamed += 1
            self._storage_names[tensor.storage] = f"#{self._unnamed}"
        meta = tensor.meta
        return Value(
            "tensor",
            *(_declared_fields(meta) if show is _written else _fields(meta, show)),
            self._storage_names[tensor.storage],
            requires_grad=tensor.requires_grad,
            stride_if=self._stride_conditions(meta) if meta.doubts else (),
        )

    def _stride_conditions(self, meta: Metadata) -> tuple[str, ...]:
        held = sorted({doubt.condition for doubt in about_long_strides(meta)}, key=str)
        return tuple(sorted({self._env.show(cond) for cond in held if not self._env.decide_layout(cond)}))


def _fields(meta: Metadata, show: Callable[[Size], int | str]) -> _Fields:
    shape, stride = tuple(map(show, meta.shape)), tuple(map(show, meta.stride))
    return meta.dtype.name, shape, stride, show(meta.offset), str(meta.device)


@lru_cache(maxsize=256)
def _declared_fields(meta: Metadata) -> _Fields:
    """The weights of a model are many inputs with few shapes."""
    return _fields(meta, _written)


def _written(size: Size) -> int | str:
    return size if isinstance(size, int) else str(size)
