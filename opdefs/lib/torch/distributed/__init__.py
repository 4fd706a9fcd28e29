"""A single process, with no process group."""

from torch._switch import never, unmodelled

is_initialized = never


def is_available():
    return True


__getattr__ = unmodelled(__name__)
