"""A machine without a GPU, as eager PyTorch on the CPU reports it. Tensors can still be placed on `cuda`."""

from _interpreter import opaque

import torch
from torch._switch import Switch, never, nothing

is_available = is_initialized = is_bf16_supported = is_current_stream_capturing = never
manual_seed = manual_seed_all = synchronize = empty_cache = set_device = nothing
device = stream = Switch


def device_count():
    return 0


def __getattr__(name):
    if name.endswith("Tensor") and hasattr(torch, name):
        return lambda *args, **kwargs: getattr(torch, name)(*args, **kwargs).cuda()
    return opaque(f"torch.cuda.{name}")
