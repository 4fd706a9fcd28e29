"""The values that the interpreter defines. Numbers, strings and containers are Python's own."""

from __future__ import annotations

from _collections_abc import dict_items, dict_keys, dict_values
from collections.abc import Callable
from collections.abc import Iterator as PythonIterator
from itertools import count
from typing import TYPE_CHECKING, TypeAlias

from shapecli import codes
from shapecli.findings import Failure, Finding, Gap, Label
from shapecli.lang import stubs

if TYPE_CHECKING:
    from shapecli.lang.frames import Code, Frame
    from shapecli.lang.interpreter import Interpreter
    from shapecli.source import Span

# Whatever interpreted code can hold: one of `OWN_TYPES`, or something of the host's. The host's types are
# not known here, so this is `object`, and nothing can be done with a value until its type has been tested.
# mypy follows `type(value) is list`, but neither a variable that holds the type nor a set of types.
Value: TypeAlias = object
Mutable: TypeAlias = "list[Value] | dict[Value, Value] | set[Value]"

MISSING: Value = object()
next_serial = count().__next__
# Under this key a module's globals hold an opaque value that may have defined any name, as by `import *`.
STAR_IMPORT = "*"


class Unknown:
    """The result of an error that is already reported. Every operation on it gives it back."""

    __slots__ = ()

    def __repr__(self) -> str:
        return "<unknown>"


UNKNOWN = Unknown()
SPOILT = "<spoilt>"  # the attribute that marks an object whose items a skipped statement might have changed


class Opaque:
    """A value from code that cannot be read. It is harmless until something depends on it."""

    __slots__ = ("cause", "chosen", "derived", "origin", "reason", "span", "stand_in")

    def __init__(
        self,
        origin: str,
        reason: str = "shapecli cannot read",
        span: Span | None = None,
        *,
        derived: bool = False,
        cause: Finding | None = None,
        stand_in: str | None = stubs.ANY_VALUE,
    ) -> None:
        self.origin = origin
        self.reason = reason
        self.span = span
        self.derived = derived  # computed from `origin`, rather than `origin` itself
        self.cause = cause  # what stopped the statement that should have made this value
        self.stand_in = stand_in  # the stub to suggest, if one can help
        self.chosen = False  # it is one of several known objects, and `origin` decides which

    def choice(self) -> Opaque:
        """What it picks from among known values."""
        picked = Opaque(self.origin, self.reason, self.span, cause=self.cause, stand_in=self.stand_in)
        picked.derived, picked.chosen = self.derived, True
        return picked

    def member(self, name: str) -> Opaque:
        if self.derived or self.cause or self.chosen:
            return self
        return Opaque(f"{self.origin}.{name}", self.reason, self.span)

    def result(self, *, of_call: bool = False) -> Opaque:
        if self.derived or self.cause or self.chosen:
            return self
        stand_in = stubs.ANY_FUNCTION if of_call else stubs.ANY_VALUE
        return Opaque(self.origin, self.reason, self.span, derived=True, stand_in=stand_in)

    def failure(self, need: str) -> Failure:
        """The `unsupported` to raise where `need` (such as "a size") cannot do without this value."""
        if self.cause is not None:
            labels = [Label(self.span, "not computed here")] if self.span else []
            message = f"{need} depends on `{self.origin}`, which could not be computed"
            notes = [self.cause.message, *self.cause.notes[:3]]
            if not self.derived:
                notes.append(f"a stub can also give the value: {stubs.entry(self.origin, stubs.ANY_VALUE)}")
            return OpaqueUse(codes.UNSUPPORTED, message, notes=notes, fix=self.cause.fix, labels=labels)
        return OpaqueUse(
            codes.UNSUPPORTED,
            f"{need} depends on `{self.origin}`, which {self.reason}",
            fix=self.stand_in and f"give it a stand-in: {stubs.entry(self.origin, self.stand_in)}",
            labels=[Label(self.span, "imported here")] if self.span else [],
        )

    def __repr__(self) -> str:
        return f"<opaque {self.origin}>"


class OpaqueUse(Failure):
    """Something needed the value of an `Opaque`."""


class Function:
    """An interpreted function. Module and class bodies run as functions too."""

    __slots__ = ("attrs", "code", "defaults", "globals", "opaque_decorator", "outer")

    def __init__(
        self, code: Code, names: dict[str, Value], outer: Frame | None, defaults: dict[str, Value]
    ) -> None:
        self.code = code
        self.globals = names
        self.outer = outer
        self.defaults = defaults
        self.attrs: dict[str, Value] = {}
        self.opaque_decorator: Opaque | None = None

    @property
    def name(self) -> str:
        return self.code.name


class Native:
    """A trusted Python callable that takes and returns interpreted values."""

    __slots__ = ("fn", "name")

    def __init__(self, fn: Callable[..., Value], name: str) -> None:
        self.fn = fn
        self.name = name


class Builtin:
    """Like `Native`, but takes the interpreter first."""

    __slots__ = ("binds", "fn", "name", "pure")

    def __init__(
        self, fn: Callable[..., Value], name: str, *, binds: bool = False, pure: bool = True
    ) -> None:
        self.fn = fn
        self.name = name
        self.binds = binds  # found on a class, it becomes a method
        self.pure = pure  # has no effects, so an opaque argument may just give an opaque result


class Method:
    __slots__ = ("function", "receiver")

    def __init__(self, function: Value, receiver: Value) -> None:
        self.function = function
        self.receiver = receiver

    def __eq__(self, other: object) -> bool:
        return type(other) is Method and other.function is self.function and other.receiver is self.receiver

    def __hash__(self) -> int:
        return hash((id(self.function), id(self.receiver)))


class Object:
    """A class or an instance: a value whose special methods are looked up on `cls`."""

    __slots__ = ("attrs", "cls")

    attrs: dict[str, Value]
    cls: Class


class Class(Object):
    """An interpreted class. Builtin ones have no `interpreter`, are shared by all runs and never change."""

    __slots__ = (
        "bases", "found", "gaps", "intercepts", "interpreter", "mro", "name", "payload_type", "subclasses",
        "unknown_bases",
    )  # fmt: skip

    def __init__(self, name: str, bases: tuple[Class, ...], attrs: dict[str, Value]) -> None:
        self.name = name
        self.bases = bases
        self.attrs = attrs
        self.mro: tuple[Class, ...] = (self, *bases[0].mro) if bases else (self,)
        self.cls = bases[0].cls if bases else self
        self.payload_type: type | None = bases[0].payload_type if bases else None
        self.interpreter: Interpreter | None = None
        self.unknown_bases: tuple[Opaque, ...] = ()
        self.gaps: tuple[Gap, ...] = ()  # unread bases and decorators, to be listed once the class is used
        self.subclasses: list[Class] = []
        self.intercepts = False  # defines `__getattribute__`
        self.found: dict[str, Value] = {}

    def lookup(self, name: str) -> Value:
        """The first definition along the method resolution order, or `MISSING`."""
        try:
            return self.found[name]
        except KeyError:
            value = next((cls.attrs[name] for cls in self.mro if name in cls.attrs), MISSING)
            if self.interpreter is not None:
                self.interpreter.tick(len(self.mro) + 5)
            # A builtin class outlives the run, so it must not keep every name that a program tries.
            if self.interpreter is not None or len(self.found) < 200:
                self.found[name] = value
            return value

    def forget(self, name: str) -> int:
        """Drops cached lookups after a change, and says how many classes that touched."""
        seen, pending = {self}, [self]
        while pending:
            cls = pending.pop()
            cls.found.pop(name, None)
            pending += [sub for sub in cls.subclasses if sub not in seen]
            seen.update(cls.subclasses)
        return len(seen)


# The runtime needs these classes and their methods need the runtime, so `builtin/tables.py` adds the methods.
OBJECT = Class("object", (), {})
TYPE = Class("type", (OBJECT,), {})
OBJECT.cls = TYPE.cls = TYPE
CLASSMETHOD = Class("classmethod", (OBJECT,), {})


class Instance(Object):
    """An object of a `Class`. Where that extends a builtin type, `payload` is the builtin value."""

    __slots__ = ("payload",)

    def __init__(self, cls: Class, payload: Value = MISSING) -> None:
        self.cls = cls
        self.attrs = {}
        self.payload = payload

    # Dicts and sets are Python's own, so these two are how they reach an interpreted `__hash__` and `__eq__`.
    def __hash__(self) -> int:
        interpreter = self.cls.interpreter
        return id(self) >> 4 if interpreter is None else interpreter.hash_instance(self)

    def __eq__(self, other: object) -> bool:
        interpreter = self.cls.interpreter
        return self is other or (interpreter is not None and interpreter.keys_match(self, other))

    def __repr__(self) -> str:
        return f"<{self.cls.name} object>"


class Super:
    __slots__ = ("after", "receiver")

    def __init__(self, after: Class, receiver: Object) -> None:
        self.after = after
        self.receiver = receiver


class Module:
    """An imported module. `folders` is where its submodules are, if it is a package."""

    __slots__ = ("attrs", "folders", "kind", "loading", "name", "stubbed")

    def __init__(self, name: str, kind: str, folders: tuple[str, ...] = ()) -> None:
        self.name = name
        self.kind = kind  # user, dependency, library or stdlib
        self.folders = folders
        self.attrs: dict[str, Value] = {"__name__": name, "__doc__": None}
        self.loading = False
        self.stubbed: frozenset[str] = frozenset()  # of one of ours, those of `attrs` that a stub hides


class Iterator:
    """A lazy stream of values: a generator, or the result of `zip`, `map` and the like."""

    __slots__ = ("name", "running", "serial", "source")

    def __init__(self, source: PythonIterator[Value], name: str) -> None:
        self.source = source
        self.running = False
        self.name = name
        self.serial = next_serial()  # tells the journal whether a region made it

    def __iter__(self) -> Iterator:
        return self

    def __next__(self) -> Value:
        if self.running:
            raise Failure(codes.INVALID_ARGUMENT, "ValueError: generator already executing")
        self.running = True
        try:
            return next(self.source)
        finally:
            self.running = False


NoneType = type(None)
VIEWS: frozenset[type] = frozenset({dict_keys, dict_values, dict_items})
NUMBERS: frozenset[type] = frozenset({int, bool, float, complex})
SCALARS: frozenset[type] = NUMBERS | {str, bytes, NoneType}
SETS: frozenset[type] = frozenset({set, frozenset})
SIZED_TYPES = (tuple, list, dict, str, bytes, set, frozenset, dict_keys, dict_values, dict_items)
SIZED: frozenset[type] = frozenset(SIZED_TYPES)
OBJECTS: frozenset[type] = frozenset({Instance, Class})
VAGUE: frozenset[type] = frozenset({Unknown, Opaque})
FUNCTIONS: frozenset[type] = frozenset({Function, Native, Builtin, Method})
OWN_TYPES: frozenset[type] = frozenset(
    {range, slice, type, type(...), type(NotImplemented), Super, Module, Iterator}
).union(SCALARS, SIZED, OBJECTS, VAGUE, FUNCTIONS)


def is_foreign(value: Value) -> bool:
    """Whether the value is the host's. Its subclasses of `tuple` count as tuples."""
    return type(value) not in OWN_TYPES and not isinstance(value, tuple)


def is_function(value: Value) -> bool:
    return type(value) in FUNCTIONS


def plain(value: Value) -> Value:
    """The builtin value within an enum member or an instance of a subclass of a builtin type."""
    if type(value) is not Instance:
        return value
    return value.attrs.get("_value_", value) if value.payload is MISSING else value.payload


def payload(value: Value) -> Value:
    """Like `plain`, but a member of an ordinary enum stays what it is."""
    return value.payload if type(value) is Instance and value.payload is not MISSING else value


def fields_of(value: Value) -> dict[str, Value] | None:
    """The named parts of a dataclass, a namespace or an instance of a subclass of `dict`."""
    if type(value) is not Instance:
        return None
    if type(value.payload) is dict and value.payload:
        return dict(value.payload)
    fields = value.cls.lookup("__dataclass_fields__")
    if type(fields) is dict:
        found = {name: value.attrs.get(name, MISSING) for name in fields}
        return {name: field for name, field in found.items() if field is not MISSING}
    if any(cls.name == "SimpleNamespace" for cls in value.cls.mro):
        return dict(value.attrs)
    return {} if type(value.payload) is dict else None


def vaguest(*values: Value) -> Unknown | Opaque | None:
    """What an operation gives if some operands are unknown or opaque; otherwise None."""
    found = None
    for value in values:
        if value is UNKNOWN:
            return UNKNOWN
        if found is None and type(value) is Opaque:
            found = value
    return found
