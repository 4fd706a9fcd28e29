"""A machine without a GPU, as eager PyTorch on the CPU reports it. Tensors can still be placed on `cuda`."""

import torch
from torch._switch import Switch, breaking, never, nothing

is_available = is_initialized = is_bf16_supported = is_current_stream_capturing = never
manual_seed = manual_seed_all = breaking("manual_seed")
synchronize = empty_cache = set_device = nothing
device = stream = Switch
_initialized = False


def device_count():
    return 0


class _TensorType:
    """Such as `torch.cuda.FloatTensor`."""

    def __init__(self, on_cpu):
        self._on_cpu = on_cpu

    def __call__(self, *args, **kwargs):
        return self._on_cpu(*args, **kwargs).cuda()

    def __instancecheck__(self, value):
        return isinstance(value, torch.Tensor) and value.is_cuda and value.dtype == self._on_cpu().dtype


def __getattr__(name):
    if name.endswith("Tensor") and hasattr(torch, name):
        return globals().setdefault(name, _TensorType(getattr(torch, name)))
    return torch._unmodelled.member(__name__, name)
