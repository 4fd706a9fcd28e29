"""The work of the process that has imported PyTorch: making data, running a call, describing its result."""

from __future__ import annotations

import importlib
import math
import os
import re
import sys
import warnings
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from typing import Any

from shapecli import codes
from shapecli.findings import Failure
from shapecli.optools.examples import MAKE_TENSOR
from shapecli.optools.variants import strides_of
from shapecli.optools.verify.observations import Named, Observation, RealTensor, Refused, Returned, Trial
from shapecli.optools.verify.reach import OutOfReach, attribute
from shapecli.optools.verify.walking import Walker
from shapecli.tensor import DTYPE_NAMES, show_shape

_ABSENT = object()
_MOST_ELEMENTS = 2_000_000
_MOST_VALUES = 64
_CAUSED_BY_DATA = (
    r"(?i)LinAlgError|singular|positive.definite|converge|overlap add|\bnan\b|non-finite|infinity"
    r"|\] is zero|allocated size|to sum to|zero_point` must be"
)
_NOT_INSTALLED = (
    r"not compiled with|not linked with support|no NVIDIA driver|No CUDA GPUs|can't allocate memory"
    r"|from the '(?!CPU')\w+' backend|pin_memory|accelerator|No module named"
)


def prepare(modules: Sequence[str]) -> None:
    warnings.simplefilter("ignore")
    for module in ("torch", *modules):
        folder, name = os.path.split(module[:-3]) if module.endswith(".py") else ("", module)
        if module != "torch":
            sys.path.insert(0, os.path.abspath(folder))
        try:
            importlib.import_module(name)
        except (Exception, SystemExit) as error:
            raise Failure(codes.INVALID_PROGRAM, f"cannot import {module}: {message_of(error)}") from None
    sys.modules["torch"].set_num_threads(1)


def _found(root: Any, path: Sequence[str]) -> Any:
    for part in path:
        root = getattr(root, part, _ABSENT)
    return root


def _of_overload(name: str, member: str) -> Any:
    import torch

    packet, _, overload = name.partition(".")
    return _found(torch.ops, [*packet.split("::"), overload or "default", member])


def declaration(name: str) -> str | None:
    import torch

    if "::" in name:
        schema = _of_overload(name, "_schema")
        return None if schema is _ABSENT else str(schema)
    first, *path = name.split(".")
    root = {"torch": torch, "Tensor": torch.Tensor, "F": torch.nn.functional}[first]
    if first == "Tensor" and not hasattr(root, path[0]):  # jagged tensors have further methods
        root = torch.nested.nested_tensor([torch.zeros(1)], layout=torch.jagged)
    return None if _found(root, path) is _ABSENT else name


def tags(overload: str) -> list[str]:
    found = _of_overload(overload, "tags")
    return [] if found is _ABSENT else [tag.name for tag in found]


def observe(trial: Trial, watcher: Callable[[], Any] = nullcontext) -> Observation:
    """`watcher` makes a context in which the example's own calls run."""
    import torch

    inputs = _Inputs(trial)
    outcome: Returned | Refused
    try:
        with torch.no_grad(), watcher():
            value = _value(trial, inputs.make)
        outcome = Returned(_described(value, inputs.storages))
    except OutOfReach as error:
        outcome = Refused(str(error), "unavailable")
    except Exception as error:
        outcome = _refusal(message_of(error))._replace(builtin_class=_builtin_class(error))
    return Observation(outcome, tuple(inputs.shown), inputs.has_empty)


def evaluate(trial: Trial, prepare: Callable[[int, Any], Any]) -> Any:
    """The call's real value. `prepare` gets each input with its number, and gives what the call takes."""
    inputs = _Inputs(trial)
    return _value(trial, lambda number, shape: prepare(number, inputs.make(number, shape)))


def predefined_names() -> dict[str, Any]:
    import torch

    modules = {"torch": torch, "nn": torch.nn, "F": torch.nn.functional, "aten": torch.ops.aten, "math": math}
    return {**modules, "inf": math.inf, "nan": math.nan}


def _value(trial: Trial, make: Callable[[int, Sequence[int]], Any]) -> Any:
    import torch

    names = predefined_names() | {MAKE_TENSOR: make, **trial.sizes}
    torch.manual_seed(0)
    try:
        return Walker(names, attribute).visit(trial.call.tree)
    finally:
        torch.set_default_dtype(torch.float32)
        torch.set_default_device(None)


def message_of(error: BaseException) -> str:
    first_line = str(error).strip().partition("\n")[0]
    return f"{type(error).__name__}: {first_line[:200]}"


def _builtin_class(error: Exception) -> str:
    return next(cls.__name__ for cls in type(error).__mro__ if cls.__module__ == "builtins")


def _refusal(message: str) -> Refused:
    if re.search(_NOT_INSTALLED, message):
        return Refused(message, "unavailable")
    return Refused(message, "data" if re.search(_CAUSED_BY_DATA, message) else "call")


class _Inputs:
    def __init__(self, trial: Trial) -> None:
        self._trial = trial
        self.storages: list[Any] = []
        self.shown: list[str] = []
        self.has_empty = False

    def make(self, number: int, shape: Sequence[int]) -> Any:
        import torch

        # These calls are not the example's, so no watcher sees them.
        with torch._C.DisableTorchFunction(), torch._C._DisableTorchDispatch():
            return self._make(number, shape)

    def _make(self, number: int, shape: Sequence[int]) -> Any:
        import torch

        variant = self._trial.variant
        dtype = DTYPE_NAMES[variant.dtypes.get(number, self._trial.call.dtypes[number].name)]
        if min(shape, default=0) < 0 or math.prod(shape) > _MOST_ELEMENTS:
            raise OutOfReach(f"a tensor of the shape {show_shape(shape)} cannot be made")
        layout = variant.layouts.get(number)
        strides: Any = strides_of(shape, layout)
        count = 0 if 0 in shape else 1 + sum((size - 1) * step for size, step in zip(shape, strides))
        if layout == "expanded" and dtype.is_integer:
            # A kernel that ignores strides would take stray memory for indices, and differ from run to run.
            count = math.prod(shape)
        tensor = self._data(count, dtype.is_floating_point or dtype.is_complex, dtype.name == "bool")
        tensor = tensor.as_strided(shape, strides)
        if self._trial.fill == "typical" and tensor.is_floating_point() and len(shape) > 1:
            tensor.diagonal(0, -2, -1).fill_(0.9)
        flat = tensor.as_strided([count], [1]).to(getattr(torch, dtype.name))
        self.storages.append(flat.untyped_storage())
        self.shown.append(dtype.short + show_shape(shape) + (f" with strides {strides}" if layout else ""))
        self.has_empty |= count == 0
        return flat.as_strided(shape, strides).detach()  # an input is not a view

    def _data(self, count: int, is_inexact: bool, is_bool: bool) -> Any:
        import torch

        fill = self._trial.fill
        if fill == "ones":
            return torch.ones(count)
        if is_inexact:
            return (torch.rand(count) + 0.1) * (0.01 if fill == "typical" else 0.9)
        if is_bool:
            return torch.arange(count) % 3 != 1 if fill == "typical" else torch.zeros(count)
        return torch.arange(count) * (fill == "counting")


def _described(value: Any, storages: list[Any]) -> Any:
    import torch

    if isinstance(value, list | tuple):
        return [_described(item, storages) for item in value]
    if value is None or isinstance(value, int | float | complex | str):
        return value
    if not isinstance(value, torch.Tensor):
        return Named(str(value).removeprefix("torch."))
    if value.is_nested or value.layout != torch.strided or value.is_meta:
        raise OutOfReach("only dense tensors with data can be compared")
    storage = value.untyped_storage()
    if not any(_is_same_memory(storage, known) for known in storages):
        storages.append(storage)
    return RealTensor(
        str(value.dtype).removeprefix("torch."),
        tuple(value.shape),
        value.stride(),
        value.storage_offset(),
        next(number for number, known in enumerate(storages) if _is_same_memory(storage, known)),
        *_contents(value),
    )


def _is_same_memory(storage: Any, other: Any) -> bool:
    """`from_numpy` wraps a tensor's memory in a second storage."""
    return storage is other or bool(storage.data_ptr() == other.data_ptr() != 0)


def _contents(tensor: Any) -> tuple[list[Any] | None, tuple[int, int] | None]:
    import torch

    if not 0 < tensor.numel() <= _MOST_ELEMENTS or tensor.is_complex():
        return None, None
    values = tensor.reshape(-1).tolist() if tensor.numel() <= _MOST_VALUES else None
    is_index = tensor.dtype in (torch.int32, torch.int64)
    return values, (int(tensor.min()), int(tensor.max())) if is_index else None
