"""The names through which a statement can change an object: its own, and those of code that changes it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from shapecli.installed.index import InstalledFile
from shapecli.installed.model import CALLS, CHANGE, EXTENDS, TOUCHES
from shapecli.lang.dependencies.imports import ImportGraph
from shapecli.lang.values import TYPE, Class, Function, Instance, Value, payload

# A module, and the key of an act through a name that it defines.
Handle = tuple[str, str]

_CHANGE = re.compile(CHANGE)
_WORD_CHARACTER = re.compile(r"\w")
_KEEPS_THE_CLASS = re.compile(
    r"\] *= *(?:cls|klass|subclass|new_\w+)\b(?![.(])"
    r"|\.(?:append|add|regist\w*|setdefault)\((?:.*[ =])?cls[,)]"
)
# So many functions may lie between a statement and the change that it makes.
_LONGEST_CHAIN = 3


def is_container(value: Value) -> bool:
    return type(payload(value)) in (list, dict, set)


def handles_of(graph: ImportGraph, module: str, name: str, value: Value) -> list[Handle]:
    """For the name that `module` defines."""
    file = graph.file(module)
    handles = [(module, TOUCHES + name)]
    functions = [(module, function) for function in file.outline.changers.get(name, ())]
    if type(value) in (Instance, Class, Function) or is_container(value):
        aliases = file.outline.aliases.get(name, ())
        handles += [(module, how + alias) for alias in aliases for how in (TOUCHES, CALLS)]
    if type(value) is Class and _keeps_subclasses(value):
        handles.append((module, EXTENDS + name))
    if type(value) is Instance or is_container(value):
        functions += graph.changers.get(name, ())
        for number, start, end in mentions(file, name):
            text, statement = file.source.text, file.outline.statements[number]
            before = text[start - 2 : start].strip()
            is_argument = before.endswith(("(", ",")) and text.startswith((",", ")"), end)
            if _CHANGE.match(text, end) or (is_argument and is_container(value) and not payload(value)):
                if statement.kind == "def":
                    functions.append((module, statement.names[0]))
                elif statement.kind == "class":
                    handles += [(module, how + statement.names[0]) for how in _ways_into_class(text, start)]
    handles += [(home, CALLS + function) for home, function in _with_callers(graph, functions)]
    return list(dict.fromkeys(handles))


def mentions(file: InstalledFile, name: str) -> Iterator[tuple[int, int, int]]:
    """Each use of a word: the statement that has it, and where in the text it starts and ends."""
    text, end, line = file.source.text, 0, 1
    while (start := text.find(name, end)) >= 0:
        line, end = line + text.count("\n", end, start), start + len(name)
        is_word = not _WORD_CHARACTER.search(text[start - 1 : start] + text[end : end + 1])
        if is_word and (number := file.outline.holder_of(line)) >= 0:
            yield number, start, end


def _ways_into_class(text: str, position: int) -> tuple[str, ...]:
    """How a statement can get the method around this position run."""
    method = text[text.rfind("def ", 0, position) : position]
    if method.startswith("def __init_subclass__") or re.match(r"def __(new|init)__\(\s*(?!self\b)", method):
        return (EXTENDS, CALLS)
    return (CALLS,) if method.startswith("def __") else (TOUCHES,)


def _keeps_subclasses(cls: Class) -> bool:
    hooks = [cls.attrs.get("__init_subclass__")]
    if cls.cls is not TYPE and all(base.cls is not cls.cls for base in cls.bases):
        hooks += [cls.cls.lookup("__new__"), cls.cls.lookup("__init__")]
    for hook in hooks:
        function = hook.attrs.get("__func__") if type(hook) is Instance else hook
        if type(function) is Function and not function.code.internal and (node := function.code.node):
            unit = function.code.unit
            last = max(statement.end_lineno or 0 for statement in unit.body_of(node))  # type: ignore[arg-type]
            if any(_KEEPS_THE_CLASS.search(unit.line(line)) for line in range(node.lineno, last + 1)):
                return True
    return False


def _with_callers(graph: ImportGraph, functions: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """Functions, each with its module. Of the callers in other modules, only those that top levels call."""
    found = dict.fromkeys(functions)
    for _ in range(_LONGEST_CHAIN):
        callers = []
        for home, function in functions:
            for module in (home, *graph.importers.get(function, ())):
                file = graph.file(module)
                for number, _, _ in mentions(file, function):
                    kind, _, _, _, names, _ = file.outline.statements[number]
                    if kind == "def" or (kind == "assignment" and names):
                        key = CALLS + names[0]
                        if (
                            (module == home and kind == "def")
                            or key in file.outline.acts
                            or key in graph.actors
                        ):
                            callers.append((module, names[0]))
        functions = [caller for caller in dict.fromkeys(callers) if caller not in found]
        found.update(dict.fromkeys(functions))
    return list(found)
