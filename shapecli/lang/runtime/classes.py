"""Making classes: bases, metaclasses and the method resolution order."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from shapecli.lang.errors import python_error
from shapecli.lang.runtime.protocols import call_special, type_name
from shapecli.lang.values import (
    CLASSMETHOD,
    MISSING,
    OBJECT,
    TYPE,
    UNKNOWN,
    Class,
    Function,
    Instance,
    Opaque,
    Value,
    is_foreign,
    payload,
)

if TYPE_CHECKING:
    from shapecli.lang.interpreter import Interpreter

_EXTENSIBLE = frozenset({dict, list, tuple, set, frozenset, str, bytes, int, float, complex})


def define_class(
    it: Interpreter, name: str, bases: list[Value], namespace: dict[str, Value], keywords: dict[str, Value]
) -> Value:
    """What a `class` statement does once its body has run."""
    metaclass = keywords.pop("metaclass", TYPE)
    if any(value is UNKNOWN for value in (metaclass, *bases)):
        return UNKNOWN
    failed = next((base for base in bases if type(base) is Opaque and base.cause), None)
    if failed is not None and it.frame.function.code.unit.role == "dependency":
        return failed  # far too much of a library's class comes from its base to do without
    if type(metaclass) is Opaque:
        bases, metaclass = [*bases, metaclass], TYPE
    resolved: list[Value] = []
    for base in bases:
        entries = (
            call_special(it, base, "__mro_entries__", tuple(bases)) if type(base) is Instance else MISSING
        )
        resolved += entries if type(entries) is tuple else [base]
    if type(metaclass) is Class:
        metaclass = _most_derived(metaclass, resolved)
    return it.call(metaclass, [name, tuple(resolved), namespace], keywords)


def _most_derived(metaclass: Class, bases: Sequence[Value]) -> Class:
    for base in bases:
        if type(base) is Class and base.cls not in metaclass.mro:
            if metaclass not in base.cls.mro:
                raise python_error("TypeError", "the metaclasses of the bases conflict")
            metaclass = base.cls
    return metaclass


def new_class(
    it: Interpreter, metaclass: Class, name: Value, bases: Value, namespace: Value, keywords: dict[str, Value]
) -> Class:
    """`type.__new__`."""
    namespace = payload(namespace)
    if type(name) is not str or type(bases) is not tuple or type(namespace) is not dict:
        raise python_error("TypeError", "a class needs a name, a tuple of bases and a dict")
    known, unknown = _split_bases(it, bases)
    cls = Class(name, known, dict(namespace))
    it.tick(200 + 10 * len(namespace))
    cls.cls = _most_derived(metaclass, known)
    cls.interpreter = it
    cls.mro = (cls, *_linearise(it, known))
    cls.unknown_bases = tuple(dict.fromkeys([*unknown, *(u for base in known for u in base.unknown_bases)]))
    cls.gaps = (*(it.trust.base(base, name) for base in unknown), *(g for base in known for g in base.gaps))
    payloads = {base.payload_type for base in known} - {None}
    if len(payloads) > 1:
        raise python_error("TypeError", "the bases extend different builtin types")
    cls.payload_type = payloads.pop() if payloads else None
    cls.intercepts = type(cls.lookup("__getattribute__")) is Function
    for base in known:
        if base.interpreter is not None:
            base.subclasses.append(cls)
    _complete(it, cls, keywords)
    return cls


def _split_bases(it: Interpreter, bases: tuple[Value, ...]) -> tuple[tuple[Class, ...], list[Opaque]]:
    known, unknown = [], []
    for base in bases:
        if type(base) is Class:
            known.append(base)
        elif type(base) is Opaque:
            unknown.append(base)
        elif type(base) is type and base in _EXTENSIBLE:
            known.append(it.twin_of(base))
        elif is_foreign(base) or type(base) is type:
            unknown.append(Opaque(it.describe(base), "shapecli cannot extend"))
        else:
            raise python_error("TypeError", f"a '{type_name(base)}' object cannot be a base class")
    return tuple(known) or (OBJECT,), unknown


def _linearise(it: Interpreter, bases: tuple[Class, ...]) -> list[Class]:
    """The C3 merge of the bases' orders."""
    if len(bases) == 1:
        it.tick(len(bases[0].mro))
        return list(bases[0].mro)
    chains = [*(list(base.mro) for base in bases), list(bases)]
    order = []
    while chains:
        it.tick(len(chains) * sum(map(len, chains)))
        free = (chain[0] for chain in chains if not any(chain[0] in other[1:] for other in chains))
        head = next(free, None)
        if head is None:
            names = ", ".join(base.name for base in bases)
            raise python_error("TypeError", f"the bases {names} have no consistent order")
        order.append(head)
        chains = [rest for chain in chains if (rest := chain[1:] if chain[0] is head else chain)]
    return order


def _complete(it: Interpreter, cls: Class, keywords: dict[str, Value]) -> None:
    attrs = cls.attrs
    # The body's frame comes along so that `super()` works in the hooks below.
    set_owner = attrs.pop("__classcell__", None)
    if set_owner is not None:
        it.call(set_owner, [cls])
    attrs.setdefault("__doc__", None)
    if "__eq__" in attrs:
        attrs.setdefault("__hash__", None)
    for name in ("__init_subclass__", "__class_getitem__"):
        if type(attrs.get(name)) is Function:
            attrs[name] = _as_class_method(attrs[name])
    cls.found.clear()
    for name, value in list(attrs.items()):
        if type(value) is Instance:
            call_special(it, value, "__set_name__", cls, name)
    hook = next(base.attrs["__init_subclass__"] for base in cls.mro[1:] if "__init_subclass__" in base.attrs)
    if hook is not OBJECT.attrs["__init_subclass__"]:
        it.call(it.bind(hook, MISSING, cls), (), keywords)


def _as_class_method(function: Value) -> Instance:
    wrapper = Instance(CLASSMETHOD)
    wrapper.attrs["__func__"] = function
    return wrapper
