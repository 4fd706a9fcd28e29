"""Enumerations and flags."""

from _interpreter import FunctionType, blank_copy, payload_type


class auto:
    pass


def _is_member(name, value):
    reserved = name.startswith("__") or (name.startswith("_") and name.endswith("_"))
    return not reserved and not isinstance(value, FunctionType) and not hasattr(type(value), "__get__")


class EnumMeta(type):
    def __new__(meta, name, bases, namespace, **options):
        given = {key: value for key, value in namespace.items() if _is_member(key, value)}
        rest = {key: value for key, value in namespace.items() if key not in given}
        cls = super().__new__(meta, name, bases, rest, **options)
        cls._member_map_, cls._members_ = {}, []
        for key, value in given.items():
            if isinstance(value, auto):
                earlier = [member._value_ for member in cls._members_]
                value = cls._generate_next_value_(key, 1, len(earlier), earlier)
            member = _new_member(cls, key, value)
            same = [other for other in cls._members_ if other._value_ == member._value_]
            if not same:
                cls._members_.append(member)
            cls._member_map_[key] = same[0] if same else member
            if key not in ("name", "value"):
                setattr(cls, key, cls._member_map_[key])
        return cls

    def __call__(cls, value, names=None, *, start=1, **options):
        if names is not None:
            return _from_names(cls, value, names, start)
        if isinstance(value, cls):
            return value
        for member in cls._members_:
            if member._value_ == value:
                return member
        member = cls._missing_(value)
        if member is None:
            raise ValueError(f"{value!r} is not a valid {cls.__qualname__}")
        return member

    @property
    def __members__(cls):
        return dict(cls._member_map_)

    @property
    def _value2member_map_(cls):
        return {member._value_: member for member in cls._members_}

    def __getitem__(cls, name):
        return cls._member_map_[name]

    def __iter__(cls):
        return iter(cls._members_)

    def __reversed__(cls):
        return reversed(cls._members_)

    def __len__(cls):
        return len(cls._members_)

    def __bool__(cls):
        return True

    def __contains__(cls, value):
        return isinstance(value, cls) or any(member._value_ == value for member in cls._members_)

    def __repr__(cls):
        return f"<enum '{cls.__name__}'>"


EnumType = EnumMeta


def _new_member(cls, name, value):
    args = value if type(value) is tuple else (value,)
    kind = payload_type(cls)
    if isinstance(cls.__new__, FunctionType):
        member = cls.__new__(cls, *args)
    elif kind is None:
        member = object.__new__(cls)
    else:
        value = kind(value) if kind is tuple else kind(*args)
        member = kind.__new__(cls, value)
    vars(member).setdefault("_value_", value)
    member._name_ = name
    if isinstance(cls.__init__, FunctionType):
        member.__init__(*args)
    return member


def _from_names(base, title, names, start):
    names = names.replace(",", " ").split() if isinstance(names, str) else names
    if not isinstance(names, dict) and all(isinstance(name, str) for name in names):
        names = [(name, auto() if start == 1 else start + count) for count, name in enumerate(names)]
    return type(base)(title, (base,), dict(names))


class Enum(metaclass=EnumMeta):
    @staticmethod
    def _generate_next_value_(name, start, count, last_values):
        return max(last_values) + 1 if last_values else start

    @classmethod
    def _missing_(cls, value):
        return None

    @property
    def name(self):
        return self._name_

    @property
    def value(self):
        return self._value_

    def __repr__(self):
        return f"<{type(self).__name__}.{self._name_}: {self._value_!r}>"

    def __str__(self):
        return f"{type(self).__name__}.{self._name_}"

    def __init_subclass__(cls, **options):
        super().__init_subclass__(**options)
        # A mixed-in `str` or `int` comes first in the order, but the enum's text wins.
        for name in ("__repr__", "__str__"):
            if not isinstance(getattr(cls, name), FunctionType):
                setattr(cls, name, getattr(Enum, name))

    def __format__(self, spec):
        return format(str(self), spec)

    def __copy__(self):
        return self

    def __deepcopy__(self, memo):
        return self


class IntEnum(int, Enum):
    def __str__(self):
        return str(self._value_)

    def __format__(self, spec):
        return format(self._value_, spec)


class StrEnum(str, Enum):  # noqa: UP042
    @staticmethod
    def _generate_next_value_(name, start, count, last_values):
        return name.lower()

    def __str__(self):
        return self._value_


class Flag(Enum):
    @staticmethod
    def _generate_next_value_(name, start, count, last_values):
        return 1 << max(last_values).bit_length() if last_values else start

    @classmethod
    def _missing_(cls, value):
        if "_unions_" not in vars(cls):
            cls._unions_ = {}
        if value not in cls._unions_:
            union = cls._unions_[value] = blank_copy(cls._members_[0], value)
            union._value_ = value
            union._name_ = "|".join([member._name_ for member in union]) or None
        return cls._unions_[value]

    def __iter__(self):
        return (m for m in type(self) if m._value_.bit_count() == 1 and m._value_ & self._value_)

    def __contains__(self, other):
        return other._value_ & self._value_ == other._value_

    def __bool__(self):
        return self._value_ != 0

    def __or__(self, other):
        return type(self)(self._value_ | getattr(other, "_value_", other))

    def __and__(self, other):
        return type(self)(self._value_ & getattr(other, "_value_", other))

    def __xor__(self, other):
        return type(self)(self._value_ ^ getattr(other, "_value_", other))

    def __invert__(self):
        return type(self)(sum({m._value_ for m in type(self) if m._value_.bit_count() == 1}) & ~self._value_)


class IntFlag(int, Flag):
    __or__, __and__, __xor__, __invert__ = Flag.__or__, Flag.__and__, Flag.__xor__, Flag.__invert__
    __str__, __format__ = IntEnum.__str__, IntEnum.__format__


def unique(cls):
    if len(cls._member_map_) > len(cls._members_):
        raise ValueError(f"{cls.__name__} has two names for one value")
    return cls
