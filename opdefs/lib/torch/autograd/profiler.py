"""Profiling has no bearing on shapes."""

from torch._switch import Switch

record_function = profile = emit_nvtx = Switch
