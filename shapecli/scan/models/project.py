"""A project's Python, with that in its READMEs, and the places where it calls something."""

from __future__ import annotations

import ast
import math
import os
import re
import sys
from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from shapecli.files import Files
from shapecli.findings import Failure
from shapecli.program.loader.model_call import locate
from shapecli.scan.usage import Usage
from shapecli.source import Snippet, Source
from shapecli.static.names import Definition, Import, Names, PythonFile

_CODE_BLOCK = re.compile(r"(?ms)^```[^\n`]*\n(.*?)^```")
_LARGEST_FILE = 1_000_000
_MOST_SCRIPTS = 50


class Scope(NamedTuple):
    file: PythonFile
    function: ast.FunctionDef | None = None  # the outermost
    owner: ast.ClassDef | None = None


class Site(NamedTuple):
    scope: Scope
    node: ast.Call


def scopes_in(file: PythonFile) -> Iterator[Scope]:
    """Its top level, its classes, and the functions in either."""
    yield Scope(file)
    for statement in file.statements:
        owner = statement if isinstance(statement, ast.ClassDef) else None
        yield from [Scope(file, None, owner)] if owner else ()
        for part in owner.body if owner else [statement]:
            if isinstance(part, ast.FunctionDef):
                yield Scope(file, part, owner)


def is_test(path: str) -> bool:
    *folders, name = os.path.normpath(path).split(os.sep)
    return name.startswith(("test_", "conftest")) or name.endswith("_test.py") or "tests" in folders[-3:]


def is_readme(path: str) -> bool:
    return os.path.basename(path).lower() == "readme.md"


def last_name(node: ast.expr) -> str:
    return node.attr if isinstance(node, ast.Attribute) else node.id if isinstance(node, ast.Name) else ""


def member_path(node: ast.expr) -> tuple[list[str], ast.expr]:
    """The attributes and string keys at its end, and what stands before them."""
    match node:
        case ast.Attribute(owner, key) | ast.Subscript(owner, ast.Constant(str(key))):
            keys, root = member_path(owner)
            return [*keys, key], root
    return [], node


class Project(Names):
    def __init__(
        self,
        folder: str,
        paths: Sequence[str],
        extra_folders: Sequence[str],
        files: Files,
        most_text: float = math.inf,
    ) -> None:
        """`paths` are its files of any kind. Python beyond `most_text` characters is not searched."""
        sources = os.path.normpath(os.path.join(folder, "src"))
        super().__init__(files, [*extra_folders, *[sources] * files.is_dir(sources)])
        self.folder = os.path.normpath(folder)
        self.paths = sorted(paths, key=lambda path: (path.count(os.sep), path))
        self._roots: dict[str, list[str]] = {}
        self.usages: dict[Hashable, Usage] = {}  # of the parameters that have been followed
        self.unread: list[str] = []  # tests first go there, and then what lies deepest
        for path in sorted((path for path in self.paths if path.endswith(".py")), key=is_test):
            if most_text < 0:
                self.unread.append(path)
            elif most_text < math.inf:
                most_text -= len(self.text_of(path))

    @cached_property
    def python_files(self) -> list[PythonFile]:
        unread = set(self.unread)
        paths = (path for path in self.paths if path.endswith(".py") and path not in unread)
        return [file for path in paths if (file := self.file(path))]

    @cached_property
    def files_and_scripts(self) -> list[PythonFile]:
        """Also the scripts that only their first line shows to be Python."""
        bare = [path for path in self.paths if "." not in os.path.basename(path)][:_MOST_SCRIPTS]
        scripts = (self.file(path) for path in bare if re.match(r"#!.*python", self.text_of(path)))
        return [*self.python_files, *filter(None, scripts)]

    def folders_for(self, path: str) -> Sequence[str]:
        """The one above its package, and those from there up to the project's: a script may run in any."""
        if path not in self._roots:
            file = self.file(path) if path.endswith(".py") else None
            try:
                folder = self.location_of(file)[0] if file else os.path.dirname(path)
            except Failure:
                folder = os.path.dirname(path)
            folders = [os.path.normpath(folder)]
            while os.path.relpath(folders[-1], self.folder).split(os.sep)[0] not in (os.curdir, os.pardir):
                folders.append(os.path.normpath(os.path.join(folders[-1], os.pardir)))
            folders += [self.folder, *self._folders]
            if file and self._imports_a_neighbour(file, folders):
                folders.append(os.path.normpath(os.path.dirname(path)))
            self._roots[path] = list(dict.fromkeys(folders))
        return self._roots[path]

    def location_of(self, file: PythonFile) -> tuple[str, str]:
        """The folder above its package, and its module name from there. Raises `Failure`.

        A package with no `__init__.py` shows in the imports that start with its name.
        """
        folder, module = locate(file.snippet.source, self.files)
        imports = (bound for bound in (*file.bindings.values(), *file.stars) if isinstance(bound, Import))
        dotted = [bound.module.split(".") for bound in imports if not bound.level and "." in bound.module]
        above, name = folder, module
        while os.path.relpath(above or os.curdir, self.folder).split(os.sep)[0] not in (os.curdir, os.pardir):
            above, package = os.path.split(os.path.normpath(above))
            name = f"{package}.{name}"
            if any(parts[0] == package and self._package(os.path.join(above, *parts)) for parts in dotted):
                return above or os.curdir, name
        return folder, module

    def _imports_a_neighbour(self, file: PythonFile, folders: Sequence[str]) -> bool:
        """By its bare name, which within a package works only because a script extends `sys.path`."""
        imports = (bound for bound in file.bindings.values() if isinstance(bound, Import) and not bound.level)
        roots = {found.module.partition(".")[0] for found in imports} - sys.stdlib_module_names
        return any(
            self.files.is_file(os.path.join(os.path.dirname(file.path), f"{root}.py"))
            and not any(self._package(os.path.join(folder, root)) for folder in folders)
            for root in roots - {os.path.basename(file.path).removesuffix(".py")}
        )

    def text_of(self, path: str) -> str:
        """Empty if it is unreadable, or too large to have been written by a person."""
        try:
            text = self.files.read_source(path).text
        except Failure:
            return ""
        return text if len(text) <= _LARGEST_FILE else ""

    def _examples(self) -> Iterator[PythonFile]:
        for path in self.paths:
            if is_readme(path):
                source = Source(path, self.text_of(path))
                for block in _CODE_BLOCK.finditer(source.text):
                    try:
                        yield PythonFile(
                            Snippet(source, block[1], source.text.count("\n", 0, block.start(1)) + 1)
                        )
                    except Failure:
                        continue

    @cached_property
    def sites(self) -> list[Site]:
        """Every call, in the order of the files and their lines."""
        found = []
        for file in (*self._examples(), *self.files_and_scripts):
            for statement in file.statements:
                owner = statement if isinstance(statement, ast.ClassDef) else None
                for part in owner.body if owner else [statement]:
                    scope = Scope(file, part if isinstance(part, ast.FunctionDef) else None, owner)
                    calls = [node for node in ast.walk(part) if isinstance(node, ast.Call)]
                    found += [Site(scope, node) for node in sorted(calls, key=lambda node: node.lineno)]
        return found

    @cached_property
    def _sites_by_name(self) -> dict[str, list[Site]]:
        found: dict[str, list[Site]] = {}
        for site in self.sites:
            name = last_name(site.node.func)
            name = getattr(site.scope.file.bindings.get(name), "member", None) or name  # `import … as`
            found.setdefault(name, []).append(site)
        return found

    @cached_property
    def _read_by_models(self) -> dict[str, set[str]]:
        found: dict[str, set[str]] = {}
        for cls in (node for file in self.python_files for node in file.bindings.values()):
            methods = {getattr(s, "name", ""): s for s in cls.body} if isinstance(cls, ast.ClassDef) else {}
            for node in ast.walk(methods["__init__"]) if {"__init__", "forward"} <= methods.keys() else ():
                if isinstance(node, ast.Attribute):
                    found.setdefault(last_name(node.value), set()).add(node.attr)
        return found

    def read_by_models(self, name: str) -> set[str]:
        """The attributes that any module's constructor reads of a variable with this name."""
        return self._read_by_models.get(name, set())

    def sites_named(self, name: str) -> list[Site]:
        return self._sites_by_name.get(name, [])

    def sites_of(self, definition: Definition) -> list[Site]:
        return [
            s for s in self.sites_named(definition.name) if self.refers_to(s.scope, s.node.func, definition)
        ]

    def refers_to(self, scope: Scope, node: ast.expr, definition: Definition) -> bool:
        """A name that is imported within a function, or not at all in a README, counts by its spelling.

        So does a class of a module that is only known at run time, as in `import_module(name).Net`.
        """
        meaning = self.meaning(scope.file, node)
        if meaning == definition or isinstance(node, ast.Name):
            return meaning == definition or meaning == last_name(node) == definition.name
        root = getattr(member_path(node)[1], "id", "")
        is_known = root == "self" or isinstance(scope.file.bindings.get(root), Import | ast.ClassDef)
        return (
            isinstance(definition.node, ast.ClassDef) and not is_known and not isinstance(meaning, Definition)
        )
