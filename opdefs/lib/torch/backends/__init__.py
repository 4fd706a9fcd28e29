"""Settings of the kernels, most of which have no bearing on shapes."""

from _interpreter import in_dependency

import torch
from torch._switch import Switch, never, nothing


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


class _Attention:
    """The fused kernels of `nn` differ from the plain layers in strides, and under autocast in dtypes."""

    _is_enabled = True

    def get_fastpath_enabled(self):
        return self._is_enabled

    def set_fastpath_enabled(self, value):
        self._is_enabled = value


mha = _Attention()
# These differ between processors. Packages use them to choose among kernels that give the same result.
_FOR_PACKAGES = {
    "mkldnn": _Backend("mkldnn", is_available=lambda: True, enabled=True),
    "cpu": _Backend("cpu", get_cpu_capability=lambda: "AVX2"),
}


def __getattr__(name):
    if name in _FOR_PACKAGES and in_dependency():
        return _FOR_PACKAGES[name]
    return torch._unmodelled.member(__name__, name)
