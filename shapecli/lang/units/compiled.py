"""The compiled statements of modules. They hold nothing of a run, so the next one can use them too."""

from __future__ import annotations

import ast
from functools import lru_cache
from typing import TYPE_CHECKING, ClassVar

from shapecli.lang.compiler.dispatch import statement
from shapecli.lang.compiler.partly_parsed import PartlyParsed, library_statements
from shapecli.lang.compiler.table import module_scope
from shapecli.lang.compiler.top_level import tolerant
from shapecli.lang.frames import Code, Evaluate, Unit
from shapecli.lang.parsing import parse
from shapecli.source import Snippet, Source

if TYPE_CHECKING:
    from shapecli.lang.compiler.lookouts import Lookout

Compiled = tuple[Code, list[Evaluate]]


class ProjectCode:
    """For one run, which takes over what the last one used: paths and trials import the same files again."""

    _latest: ClassVar[dict[tuple[str, str], Compiled]] = {}  # by path and text

    def __init__(self) -> None:
        self._inherited = ProjectCode._latest
        self._used = ProjectCode._latest = {}

    def of(self, source: Source, lookout: Lookout | None) -> Compiled:
        if lookout is not None:  # it is compiled into the code, and belongs to this run
            return _project_code(source, lookout)
        key = source.path, source.text
        self._used[key] = self._inherited.get(key) or _project_code(source, None)
        return self._used[key]


@lru_cache(maxsize=256)
def library_code(path: str) -> Compiled:
    with open(path, encoding="utf-8") as file:
        text = file.read()
    unit = PartlyParsed(Snippet(Source(path, text), text), "library")
    return _compile(unit, library_statements(unit), None)


def _project_code(source: Source, lookout: Lookout | None) -> Compiled:
    unit = Unit(Snippet(source, source.text), "module")
    return _compile(unit, parse(unit.snippet), lookout)


def _compile(unit: Unit, nodes: list[ast.stmt], lookout: Lookout | None) -> Compiled:
    scope, code = module_scope(unit, lookout), Code("<module>", unit)
    steps = [(tolerant if unit.role == "module" else statement)(node, scope) for node in nodes]
    code.cost = scope.cost
    return code, steps
