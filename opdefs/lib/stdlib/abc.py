"""Abstract base classes."""

from _interpreter import has_unknown_base


def abstractmethod(function):
    function.__isabstractmethod__ = True
    return function


def abstractproperty(function):
    return property(abstractmethod(function))


def abstractclassmethod(function):
    return classmethod(abstractmethod(function))


def abstractstaticmethod(function):
    return staticmethod(abstractmethod(function))


def _is_abstract(member):
    if isinstance(member, _FUNCTION):
        return getattr(member, "__isabstractmethod__", False)
    if isinstance(member, property):
        return _is_abstract(member.fget)
    return isinstance(member, (classmethod, staticmethod)) and _is_abstract(member.__func__)


_FUNCTION = type(_is_abstract)


class ABCMeta(type):
    def __new__(meta, name, bases, namespace, **options):
        cls = super().__new__(meta, name, bases, namespace, **options)
        abstract = [name for name, member in namespace.items() if _is_abstract(member)]
        for base in cls.__bases__:
            for name in getattr(base, "__abstractmethods__", ()):
                if _is_abstract(getattr(cls, name)):
                    abstract.append(name)
        # A base that cannot be read may define any of them.
        cls.__abstractmethods__ = frozenset(() if has_unknown_base(cls) else abstract)
        cls._abc_registered = ()
        return cls

    def register(cls, other):
        for base in cls.__mro__:
            if isinstance(base, ABCMeta):
                base._abc_registered += (other,)
        return other

    def __instancecheck__(cls, value):
        return type.__instancecheck__(cls, value) or isinstance(value, cls._abc_registered)

    def __subclasscheck__(cls, other):
        return type.__subclasscheck__(cls, other) or issubclass(other, cls._abc_registered)


class ABC(metaclass=ABCMeta):  # noqa: B024
    pass
