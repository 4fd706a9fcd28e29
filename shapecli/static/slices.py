"""A file without the definitions that one function does not need, so that checking all of them is linear."""

from __future__ import annotations

import ast
from collections.abc import Iterable

from shapecli.static.names import PythonFile, is_main_block

_INERT_DECORATORS = frozenset({
    "jaxtyped", "beartype", "typechecked", "dataclass", "no_grad", "inference_mode", "compile", "script",
    "lru_cache", "cache", "typechecker", "enable_grad", "autocast", "contextmanager", "overload",
})  # fmt: skip
_REFLECTION = frozenset({"globals", "vars", "eval", "sys.modules", "__subclasses__", "__init_subclass__"})


class Slicer:
    def __init__(self, file: PythonFile) -> None:
        self._lines = file.snippet.text.split("\n")
        self._statements = [statement for statement in file.statements if not is_main_block(statement)]
        self._reads = [_names_in(statement) for statement in self._statements]
        self._definitions: dict[str, list[int]] = {}
        self._always: list[int] = []
        is_reflective = any(not _REFLECTION.isdisjoint(names) for names in self._reads)
        for number, statement in enumerate(self._statements):
            name = None if is_reflective else _only_defines(statement)
            (self._definitions.setdefault(name, []) if name else self._always).append(number)

    def text_for(self, names: Iterable[str]) -> str:
        """Every line keeps its number."""
        kept, pending = (
            set(),
            [*self._always, *(n for name in names for n in self._definitions.get(name, ()))],
        )
        while pending:
            if (number := pending.pop()) not in kept:
                kept.add(number)
                pending += [
                    other for name in self._reads[number] for other in self._definitions.get(name, ())
                ]
        parts, done = [], 0
        for statement in (self._statements[number] for number in sorted(kept)):
            first = min(node.lineno for node in (statement, *getattr(statement, "decorator_list", ())))
            first, last = max(first - 1, done), statement.end_lineno or first
            parts += ["\n" * (first - done), *(f"{line}\n" for line in self._lines[first:last])]
            done = last
        return "".join(parts)


def _names_in(statement: ast.stmt) -> set[str]:
    """Also those in strings, since an annotation may be one."""
    names: set[str] = set()
    for node in ast.walk(statement):
        if isinstance(node, ast.Name):
            names.add(node.id)
        elif isinstance(node, ast.Attribute):
            names |= _REFLECTION & {f"{getattr(node.value, 'id', '')}.{node.attr}", node.attr} - {"eval"}
        elif isinstance(node, ast.FunctionDef) and node.name == "__init_subclass__":
            names.add(node.name)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str) and len(node.value) < 200:
            names.update(node.value.replace("[", " ").replace("]", " ").replace(",", " ").split())
    return names


def _only_defines(statement: ast.stmt) -> str | None:
    """The name, if binding it is all that the statement does."""
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        called = (d.func if isinstance(d, ast.Call) else d for d in statement.decorator_list)
        last_names = (getattr(node, "attr", getattr(node, "id", "")) for node in called)
        is_inert = _INERT_DECORATORS.issuperset(last_names) and not getattr(statement, "keywords", None)
        return statement.name if is_inert else None
    match statement:
        case ast.Assign([ast.Name(name)], value) if not any(isinstance(n, ast.Call) for n in ast.walk(value)):
            return name
    return None
