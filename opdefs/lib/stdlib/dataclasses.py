"""Dataclasses. A field's `type` is a class where its annotation names one, and otherwise that text."""

from _interpreter import has_unknown_base, import_module, unsupported


class _Missing:
    def __repr__(self):
        return "MISSING"


MISSING = _Missing()
KW_ONLY = object()


class InitVar:
    pass


class _Parameters:
    def __init__(self, **options):
        vars(self).update(options)


class FrozenInstanceError(AttributeError):
    pass


class Field:
    def __init__(
        self,
        *,
        default=MISSING,
        default_factory=MISSING,
        init=True,
        repr=True,
        hash=None,
        compare=True,
        metadata=None,
        kw_only=MISSING,
    ):
        self.default = default
        self.default_factory = default_factory
        self.init = init
        self.repr = repr
        self.hash = hash
        self.compare = compare
        self.metadata = metadata or {}
        self.kw_only = kw_only
        self.name = self.type = None
        self._init_only = False

    def _is_required(self):
        return self.default is MISSING and self.default_factory is MISSING


field = Field


def _form(annotation):
    """The outermost name of an annotation, such as `ClassVar`."""
    text = annotation if isinstance(annotation, str) else getattr(annotation, "__name__", "")
    return text.strip("'\"").partition("[")[0].rpartition(".")[2]


def _collect_fields(cls, kw_only):
    found = {}
    for base in reversed(cls.__mro__[1:]):
        found.update(getattr(base, "__dataclass_fields__", {}))
    own = vars(cls)
    for name, annotation in own.get("__annotations__", {}).items():
        form = _form(annotation)
        if form == "KW_ONLY":
            kw_only = True
        elif form == "ClassVar":
            found.pop(name, None)
        else:
            found[name] = _declared_field(cls, name, own, kw_only)
            found[name].type, found[name]._init_only = annotation, form == "InitVar"
    return found


def _declared_field(cls, name, own, kw_only):
    given = getattr(cls, name, MISSING)
    declared = given if isinstance(given, Field) else Field(default=given)
    if declared is given and declared.default is not MISSING:
        setattr(cls, name, declared.default)
    elif declared is given and name in own:
        delattr(cls, name)
    if type(declared.default) in (list, dict, set):
        raise ValueError(f"the field {name} has a mutable default: use default_factory")
    declared.name = name
    declared.kw_only = kw_only if declared.kw_only is MISSING else declared.kw_only
    return declared


def _initialiser(cls, found, frozen):
    title = f"{cls.__name__}()"
    positional = [f.name for f in found.values() if f.init and not f.kw_only]
    required = [found[name]._is_required() for name in positional]
    if required != sorted(required, reverse=True):
        raise TypeError(f"in {cls.__name__}, a field without a default follows one with a default")
    store = object.__setattr__ if frozen else setattr
    is_hooked = any(hasattr(type(getattr(cls, name, None)), "__set__") for name in found)
    is_hooked = is_hooked or (not frozen and cls.__setattr__ is not object.__setattr__)
    defaults = {name: f.default for name, f in found.items() if f.init or not f._is_required()}
    undecided = [found[name] for name, default in defaults.items() if default is MISSING]
    keywords = {name for name, f in found.items() if f.init}
    init_only = [name for name, f in found.items() if f._init_only]

    def check_arguments(args, named):
        strange = [name for name in named if name not in keywords or name in positional[: len(args)]]
        if has_unknown_base(cls) and (strange or len(args) not in (0, len(positional))):
            unsupported(f"passing {title} fields that a base which cannot be read may declare")
        if len(args) > len(positional):
            raise TypeError(f"{title} takes {len(positional)} positional arguments but got {len(args)}")
        if strange:
            raise TypeError(f"{title} got an unexpected or repeated keyword argument '{strange[0]}'")

    def __init__(self, /, *args, **named):
        if args or not named.keys() <= keywords:
            check_arguments(args, named)
            named.update(zip(positional, args))
        values = defaults | named
        for declared in undecided:
            if declared.name not in named:
                if declared.default_factory is MISSING:
                    raise TypeError(f"{title} is missing the required argument '{declared.name}'")
                values[declared.name] = declared.default_factory()
        extras = [values.pop(name) for name in init_only]
        if is_hooked or type(self) is not cls:
            for name, value in values.items():
                store(self, name, value)
        else:
            vars(self).update(values)
        if hasattr(cls, "__post_init__"):
            self.__post_init__(*extras)

    accepted = sorted([f for f in found.values() if f.init], key=lambda f: f.kw_only)
    __init__._parameters = [("self", 1)] + [
        (f.name, 3 if f.kw_only else 1, *([] if f._is_required() else [f.default])) for f in accepted
    ]
    cls.__match_args__ = tuple(positional)
    return __init__


def _compared(instance):
    return tuple([getattr(instance, f.name) for f in fields(instance) if f.compare])


def _comparison(test):
    return lambda self, other: (
        test(_compared(self), _compared(other)) if type(other) is type(self) else NotImplemented
    )


def _show(self):
    shown = ", ".join([f"{f.name}={getattr(self, f.name)!r}" for f in fields(self) if f.repr])
    return f"{type(self).__qualname__}({shown})"


def _freeze(cls, found):
    def check(self, name):
        if type(self) is cls or name in found:
            raise FrozenInstanceError(f"cannot assign to field '{name}'")

    def __setattr__(self, name, value):
        check(self, name)
        super(cls, self).__setattr__(name, value)

    def __delattr__(self, name):
        check(self, name)
        super(cls, self).__delattr__(name)

    cls.__setattr__, cls.__delattr__ = __setattr__, __delattr__


def dataclass(
    cls=None,
    /,
    *,
    init=True,
    repr=True,
    eq=True,
    order=False,
    unsafe_hash=False,
    frozen=False,
    match_args=True,
    kw_only=False,
    slots=False,
    weakref_slot=False,
):
    def decorate(cls):
        own = vars(cls)
        cls.__dataclass_fields__ = found = _collect_fields(cls, kw_only)
        cls.__dataclass_params__ = _Parameters(init=init, repr=repr, eq=eq, order=order, frozen=frozen)
        made = {}
        if init and "__init__" not in own:
            made["__init__"] = _initialiser(cls, found, frozen)
        if repr:
            made["__repr__"] = _show
        if eq:
            made["__eq__"] = _comparison(lambda a, b: a == b)
            made["__hash__"] = None
        if unsafe_hash or (eq and frozen):
            made["__hash__"] = lambda self: hash(_compared(self))
        if order:
            made["__lt__"], made["__le__"] = _comparison(lambda a, b: a < b), _comparison(lambda a, b: a <= b)
            made["__gt__"], made["__ge__"] = _comparison(lambda a, b: a > b), _comparison(lambda a, b: a >= b)
        for name, method in made.items():
            if own.get(name) is None:
                setattr(cls, name, method)
        if frozen:
            _freeze(cls, found)
        if slots:
            inherited = [name for base in cls.__mro__[1:] for name in getattr(base, "__slots__", ())]
            cls.__slots__ = tuple([f.name for f in fields(cls) if f.name not in inherited])
        return cls

    return decorate if cls is None else decorate(cls)


def is_dataclass(value):
    return hasattr(value if isinstance(value, type) else type(value), "__dataclass_fields__")


def fields(value):
    if not is_dataclass(value):
        raise TypeError("fields() needs a dataclass or an instance of one")
    return tuple([f for f in value.__dataclass_fields__.values() if not f._init_only])


def replace(instance, /, **changes):
    kept = {f.name: getattr(instance, f.name) for f in fields(instance) if f.init}
    return type(instance)(**(kept | changes))


def _unpacked(value, build):
    if is_dataclass(value) and not isinstance(value, type):
        return build([(f.name, _unpacked(getattr(value, f.name), build)) for f in fields(value)])
    if type(value) in (list, tuple):
        return type(value)([_unpacked(item, build) for item in value])
    if type(value) is dict:
        return {key: _unpacked(item, build) for key, item in value.items()}
    return import_module("copy").deepcopy(value)


def asdict(instance, *, dict_factory=dict):
    return _unpacked(instance, dict_factory)


def astuple(instance, *, tuple_factory=tuple):
    return _unpacked(instance, lambda pairs: tuple_factory([value for _, value in pairs]))


def make_dataclass(cls_name, fields, *, bases=(), namespace=None, **options):
    entries = [(entry, None) if isinstance(entry, str) else entry for entry in fields]
    namespace = {**(namespace or {}), "__annotations__": {entry[0]: entry[1] for entry in entries}}
    namespace.update({entry[0]: entry[2] for entry in entries if len(entry) > 2})
    return dataclass(type(cls_name, bases, namespace), **options)
