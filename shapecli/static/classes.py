"""A class's bases and what builds it, by the text."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence
from functools import lru_cache

from shapecli.static.names import Definition, Names, PythonFile

_MOST_BASES = 50


def lineage_of(names: Names, cls: Definition) -> tuple[list[Definition], list[str]]:
    """The class with its bases in the project, the nearest first; and the names of the other bases."""
    own, others = [cls], []
    for file, _, node in own:
        for base in node.bases if isinstance(node, ast.ClassDef) and len(own) < _MOST_BASES else ():
            meaning = names.meaning(file, base.value if isinstance(base, ast.Subscript) else base)
            if isinstance(meaning, Definition) and meaning not in own:
                own.append(meaning)
            elif isinstance(meaning, str):
                others.append(meaning)
    return own, others


@lru_cache(maxsize=16)  # asked for each method of a class
def method_of(names: Names, cls: Definition, name: str) -> tuple[PythonFile, ast.FunctionDef | None]:
    for file, _, node in lineage_of(names, cls)[0]:
        for statement in reversed(node.body) if isinstance(node, ast.ClassDef) else ():
            if isinstance(statement, ast.FunctionDef) and statement.name == name:
                return file, statement
    return cls.file, None


def methods_in(names: Names, cls: Definition) -> Iterator[tuple[PythonFile, ast.FunctionDef]]:
    """Its own first, and also those that it overrides."""
    for file, _, node in lineage_of(names, cls)[0]:
        for statement in node.body if isinstance(node, ast.ClassDef) else ():
            if isinstance(statement, ast.FunctionDef):
                yield file, statement


@lru_cache(maxsize=16)
def abstract_methods(names: Names, cls: Definition) -> Sequence[tuple[PythonFile, ast.FunctionDef]]:
    return [
        (file, method)
        for file, method in methods_in(names, cls)
        if any(names.meaning(file, one) == "abc.abstractmethod" for one in method.decorator_list)
    ]


def is_static(method: ast.FunctionDef) -> bool:
    return "staticmethod" in map(ast.unparse, method.decorator_list)


def enum_members(names: Names, cls: Definition) -> Iterator[str]:
    if isinstance(cls.node, ast.ClassDef) and any(b.startswith("enum.") for b in lineage_of(names, cls)[1]):
        for statement in cls.node.body:
            match statement:
                case ast.Assign([ast.Name(name)]) if not name.startswith("_"):
                    yield name


def constructor_of(names: Names, cls: Definition) -> tuple[PythonFile, ast.FunctionDef | None]:
    """Its `__init__`. For a dataclass or a named tuple, one is made from the fields."""
    file, written = method_of(names, cls, "__init__")
    own, others = lineage_of(names, cls)
    classes = [found.node for found in reversed(own) if isinstance(found.node, ast.ClassDef)]
    decorators = [ast.unparse(decorator) for node in classes for decorator in node.decorator_list]
    if written or not any("dataclass" in text or "NamedTuple" in text for text in decorators + others):
        return file, written
    fields = {
        statement.target.id: statement
        for node in classes
        for statement in node.body
        if isinstance(statement, ast.AnnAssign) and isinstance(statement.target, ast.Name)
        if "ClassVar" not in ast.unparse(statement.annotation)
    }
    parameters = [ast.arg(name, field.annotation) for name, field in fields.items()]
    arguments = ast.arguments(
        [], [ast.arg("self")], None, parameters, [f.value for f in fields.values()], None, []
    )
    return file, ast.FunctionDef("__init__", arguments, [], [])


def signature_of(node: ast.FunctionDef) -> list[tuple[ast.arg, ast.expr | None]]:
    """Each parameter with its default, but for `*args` and `**kwargs`."""
    arguments = node.args
    positional = [*arguments.posonlyargs, *arguments.args]
    defaults = [None] * (len(positional) - len(arguments.defaults)) + arguments.defaults
    return [*zip(positional, defaults), *zip(arguments.kwonlyargs, arguments.kw_defaults)]
