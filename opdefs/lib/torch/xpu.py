"""A machine without such a device."""

from torch._switch import never, unmodelled

is_available = is_current_stream_capturing = never
__getattr__ = unmodelled(__name__)
