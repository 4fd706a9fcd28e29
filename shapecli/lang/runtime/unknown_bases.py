"""Classes with a base that cannot be read, which is taken to add attributes and to override nothing."""

from __future__ import annotations

from typing import TYPE_CHECKING

from shapecli.lang.errors import Raised
from shapecli.lang.values import Builtin, Class, Instance, Opaque, Value

if TYPE_CHECKING:
    from shapecli.lang.interpreter import Interpreter


def inherited(it: Interpreter, cls: Class, name: str) -> Value:
    """An attribute that only an unknown base can have given the class."""
    base = cls.unknown_bases[0]
    if f"{base.origin}.{name}" in it.stubs:
        return it.opaque_member(base, name)
    stand_in = it.host.likely_base(lambda member: any(member in known.attrs for known in cls.mro))
    return Opaque(base.origin, base.reason, base.span, derived=True, cause=base.cause, stand_in=stand_in)


def initialiser(instance: Instance, known: Value) -> Builtin:
    """`super().__init__`, whose arguments may be meant for the unknown base rather than the `known` one."""

    def initialise(it: Interpreter, /, *args: Value, **kwargs: Value) -> Value:
        if known is not None:
            try:
                return it.call(known, args, kwargs)
            except Raised as error:
                if not error.is_a("TypeError") or not (args or kwargs):
                    raise
                try:
                    it.call(known, ())
                except Raised:
                    raise error from None
        # Configuration classes keep their keywords as attributes, so these must not seem absent.
        for name in kwargs:
            instance.attrs.setdefault(name, inherited(it, instance.cls, name))
        return None

    return Builtin(initialise, "__init__", pure=False)
