"""The abstract containers: what `isinstance` says of them, and the methods that they lend."""

from abc import ABCMeta

from _interpreter import is_foreign

_NOTHING = object()


class _ByMethods(ABCMeta):
    """A class that lists `_methods` itself counts anything that has them."""

    def __instancecheck__(cls, value):
        methods = vars(cls).get("_methods")
        if methods is None:
            return super().__instancecheck__(value)
        if is_foreign(value):
            return all(hasattr(value, name) for name in methods)
        return cls.__subclasscheck__(type(value))

    def __subclasscheck__(cls, other):
        methods = vars(cls).get("_methods")
        if methods is None:
            return super().__subclasscheck__(other)
        if is_foreign(other):
            return False
        return all(getattr(other, name, None) is not None for name in methods)


class _Callability(_ByMethods):
    def __instancecheck__(cls, value):
        return callable(value) if cls is Callable else super().__instancecheck__(value)


class Callable(metaclass=_Callability):
    pass


class Hashable(metaclass=_ByMethods):
    _methods = ("__hash__",)


class Sized(metaclass=_ByMethods):
    _methods = ("__len__",)


class Container(metaclass=_ByMethods):
    _methods = ("__contains__",)


class Iterable(metaclass=_ByMethods):
    _methods = ("__iter__",)


class Iterator(Iterable):
    _methods = ("__iter__", "__next__")

    def __iter__(self):
        return self


class Generator(Iterator):
    _methods = ("__next__", "send")


class Reversible(Iterable):
    _methods = ("__reversed__", "__iter__")


class Collection(Sized, Iterable, Container):
    _methods = ("__len__", "__iter__", "__contains__")


class Set(Collection):
    pass


class MutableSet(Set):
    pass


class Sequence(Reversible, Collection):
    def __iter__(self):
        return (self[position] for position in range(len(self)))

    def __reversed__(self):
        return reversed(list(self))

    def __contains__(self, value):
        return value in list(self)

    def index(self, value, *bounds):
        return list(self).index(value, *bounds)

    def count(self, value):
        return list(self).count(value)


class MutableSequence(Sequence):
    def append(self, value):
        self.insert(len(self), value)

    def extend(self, values):
        for value in list(values):
            self.append(value)

    def pop(self, position=-1):
        value = self[position]
        del self[position]
        return value

    def remove(self, value):
        del self[self.index(value)]

    def clear(self):
        while len(self):
            self.pop()

    def reverse(self):
        for position, value in enumerate(list(self)[::-1]):
            self[position] = value

    def __iadd__(self, values):
        self.extend(values)
        return self


class Mapping(Collection):
    def get(self, key, default=None):
        try:
            return self[key]
        except KeyError:
            return default

    def __contains__(self, key):
        return self.get(key, _NOTHING) is not _NOTHING

    def keys(self):
        return dict.fromkeys(self).keys()

    def items(self):
        return {key: self[key] for key in self}.items()

    def values(self):
        return {key: self[key] for key in self}.values()

    def __eq__(self, other):
        return dict(self.items()) == dict(other.items()) if isinstance(other, Mapping) else NotImplemented


class MutableMapping(Mapping):
    def pop(self, key, default=_NOTHING):
        if key not in self and default is not _NOTHING:
            return default
        value = self[key]
        del self[key]
        return value

    def popitem(self):
        for key in self:
            return key, self.pop(key)
        raise KeyError("the mapping is empty")

    def clear(self):
        for key in list(self):
            del self[key]

    def update(self, source=(), /, **named):
        for key, value in dict(source, **named).items():
            self[key] = value

    def setdefault(self, key, default=None):
        if key not in self:
            self[key] = default
        return self[key]


KeysView = type({}.keys())
ValuesView = type({}.values())
ItemsView = type({}.items())

Sequence._abc_registered = (tuple, list, str, bytes, range)
MutableSequence._abc_registered = (list,)
Mapping._abc_registered = MutableMapping._abc_registered = (dict,)
Set._abc_registered = (set, frozenset, KeysView)
MutableSet._abc_registered = (set,)
