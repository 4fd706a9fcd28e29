"""Functions and assignments of the project's own whose annotations the host may hold them to."""

from __future__ import annotations

import ast

from shapecli.lang.compiler.dispatch import expression
from shapecli.lang.compiler.scopes import Scope
from shapecli.lang.compiler.statements.assignments import compile_annotated_assignment
from shapecli.lang.compiler.targets import target
from shapecli.lang.frames import Code, Evaluate, Frame, Unit
from shapecli.lang.host import Annotations
from shapecli.lang.values import Value

_OWN_ROLES = ("module", "program")
_PACKAGE = "jaxtyping"


def _checker(frame: Frame, is_named: bool) -> Annotations | None:
    """A file that does not name the package can still import aliases from one that does."""
    it = frame.interpreter
    return it.annotations() if it.annotations and (is_named or it.modules.is_ours(_PACKAGE)) else None


def _names_package(unit: Unit) -> bool:
    """Or may do so through imports that never run."""
    return _PACKAGE in unit.snippet.text or "TYPE_CHECKING" in unit.snippet.text


def held_to_annotations(run: Evaluate, code: Code) -> Evaluate:
    node = code.node
    if code.unit.role not in _OWN_ROLES or type(node) is not ast.FunctionDef:
        return run
    if not node.returns and not any(
        type(a) is ast.arg and a.annotation for a in ast.iter_child_nodes(node.args)
    ):
        return run
    is_named = _names_package(code.unit)

    def run_checked(frame: Frame) -> Value:
        checker = _checker(frame, is_named)
        return run(frame) if checker is None else checker.call(frame, node, run)

    return run_checked


def compile_checked_assignment(node: ast.AnnAssign, scope: Scope) -> Evaluate:
    if scope.unit.role not in _OWN_ROLES or scope.kind == "class" or node.value is None:
        return compile_annotated_assignment(node, scope)
    evaluate, store = expression(node.value, scope), target(node.target, scope)
    is_named, is_unconditional = _names_package(scope.unit), node in (scope.statements or ())

    def run(frame: Frame) -> None:
        value = evaluate(frame)
        if checker := _checker(frame, is_named):
            checker.assign(frame, node, value, binds=is_unconditional)
        store(frame, value)

    return run
