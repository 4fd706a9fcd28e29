"""Ordered and default dicts, and named tuples. The rarer containers load on first use."""

from _interpreter import import_module


def __getattr__(name):
    if name in ("ChainMap", "Counter", "UserDict", "UserList", "deque"):
        return getattr(import_module("collections._rare"), name)
    raise AttributeError(name)


class OrderedDict(dict):
    def move_to_end(self, key, last=True):
        value = dict.pop(self, key)
        others = {} if last else dict(self)
        if not last:
            dict.clear(self)
        dict.update(self, {key: value, **others})

    def popitem(self, last=True):
        if last or not self:
            return dict.popitem(self)
        key = next(iter(self))
        return key, dict.pop(self, key)

    def __init__(self, source=(), /, **named):
        OrderedDict.update(self, source, **named)

    def update(self, source=(), /, **named):
        if type(self) is OrderedDict:
            dict.update(self, source, **named)
        else:
            # A subclass may have its own `__setitem__`.
            for key, value in dict(source, **named).items():
                self[key] = value

    def copy(self):
        return type(self)(self)

    @classmethod
    def fromkeys(cls, keys, value=None):
        return cls(dict.fromkeys(keys, value))

    def __eq__(self, other):
        equal = dict.__eq__(self, other)
        return equal and list(self) == list(other) if isinstance(other, OrderedDict) else equal

    def __or__(self, other):
        return type(self)({**self, **other})

    def __repr__(self):
        return f"{type(self).__name__}({list(self.items()) or ''})"


class defaultdict(dict):
    def __init__(self, default_factory=None, /, *args, **named):
        super().__init__(*args, **named)
        self.default_factory = default_factory

    def __missing__(self, key):
        if self.default_factory is None:
            raise KeyError(key)
        self[key] = value = self.default_factory()
        return value

    def copy(self):
        return type(self)(self.default_factory, self)

    def __repr__(self):
        return f"defaultdict({self.default_factory!r}, {dict(self)})"


class _NamedTuple(tuple):
    def __new__(cls, /, *args, **named):
        fields = cls._fields
        if len(args) > len(fields):
            raise TypeError(f"{cls.__name__}() takes {len(fields)} arguments but got {len(args)}")
        values = list(args)
        for field in fields[len(args) :]:
            if field not in named and field not in cls._field_defaults:
                raise TypeError(f"{cls.__name__}() is missing the required argument '{field}'")
            values.append(named.pop(field) if field in named else cls._field_defaults[field])
        if named:
            raise TypeError(f"{cls.__name__}() got an unexpected or repeated argument '{next(iter(named))}'")
        return tuple.__new__(cls, values)

    @classmethod
    def _make(cls, values):
        return _NamedTuple.__new__(cls, *values)

    def _asdict(self):
        return dict(zip(self._fields, self))

    def _replace(self, /, **changes):
        if not changes.keys() <= set(self._fields):
            raise ValueError(f"{type(self).__name__} has no such fields: {list(changes)}")
        return self._make((self._asdict() | changes).values())

    def __repr__(self):
        shown = ", ".join([f"{field}={value!r}" for field, value in zip(self._fields, self)])
        return f"{type(self).__name__}({shown})"


def _field(position):
    return property(lambda self: tuple.__getitem__(self, position))


def namedtuple(typename, field_names, *, rename=False, defaults=None, module=None):
    fields = tuple(field_names.replace(",", " ").split() if isinstance(field_names, str) else field_names)
    if len(set(fields)) < len(fields):
        raise ValueError(f"a field of {typename} is repeated")

    # A function of its own, since programs set `__new__.__defaults__`.
    def __new__(cls, /, *args, **named):
        later = zip(reversed(fields[len(args) :]), reversed(vars(__new__).get("__defaults__", ())))
        return _NamedTuple.__new__(cls, *args, **(dict(later) | named))

    namespace = {field: _field(position) for position, field in enumerate(fields)}
    defaults = tuple(defaults or ())
    namespace["_fields"] = namespace["__match_args__"] = fields
    namespace["_field_defaults"] = dict(zip(fields[len(fields) - len(defaults) :], defaults))
    namespace["__new__"] = __new__
    return type(typename, (_NamedTuple,), namespace)
