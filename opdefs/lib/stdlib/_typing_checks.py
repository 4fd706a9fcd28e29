"""The parts of `typing` and `inspect` that look at classes as they run."""

from abc import ABCMeta

from _interpreter import opaque, variable_in


class _Structural(ABCMeta):
    def __instancecheck__(cls, value):
        wanted = vars(cls).get("_protocol_members")
        is_declared = super().__instancecheck__(value)
        return is_declared or (wanted is not None and all(hasattr(value, name) for name in wanted))

    def __subclasscheck__(cls, other):
        return super().__subclasscheck__(other) or _Structural.__instancecheck__(cls, other)


_BOOKKEEPING = ("__module__", "__qualname__", "__doc__", "__annotations__", "__hash__", "__type_params__")


def runtime_checkable(cls):
    names = [name for base in cls.__mro__[:-1] for name in (*vars(base), *base.__annotations__)]
    wanted = [
        name for name in names if name not in _BOOKKEEPING and not name.startswith(("_abc", "_protocol"))
    ]
    wanted = [name for name in wanted if name != "__abstractmethods__"]
    return _Structural(cls.__name__, cls.__bases__, {**vars(cls), "_protocol_members": wanted})


def supports(name):
    """`SupportsInt` and its like."""
    return _Structural(name, (), {"_protocol_members": [f"__{name.removeprefix('Supports').lower()}__"]})


def _meaning(owner, annotation):
    """Annotations are kept as text. Of those, only dotted names and their unions are looked up."""
    if not isinstance(annotation, str):
        return annotation
    if "|" in annotation and "[" not in annotation:
        first, _, rest = annotation.strip("'\"").partition("|")
        return _meaning(owner, first.strip()) | _meaning(owner, rest.strip())
    if annotation == "None":
        return None
    first, *rest = parts = annotation.strip("'\"").split(".")
    if not all(part.isidentifier() for part in parts):
        return opaque(f"the annotation {annotation}")
    value = variable_in(owner.__module__, first)
    for name in rest:
        value = getattr(value, name)
    return value


def get_annotations(obj, **options):
    if not isinstance(obj, type):
        return opaque("inspect.get_annotations")(obj)
    return {name: _meaning(obj, annotation) for name, annotation in obj.__annotations__.items()}


def get_type_hints(obj, *scopes, **options):
    if not isinstance(obj, type):
        return opaque("typing.get_type_hints")(obj)
    return {name: hint for base in reversed(obj.__mro__) for name, hint in get_annotations(base).items()}
