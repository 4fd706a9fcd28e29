"""`import` and `from ... import`."""

from __future__ import annotations

import ast

from shapecli.lang.compiler.scopes import Scope
from shapecli.lang.compiler.variables import storer
from shapecli.lang.errors import python_error
from shapecli.lang.frames import Evaluate, Frame
from shapecli.lang.values import STAR_IMPORT, Module, Opaque, Value


def compile_import(node: ast.Import, scope: Scope) -> Evaluate:
    aliases = [(alias, storer(alias.asname or alias.name.partition(".")[0], scope)) for alias in node.names]
    may_fail = scope.import_may_fail
    scope.cost += 50 * len(aliases)

    def run(frame: Frame) -> None:
        modules = frame.interpreter.modules
        for alias, store in aliases:
            frame.at = alias
            module = modules.load(alias.name, may_fail=may_fail)
            if type(module) is Opaque:
                _check_not_withheld(frame, alias.name)
            if "." in alias.name and not alias.asname:
                module = modules.load(alias.name.partition(".")[0])
            store(frame, module)

    return run


def _absolute_name(frame: Frame, node: ast.ImportFrom) -> str:
    package = frame.function.globals.get("__package__")
    if type(package) is not str:
        raise python_error("ImportError", "a relative import is not inside a package")
    parts = package.split(".") if package else []
    if node.level - 1 > len(parts):
        # Above the `path` folders nothing is read, so the name is left as it was written.
        return "." * node.level + (node.module or "")
    return ".".join([*parts[: len(parts) - node.level + 1], *filter(None, [node.module])])


def compile_import_from(node: ast.ImportFrom, scope: Scope) -> Evaluate:
    aliases = [(alias, storer(alias.asname or alias.name, scope)) for alias in node.names]
    may_fail = scope.import_may_fail
    if node.names[0].name == "*" and scope.kind != "module":
        raise scope.syntax_error(node, "`import *` is only allowed at the top of a module")
    scope.cost += 50 * len(aliases)

    def run(frame: Frame) -> None:
        modules = frame.interpreter.modules
        frame.at = node
        name = _absolute_name(frame, node) if node.level else node.module or ""
        ours = modules.library_module(name) if node.level and scope.unit.internal else None
        module = ours or modules.load(name, may_fail=may_fail)
        if type(module) is Opaque:
            _check_not_withheld(frame, name)
        for alias, store in aliases:
            frame.at = alias
            if alias.name == "*":
                _import_all(frame, module, name)
            else:
                member = modules.members.imported(module, name, alias.name, may_fail=may_fail)
                if type(member) is Opaque and type(module) is Module and alias.name not in module.attrs:
                    _check_not_withheld(frame, name, alias.name)
                store(frame, member)

    return run


def _check_not_withheld(frame: Frame, module: str, member: str | None = None) -> None:
    unit = frame.function.code.unit
    if unit.internal or unit.role == "dependency":
        return
    from shapecli.lang.compiler.statements import withheld

    if member is None:
        withheld.check_module(frame.interpreter, module)
    else:
        withheld.check_member(frame.interpreter, module, member)


def _import_all(frame: Frame, module: Value, name: str) -> None:
    names = frame.function.globals
    exported = frame.interpreter.modules.members.exports(module, name)
    if isinstance(exported, Opaque):
        frame.interpreter.trust.star_import(exported, names)
        names[STAR_IMPORT] = exported
    else:
        names.update(exported)
