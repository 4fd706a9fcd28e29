"""`Namespace`, for writing arguments out by hand. A parser is Python's own, with an empty command line."""

from types import SimpleNamespace

from _interpreter import import_module


class Namespace(SimpleNamespace):
    def __contains__(self, name):
        return name in vars(self)


def __getattr__(name):
    if name.startswith("__") or not import_module("_files").reads_files():
        raise AttributeError(name)
    return getattr(import_module("_parsers").real, name)
