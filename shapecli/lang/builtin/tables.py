"""All that is built in: the names in scope everywhere, and what builtin types and classes can do."""

from __future__ import annotations

from shapecli.lang.builtin import (
    containers,
    descriptors,
    evaluation,
    exceptions,
    inspection,
    iteration,
    numbers,
    objects,
    strings,
)
from shapecli.lang.errors import BASE_EXCEPTION, exception_class
from shapecli.lang.values import CLASSMETHOD, MISSING, OBJECT, TYPE, Builtin, Function, Method, Opaque, Value

# These reach outside the program, so they do nothing and give opaque results.
_INERT = (
    "input", "compile", "breakpoint", "help",
    "memoryview", "bytearray", "aiter", "anext", "locals", "globals",
)  # fmt: skip
_NAMED_TYPES = containers.CONSTRUCTORS | iteration.CONSTRUCTORS | numbers.CONSTRUCTORS | strings.CONSTRUCTORS

# What calling a builtin type does, and the methods that its values are allowed.
CONSTRUCTORS = _NAMED_TYPES | {
    Method: Builtin(objects.bound_method, "MethodType"),
    Function: Builtin(objects.copied_function, "FunctionType"),
}
METHODS = containers.METHODS | iteration.METHODS | numbers.METHODS | strings.METHODS

BUILTINS: dict[str, Value] = {
    **evaluation.FUNCTIONS,
    **exceptions.FUNCTIONS,
    **inspection.FUNCTIONS,
    **iteration.FUNCTIONS,
    **numbers.FUNCTIONS,
    **strings.FUNCTIONS,
    **{kind.__name__: kind for kind in _NAMED_TYPES},
    **{cls.name: cls for cls in (OBJECT, TYPE, CLASSMETHOD, descriptors.STATICMETHOD, descriptors.PROPERTY)},
    **{name: Opaque(name, "shapecli never runs") for name in _INERT},
    "NotImplemented": NotImplemented,
    "Ellipsis": ...,
    "__debug__": True,
}

# These classes are made empty further down, as the runtime needs them and their methods need the runtime.
OBJECT.attrs.update(objects.OF_OBJECT)
TYPE.attrs.update(objects.OF_TYPE)
CLASSMETHOD.attrs.update(descriptors.OF_CLASSMETHOD)
BASE_EXCEPTION.attrs.update(exceptions.OF_EXCEPTION)


def builtin_named(name: str) -> Value:
    found = BUILTINS.get(name, MISSING)
    if found is MISSING and name[0].isupper():
        return exception_class(name) or MISSING
    return found
