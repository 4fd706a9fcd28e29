"""The table of numpy's names, and what all its functions do with a call that is not modelled."""

from _interpreter import is_opaque, opaque, unsupported

from ._array import ndarray
from ._dtypes import ALIASES, DTYPES, Refused, dtype
from ._scalars import ABSTRACT

PUBLIC = {"ndarray": ndarray, "dtype": dtype, **ABSTRACT}
PUBLIC |= {name: DTYPES[ALIASES.get(name, name)].type for name in [*DTYPES, *ALIASES]}


def unread_call(name, args, options):
    if options.get("out") is not None:
        unsupported(f"this call of `numpy.{name}`")
    return opaque(f"numpy.{name}")(*args, **options)


def publish(names, function):
    """An argument that is opaque, or that the function does not know, makes the result opaque."""

    def checked(*args, **options):
        for value in (*args, *options.values()):
            if is_opaque(value):
                return unread_call(name, args, options) if "out" in options else value
        try:
            return function(*args, **options)
        except Refused:
            raise
        except TypeError:
            return unread_call(name, args, options)

    name = names.split()[0]
    checked.__name__, checked.__wrapped__ = name, function
    PUBLIC.update(dict.fromkeys(names.split(), checked))


def public(function):
    publish(function.__name__, function)
    return function


def writer(function):
    """A function that changes an argument, so that no call of it may be skipped."""

    def checked(*args, **options):
        try:
            return function(*args, **options)
        except Refused:
            raise
        except TypeError:
            unsupported(f"this call of `numpy.{function.__name__}`")

    checked.__name__, checked.__wrapped__ = function.__name__, function
    PUBLIC[function.__name__] = checked
    return function
