"""`globals()` and `vars()` of an installed module, whose variables are computed when they are asked for."""

from collections.abc import MutableMapping


class Variables(MutableMapping):
    def __init__(self, module):
        self._module = module

    def __getitem__(self, name):
        if name not in self:
            raise KeyError(name)
        return getattr(self._module, name)

    def __contains__(self, name):
        return name in dir(self._module) and hasattr(self._module, name)

    def __setitem__(self, name, value):
        setattr(self._module, name, value)

    def __delitem__(self, name):
        delattr(self._module, name)

    def __iter__(self):
        return iter([name for name in dir(self._module) if hasattr(self._module, name)])

    def __len__(self):
        return len(list(self))

    def copy(self):
        return dict(self.items())
