"""Which attributes of real objects an example may read: those that shapecli has a model of, and no others."""

from __future__ import annotations

import math
import sys
from functools import cache
from typing import Any

from shapecli.ops.definitions.builtin import builtin_layer
from shapecli.ops.host.namespaces import NAMESPACES, SHORT_PATHS
from shapecli.ops.host.tensor_attributes import TENSOR_METHODS, TENSOR_PROPERTIES
from shapecli.optools.verify.groups import start_group

_UNDER_OPS = {"_Ops": "_OpNamespace", "_OpNamespace": "OpOverloadPacket", "OpOverloadPacket": "OpOverload"}


class OutOfReach(Exception):
    """The call cannot be tried on this PyTorch."""


@cache
def _namespace_paths() -> dict[int, str]:
    paths = {}
    for path in NAMESPACES:
        found = sys.modules["torch"] if path.startswith("torch") else None
        for part in path.split(".")[1:]:
            found = getattr(found, part, None)
        if found is not None:
            paths[id(found)] = path
    return paths


def _has_rule(name: str) -> bool:
    return name in builtin_layer().names()


def attribute(value: Any, name: str) -> Any:
    import torch

    if wanted := _UNDER_OPS.get(type(value).__name__):
        if name.startswith("_c10d_functional"):
            start_group()
        found = getattr(value, name, None)
        if type(found).__name__ != wanted:
            raise OutOfReach(f"PyTorch has no op `{name}` there")
        return found
    if isinstance(value, torch.Tensor):
        if name == "is_alias_of":
            return lambda other: value.untyped_storage() is other.untyped_storage()
        is_allowed = name in ("shape", *TENSOR_PROPERTIES, *TENSOR_METHODS) or _has_rule(f"Tensor.{name}")
    elif path := _namespace_paths().get(id(value)):
        constants = torch.dtype | torch.layout | torch.memory_format | float | None
        is_allowed = (
            f"{path}.{name}" in NAMESPACES
            or _has_rule(f"{SHORT_PATHS.get(path, path)}.{name}")
            or isinstance(getattr(value, name, value), constants)
        )
    else:
        plain_kinds = tuple | torch.dtype | torch.device | torch.finfo | torch.iinfo
        is_allowed = (value is math or isinstance(value, plain_kinds)) and not name.startswith("_")
    if not is_allowed:
        raise OutOfReach(f"`{name}` is not an op, so it is not run")
    return getattr(value, name)
