"""The spelling of POSIX paths, and the variables that the program sets itself. All else is opaque."""

import os

from _interpreter import opaque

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
        return name in self._set or _INHERITED

    def get(self, name, default=None):
        return self._set.get(name, _INHERITED)

    def pop(self, name, default=None):
        return self._set.pop(name, _INHERITED)

    def update(self, *args, **kwargs):
        self._set.update(*args, **kwargs)

    def __getattr__(self, name):
        return _INHERITED

    __getitem__ = setdefault = get


_environment = _Environment()


def getenv(key, default=None):
    return os.environ.get(key, default)


def __getattr__(name):
    # Not a plain variable, so that a stub can replace it.
    if name != "environ":
        raise AttributeError(name)
    return _environment
