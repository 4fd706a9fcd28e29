"""The CPU as a device."""

from torch._switch import nothing, unmodelled

synchronize = nothing
__getattr__ = unmodelled(__name__)
