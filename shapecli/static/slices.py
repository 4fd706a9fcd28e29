"""A file without the definitions that one function does not need, so that checking all of them is linear."""

from __future__ import annotations

import ast
from functools import lru_cache

from shapecli.static.classes import lineage_of, method_of
from shapecli.static.names import Definition, Names, PythonFile, is_main_block

_INERT_DECORATORS = frozenset({
    "jaxtyped", "beartype", "typechecked", "dataclass", "no_grad", "inference_mode", "compile", "script",
    "lru_cache", "cache", "typechecker", "enable_grad", "autocast", "contextmanager", "overload",
})  # fmt: skip
_REFLECTION = frozenset({"globals", "vars", "eval", "sys.modules", "__subclasses__"})


class Slicer:
    def __init__(self, names: Names, file: PythonFile) -> None:
        self._lines = file.snippet.text.split("\n")
        self._statements = [statement for statement in file.statements if not is_main_block(statement)]
        self._reads = [_names_in(statement) for statement in self._statements]
        self._definitions: dict[str, list[int]] = {}
        self._always: list[int] = []
        self.text_for = lru_cache(maxsize=1)(self._text_for)  # the methods of a class all ask the same
        is_reflective = any(not _REFLECTION.isdisjoint(read) for read in self._reads)
        for number, statement in enumerate(self._statements):
            name = None if is_reflective else _only_defines(statement, names, file)
            (self._definitions.setdefault(name, []) if name else self._always).append(number)

    def _text_for(self, names: tuple[str, ...]) -> str:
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
        elif isinstance(node, ast.Constant) and isinstance(node.value, str) and len(node.value) < 200:
            names.update(node.value.replace("[", " ").replace("]", " ").replace(",", " ").split())
    return names


def _only_defines(statement: ast.stmt, names: Names, file: PythonFile) -> str | None:
    """The name, if binding it is all that the statement does."""
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        is_inert = all(_is_inert(decorator, names, file) for decorator in statement.decorator_list)
        if isinstance(statement, ast.ClassDef) and _is_announced(
            Definition(file, statement.name, statement), names
        ):
            return None
        return statement.name if is_inert else None
    match statement:
        case ast.Assign([ast.Name(name)], value) if not any(isinstance(n, ast.Call) for n in ast.walk(value)):
            return name
    return None


def _is_announced(cls: Definition, names: Names) -> bool:
    """Whether a metaclass or a base, in any file of the project, gets to hear of the class."""
    has_keywords = any(getattr(found.node, "keywords", None) for found in lineage_of(names, cls)[0])
    return has_keywords or method_of(names, cls, "__init_subclass__")[1] is not None


def _is_inert(decorator: ast.expr, names: Names, file: PythonFile) -> bool:
    if _last_name(decorator) in _INERT_DECORATORS:
        return True
    is_called = isinstance(decorator, ast.Call)
    if any(isinstance(node, ast.Call) and node is not decorator for node in ast.walk(decorator)):
        return False
    found = names.meaning(file, _callee(decorator))
    if not isinstance(found, Definition) or not isinstance(found.node, ast.FunctionDef):
        return False
    made = None if found.node.decorator_list else _function_made_by(found.node)
    return bool(made and (not is_called or _function_made_by(made)))


def _function_made_by(function: ast.FunctionDef) -> ast.FunctionDef | None:
    """The one that it defines and returns, if it does nothing else."""
    match function.body[ast.get_docstring(function) is not None :]:
        case [ast.FunctionDef() as made, ast.Return(ast.Name(name))] if name == made.name:
            calls = any(isinstance(node, ast.Call) for node in ast.walk(made.args))
            if not calls and all(_last_name(decorator) == "wraps" for decorator in made.decorator_list):
                return made
    return None


def _callee(decorator: ast.expr) -> ast.expr:
    return decorator.func if isinstance(decorator, ast.Call) else decorator


def _last_name(decorator: ast.expr) -> str:
    callee = _callee(decorator)
    return getattr(callee, "attr", getattr(callee, "id", ""))
