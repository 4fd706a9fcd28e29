"""The way in to the compiler: which function compiles each kind of node.

Those functions compile the parts of their node through the table that their scope carries.
"""

from __future__ import annotations

import ast
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from shapecli.lang.compiler.expressions import basics, call_sites, comprehensions, conditions
from shapecli.lang.compiler.scopes import Scope
from shapecli.lang.compiler.statements import annotated, assignments, control, functions, loops
from shapecli.lang.frames import Evaluate, Unit

if TYPE_CHECKING:
    from shapecli.lang.compiler.lookouts import Lookout


def module_scope(unit: Unit, lookout: Lookout | None = None) -> Scope:
    """The outermost scope of a unit, to be given to `dispatch.statement` or `dispatch.expression`."""
    if lookout is None:
        return Scope(unit, "module", _COMPILERS)
    from shapecli.lang.compiler.lookouts import with_lookout

    return Scope(unit, "module", with_lookout(_COMPILERS, lookout))


# Simple programs lack the next few statements, so their compilers are loaded on first need.
def _class(node: ast.ClassDef, scope: Scope) -> Evaluate:
    from shapecli.lang.compiler.statements.class_bodies import compile_class

    return compile_class(node, scope)


def _try_or_with(node: ast.Try | ast.With, scope: Scope) -> Evaluate:
    from shapecli.lang.compiler.statements.handlers import compile_try_or_with

    return compile_try_or_with(node, scope)


def _assert(node: ast.Assert, scope: Scope) -> Evaluate:
    if scope.unit.internal:
        return control.compile_assert(node, scope)
    from shapecli.lang.compiler.statements.assertions import Watched, compile_assert, compile_watched

    _COMPILERS[Watched] = compile_watched
    return compile_assert(node, scope)


def _match(node: ast.Match, scope: Scope) -> Evaluate:
    from shapecli.lang.compiler.statements.patterns import compile_match

    return compile_match(node, scope)


def _import(node: ast.Import | ast.ImportFrom, scope: Scope) -> Evaluate:
    from shapecli.lang.compiler.statements.imports import compile_import, compile_import_from

    return compile_import(node, scope) if isinstance(node, ast.Import) else compile_import_from(node, scope)


def _type_alias(node: ast.stmt, scope: Scope) -> Evaluate:
    from shapecli.lang.compiler.statements.type_parameters import compile_type_alias

    return compile_type_alias(node, scope)


_COMPILERS: dict[type[ast.AST], Callable[[Any, Scope], Evaluate]] = {
    ast.Constant: basics.compile_constant,
    ast.Name: basics.compile_name,
    ast.NamedExpr: basics.compile_named_expression,
    ast.List: basics.compile_list,
    ast.Tuple: basics.compile_tuple,
    ast.Set: basics.compile_set,
    ast.Dict: basics.compile_dict,
    ast.Attribute: basics.compile_attribute,
    ast.Subscript: basics.compile_subscript,
    ast.Slice: basics.compile_slice,
    ast.BinOp: basics.compile_binary,
    ast.JoinedStr: basics.compile_joined_string,
    ast.FormattedValue: basics.compile_formatted_value,
    ast.Call: call_sites.compile_call,
    ast.ListComp: comprehensions.compile_comprehension,
    ast.SetComp: comprehensions.compile_comprehension,
    ast.DictComp: comprehensions.compile_comprehension,
    ast.GeneratorExp: comprehensions.compile_comprehension,
    ast.Compare: conditions.compile_compare,
    ast.UnaryOp: conditions.compile_unary,
    ast.BoolOp: conditions.compile_boolean,
    ast.IfExp: conditions.compile_conditional,
    ast.Assign: assignments.compile_assignment,
    ast.AnnAssign: annotated.compile_checked_assignment,
    ast.AugAssign: assignments.compile_augmented_assignment,
    ast.Delete: assignments.compile_delete,
    ast.Pass: control.compile_pass,
    ast.Global: control.compile_pass,
    ast.Nonlocal: control.compile_nonlocal,
    ast.Expr: control.compile_expression_statement,
    ast.Return: control.compile_return,
    ast.Break: control.compile_jump,
    ast.Continue: control.compile_jump,
    ast.If: control.compile_if,
    ast.For: loops.compile_for,
    ast.While: loops.compile_while,
    ast.Assert: _assert,
    ast.Raise: control.compile_raise,
    ast.Lambda: functions.compile_lambda,
    ast.FunctionDef: functions.compile_definition,
    ast.AsyncFunctionDef: functions.compile_definition,
    ast.ClassDef: _class,
    ast.Try: _try_or_with,
    ast.With: _try_or_with,
    ast.Match: _match,
    ast.Import: _import,
    ast.ImportFrom: _import,
}
if sys.version_info >= (3, 12):
    _COMPILERS = {**_COMPILERS, ast.TypeAlias: _type_alias}
