"""The private questions that model code puts to PyTorch."""

from types import SimpleNamespace

import torch
from torch._switch import Switch, never, nothing, unmodelled

_log_api_usage_once = _get_tracing_state = nothing
_is_tracing = _are_functorch_transforms_active = never
DisableTorchFunction = DisableTorchFunctionSubclass = Switch
__getattr__ = unmodelled(__name__)


def _parse_to(*args, device=None, dtype=None, non_blocking=False, memory_format=None):
    """The arguments of `Module.to`, sorted out."""
    for given in args:
        if isinstance(given, torch.Tensor):
            device, dtype = given.device, given.dtype
        elif isinstance(given, torch.dtype):
            dtype = given
        elif isinstance(given, bool):
            non_blocking = given
        elif given is not None:
            device = given
    return None if device is None else torch.device(device), dtype, non_blocking, memory_format


class _Layers(SimpleNamespace):
    def __getattr__(self, name):
        return torch._unmodelled.member("torch._C._nn", name)


_nn = _Layers(_parse_to=_parse_to)
