"""The same forms as `typing`."""

from _interpreter import import_module

_typing = import_module("typing")
__all__ = _typing.__all__


def __getattr__(name):
    return getattr(_typing, name)
