"""Profiling has no bearing on shapes."""

from torch._switch import Switch, unmodelled

record_function = profile = Switch
__getattr__ = unmodelled(__name__)
