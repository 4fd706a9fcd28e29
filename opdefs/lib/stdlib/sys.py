"""The constants of a 64-bit Python 3.11 or later, and `sys.modules` for reading."""

from collections import namedtuple
from types import SimpleNamespace

from _interpreter import import_module, opaque

maxsize = 2**63 - 1
float_info = SimpleNamespace(max=1.7976931348623157e308, min=2.2250738585072014e-308, epsilon=2.0**-52)
version_info = namedtuple("version_info", "major minor micro")(3, 11, 0)


class _Modules:
    def __getitem__(self, name):
        return import_module(name)

    def get(self, name, default=None):
        return import_module(name)

    def __contains__(self, name):
        return opaque("sys.modules")

    def __setitem__(self, name, module):
        return None

    def __getattr__(self, name):
        return opaque(f"sys.modules.{name}")


modules = _Modules()
