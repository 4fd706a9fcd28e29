"""A machine without one."""

from torch._switch import never, nothing, unmodelled

is_available = never
current_accelerator = synchronize = empty_cache = nothing
__getattr__ = unmodelled(__name__)


def device_count():
    return 0
