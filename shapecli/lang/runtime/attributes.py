"""Reading, writing and deleting attributes. Python's own `getattr` never sees a name from a file."""

from __future__ import annotations

import ast
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeGuard

from shapecli.findings import Failure
from shapecli.lang.errors import Raised, misspelt, python_error, unsupported
from shapecli.lang.journal import WHOLE
from shapecli.lang.runtime.kinds import class_field
from shapecli.lang.runtime.protocols import call_special, type_name, unknown_base
from shapecli.lang.runtime.unknown_bases import inherited, initialiser
from shapecli.lang.values import (
    MISSING,
    OBJECT,
    OWN_TYPES,
    TYPE,
    UNKNOWN,
    VAGUE,
    Builtin,
    Class,
    Function,
    Instance,
    Iterator,
    Method,
    Module,
    Native,
    Object,
    Opaque,
    Super,
    Unknown,
    Value,
    is_foreign,
    payload,
)

if TYPE_CHECKING:
    from shapecli.lang.interpreter import Interpreter

_NUMBER_FIELDS = ("real", "imag", "numerator", "denominator")
_FIELDS: dict[type, tuple[str, ...]] = {
    slice: ("start", "stop", "step"),
    range: ("start", "stop", "step"),
    int: _NUMBER_FIELDS,
    bool: _NUMBER_FIELDS,
    float: _NUMBER_FIELDS[:2],
    complex: _NUMBER_FIELDS[:2],
}


def attribute(it: Interpreter, value: Value, name: str) -> Value:
    found = FINDERS.get(type(value), find_on_foreign)(it, value, name, True)
    if found is MISSING:
        return absent(it, value, name)
    return found


def find_attribute(it: Interpreter, value: Value, name: str) -> Value:
    """The attribute, or `MISSING` where Python would raise `AttributeError`."""
    try:
        return FINDERS.get(type(value), find_on_foreign)(it, value, name, False)
    except Raised as error:
        if error.is_a("AttributeError"):
            return MISSING
        raise


def absent(it: Interpreter, value: Value, name: str) -> Value:
    """Raises the `AttributeError`, unless something that cannot be read may supply the attribute."""
    owner = value.receiver if type(value) is Super else value
    if isinstance(owner, Object):
        cls = owner if type(owner) is Class else owner.cls
        if cls.unknown_bases:
            return inherited(it, cls, name)
        if it.frame.function.code.unit.role == "dependency" and _is_stand_in(it, cls):
            # A released package is more likely right about the standard library than we are.
            return Opaque(
                f"{cls.attrs['__module__']}.{cls.name}.{name}", "shapecli does not model", stand_in=None
            )
    if gap := unmodelled(it, owner, name):
        raise gap
    if type(value) is Function and value.opaque_decorator is not None:
        return value.opaque_decorator.result(of_call=True)
    if type(value) is Module:
        return it.modules.members.absent(value, name)
    subject = f"class '{value.name}'" if type(value) is Class else f"'{type_name(value)}' object"
    message = f"{subject} has no attribute '{name}'"
    raise misspelt("AttributeError", message, name, lambda: attribute_names(it, value))


def _is_stand_in(it: Interpreter, cls: Class) -> bool:
    home = cls.attrs.get("__module__")
    module = it.library_module(home) if type(home) is str else None
    return module is not None and module.kind == "stdlib" and module.attrs.get(cls.name) is cls


def unmodelled(it: Interpreter, value: Value, name: str) -> Failure | None:
    """What to raise instead, where the user's code asks for a member that only our stand-in lacks."""
    cls = value.cls if type(value) is Instance else value
    if type(cls) is not Class or it.frame.function.code.internal:
        return None
    return it.modules.real.unmodelled(cls, name)


def attribute_names(it: Interpreter, value: Value) -> list[str]:
    names = list(value.attrs if isinstance(value, (Object, Function)) else it.methods.get(type(value), ()))
    if type(value) is Module:
        names += it.modules.members.names_in(value)
    if isinstance(value, Object):
        names += [name for cls in (value if type(value) is Class else value.cls).mro for name in cls.attrs]
    return [name for name in names if type(name) is str]


def bind(it: Interpreter, found: Value, instance: Value, owner: Class) -> Value:
    """What a class attribute gives through an instance, or through the class if that is `MISSING`."""
    if type(found) is Function or (type(found) is Builtin and found.binds):
        return found if instance is MISSING else Method(found, instance)
    if type(found) is Instance and found.cls.lookup("__get__") is not MISSING:
        return call_special(it, found, "__get__", None if instance is MISSING else instance, owner)
    return found


def _is_data_descriptor(found: Value) -> TypeGuard[Instance]:
    return type(found) is Instance and found.cls.lookup("__set__") is not MISSING


def find_stored(it: Interpreter, instance: Instance, name: str) -> Value:
    """`object.__getattribute__`."""
    cls = instance.cls
    on_class = cls.lookup(name)
    if on_class is MISSING:
        found = instance.attrs.get(name, MISSING)
        if found is MISSING and name in ("__dict__", "__class__"):
            return cls if name == "__class__" else instance.attrs if _has_room(it, cls, name) else MISSING
        if found is MISSING and name in _FIELDS.get(type(instance.payload), ()):
            return getattr(instance.payload, name)
        return found
    if name in instance.attrs and not _is_data_descriptor(on_class):
        return instance.attrs[name]
    return Method(on_class, instance) if type(on_class) is Function else bind(it, on_class, instance, cls)


def _find_on_instance(it: Interpreter, instance: Instance, name: str, needed: bool) -> Value:
    try:
        if instance.cls.intercepts:
            return call_special(it, instance, "__getattribute__", name)
        found = find_stored(it, instance, name)
        if found is not MISSING:
            return found
    except Raised as error:
        if not error.is_a("AttributeError") or instance.cls.lookup("__getattr__") is MISSING:
            raise
    try:
        return call_special(it, instance, "__getattr__", name)
    except Raised as error:
        if error.is_a("AttributeError"):
            if needed and (unknown_base(instance) or unmodelled(it, instance, name)):
                return MISSING
            error.misspelt = error.misspelt or (name, lambda: attribute_names(it, instance))
        raise


def _find_on_class(it: Interpreter, cls: Class, name: str, needed: bool) -> Value:
    on_metaclass = MISSING if cls.cls is TYPE else cls.cls.lookup(name)
    if _is_data_descriptor(on_metaclass):
        return bind(it, on_metaclass, cls, cls.cls)
    if name.startswith("__") and (found := class_field(it, cls, name)) is not MISSING:
        return found
    if cls.gaps and not name.startswith("_"):
        it.trust.use(cls)
    if (found := cls.lookup(name)) is not MISSING:
        return bind(it, found, MISSING, cls)
    if (found := cls.cls.lookup(name)) is not MISSING:
        return bind(it, found, cls, cls.cls)
    return call_special(it, cls, "__getattr__", name)


def _find_on_super(it: Interpreter, proxy: Super, name: str, needed: bool) -> Value:
    receiver = proxy.receiver
    if type(receiver) is Class and proxy.after in receiver.mro:
        owner, instance = receiver, MISSING
    else:
        owner, instance = receiver.cls, receiver
    for cls in owner.mro[owner.mro.index(proxy.after) + 1 :]:
        if name in cls.attrs:
            found = bind(it, cls.attrs[name], instance, owner)
            if name == "__init__" and owner.unknown_bases and type(receiver) is Instance:
                return _past_unknown_base(receiver, proxy.after, cls, found)
            return found
    # `Generic` leaves no trace among the bases, but what it would lend changes nothing.
    return Builtin(lambda it, arguments: owner, name) if name == "__class_getitem__" else MISSING


def _past_unknown_base(instance: Instance, after: Class, next_known: Class, known: Value) -> Value:
    if next_known is OBJECT:
        return initialiser(instance, None)
    skips_unknown = len(after.unknown_bases) > len(next_known.unknown_bases)
    return initialiser(instance, known) if skips_unknown else known


def _find_on_function(it: Interpreter, function: Function, name: str, needed: bool) -> Value:
    if name in function.attrs:
        return function.attrs[name]
    if not name.startswith("__"):
        return MISSING
    if name == "__doc__":
        node = function.code.node
        return ast.get_docstring(node, clean=False) if isinstance(node, ast.FunctionDef) else None
    fields = {
        "__name__": function.name,
        "__qualname__": function.code.qualified_name,
        "__module__": function.globals.get("__name__"),
        "__dict__": function.attrs,
        "__call__": function,
        "__class__": Function,
        "__get__": Builtin(lambda it, on, owner=None: function if on is None else Method(function, on), name),
    }
    if name in ("__code__", "__defaults__", "__kwdefaults__"):
        return it.call(attribute(it, it.library_module("_function_parts"), "part"), [function, name])
    if name in ("__annotations__", "__globals__", "__closure__"):
        return Opaque(f"{function.name}.{name}", "shapecli does not model", derived=True, stand_in=None)
    return fields.get(name, MISSING)


def _find_on_method(it: Interpreter, method: Method, name: str, needed: bool) -> Value:
    if name == "__self__":
        return method.receiver
    if name == "__call__":
        return method
    return method.function if name == "__func__" else find_attribute(it, method.function, name)


def _find_on_native(it: Interpreter, native: Native | Builtin, name: str, needed: bool) -> Value:
    if name == "__call__":
        return native
    return native.name.rpartition(".")[2] if name in ("__name__", "__qualname__") else MISSING


def _find_on_module(it: Interpreter, module: Module, name: str, needed: bool) -> Value:
    # Rules and our own modules stand for compiled code, which no stub of `math.prod` would reach.
    if name in module.attrs and (name not in module.stubbed or it.frame.function.code.internal):
        return module.attrs[name]
    return it.modules.members.find(module, name)


def _find_on_type(it: Interpreter, kind: type, name: str, needed: bool) -> Value:
    if name in ("__name__", "__qualname__"):
        return "function" if kind is Function else kind.__name__
    if kind not in OWN_TYPES:
        return find_on_foreign(it, kind, name, needed)
    if name == "__mro__":
        return (*kind.__mro__[:-1], OBJECT)
    found = it.twin_of(kind).lookup(name)
    if found is MISSING and needed and hasattr(kind, name):
        raise unsupported(f"`{kind.__name__}.{name}`")
    return found


def _find_on_builtin(it: Interpreter, value: Value, name: str, needed: bool) -> Value:
    kind: type = type(value)
    if name in it.methods.get(kind, ()):
        return Method(it.methods[kind][name], value)
    if name in _FIELDS.get(kind, ()):
        return getattr(value, name)
    if name == "__class__":
        return kind
    if kind is tuple and needed:
        found = it.host.attribute(value, name)
        if found is not NotImplemented:
            return found
    if kind is Iterator or not hasattr(kind, name):
        return MISSING
    if (found := it.twin_of(kind).lookup(name)) is not MISSING:
        return Method(found, value)
    raise unsupported(f"`{kind.__name__}.{name}`")


def find_on_foreign(it: Interpreter, value: Value, name: str, needed: bool) -> Value:
    if name in ("index", "count") and isinstance(value, tuple):
        return Method(it.methods[tuple][name], value)
    found = it.host.attribute(value, name) if needed or it.host.has_attribute(value, name) else NotImplemented
    if found is not NotImplemented:
        return found
    if name == "__class__" and (found := it.host.builtin("type", [value])) is not NotImplemented:
        return found
    if isinstance(value, tuple):
        return _find_on_builtin(it, tuple(value), name, needed)
    return MISSING


# Each takes a value of just the type that it is listed under.
FINDERS: dict[type, Callable[[Interpreter, Any, str, bool], Value]] = {
    **dict.fromkeys(OWN_TYPES, _find_on_builtin),
    Instance: _find_on_instance,
    Class: _find_on_class,
    Super: _find_on_super,
    Function: _find_on_function,
    Method: _find_on_method,
    Native: _find_on_native,
    Builtin: _find_on_native,
    type: _find_on_type,
    Module: _find_on_module,
    Opaque: lambda it, opaque, name, needed: it.opaque_member(opaque, name),
    Unknown: lambda it, value, name, needed: UNKNOWN,
}


def set_attribute(it: Interpreter, value: Value, name: str, new: Value) -> None:
    if isinstance(value, Object):
        hook = value.cls.lookup("__setattr__")
        if type(hook) is not Builtin and new is not UNKNOWN:
            call_special(it, value, "__setattr__", name, new)
        else:
            store(it, value, name, new)
    elif type(value) is Function or type(value) is Module:
        if it.journal is not None:
            it.journal.part(value.attrs, name)
        value.attrs[name] = new
    elif type(value) in VAGUE:
        it.trust.write(value)
    elif not is_foreign(value) or it.host.set_attribute(value, name, new) is NotImplemented:
        raise python_error("AttributeError", f"cannot set '{name}' on a '{type_name(value)}' object")


def store(it: Interpreter, value: Object, name: str, new: Value) -> None:
    """`object.__setattr__`."""
    it.steps_left -= 8
    on_class = value.cls.lookup(name)
    if it.journal is not None:
        it.journal.attribute(value, name)
    if _is_data_descriptor(on_class):
        call_special(it, on_class, "__set__", value, new)
    elif type(value) is Class:
        _check_changeable(value)
        if name == "__name__":
            if it.journal is not None:
                it.journal.seal()
            value.name = it.describe(new)
        else:
            value.attrs[name] = new
            it.tick(value.forget(name))
    elif name == "__class__" and type(new) is Class and new.payload_type is value.cls.payload_type:
        value.cls = new
    elif name == "__dict__" and type(attrs := payload(new)) is dict:
        value.attrs = attrs
    elif "__slots__" not in value.cls.attrs or _has_room(it, value.cls, name):
        value.attrs[name] = new
    else:
        raise python_error("AttributeError", f"'{value.cls.name}' object has no slot '{name}'")


def _has_room(it: Interpreter, cls: Class, name: str) -> bool:
    """False if the class and its bases all have `__slots__` without this name. Our library is exempt."""
    if "__slots__" not in cls.attrs or it.frame.function.code.internal or cls.unknown_bases:
        return True
    declared = [base.attrs.get("__slots__", MISSING) for base in cls.mro if base.interpreter is not None]
    if not all(type(slots) in (tuple, list, str) for slots in declared):
        return True
    names = [slot for slots in declared for slot in ([slots] if type(slots) is str else it.collect(slots))]
    return "__dict__" in names or name in names or "__" + name.partition("__")[2] in names  # if mangled


def _check_changeable(cls: Class) -> None:
    if cls.interpreter is None:
        raise python_error("TypeError", f"the builtin class '{cls.name}' cannot be changed")


def delete_attribute(it: Interpreter, value: Value, name: str) -> None:
    if isinstance(value, Object):
        call_special(it, value, "__delattr__", name)
    elif type(value) is Function or type(value) is Module:
        discard(it, value, name)
    elif is_foreign(value):
        raise unsupported(f"deleting an attribute of a {type_name(value)}")
    elif type(value) not in VAGUE:
        raise python_error("AttributeError", f"cannot delete '{name}' of a '{type_name(value)}' object")


def discard(it: Interpreter, value: Object | Function | Module, name: str) -> None:
    """`object.__delattr__`."""
    if isinstance(value, Object):
        on_class = value.cls.lookup(name)
        if type(on_class) is Instance and call_special(it, on_class, "__delete__", value) is not MISSING:
            return
    if type(value) is Class:
        _check_changeable(value)
        it.tick(value.forget(name))
    if it.journal is not None:
        it.journal.part(*((value, name) if type(value) is Class else (value.attrs, WHOLE)))
    if value.attrs.pop(name, MISSING) is MISSING:
        absent(it, value, name)
