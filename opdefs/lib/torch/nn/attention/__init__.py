"""The choice of an attention kernel has no bearing on shapes."""

from torch._switch import Switch, unmodelled

sdpa_kernel = Switch


class SDPBackend:
    MATH, FLASH_ATTENTION, EFFICIENT_ATTENTION, CUDNN_ATTENTION, OVERRIDEABLE = range(5)


__getattr__ = unmodelled(__name__)
