"""Modules that hold other modules or parameters."""

from _interpreter import index, is_opaque

from torch import Tensor
from torch.nn.modules.module import Module
from torch.nn.parameter import Parameter


class _Listed(Module):
    """Members are numbered from 0, unless they were added under names."""

    def _items(self):
        return list(self._modules.values())

    def _refill(self, modules):
        self._modules.clear()
        return self.extend(modules)

    def _key(self, position):
        position, count = index(position), len(self._modules)
        if not -count <= position < count:
            raise IndexError(f"index {position} is out of range for {count} modules")
        return self._numbered_key(position % count)

    def _numbered_key(self, position):
        return str(position)

    def __len__(self):
        return len(self._modules)

    def __iter__(self):
        return iter(self._items())

    def __getitem__(self, idx):
        return self._slice(idx) if isinstance(idx, slice) else self._modules[self._key(idx)]

    def __setitem__(self, idx, module):
        setattr(self, self._key(idx), module)

    def __delitem__(self, idx):
        modules = self._items()
        del modules[idx]
        self._refill(modules)

    def __iadd__(self, modules):
        return self.extend(modules)

    def append(self, module):
        self.add_module(str(len(self._modules)), module)
        return self

    def extend(self, modules):
        for module in list(modules):
            self.append(module)
        return self

    def insert(self, index, module):
        modules = self._items()
        modules.insert(index, module)
        return self._refill(modules)

    def pop(self, key):
        module = self[key]
        del self[key]
        return module


class Sequential(_Listed):
    def __init__(self, *args):
        super().__init__()
        named = len(args) == 1 and isinstance(args[0], dict) and type(args[0]) is not dict
        for name, module in args[0].items() if named else enumerate(args):
            self.add_module(str(name), module)

    def __setattr__(self, name, value):
        if is_opaque(value) and name not in self.__dict__:
            self._modules[name] = value  # what else it might be, it has no use here
        else:
            super().__setattr__(name, value)

    def _numbered_key(self, position):
        return list(self._modules)[position]

    def _slice(self, part):
        from collections import OrderedDict

        return self.__class__(OrderedDict(list(self._modules.items())[part]))

    def extend(self, sequential):
        return super().extend(sequential)

    def __add__(self, other):
        return Sequential(*self, *other)

    def __mul__(self, other):
        return Sequential(*self._items() * other)

    __rmul__ = __mul__

    def forward(self, input):
        for module in self:
            input = module(input)
        return input


class ModuleList(_Listed):
    def __init__(self, modules=None):
        super().__init__()
        if modules is not None:
            self.extend(modules)

    def _slice(self, part):
        return self.__class__(self._items()[part])

    def __add__(self, other):
        return ModuleList([*self, *other])


class _Keyed(Module):
    def __len__(self):
        return len(self.keys())

    def __iter__(self):
        return iter(self.keys())

    def __contains__(self, key):
        return key in self.keys()

    def values(self):
        return [self[key] for key in self.keys()]

    def items(self):
        return [(key, self[key]) for key in self.keys()]

    def update(self, modules):
        for key, value in modules.items() if hasattr(modules, "items") else modules:
            self[key] = value

    def pop(self, key):
        value = self[key]
        del self[key]
        return value

    def clear(self):
        for key in list(self.keys()):
            del self[key]


class ModuleDict(_Keyed):
    def __init__(self, modules=None):
        super().__init__()
        if modules is not None:
            self.update(modules)

    def keys(self):
        return self._modules.keys()

    def __getitem__(self, key):
        return self._modules[key]

    def __setitem__(self, key, module):
        self.add_module(key, module)

    def __delitem__(self, key):
        del self._modules[key]


def _as_parameter(value):
    return Parameter(value) if isinstance(value, Tensor) and not isinstance(value, Parameter) else value


class ParameterDict(_Keyed):
    def __init__(self, parameters=None):
        super().__init__()
        self._keys = {}
        if parameters is not None:
            self.update(parameters)

    def keys(self):
        return self._keys.keys()

    def update(self, parameters):
        is_plain = type(parameters) is dict
        super().update([(key, parameters[key]) for key in sorted(parameters)] if is_plain else parameters)

    def copy(self):
        return ParameterDict(self.items())

    def fromkeys(self, keys, default=None):
        return ParameterDict([(key, default) for key in keys])

    def popitem(self):
        key, _ = dict(self._keys).popitem()
        return key, self.pop(key)

    def setdefault(self, key, default=None):
        if key not in self._keys:
            self[key] = default
        return self[key]

    def __or__(self, other):
        return self.copy().__ior__(other)

    def __ior__(self, other):
        self.update(other)
        return self

    def __reversed__(self):
        return reversed(list(self._keys))

    def get(self, key, default=None):
        return self[key] if key in self._keys else default

    def __getitem__(self, key):
        return getattr(self, key)

    def __setitem__(self, key, value):
        self._keys[key] = None
        setattr(self, key, _as_parameter(value))

    def __delitem__(self, key):
        del self._keys[key]
        delattr(self, key)


class ParameterList(Module):
    def __init__(self, values=None):
        super().__init__()
        self._size = 0
        if values is not None:
            self.extend(values)

    def __len__(self):
        return self._size

    def __iter__(self):
        return iter([self[position] for position in range(self._size)])

    def __getitem__(self, idx):
        if isinstance(idx, slice):
            return ParameterList(list(self)[idx])
        return getattr(self, str(range(self._size)[idx]))

    def __setitem__(self, idx, value):
        setattr(self, str(range(self._size)[idx]), _as_parameter(value))

    def append(self, value):
        self._size += 1
        self[-1] = value
        return self

    def extend(self, values):
        for value in values:
            self.append(value)
        return self

    __iadd__ = extend
