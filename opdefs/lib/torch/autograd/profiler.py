"""Profiling has no bearing on shapes."""

from torch._switch import Profiler, Switch, unmodelled

record_function, emit_nvtx, profile = Switch, Switch, Profiler
__getattr__ = unmodelled(__name__)
