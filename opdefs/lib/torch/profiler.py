"""Profiling has no bearing on shapes."""

from torch._switch import Profiler, Switch, unmodelled

record_function, profile = Switch, Profiler
__getattr__ = unmodelled(__name__)
