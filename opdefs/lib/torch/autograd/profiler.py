"""Profiling has no bearing on shapes."""

from torch._switch import Switch, unmodelled

record_function = profile = emit_nvtx = Switch
__getattr__ = unmodelled(__name__)
