"""Compiling the user's code so that it tells a lookout what runs, and with which values.

This wraps the compilers of the usual table, so code without a lookout pays nothing.
"""

from __future__ import annotations

import ast
from collections import ChainMap
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Literal, Protocol

from shapecli.findings import Failure
from shapecli.lang.compiler.scopes import Compilers, Scope
from shapecli.lang.compiler.variables import loader
from shapecli.lang.frames import Evaluate, Frame
from shapecli.lang.values import Value
from shapecli.source import Span

Role = Literal["assigned", "parameter", "returned", "expression"]

_EXPRESSIONS = (ast.Name, ast.Attribute, ast.Subscript, ast.Call, ast.BinOp, ast.UnaryOp, ast.Compare)
_Variable = ast.Name | ast.arg


class Lookout(Protocol):
    """Each method is called as a piece of code is compiled, and its result whenever that runs."""

    def statement(self, span: Span) -> Callable[[], None]: ...

    def value(self, role: Role, span: Span, is_in_function: bool) -> Callable[[Value], None]: ...


class _Table:
    def __init__(self, plain: Compilers, lookout: Lookout) -> None:
        self._plain, self._lookout = plain, lookout
        self._bound_before: dict[ast.AST, list[_Variable]] = {}  # by the first statement of a body
        self._destinations: dict[ast.AST, list[tuple[Role, ast.expr | ast.stmt]]] = {}  # by expression

    def statement(self, node: ast.stmt, scope: Scope) -> Evaluate:
        assigned = self._plan(node)
        run, reach = self._plain[type(node)](node, scope), self._lookout.statement(scope.unit.span(node))
        before, after = self._readers(self._bound_before.get(node, ()), scope), self._readers(assigned, scope)

        def run_and_tell(frame: Frame) -> Value:
            reach()
            for read in before:
                read(frame)
            signal = run(frame)
            for read in after:
                read(frame)
            return signal

        return run_and_tell

    def expression(self, node: ast.expr, scope: Scope) -> Evaluate:
        evaluate = self._plain[type(node)](node, scope)
        places = list(self._destinations.get(node, ()))
        places += [("expression", node)] if isinstance(node, _EXPRESSIONS) and hasattr(node, "lineno") else []
        tells = [self._teller(role, place, scope) for role, place in places]

        def evaluate_and_tell(frame: Frame) -> Value:
            value = evaluate(frame)
            for tell in tells:
                tell(value)
            return value

        return evaluate_and_tell if tells else evaluate

    def _plan(self, node: ast.stmt) -> list[_Variable]:
        """The variables that a statement assigns. Notes what its parts will have to tell."""
        targets: list[ast.expr] = []
        match node:
            case ast.FunctionDef(args=signature, body=[first, *_]):
                self._bound_before[first] = [n for n in ast.iter_child_nodes(signature) if type(n) is ast.arg]
            case ast.For(target=target, body=[first, *_]):
                self._bound_before[first] = list(_names([target]))
            case ast.Return(ast.expr() as value):
                self._destinations[value] = [("returned", node)]
            case ast.AugAssign(target):
                targets = [target]
            case ast.Assign(value=value) | ast.AnnAssign(value=ast.expr() as value):
                targets = node.targets if isinstance(node, ast.Assign) else [node.target]
                # Reading an attribute back could run the user's code, so it is seen on its way there.
                self._destinations[value] = [("assigned", t) for t in targets if type(t) is ast.Attribute]
        return list(_names(targets))

    def _teller(self, role: Role, node: Any, scope: Scope) -> Callable[[Value], None]:
        return self._lookout.value(role, scope.unit.span(node), scope.kind != "module")

    def _readers(self, variables: Iterable[_Variable], scope: Scope) -> list[Callable[[Frame], None]]:
        return [self._reader(variable, scope) for variable in variables if hasattr(variable, "lineno")]

    def _reader(self, variable: _Variable, scope: Scope) -> Callable[[Frame], None]:
        if isinstance(variable, ast.arg):
            name = ast.copy_location(ast.Name(variable.arg), variable)
            name.end_lineno, name.end_col_offset = name.lineno, name.col_offset + len(variable.arg.encode())
        else:
            name = variable
        load = loader(name.id, scope, name)
        tell = self._teller("assigned" if name is variable else "parameter", name, scope)

        def read(frame: Frame) -> None:
            try:
                value = load(frame)
            except Failure:  # an assignment that was given up
                return
            tell(value)

        return read


def _names(targets: Iterable[ast.expr]) -> Iterator[ast.Name]:
    for target in targets:
        if isinstance(target, ast.Name):
            yield from [target] if target.id.isidentifier() else []
        elif isinstance(target, ast.Tuple | ast.List):
            yield from _names(target.elts)
        elif isinstance(target, ast.Starred):
            yield from _names([target.value])


def with_lookout(plain: dict[type[ast.AST], Any], lookout: Lookout) -> Compilers:
    table = _Table(plain, lookout)
    own = [kind for kind in plain if kind.__module__ == ast.AST.__module__]
    wrapped: dict[type[ast.AST], Any] = {
        kind: table.statement if issubclass(kind, ast.stmt) else table.expression for kind in own
    }
    return ChainMap(wrapped, plain)
