"""The same as `importlib.metadata`."""

from _interpreter import import_module


def __getattr__(name):
    return getattr(import_module("importlib.metadata"), name)
