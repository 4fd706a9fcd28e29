"""The older spelling of `torch.amp` for CUDA."""

import torch
from torch import amp
from torch.amp import custom_bwd, custom_fwd

__all__ = ["GradScaler", "autocast", "custom_bwd", "custom_fwd"]


class autocast(amp.autocast):
    def __init__(self, enabled=True, dtype=None, cache_enabled=True):
        super().__init__("cuda", dtype, enabled, cache_enabled)


class GradScaler(amp.GradScaler):
    def __init__(self, *args, **kwargs):
        super().__init__("cuda", *args, **kwargs)


def __getattr__(name):
    return (
        torch.cuda.amp
        if name in ("autocast_mode", "grad_scaler")
        else torch._unmodelled.member("torch.amp", name)
    )
