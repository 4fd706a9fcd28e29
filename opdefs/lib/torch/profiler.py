"""Profiling has no bearing on shapes."""

from torch._switch import Switch

record_function = profile = Switch
