"""`def` and `lambda`."""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence
from operator import attrgetter

from shapecli.lang.compiler.dispatch import expression, sequence
from shapecli.lang.compiler.extents import extent_of
from shapecli.lang.compiler.scopes import Scope, has_yield
from shapecli.lang.compiler.statements.annotated import held_to_annotations
from shapecli.lang.compiler.variables import storer
from shapecli.lang.errors import unsupported
from shapecli.lang.frames import Code, Evaluate, Frame
from shapecli.lang.regions import as_region
from shapecli.lang.values import Function, Opaque

Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda

_CALL_STEPS = 14


def set_body(code: Code, parent: Scope, read_body: Callable[[], list[ast.stmt]]) -> None:
    """Arranges for the body to be compiled by the first call."""

    def build() -> Evaluate:
        body = read_body()
        scope = parent.inner("function")
        scope.prefix = f"{code.qualified_name}.<locals>."
        scope.first_parameter = code.positional[0] if code.positional else None
        stars = [name for name in (code.star, code.star_star) if name]
        scope.statements = body
        scope.declare([*code.positional, *code.keyword_only, *stars], body)
        if type(code.node) is ast.AsyncFunctionDef:
            raise unsupported("calling an `async` function")
        yields = has_yield(*code.unit.mentioning("yield", body))
        if yields:
            from shapecli.lang.compiler.statements.generators import generator_body

            run = generator_body(body, scope)
        elif len(body) == 1 and type(body[0]) is ast.Return and body[0].value and not scope.has_lookout:
            run = expression(body[0].value, scope)
        else:
            run = sequence(body, scope)
        if not code.internal:
            run = held_to_annotations(run, code)
        code.cost = scope.cost + _CALL_STEPS + len(code.keywords)
        code.scope = scope
        return run if yields or code.internal else as_region(run, extent_of("call", None, scope))

    code.build = build


def set_parameters(code: Code, names: Sequence[str]) -> None:
    code.positional = tuple(names)
    code.keywords = frozenset(names)
    code.arity = len(names)


def _statements(node: Definition, scope: Scope) -> list[ast.stmt]:
    if isinstance(node, ast.Lambda):
        return [ast.copy_location(ast.Return(node.body), node.body)]
    return scope.unit.body_of(node)


def _code(node: Definition, name: str, scope: Scope) -> Code:
    code = Code(name, scope.unit, node)
    code.qualified_name = scope.prefix + name
    arguments = node.args
    set_parameters(code, [a.arg for a in (*arguments.posonlyargs, *arguments.args)])
    code.keyword_only = tuple(a.arg for a in arguments.kwonlyargs)
    code.keywords = frozenset(code.positional[len(arguments.posonlyargs) :] + code.keyword_only)
    code.star = arguments.vararg.arg if arguments.vararg else None
    code.star_star = arguments.kwarg.arg if arguments.kwarg else None
    names = [*code.positional, *code.keyword_only, *filter(None, (code.star, code.star_star))]
    if len(set(names)) < len(names):
        raise scope.syntax_error(node, "two parameters have the same name")
    if len(names) > len(code.positional):
        code.arity = -1
    set_body(code, scope, lambda: _statements(node, scope))
    return code


def _maker(node: Definition, name: str, scope: Scope) -> Evaluate:
    code, arguments = _code(node, name, scope), node.args
    with_default = code.positional[len(code.positional) - len(arguments.defaults) :]
    given = [*zip(with_default, arguments.defaults), *zip(code.keyword_only, arguments.kw_defaults)]
    defaults = [(parameter, expression(value, scope)) for parameter, value in given if value is not None]
    scope.cost += 15
    around: Scope | None = scope
    while around is not None:
        around.has_closures, around = True, around.parent
    if scope.unit.role == "dependency":
        # A top-level statement has globals of its own, which its functions must not keep.
        home = attrgetter("function.globals.home")
        return lambda frame: Function(code, home(frame), frame, {p: value(frame) for p, value in defaults})
    if not defaults:
        return lambda frame: Function(code, frame.function.globals, frame, {})
    return lambda frame: Function(
        code, frame.function.globals, frame, {p: value(frame) for p, value in defaults}
    )


def compile_lambda(node: ast.Lambda, scope: Scope) -> Evaluate:
    return _maker(node, "<lambda>", scope)


def compile_definition(node: ast.FunctionDef, scope: Scope) -> Evaluate:
    return decorated(node, lambda within: _maker(node, node.name, within), scope)


def decorated(
    node: ast.FunctionDef | ast.ClassDef, compile_maker: Callable[[Scope], Evaluate], scope: Scope
) -> Evaluate:
    """Makes a function or class, applies its decorators and binds its name."""
    if getattr(node, "type_params", None):
        from shapecli.lang.compiler.statements.type_parameters import generic

        make = generic(node, scope, compile_maker)
    else:
        make = compile_maker(scope)
    decorators = [(decorator, expression(decorator, scope)) for decorator in node.decorator_list]
    store = storer(node.name, scope)

    def run(frame: Frame) -> None:
        wrappers = [(decorator, evaluate(frame)) for decorator, evaluate in decorators]
        value = make(frame)
        for decorator, wrapper in reversed(wrappers):
            frame.at = decorator
            if type(wrapper) is Opaque:
                value = frame.interpreter.trust.decorate(wrapper, value)
            else:
                value = frame.interpreter.call(wrapper, [value])
        store(frame, value)

    return run
