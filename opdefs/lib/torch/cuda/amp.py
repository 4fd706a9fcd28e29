"""The older spelling of `torch.amp` for CUDA."""

import torch
from torch import amp
from torch.amp import GradScaler, custom_bwd, custom_fwd

__all__ = ["GradScaler", "autocast", "custom_bwd", "custom_fwd"]


class autocast(amp.autocast):
    def __init__(self, enabled=True, dtype=None, cache_enabled=True):
        super().__init__("cuda", dtype, enabled)


def __getattr__(name):
    return (
        torch.cuda.amp
        if name in ("autocast_mode", "grad_scaler")
        else torch._unmodelled.member("torch.amp", name)
    )
