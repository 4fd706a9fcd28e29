"""`__dict__` and `dir` of PyTorch's modules. Their names can be looked up, but not listed."""

from _interpreter import unsupported


class Members:
    def __init__(self, module):
        self._module = module

    def __contains__(self, name):
        return hasattr(self._module, name)

    def __getitem__(self, name):
        return getattr(self._module, name)

    def get(self, name, default=None):
        return getattr(self._module, name, default)

    def __iter__(self):
        unsupported(f"listing the names of `{self._module.__name__}`")

    keys = values = items = __len__ = __iter__
