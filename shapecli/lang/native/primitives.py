"""The module `_interpreter`: what the interpreted stand-ins cannot write for themselves."""

from __future__ import annotations

import ast
from typing import TYPE_CHECKING

from shapecli import codes
from shapecli.lang.builtin.arguments import checked
from shapecli.lang.builtin.entries import Implementations, functions
from shapecli.lang.builtin.objects import bound_method
from shapecli.lang.builtin.tables import builtin_named
from shapecli.lang.compiler.scopes import bound_names, has_yield, own_nodes, own_statements
from shapecli.lang.doubts import INEXACT_MARK
from shapecli.lang.errors import unsupported
from shapecli.lang.runtime.comparisons import as_condition, holds
from shapecli.lang.runtime.protocols import index
from shapecli.lang.values import (
    MISSING,
    OBJECT,
    SCALARS,
    SIZED,
    UNKNOWN,
    Builtin,
    Class,
    Function,
    Instance,
    Iterator,
    Method,
    Module,
    Object,
    Opaque,
    Value,
    is_foreign,
)

if TYPE_CHECKING:
    from shapecli.lang.interpreter import Interpreter


def _parameters(it: Interpreter, function: Value) -> list[tuple[Value, ...]]:
    """For each parameter: its name, its kind as `inspect` numbers them, and its default if it has one."""
    function = checked(function, Function)
    code, defaults = function.code, function.defaults
    kinds: list[tuple[str | None, int]] = [(name, int(name in code.keywords)) for name in code.positional]
    kinds += [(code.star, 2), *((name, 3) for name in code.keyword_only), (code.star_star, 4)]
    it.tick(10 * len(kinds))
    return [(name, kind, *([defaults[name]] if name in defaults else [])) for name, kind in kinds if name]


def _is_generator_function(it: Interpreter, function: Value) -> bool:
    it.tick(1000)
    if type(function) is not Function:
        return False
    return has_yield(*function.code.unit.mentioning("yield", _body_of(function)))


def _local_names(it: Interpreter, function: Value) -> list[str]:
    it.tick(1000)
    return [name for statement in own_statements(_body_of(function)) for name in bound_names(statement)][::-1]


def _body_of(function: Value) -> list[ast.stmt]:
    if type(function) is not Function or not isinstance(node := function.code.node, ast.FunctionDef):
        return []
    return function.code.unit.body_of(node)


def _blank_copy(it: Interpreter, instance: Value, inner: Value = MISSING) -> Instance:
    """A new instance of the same class with no attributes, made without calling anything."""
    cls = checked(instance, Instance).cls
    it.tick(20)
    return Instance(cls, checked(inner, cls.payload_type) if cls.payload_type else MISSING)


def _frames(it: Interpreter) -> list[tuple[Function, dict[str, Value]]]:
    """Each running function that is not ours with its variables, innermost first."""
    found, frame = [], it.frame
    while frame.back is not None:
        function, outer = frame.function, frame.function.outer
        if not function.code.internal and not (outer is not None and outer.function.code is function.code):
            it.tick(100 + 10 * len(frame))
            variables = {name: value for name, value in frame.items() if "@" not in name}
            # Python gives a method this variable only if it names `super`.
            names = (getattr(node, "id", "") for node in own_nodes(_body_of(function)))
            if outer is not None and "__class__" in outer and not {"super", "__class__"}.isdisjoint(names):
                variables["__class__"] = outer["__class__"]
            found.append((function, variables))
        frame = frame.back
    return found


def _type_of(it: Interpreter, value: Value) -> Value:
    """A config holds an opaque value as a leaf, which spreads to whatever reads it. So this lists nothing."""
    if isinstance(value, Object):
        return value.cls
    return type(value) if type(value) in SCALARS | SIZED else OBJECT


def _variable_in(it: Interpreter, module: Value, name: Value) -> Value:
    """A global of the module with this name, or of the program. Opaque if there is none."""
    owner = None if module == "__program__" else it.modules.load(it.describe(module))
    name = it.describe(name)
    found = (owner.attrs if type(owner) is Module else it.program_scope).get(name, builtin_named(name))
    return Opaque(name, "is not defined where it is named") if found is MISSING else found


def _take_on_trust(it: Interpreter, value: Value, taken: Value) -> None:
    it.trust.value(checked(value, Opaque), it.describe(taken))


def _await_errors(it: Interpreter, leave: Value, depth: Value) -> int:
    from shapecli.lang.compiler.statements.handlers import await_errors

    return await_errors(it, leave, index(it, depth))


def _stop_awaiting(it: Interpreter, count: Value) -> None:
    it.handlers -= index(it, count)
    del it.rescuing[len(it.rescuing) - index(it, count) :]


def _opaque(it: Interpreter, name: Value, stand_in: Value = None) -> Value:
    """With a `stand_in` to suggest, all that is computed from the value is blamed on `name` itself."""
    if stand_in is None and it.describe(name) in it.stubs:
        return it.modules.stub(it.describe(name))
    if stand_in is None:
        return Opaque(it.describe(name), "shapecli does not model")
    return Opaque(it.describe(name), "shapecli cannot see", derived=True, stand_in=it.describe(stand_in))


def _refuse(it: Interpreter, what: Value) -> None:
    raise unsupported(it.describe(what))


def _require(
    it: Interpreter, condition: Value, message: Value = "", code: Value = codes.SHAPE_MISMATCH.name
) -> None:
    """Calls by name are compiled in place; this serves the others."""
    if (condition := as_condition(it, condition)) is not True and condition is not UNKNOWN:
        if type(condition) is Opaque:
            raise condition.failure("this call")
        it.host.require(condition, lambda: it.describe(message), codes.named(it.describe(code)))


def _remembering(it: Interpreter, function: Value, look_up: Value, args: Value, keywords: Value) -> Value:
    """What a library caches for plain arguments is the same on every path, so it is no state of any."""
    given = [*checked(args, tuple), *checked(keywords, dict).values()]
    is_librarys = type(function) is Function and function.code.unit.role not in ("program", "module")
    if is_librarys and all(type(value) in SCALARS or type(value) in (Class, Function) for value in given):
        return it.for_good(lambda: it.call(look_up, [args, keywords]))
    return it.call(look_up, [args, keywords])


def _fits_annotation(it: Interpreter, value: Value, kind: Value, axes: Value) -> Value:
    if it.annotations is None:
        raise unsupported("`isinstance` with an annotation")
    return it.annotations().fits(value, it.describe(kind), it.describe(axes))


def _search(it: Interpreter, *args: Value) -> Value:
    from shapecli.lang.native.regular_expressions import search

    return search(it, *args)


_FUNCTIONS: Implementations = {
    "opaque": _opaque,
    "is_opaque": lambda it, value: type(value) is Opaque,
    "is_unknown": lambda it, value: value is UNKNOWN,
    "is_foreign": lambda it, value: is_foreign(value),
    "is_instance_object": lambda it, value: type(value) is Instance,
    "type_of": _type_of,
    "was_handed_on": lambda it, value: id(value) in it.trust.handed,
    "payload_type": lambda it, cls: checked(cls, Class).payload_type,
    "has_unknown_base": lambda it, cls: bool(checked(cls, Class).unknown_bases),
    "grant_steps": lambda it, steps: it.grant(index(it, steps)),
    "holds": holds,
    "take_on_trust": _take_on_trust,
    "handler_depth": lambda it: len(it.rescuing),
    "await_errors": _await_errors,
    "stop_awaiting": _stop_awaiting,
    "index": index,
    "remembering": _remembering,
    "parameters": _parameters,
    "is_generator_function": _is_generator_function,
    "is_async": lambda it, f: type(f) is Function and type(f.code.node) is ast.AsyncFunctionDef,
    "source_of": lambda it, module: it.modules.source_of(checked(module, Module)),
    "local_names": _local_names,
    "frames": _frames,
    "variable_in": _variable_in,
    "blank_copy": _blank_copy,
    "bound_method": bound_method,
    "import_module": lambda it, name, may_fail=False: it.modules.load(
        it.describe(name), may_fail=may_fail is True
    ),
    "in_dependency": lambda it: it.position()[0].role == "dependency",
    "is_installed": lambda it, name: it.modules.installed.is_installed(it.describe(name)),
    "distributions": lambda it: it.modules.installed.distributions(),
    "with_tables_as_they_are": lambda it, work: it.modules.installed.packages.effects.put_off_during(work),
    "is_loaded": lambda it, name: it.modules.is_loaded(it.describe(name)),
    "search_also": lambda it, folder, first: it.modules.project.search_also(
        it.describe(folder).replace("\0", ""), first=first is True
    ),
    "approximate": lambda it, text: it.describe(text) + INEXACT_MARK,
    "unsupported": _refuse,
    "unchecked": lambda it, reason, message: it.unchecked(it.describe(reason), it.describe(message)),
    "require": _require,
    "fits_annotation": _fits_annotation,
    "search": _search,
}
MEMBERS: dict[str, Value] = {
    **functions(_FUNCTIONS),
    "FunctionType": Function,
    "MethodType": Method,
    "BuiltinFunctionType": Builtin,
    "ModuleType": Module,
    "IteratorType": Iterator,
}
