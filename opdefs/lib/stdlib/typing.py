"""Type forms. Annotations are never evaluated, so these serve only aliases, bases and `isinstance`."""

from _interpreter import import_module

TYPE_CHECKING = False
Text = str

_BUILTIN = {"List": list, "Dict": dict, "Tuple": tuple, "Set": set, "FrozenSet": frozenset, "Type": type}
_COLLECTIONS = {
    "OrderedDict": "OrderedDict",
    "DefaultDict": "defaultdict",
    "Deque": "deque",
    "Counter": "Counter",
}
_ABSTRACT = """Callable Collection Container Generator Hashable Iterable Iterator Mapping MutableMapping
    MutableSequence MutableSet Reversible Sequence Sized"""
_OTHER = """AbstractSet Annotated Any AnyStr AsyncGenerator AsyncIterable AsyncIterator Awaitable BinaryIO
    ClassVar Concatenate ContextManager Coroutine Final IO ItemsView KeysView Literal LiteralString Match
    Never NoReturn NotRequired Optional Pattern Required ReadOnly Self TextIO TypeAlias TypeGuard
    TypeIs Union Unpack ValuesView"""
_CHECKS = """SupportsAbs SupportsBytes SupportsComplex SupportsFloat SupportsIndex SupportsInt SupportsRound
    get_type_hints runtime_checkable"""


class _Form:
    def __init__(self, name, args=()):
        self._name = name
        self.__args__ = args

    def _class(self):
        name = self._name
        if name in _COLLECTIONS:
            return getattr(import_module("collections"), _COLLECTIONS[name])
        if name in _ABSTRACT.split():
            return getattr(import_module("collections.abc"), name)
        return _BUILTIN.get(name)

    @property
    def __origin__(self):
        return self._class() or __getattr__(self._name)

    def __getitem__(self, args):
        args = args if isinstance(args, tuple) else (args,)
        return _Form("Union", (*args, type(None))) if self._name == "Optional" else _Form(self._name, args)

    def __or__(self, other):
        return _Form("Union", (self, other))

    def __ror__(self, other):
        return _Form("Union", (other, self))

    def __call__(self, *args, **kwargs):
        if self._name not in _COLLECTIONS:
            raise TypeError(f"{self} cannot be instantiated")
        return self._class()(*args, **kwargs)

    def __mro_entries__(self, bases):
        return () if self._class() is None else (self._class(),)

    def _classes(self):
        if self._name != "Union" and self._class() is None:
            raise TypeError(f"{self} cannot be used with isinstance()")
        return self.__args__ if self._name == "Union" else self._class()

    def __instancecheck__(self, value):
        return isinstance(value, self._classes())

    def __subclasscheck__(self, cls):
        return issubclass(cls, self._classes())

    def __repr__(self):
        return f"typing.{self._name}"


def __getattr__(name):
    if name in globals():
        return globals()[name]
    if name in _BUILTIN or name in _COLLECTIONS or name in _ABSTRACT.split() or name in _OTHER.split():
        return globals().setdefault(name, _Form(name))
    if name in _CHECKS.split():
        checks = import_module("_typing_checks")
        return globals().setdefault(name, checks.supports(name) if name[0] == "S" else getattr(checks, name))
    raise AttributeError(name)


class ForwardRef:
    def __init__(self, arg, *args, **options):
        self.__forward_arg__ = arg


class TypeVar(_Form):
    def __init__(self, name, *constraints, **options):
        super().__init__("TypeVar")
        self.__name__ = name
        self.args = self.kwargs = None


class TypeVarTuple(TypeVar):
    def __iter__(self):
        yield _Form("Unpack", (self,))


ParamSpec = TypeVar


class _LazyAlias(_Form):
    """What a `type` statement binds."""

    def __init__(self, name, compute):
        super().__init__("TypeAliasType")
        self.__name__ = name
        self._compute = compute

    @property
    def __value__(self):
        return self._compute()


class _Marker:
    """A base that says something to type checkers only."""

    def __getitem__(self, args):
        return self

    def __mro_entries__(self, bases):
        return ()


Generic = _Marker()
Protocol = _Marker()


class _NamedTupleMeta(type):
    def __new__(meta, name, bases, namespace):
        if not bases:
            return super().__new__(meta, name, bases, namespace)
        fields = list(namespace.get("__annotations__", ()))
        defaults = [namespace.pop(field) for field in fields if field in namespace]
        base = import_module("collections").namedtuple(name, fields, defaults=defaults)
        return type(name, (base,), namespace)

    def __call__(cls, name, fields=(), /, **more):
        return import_module("collections").namedtuple(name, [field for field, _ in fields] + list(more))


class NamedTuple(metaclass=_NamedTupleMeta):
    pass


class _TypedDictMeta(type):
    def __call__(cls, *args, **kwargs):
        return _TypedDictMeta(args[0], (cls,), {}) if cls is TypedDict else dict(*args, **kwargs)


class TypedDict(metaclass=_TypedDictMeta):
    pass


def _unchanged(value):
    return value


final = no_type_check = overload = override = reveal_type = _unchanged


def deprecated(message, **options):
    return _unchanged


def dataclass_transform(**options):
    return _unchanged


def NewType(name, base):
    return _unchanged


def cast(kind, value):
    return value


def assert_never(value):
    raise AssertionError(f"this was meant to be unreachable, but got {value!r}")


def get_args(form):
    return form.__args__ if isinstance(form, _Form) else ()


def get_origin(form):
    return form.__origin__ if isinstance(form, _Form) else None


def _public_names():
    defined = [name for name in globals() if not name.startswith("_") and name != "import_module"]
    return [*defined, *_BUILTIN, *_COLLECTIONS, *_ABSTRACT.split(), *_OTHER.split(), *_CHECKS.split()]


__all__ = _public_names()
