"""A single process, with no process group."""

from _interpreter import opaque

from torch._switch import never

is_initialized = never


def is_available():
    return True


def __getattr__(name):
    return opaque(f"torch.distributed.{name}")
