"""Only `Namespace`, for writing arguments out by hand. A parser's results are opaque."""

from types import SimpleNamespace


class Namespace(SimpleNamespace):
    def __contains__(self, name):
        return name in vars(self)
