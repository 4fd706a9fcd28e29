"""The choice of an attention kernel has no bearing on shapes."""

from _interpreter import unchecked

from torch._switch import Switch, unmodelled


class SDPBackend:
    MATH, FLASH_ATTENTION, EFFICIENT_ATTENTION, CUDNN_ATTENTION, OVERRIDEABLE = range(5)


def sdpa_kernel(backends, set_priority=False):
    if SDPBackend.MATH not in (backends if isinstance(backends, (list, tuple)) else [backends]):
        unchecked("assumed-gpu", "without the math kernel, a fused one is taken to accept this attention")
    return Switch()


__getattr__ = unmodelled(__name__)
