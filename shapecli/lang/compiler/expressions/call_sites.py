"""Calls, with the few that are compiled in place: `super()`, `require` and `locals()`."""

from __future__ import annotations

import ast
from collections.abc import Callable

from shapecli import codes
from shapecli.findings import Failure
from shapecli.lang.builtin.tables import METHODS, builtin_named
from shapecli.lang.compiler.dispatch import expression
from shapecli.lang.compiler.expressions.basics import items, plain_items
from shapecli.lang.compiler.expressions.conditions import condition, is_compound, value_and_condition
from shapecli.lang.compiler.scopes import Scope
from shapecli.lang.compiler.variables import loader
from shapecli.lang.errors import python_error
from shapecli.lang.frames import Evaluate, Frame
from shapecli.lang.runtime.attributes import attribute
from shapecli.lang.runtime.calls import CALLERS, call, call_builtin, call_foreign, call_function
from shapecli.lang.runtime.comparisons import as_condition
from shapecli.lang.runtime.protocols import give_up, keyword_name, mapping_items
from shapecli.lang.uses import note_call
from shapecli.lang.values import OWN_TYPES, UNKNOWN, VAGUE, Function, Instance, Opaque, Value, vaguest

# Compiled in place, so that the message is built only on failure; each with the code that it gives.
_REQUIREMENTS = {"require": codes.SHAPE_MISMATCH, "require_argument": codes.INVALID_ARGUMENT}
_LEN = builtin_named("len")
_SUPER = builtin_named("super")


def compile_call(node: ast.Call, scope: Scope) -> Evaluate:
    scope.cost += 3
    if not scope.unit.internal:
        note_call(node)
    name = node.func.id if type(node.func) is ast.Name and scope.resolve(node.func.id) is None else None
    spreads = ast.Starred in map(type, node.args)
    if name in _REQUIREMENTS and scope.unit.internal and node.args and not spreads:
        return _require(node, scope, _REQUIREMENTS[name])
    if name in ("super", "locals", "vars", "globals") and not node.args and not node.keywords:
        return _super(node, scope) if name == "super" else _namespace(name, scope)
    if node.args and not spreads and is_compound(node.args[0]):
        return _compound_first(node, scope)
    if type(node.func) is ast.Attribute and not spreads and not node.keywords:
        return _method_call(node, node.func, scope)
    callee = expression(node.func, scope)
    if spreads or node.keywords:
        return _general(node, callee, items(node.args, scope), _keywords(node, scope))
    if name == "len" and len(node.args) == 1:
        return _len(node, callee, expression(node.args[0], scope))
    return _positional(node, callee, scope)


def _positional(node: ast.Call, callee: Evaluate, scope: Scope) -> Evaluate:
    """Most calls have one or two arguments, and gather them without a further closure."""
    caller = CALLERS.get
    if len(node.args) not in (1, 2):
        gather = plain_items(node.args, scope)

        def run(frame: Frame) -> Value:
            function = callee(frame)
            args = gather(frame)
            frame.at = node
            return caller(type(function), call_foreign)(frame.interpreter, function, args, None)

        return run
    first = expression(node.args[0], scope)
    second = expression(node.args[1], scope) if len(node.args) == 2 else None

    def run_short(frame: Frame) -> Value:
        function = callee(frame)
        args = [first(frame), second(frame)] if second else [first(frame)]
        frame.at = node
        return caller(type(function), call_foreign)(frame.interpreter, function, args, None)

    return run_short


def _method_call(node: ast.Call, func: ast.Attribute, scope: Scope) -> Evaluate:
    """`owner.name(...)`, which in the common cases needs no bound method."""
    owner, name = expression(func.value, scope), scope.mangle(func.attr)
    gather, caller = plain_items(node.args, scope), CALLERS.get
    builtins = {kind: methods[name] for kind, methods in METHODS.items() if name in methods}
    scope.cost += 3

    def run(frame: Frame) -> Value:
        value, it = owner(frame), frame.interpreter
        kind = type(value)
        if type(value) is Instance:
            method = value.cls.found.get(name)
            if type(method) is Function and name not in value.attrs and not value.cls.intercepts:
                args: list[Value] = [value, *gather(frame)]
                frame.at = node
                return call_function(it, method, args, None)
        elif kind in builtins:
            args = [value, *gather(frame)]
            frame.at = node
            return call_builtin(it, builtins[kind], args, None)
        frame.at = func
        method = NotImplemented if kind in OWN_TYPES or tuple in builtins else it.host.attribute(value, name)
        if method is NotImplemented:
            method = attribute(it, value, name)
        args = gather(frame)
        frame.at = node
        return caller(type(method), call_foreign)(it, method, args, None)

    return run


def _compound_first(node: ast.Call, scope: Scope) -> Evaluate:
    """`f(a and b)`. If `f` turns out to be one of the host's checks, it gets both parts, undecided."""
    callee = expression(node.func, scope)
    as_value, as_test = value_and_condition(node.args[0], scope)
    rest, keywords = plain_items(node.args[1:], scope), _keywords(node, scope)

    def run(frame: Frame) -> Value:
        function, it = callee(frame), frame.interpreter
        is_check = type(function) not in OWN_TYPES and it.host.takes_condition(function)
        args = [as_test(frame) if is_check else as_value(frame), *rest(frame)]
        kwargs = keywords(frame)
        frame.at = node
        if type(kwargs) is dict:
            return call(it, function, args, kwargs)
        return _call_with_vague(frame, function, args, kwargs)

    return run


def _general(node: ast.Call, callee: Evaluate, gather: Evaluate, keywords: Evaluate) -> Evaluate:
    caller = CALLERS.get

    def run(frame: Frame) -> Value:
        function = callee(frame)
        args = gather(frame)
        kwargs = keywords(frame)
        frame.at = node
        if type(args) is list and type(kwargs) is dict:
            return caller(type(function), call_foreign)(frame.interpreter, function, args, kwargs)
        return _call_with_vague(frame, function, args, kwargs)

    return run


def _call_with_vague(frame: Frame, function: Value, args: Value, kwargs: Value) -> Value:
    """A call whose `*` or `**` argument is unknown or opaque."""
    spread = vaguest(args, kwargs)
    if spread is UNKNOWN or function is UNKNOWN:
        return UNKNOWN
    if type(function) is Opaque:
        known = args if type(args) is list else ()
        return call(frame.interpreter, function, known, kwargs if type(kwargs) is dict else None)
    raise give_up(spread, "this call")


def _keywords(node: ast.Call, scope: Scope) -> Evaluate:
    pairs = [(keyword.arg, expression(keyword.value, scope)) for keyword in node.keywords]
    names = [name for name, _ in pairs if name is not None]
    if len(set(names)) < len(names):
        raise scope.syntax_error(node, "a keyword argument is repeated")
    scope.cost += 2 * len(pairs)
    if not pairs:
        return lambda frame: {}
    if len(pairs) == len(names) == 1:
        ((only, evaluate),) = pairs
        return lambda frame: {only: evaluate(frame)}
    if len(pairs) == len(names):
        return lambda frame: {name: evaluate(frame) for name, evaluate in pairs}

    def run(frame: Frame) -> Value:
        kwargs: dict[str, Value] = {}
        for name, evaluate in pairs:
            value = evaluate(frame)
            frame.at = node
            if name is None and type(value) in VAGUE:
                return value
            for key, item in mapping_items(frame.interpreter, value) if name is None else [(name, value)]:
                key = keyword_name(key)
                if key in kwargs:
                    raise python_error("TypeError", f"got multiple values for keyword argument '{key}'")
                kwargs[key] = item
        return kwargs

    return run


def _len(node: ast.Call, callee: Evaluate, argument: Evaluate) -> Evaluate:
    def run(frame: Frame) -> Value:
        function = callee(frame)
        value = argument(frame)
        if function is _LEN and isinstance(value, (tuple, list)):
            return len(value)
        frame.at = node
        return call(frame.interpreter, function, [value])

    return run


def _super(node: ast.Call, scope: Scope) -> Evaluate:
    function: Scope | None = scope
    while function is not None and function.kind == "comprehension":
        function = function.parent
    parameter = function.first_parameter if function else None
    inside_class = parameter is not None and scope.resolve("__class__") is not None
    owner, receiver = loader("__class__", scope, node), loader(parameter or "self", scope, node)

    def run(frame: Frame) -> Value:
        frame.at = node
        if not inside_class:
            raise python_error("RuntimeError", "super() without arguments is not inside a method")
        return call(frame.interpreter, _SUPER, [owner(frame), receiver(frame)])

    return run


def _namespace(name: str, scope: Scope) -> Evaluate:
    if name == "globals" or scope.kind == "module":
        if scope.unit.role == "dependency":
            return lambda frame: frame.interpreter.modules.members.variables_of_running()
        return lambda frame: frame.function.globals
    scope.cost += 6 * len(scope.locals)
    return lambda frame: {key: value for key, value in frame.items() if "@" not in key}


def _require(node: ast.Call, scope: Scope, usual_code: codes.FindingCode) -> Evaluate:
    options = ("message", "code", "raises")
    given = dict(zip(options, node.args[1:])) | {k.arg: k.value for k in node.keywords}
    if len(node.args) > 4 or given.keys() - set(options):
        raise scope.syntax_error(node, "write require(condition, message, code, raises)")
    test = condition(node.args[0], scope, past_calls=True)
    message = deferred_message(given.get("message"), node.args[0], scope)
    code = expression(given["code"], scope) if "code" in given else lambda frame: usual_code.name
    raises = expression(given["raises"], scope) if "raises" in given else None

    def run(frame: Frame) -> None:
        value = test(frame)
        if value is True:
            return
        frame.at, it = node, frame.interpreter
        value = as_condition(it, value)
        if type(value) is Opaque:
            raise value.failure("a requirement")
        if value is not True and value is not UNKNOWN:
            try:
                it.host.require(value, lambda: message(frame), codes.named(it.describe(code(frame))))
            except Failure as failure:
                raise failure.as_exception(it.describe(raises(frame)) if raises else "") from None

    return run


def deferred_message(node: ast.expr | None, test: ast.expr, scope: Scope) -> Callable[[Frame], str]:
    """The text for a failed check. It is compiled only if it is ever needed."""
    renames = scope.renames
    compiled: list[Evaluate] = []

    def build(frame: Frame) -> str:
        if node is not None:
            if not compiled:
                current, scope.renames = scope.renames, renames
                try:
                    compiled.append(expression(node, scope))
                finally:
                    scope.renames = current
            at = frame.at
            value = compiled[0](frame)
            frame.at = at
            if type(value) not in VAGUE:
                return frame.interpreter.describe(value)
        return f"`{scope.unit.text(test)}` does not hold"

    return build
