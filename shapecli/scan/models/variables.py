"""What a variable holds and where a result goes, as far as the text shows."""

from __future__ import annotations

import ast
import math
from itertools import takewhile

from shapecli.lang.compiler.scopes import own_statements
from shapecli.scan.models.project import Project, Scope, Site
from shapecli.static.classes import signature_of


class Unresolved(Exception):
    """The value comes from data, or from code that is not worth following."""


def statements_of(scope: Scope) -> list[ast.stmt]:
    """In the order of their lines."""
    nodes = own_statements(scope.function.body if scope.function else scope.file.statements)
    return sorted((node for node in nodes if isinstance(node, ast.stmt)), key=lambda node: node.lineno)


def assigned(project: Project, scope: Scope, node: ast.Name) -> tuple[Scope, ast.expr] | None:
    """What a variable was last given before this use; for a parameter, its default or a caller's.

    None if no scope of the file binds it. Raises `Unresolved` for a parameter that nothing fills.
    """
    for within in dict.fromkeys([scope, Scope(scope.file)]):
        values = [
            value
            for statement in statements_of(within)
            if (statement.end_lineno or 0) < node.lineno or within != scope
            if (value := _value_for(node.id, statement))
        ]
        if values:
            return within, next((v for v in reversed(values) if ast.unparse(v) != "None"), values[-1])
        if within.function and node.id in (parameter.arg for parameter, _ in signature_of(within.function)):
            return _passed(project, within, within.function, node.id)
    return None


def is_appended_to(scope: Scope, name: str) -> bool:
    calls = (statement.value for statement in statements_of(scope) if isinstance(statement, ast.Expr))
    callees = (ast.unparse(call.func) for call in calls if isinstance(call, ast.Call))
    return not {f"{name}.append", f"{name}.extend"}.isdisjoint(callees)


def kept_in_self(scope: Scope, node: ast.expr) -> tuple[ast.expr, Scope, ast.expr] | None:
    """For `self.args.width`: its `self.args`, and what the class first gives to that."""
    while isinstance(node, ast.Attribute | ast.Subscript) and getattr(node.value, "id", "") != "self":
        node = node.value
    for method in scope.owner.body if scope.owner and isinstance(node, ast.Attribute) else ():
        within = scope._replace(function=method) if isinstance(method, ast.FunctionDef) else None
        for statement in statements_of(within) if within else ():
            is_its = isinstance(statement, ast.Assign) and ast.unparse(node) in map(
                ast.unparse, statement.targets
            )
            if within and is_its and ast.unparse(value := vars(statement)["value"]) != "None":
                return node, within, value
    return None


def _passed(project: Project, scope: Scope, function: ast.FunctionDef, name: str) -> tuple[Scope, ast.expr]:
    defaults = {p.arg: default for p, default in signature_of(function)[scope.owner is not None :]}
    default = defaults.get(name)
    if name in defaults and (default is None or ast.unparse(default) == "None"):
        callee = scope.owner.name if scope.owner and function.name == "__init__" else function.name
        for site in project.sites_named(callee):
            if site.scope != scope and (given := argument_at(site.node, name, [*defaults].index(name))):
                return site.scope, given
    if default is None:
        raise Unresolved
    return Scope(scope.file), default


def argument_at(call: ast.Call, name: str, position: int) -> ast.expr | None:
    """What a call passes for a parameter. After `*others`, positions say nothing."""
    by_keyword = (keyword.value for keyword in call.keywords if keyword.arg == name)
    plain = list(takewhile(lambda argument: not isinstance(argument, ast.Starred), call.args))
    return next(by_keyword, plain[position] if position < len(plain) else None)


def _value_for(name: str, statement: ast.stmt) -> ast.expr | None:
    if isinstance(statement, ast.AnnAssign):
        return statement.value if ast.unparse(statement.target) == name else None
    if not isinstance(statement, ast.Assign):
        return None
    value = statement.value
    for target in statement.targets:
        if isinstance(target, ast.Name) and target.id == name:
            return value
        if isinstance(target, ast.Tuple) and name in (names := list(map(ast.unparse, target.elts))):
            if isinstance(value, ast.Tuple) and len(value.elts) == len(names):
                return value.elts[names.index(name)]
            return ast.copy_location(ast.Subscript(value, ast.Constant(names.index(name))), value)
    return None


def returned_calls(function: ast.FunctionDef) -> list[ast.Call]:
    """The calls whose results it returns, directly or through a variable, less any `.to(device)`."""
    statements = list(own_statements(function.body))
    values = [_unchained(s.value) for s in statements if isinstance(s, ast.Return) and s.value]
    names = {value.id for value in values if isinstance(value, ast.Name)}
    for statement in statements:
        if isinstance(statement, ast.Assign) and names.intersection(map(ast.unparse, statement.targets)):
            values.append(_unchained(statement.value))
    return [value for value in values if isinstance(value, ast.Call)]


def _unchained(node: ast.expr) -> ast.expr:
    while isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
        if node.func.attr not in ("to", "cuda", "cpu", "eval", "train", "half", "float"):
            break
        node = node.func.value
    return node


def calls_of_result(site: Site) -> list[ast.Call]:
    """Where the object that this call makes is called in its turn, while its variable still holds it."""
    statements = statements_of(site.scope)
    made = next(
        (s for s in statements if isinstance(s, ast.Assign) and _unchained(s.value) is site.node), None
    )
    name = ast.unparse(made.targets[0]) if made else None
    end = _replaced_at(made, site.scope, statements) if made else math.inf
    return [
        node
        for statement in statements
        if not hasattr(statement, "body") and site.node.lineno <= statement.lineno < end
        for node in ast.walk(statement)
        if isinstance(node, ast.Call)
        if _unchained(node.func) is site.node or (isinstance(node.func, ast.Name) and node.func.id == name)
    ]


def _replaced_at(made: ast.Assign, scope: Scope, statements: list[ast.stmt]) -> float:
    """The line where its own block gives the variable another object. `net = wrap(net)` keeps the first."""
    name, top = ast.unparse(made.targets[0]), scope.function.body if scope.function else scope.file.statements
    blocks = (top, *(getattr(s, field, []) for s in statements for field in ("body", "orelse")))
    for later in next((block[block.index(made) + 1 :] for block in blocks if made in block), ()):
        is_assigned = isinstance(later, ast.Assign) and name in map(ast.unparse, later.targets)
        if is_assigned and sum(getattr(node, "id", None) == name for node in ast.walk(later)) == 1:
            return later.lineno
    return math.inf
