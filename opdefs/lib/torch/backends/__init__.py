"""Settings of the kernels, which have no bearing on shapes."""

import torch
from torch._switch import Switch, never, nothing, unmodelled


class _Backend:
    """What is not set here is opaque."""

    enable_flash_sdp = enable_math_sdp = enable_mem_efficient_sdp = enable_cudnn_sdp = nothing
    flags = sdp_kernel = Switch

    def __init__(self, name, **settings):
        self.__dict__.update(settings, name=f"{__name__}.{name}")

    def __getattr__(self, name):
        return torch._unmodelled.member(self.name, name)


cuda = _Backend("cuda", is_built=never, matmul=_Backend("cuda.matmul", allow_tf32=False))
cudnn = _Backend("cudnn", is_available=never, is_acceptable=never, version=nothing, enabled=True)
cudnn.benchmark = cudnn.deterministic = False
mps = _Backend("mps", is_available=never, is_built=never)
__getattr__ = unmodelled(__name__)
