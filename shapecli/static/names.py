"""What a name at the top level of a Python file stands for, through imports and aliases."""

from __future__ import annotations

import ast
import os
import sys
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

from shapecli.files import Files
from shapecli.findings import Failure
from shapecli.lang import parse
from shapecli.source import Snippet, Span

_NEVER_THE_PROJECTS = frozenset(("torch", "numpy", "jaxtyping", *sys.stdlib_module_names))
_MOST_HOPS = 30


class Import(NamedTuple):
    module: str
    level: int
    member: str | None = None


class PythonFile:
    """Raises `Failure` if the text does not parse."""

    def __init__(self, snippet: Snippet) -> None:
        self.snippet = snippet
        self.path = snippet.source.path
        self.statements = parse(snippet)
        self.bindings: dict[str, Import | ast.ClassDef | ast.FunctionDef | ast.expr] = {}
        self.stars: list[Import] = []
        for statement in top_level(self.statements):
            self._bind(statement)

    def _bind(self, statement: ast.stmt) -> None:
        match statement:
            case ast.Import(aliases):
                for alias in aliases:
                    root = alias.name.partition(".")[0]
                    self.bindings[alias.asname or root] = Import(alias.name if alias.asname else root, 0)
            case ast.ImportFrom(module, [ast.alias("*")], level):
                self.stars.append(Import(module or "", level))
            case ast.ImportFrom(module, aliases, level):
                for alias in aliases:
                    self.bindings[alias.asname or alias.name] = Import(module or "", level, alias.name)
            case ast.ClassDef(name) | ast.FunctionDef(name):
                self.bindings[name] = statement
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, ast.expr() as value):
                self.bindings[name] = value
            case _ if type(statement).__name__ == "TypeAlias":  # the class is new in Python 3.12
                self.bindings[vars(statement)["name"].id] = vars(statement)["value"]

    def span(self, node: ast.expr | ast.stmt | ast.arg) -> Span:
        return self.snippet.span(node.lineno, node.col_offset, node.end_lineno or 0, node.end_col_offset or 0)


class Definition(NamedTuple):
    """A class, a function, or the value of an assignment."""

    file: PythonFile
    name: str
    node: ast.ClassDef | ast.FunctionDef | ast.expr


class Package(NamedTuple):
    """A module of the project, by its path less `.py`."""

    stem: str


# Text is the dotted name of something outside the project, such as `torch.nn.Module` or `int`.
Meaning: TypeAlias = Definition | Package | str | None


def is_main_block(statement: ast.stmt) -> bool:
    match statement:
        case ast.If(ast.Compare(ast.Name("__name__"), [ast.Eq()])):
            return True
    return False


def top_level(statements: Sequence[ast.stmt]) -> Iterator[ast.stmt]:
    """Those that an import may run. A fallback comes before what it stands in for, so the last one wins."""
    for statement in statements:
        if isinstance(statement, ast.Try):
            fallbacks = [inner for handler in statement.handlers for inner in handler.body]
            yield from top_level([*fallbacks, *statement.body, *statement.orelse])
        elif isinstance(statement, ast.If):
            yield from top_level(statement.orelse + statement.body * (not is_main_block(statement)))
        else:
            yield statement


class Names:
    """Reads the files that it needs, once each. Absolute imports search `folders`."""

    def __init__(self, files: Files, folders: Sequence[str]) -> None:
        self.files = files
        self._folders = folders
        self._read: dict[str, PythonFile | None] = {}
        self._modules: dict[tuple[str, str, int], Package | str | None] = {}
        self._variables: dict[tuple[PythonFile, str], Meaning] = {}
        self._visited: set[tuple[PythonFile, str]] = set()

    def file(self, path: str) -> PythonFile | None:
        """None if it is missing or does not parse."""
        path = os.path.normpath(path)
        if path not in self._read:
            try:
                source = self.files.read_source(path) if self.files.is_file(path) else None
                self._read[path] = PythonFile(Snippet(source, source.text)) if source else None
            except Failure:
                self._read[path] = None
        return self._read[path]

    def folders_for(self, path: str) -> Sequence[str]:
        """Where the absolute imports of a file are looked for."""
        return self._folders

    def meaning(self, file: PythonFile, node: ast.expr, hops: int = 0) -> Meaning:
        """Of a name or a dotted name. A name that the file does not bind is taken for a builtin."""
        if isinstance(node, ast.Name):
            return self._variable(file, node.id, hops) or (None if node.id in file.bindings else node.id)
        if isinstance(node, ast.Attribute) and hops < _MOST_HOPS:
            return self._member(self.meaning(file, node.value, hops + 1), node.attr, hops)
        return None

    def _variable(self, file: PythonFile, name: str, hops: int) -> Meaning:
        """Imports may form a cycle. What is not found within one may still be found from outside it."""
        key, is_outermost = (file, name), not self._visited
        if key in self._variables or key in self._visited or hops >= _MOST_HOPS:
            return self._variables.get(key)
        self._visited.add(key)
        found = self._look_up(file, name, hops + 1)
        if found or is_outermost:
            self._variables[key] = found
        if is_outermost:
            self._visited.clear()
        return found

    def _look_up(self, file: PythonFile, name: str, hops: int) -> Meaning:
        bound = file.bindings.get(name)
        if isinstance(bound, Import):
            return self.imported(file, bound, hops)
        if isinstance(bound, ast.Name | ast.Attribute):
            return self.meaning(file, bound, hops)
        if bound is not None:
            return Definition(file, name, bound)
        for star in reversed(file.stars):
            module = self.imported(file, star, hops)
            is_exported = isinstance(module, Package) or (
                module in ("jaxtyping", "typing") and name.istitle()
            )
            if is_exported and (found := self._member(module, name, hops)):
                return found
        return None

    def imported(self, file: PythonFile, wanted: Import, hops: int = 0) -> Meaning:
        key = os.path.dirname(file.path), wanted.module, wanted.level
        if key not in self._modules:
            self._modules[key] = self._module(file, wanted)
        module = self._modules[key]
        return module if wanted.member is None else self._member(module, wanted.member, hops)

    def _module(self, file: PythonFile, wanted: Import) -> Package | str | None:
        parts = wanted.module.split(".")
        if wanted.level:
            folders: Sequence[str] = [os.path.join(os.path.dirname(file.path), *[".."] * (wanted.level - 1))]
        else:
            folders = () if parts[0] in _NEVER_THE_PROJECTS else self.folders_for(file.path)
        for folder in folders:
            if found := self._package(os.path.join(folder, *parts)):
                return found
        return None if wanted.level else wanted.module

    def _package(self, stem: str) -> Package | None:
        stem = os.path.normpath(stem)
        return Package(stem) if self.files.is_file(stem + ".py") or self.files.is_dir(stem) else None

    def file_of(self, package: Package) -> PythonFile | None:
        return self.file(os.path.join(package.stem, "__init__.py")) or self.file(package.stem + ".py")

    def _member(self, owner: Meaning, name: str, hops: int) -> Meaning:
        if isinstance(owner, str):
            return f"{owner}.{name}"
        if not isinstance(owner, Package):
            return None
        file = self.file_of(owner)
        return (file and self._variable(file, name, hops)) or self._package(os.path.join(owner.stem, name))
