"""What the annotations of a dataclass make of the values of its config."""

import dataclasses
from collections import namedtuple
from enum import Enum

from _interpreter import variable_in

from omegaconf.errors import ValidationError

# `kind` is a class, or None for anything. `element` is the hint of a list's or a dict's values.
Hint = namedtuple("Hint", "kind is_optional element")
ANYTHING = Hint(None, True, None)

_LISTS, _DICTS = ("List", "list", "Tuple", "tuple"), ("Dict", "dict")
_TRUTHS = dict.fromkeys(["yes", "y", "on", "true"], True) | dict.fromkeys(["no", "n", "off", "false"], False)


def is_structured(value):
    return not isinstance(value, (str, int, float, list, dict)) and dataclasses.is_dataclass(value)


def hint_of(annotation, module):
    if type(annotation) is not str:
        is_class = isinstance(annotation, type) and annotation is not object
        return Hint(annotation, False, None) if is_class else ANYTHING
    text = annotation.replace(" ", "").replace("typing.", "").strip("'\"")
    head, _, inner = text.removesuffix("]").partition("[")
    if text.endswith("|None") or head == "Optional":
        own = text.removesuffix("|None") if text.endswith("|None") else inner
        return hint_of(own, module)._replace(is_optional=True)
    if head in _DICTS:
        return Hint(dict, False, hint_of(inner.partition(",")[2], module))
    if head in _LISTS:
        return Hint(list, False, hint_of(inner if head in _LISTS[:2] else "", module))
    return hint_of(variable_in(module, text), module) if text.isidentifier() and text != "Any" else ANYTHING


def fields_of(value):
    """The hint and the value of each field of a dataclass, or of an instance of one."""
    cls, found = value if isinstance(value, type) else type(value), {}
    for field in dataclasses.fields(cls):
        if value is not cls:
            given = getattr(value, field.name, "???")
        elif field.default_factory is not dataclasses.MISSING:
            given = field.default_factory()
        else:
            given = "???" if field.default is dataclasses.MISSING else field.default
        found[field.name] = hint_of(field.type, cls.__module__), given
    return found


def converted(value, hint, key):
    """A value that is no container, as its field has it."""
    kind = hint.kind
    if kind is None or (value is None and hint.is_optional) or type(value) is kind:
        return value
    try:
        if kind is bool and type(value) in (int, str):
            return _TRUTHS[value.lower()] if str(value).lower() in _TRUTHS else bool(int(value))
        if (kind is int and type(value) is str) or (kind is float and type(value) in (int, str)):
            return kind(value)
        if kind is str and type(value) in (int, float, bool):
            return str(value)
        if issubclass(kind, Enum) and type(value) in (int, str):
            return kind(value) if type(value) is int else kind[value.removeprefix(f"{kind.__name__}.")]
        if kind.__name__ == "Path" and type(value) is str:
            return kind(value)
        if type(value) not in (type(None), int, float, str, bool):
            return value  # a symbolic size, or an object
    except (ValueError, KeyError):
        pass
    raise ValidationError(f"`{key}` must be {kind.__name__}, not {value!r}")
