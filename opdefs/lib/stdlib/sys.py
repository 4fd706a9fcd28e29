"""The constants of a 64-bit Python 3.11 or later, `sys.modules` for reading, and `sys.path` for adding to."""

from builtins import exit as exit
from collections import namedtuple
from types import SimpleNamespace

from _interpreter import import_module, in_dependency, is_loaded, opaque, search_also

maxsize = 2**63 - 1
float_info = SimpleNamespace(max=1.7976931348623157e308, min=2.2250738585072014e-308, epsilon=2.0**-52)
version_info = namedtuple("version_info", "major minor micro")(3, 11, 0)


class _Modules:
    def __getitem__(self, name):
        return import_module(name)

    def get(self, name, default=None):
        return default if in_dependency() and name not in self else import_module(name)

    def __contains__(self, name):
        return is_loaded(name) or (name == "torch" if in_dependency() else opaque("sys.modules"))

    def __setitem__(self, name, module):
        # A lazy package puts an object in its own place, which then finds its members.
        if is_loaded(name) is True and import_module(name) is not module:
            import_module(name).__getattr__ = lambda member: getattr(module, member)

    def __delitem__(self, name):
        self.pop(name)

    def keys(self):
        return opaque("sys.modules")

    __iter__ = keys

    def __getattr__(self, name):
        return opaque(f"sys.modules.{name}")


class _Path:
    def insert(self, position, folder):
        if isinstance(folder, str):
            search_also(folder, position == 0)

    def append(self, folder):
        self.insert(None, folder)

    def extend(self, folders):
        for folder in folders:
            self.append(folder)

    def __iadd__(self, folders):
        self.extend(folders)
        return self

    def __contains__(self, folder):
        return False  # code asks before it adds, and adding twice is harmless

    def _unknown(self, *args):
        return opaque("sys.path")

    __getitem__ = __add__ = __radd__ = __getattr__ = __iter__ = __len__ = _unknown


class _Output:
    def write(self, text):
        return len(text)

    def flush(self):
        return None

    def __getattr__(self, name):
        return opaque(f"sys.stdout.{name}")


def _getframe(depth=0):
    return import_module("_frames").current(depth)


def __getattr__(name):
    if name != "platform" or not in_dependency():
        raise AttributeError(name)
    return "linux"


stdout = stderr = _Output()
modules, path = _Modules(), _Path()
