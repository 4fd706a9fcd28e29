"""Which calls on tensors end alike on all turns of a long loop, so that one can stand for them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from shapecli.lang import Method
from shapecli.lang.host import Bounds
from shapecli.ops.definitions.builtin import is_builtin
from shapecli.ops.definitions.overloads import OpFunction
from shapecli.ops.host.namespaces import TENSOR, Namespace, Namespaces
from shapecli.symbolic import ShapeEnv, gt
from shapecli.tensor import FakeTensor

_WIDE_FLOATS = ("bfloat16", "float32", "float64", "complex64", "complex128")
_WRAPPERS = ("python::tensor", "python::as_tensor")


class Likeness:
    """Implements `shapecli.lang.host.Likeness`."""

    def __init__(self, env: ShapeEnv, namespaces: Namespaces) -> None:
        self._env = env
        self._namespaces = namespaces

    def is_inside(self, array: Any, key: Sequence[Bounds | slice]) -> bool:
        if type(array) is not FakeTensor or len(key) > array.ndim:
            return False
        for part, size in zip(key, array.shape):
            if not isinstance(part, slice):
                low, high = int(part[0]), int(part[1])
                if self._env.decide(gt(size, max(high, -low - 1))) is not True:
                    return False
        return True

    def holds(self, array: Any, bounds: Bounds, has_floats: bool) -> bool:
        dtype, (low, high) = array.dtype, bounds
        if dtype.is_floating_point or dtype.is_complex:
            largest = 3e38 if dtype.name in _WIDE_FLOATS else 65504 if dtype.itemsize > 1 else 0
            if not has_floats:
                largest = min(largest, 2**63 - 1)
            return -largest <= low and high <= largest
        least, greatest = dtype.integer_limits
        return bool(not has_floats and least <= low and high <= greatest)

    def overlap(self, array: Any, other: Any) -> bool:
        return type(other) is not FakeTensor or other.storage is array.storage

    def is_passive(self, owner: Any, name: str) -> bool:
        if type(owner) is not FakeTensor or name in ("shape", "ndim", "dtype", "device"):
            return type(owner) in (FakeTensor, Namespace)
        return name not in (owner.attributes or ()) and self.maps_elements(
            self._namespaces.members[TENSOR, name]
        )

    def maps_elements(self, callee: Any) -> bool:
        function = callee.function if type(callee) is Method else callee
        if type(function) is not OpFunction or function.is_property:
            return False
        ops = [binder.op for binder in function.binders if binder.op.form != "out"]
        return bool(ops) and all(
            "pointwise" in op.tags
            and is_builtin(op.entry.meta)
            and not any(parameter.type.written for parameter in op.schema.parameters)
            for op in ops
        )

    def wraps_number(self, callee: Any) -> bool:
        ops = [binder.op for binder in callee.binders] if type(callee) is OpFunction else []
        return bool(ops) and all(op.schema.name in _WRAPPERS and is_builtin(op.entry.meta) for op in ops)

    def forget_elements(self, result: Any, operands: Sequence[Any]) -> bool:
        if type(result) is not FakeTensor or not result.dtype.is_floating_point:
            return False
        if any(type(operand) is FakeTensor and operand.storage is result.storage for operand in operands):
            return False
        result.storage.contents = None
        return True

    def state(self) -> Any:
        return self._env.checkpoint()

    def restore(self, state: Any) -> None:
        self._env.rollback(state)
