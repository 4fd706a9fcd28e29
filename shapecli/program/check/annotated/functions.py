"""The annotated functions of a file, and the files that have any."""

from __future__ import annotations

import ast
import os
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from shapecli.files import Files
from shapecli.findings import Failure
from shapecli.program.loader.model_call import locate, search_path
from shapecli.program.loader.settings import settings_for
from shapecli.source import Source
from shapecli.static.annotations import Array, arrays_in, read_annotation, shorthand_of
from shapecli.static.names import Definition, Names, PythonFile, top_level

# A file may get jaxtyping's names from another, and then shows them only by their use.
_MAY_BE_ANNOTATED = rb"jaxtyping|\b[A-Z]\w+\[[^\[\]]*,\s*[a-z]?[\"']"


class Annotated(NamedTuple):
    node: ast.FunctionDef
    owner: ast.ClassDef | None

    @property
    def title(self) -> str:
        return f"{self.owner.name}.{self.node.name}" if self.owner else self.node.name

    def has_decorator(self, *names: str) -> bool:
        return any(getattr(d, "attr", getattr(d, "id", "")) in names for d in self.node.decorator_list)


def parameters_of(node: ast.FunctionDef) -> list[ast.arg]:
    return [child for child in ast.iter_child_nodes(node.args) if isinstance(child, ast.arg)]


def place_of_module(source: Source, files: Files) -> tuple[list[str], str]:
    """The folders that its imports search, and its name. Raises `Failure`."""
    root, module = locate(source, files)
    return search_path(root, source.path, settings_for(os.path.dirname(source.path), files).path), module


def annotated_functions(names: Names, file: PythonFile) -> Iterator[Annotated]:
    """Those at the top level, and the methods of the classes there, whose signature speaks of tensors."""
    for statement in top_level(file.statements):
        if not isinstance(statement, ast.FunctionDef | ast.ClassDef):
            continue
        owner = statement if isinstance(statement, ast.ClassDef) else None
        for node in owner.body if owner else [statement]:
            if isinstance(node, ast.FunctionDef) and file.bindings.get(statement.name) is statement:
                written = [node.returns, *(parameter.annotation for parameter in parameters_of(node))]
                arrays = (array for one in written for array in arrays_in(read_annotation(names, file, one)))
                if any(not isinstance(a, Array) or a.is_tensor for a in arrays) and not _is_abstract(node):
                    yield Annotated(node, owner)


def _is_abstract(node: ast.FunctionDef) -> bool:
    code = [
        s
        for s in node.body
        if not isinstance(getattr(s, "value", None), ast.Constant) or type(s) is ast.Return
    ]
    return all(isinstance(statement, ast.Pass | ast.Raise) for statement in code)


def count_in_files(paths: Sequence[str], naming: Sequence[str], files: Files) -> dict[str, int]:
    """For each of `paths` that has annotated functions, how many. The files `naming` name jaxtyping."""
    aliases = {name for path in naming for name in _aliases(path, files)}
    pattern = re.compile(
        b"|".join([_MAY_BE_ANNOTATED, *(rb"\b%s\b" % name.encode() for name in sorted(aliases))])
    )
    counts = {}
    for path in paths:
        data = files.answer("read", path)
        if isinstance(data, bytes) and pattern.search(data):
            counts[path] = count_in_file(path, files)
    return {path: count for path, count in counts.items() if count}


def count_in_file(path: str, files: Files) -> int:
    """A file that names jaxtyping and does not parse counts as one, so that its check reports that."""
    names, file = _read(path, files)
    return (
        len(list(annotated_functions(names, file))) if file else int(b"jaxtyping" in files.read_bytes(path))
    )


def _read(path: str, files: Files) -> tuple[Names, PythonFile | None]:
    try:
        folders = place_of_module(files.read_source(path), files)[0]
    except Failure:
        folders = []
    names = Names(files, folders)
    return names, names.file(path)


def _aliases(path: str, files: Files) -> Iterator[str]:
    names, file = _read(path, files)
    for name, bound in file.bindings.items() if file else ():
        if file and isinstance(bound, ast.expr):
            is_alias = any(arrays_in(read_annotation(names, file, bound)))
            if is_alias or shorthand_of(names, Definition(file, name, bound)):
                yield name
