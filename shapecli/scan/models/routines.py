"""A function of the project, whose calls are followed by the text."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from typing import NamedTuple

from shapecli.scan.following import parameter_for
from shapecli.static.classes import is_static, method_of, methods_in
from shapecli.static.names import Definition, Names, PythonFile


class Written(NamedTuple):
    names: Names
    file: PythonFile
    node: ast.FunctionDef
    owner: Definition | None = None  # the class of `self`, which may inherit the function

    def siblings(self) -> Iterator[Written]:
        for file, method in methods_in(self.names, self.owner) if self.owner else ():
            yield self._replace(file=file, node=method)

    def looks_up(self, call: ast.Call) -> bool:
        return False

    def receivers(self, call: ast.Call, argument: ast.expr) -> Iterator[tuple[Written, str]]:
        callee = self._callee(call.func)
        if callee is None:
            return
        gives_self = bool(call.args) and getattr(call.args[0], "id", "") == "self"
        is_bound = callee.owner is not None and not is_static(callee.node) and not gives_self
        if parameter := parameter_for(callee.node, call, argument, int(is_bound)):
            yield callee, parameter

    def _callee(self, node: ast.expr) -> Written | None:
        match node:
            case ast.Attribute(ast.Name("self"), name):
                return next((method for method in self.siblings() if method.node.name == name), None)
            case ast.Attribute(ast.Call(ast.Name("super")), name) | ast.Attribute(_, "__init__" as name):
                methods = [method for method in self.siblings() if method.node.name == name]
                return next(iter(methods[methods.index(self) + 1 if self in methods else 0 :]), None)
        found = self.names.meaning(self.file, node)
        if not isinstance(found, Definition):
            return None
        if isinstance(found.node, ast.FunctionDef):
            return Written(self.names, found.file, found.node)
        file, constructor = method_of(self.names, found, "__init__")
        return Written(self.names, file, constructor, found) if constructor else None
