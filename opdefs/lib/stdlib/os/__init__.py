"""Paths, folders, and the variables that the program sets itself. All else is opaque.

To installed packages no other variable is set, so that they behave as they do by default.
"""

import os

from _interpreter import import_module, in_dependency, opaque

sep, curdir, pardir = "/", ".", ".."
_INHERITED = opaque("os.environ", "{}")


class _Environment:
    def __init__(self):
        self._set = {}

    def __setitem__(self, name, value):
        self._set[name] = value

    def __delitem__(self, name):
        self._set.pop(name, None)

    def __contains__(self, name):
        return name in self._set or (False if in_dependency() else _INHERITED)

    def get(self, name, default=None):
        return self._set.get(name, default if in_dependency() else _INHERITED)

    def pop(self, name, default=None):
        return self._set.pop(name, default if in_dependency() else _INHERITED)

    def update(self, *args, **kwargs):
        self._set.update(*args, **kwargs)

    def keys(self):
        return self._set.keys() if in_dependency() else _INHERITED

    def __iter__(self):
        return iter(self.keys())

    def __getattr__(self, name):
        return getattr(self._set, name) if in_dependency() else _INHERITED

    def __getitem__(self, name):
        return self._set[name] if in_dependency() else self.get(name)

    def setdefault(self, name, default):
        return self._set.setdefault(name, default) if in_dependency() else self.get(name)


_environment = _Environment()


def getenv(key, default=None):
    return os.environ.get(key, default)


def __getattr__(name):
    if name == "name" and in_dependency():
        return "posix"
    if name in ("fspath", "listdir", "PathLike") and import_module("_files").reads_files():
        return getattr(import_module("os._disk"), name)
    # Not a plain variable, so that a stub can replace it.
    if name != "environ":
        raise AttributeError(name)
    return _environment
