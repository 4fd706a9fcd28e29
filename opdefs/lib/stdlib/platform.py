"""To installed packages, the machine runs Linux. To the project's own code, it may be any."""

from _interpreter import in_dependency

_ANSWERS = {"system": "Linux", "machine": "x86_64", "processor": "x86_64", "python_implementation": "CPython"}
_ANSWERS |= {"python_version": "3.11.0", "python_version_tuple": ("3", "11", "0")}


def __getattr__(name):
    if name not in _ANSWERS or not in_dependency():
        raise AttributeError(name)
    return lambda: _ANSWERS[name]
