"""Settings that stand together: in a file of data, or written out in Python."""

from __future__ import annotations

import ast
import configparser
import json
import re
import tomllib
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

from shapecli.findings import Failure
from shapecli.scan.models.project import Scope, last_name, member_path, scopes_in
from shapecli.scan.models.variables import statements_of
from shapecli.source import Source
from shapecli.static.names import PythonFile
from shapecli.yamltree import Mapping, Node, Scalar, parse_yaml
from shapecli.yamltree import Sequence as Items

NAMED_AS_SETTINGS = re.compile(r"(?i)conf|cfg|args|param|setting|opt(?!im)|dict$|namespace|^CN$")
_WORDS = {"true": True, "false": False, "null": None, "none": None, "~": None, "": None}
_DEEPEST = 6


class Table(NamedTuple):
    path: str
    place: tuple[str, ...]  # the keys that lead to it, in lower case
    values: dict[str, str]  # as Python
    inner: dict[str, Table]  # those of the values that are tables

    def with_inner(self) -> Iterator[Table]:
        yield self
        for table in self.inner.values():
            yield from table.with_inner()


class _Code(str):
    def __repr__(self) -> str:
        return str(self)


def _table(path: str, data: dict[str, object], place: tuple[str, ...]) -> Table:
    nested = {key: value for key, value in data.items() if isinstance(value, dict) and len(place) < _DEEPEST}
    inner = {key: _table(path, value, (*place, key.lower())) for key, value in nested.items()}
    return Table(path, place, {key: repr(value) for key, value in data.items() if key.isidentifier()}, inner)


def stored_tables(path: str, text: str) -> Iterator[Table]:
    if isinstance(data := _data_of(path, text), dict):
        yield from _table(path, _interpolated(data, data), ()).with_inner()


def _data_of(path: str, text: str) -> object:
    try:
        if path.endswith(".toml"):
            return json.loads(json.dumps(tomllib.loads(text), default=str))  # a date is no literal
        if path.endswith((".conf", ".ini", ".cfg")) and not text.lstrip().startswith("{"):
            parser = configparser.RawConfigParser()
            parser.optionxform = str  # type: ignore[assignment, method-assign]
            parser.read_string(text)
            return {name: {key: word(text) for key, text in part.items()} for name, part in parser.items()}
        is_json = path.endswith((".json", ".conf"))
        return _json(text) if is_json else _yaml(path, text)
    except (Failure, configparser.Error, ValueError, RecursionError):
        return None


def _json(text: str) -> object:
    """Projects strip `//` comments themselves before they parse it."""
    return json.loads(re.sub(r'("(?:\\.|[^"\\\n])*+"?)|//.*', r"\1", text))


def _yaml(path: str, text: str) -> object:
    """The documents of one file make one table."""
    documents = (part for part in re.split(r"(?m)^---[ \t]*$", text) if re.search(r"(?m)^[^#\n]*:", part))
    tables = [_plain(parse_yaml(Source(path, document)), [5000]) for document in documents]
    return {key: value for table in tables if isinstance(table, dict) for key, value in table.items()}


def _plain(node: Node, budget: list[int]) -> object:
    budget[0] -= 1
    if budget[0] < 0:
        raise ValueError("aliases make it too large")
    if isinstance(node, Mapping):
        return {key: _plain(value, budget) for key, value in node.entries.items()}
    if isinstance(node, Items):
        return [_plain(item, budget) for item in node.items]
    assert isinstance(node, Scalar)
    return word(node.text) if node.plain else node.text


def word(text: str) -> object:
    """The value that text without quotes stands for."""
    if text.lower() in _WORDS:
        return _WORDS[text.lower()]
    if re.fullmatch(r"(?i)-?((\d+_)*\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?", text) and len(text) < 100:
        return int(text) if text.lstrip("-").replace("_", "").isdigit() else float(text)
    return text


def _interpolated(data: dict[str, object], whole: object, depth: int = 0) -> dict[str, object]:
    """`${model.width}` is looked up in the same file. What it leaves open, like `???`, is no setting."""
    found: dict[str, object] = {}
    for key, value in data.items():
        for _ in range(_DEEPEST):
            if isinstance(value, str) and (reference := re.fullmatch(r"\$\{([\w.]+)\}", value)):
                value = whole
                for step in reference[1].split("."):
                    value = value.get(step, "???") if isinstance(value, dict) else "???"
        if isinstance(value, dict) and value is data[key] and depth < _DEEPEST:
            value = _interpolated(value, whole, depth + 1)
        elif isinstance(value, dict):
            continue  # it has a table of its own, where it is written
        if not (isinstance(value, str) and value.startswith(("???", "${"))):
            found[key] = value
    return found


def written_tables(file: PythonFile, text_of: Callable[[ast.expr], str | None]) -> Iterator[Table]:
    """`text_of` gives the value of one setting, if it can be known."""

    def data_of(node: ast.expr) -> object:
        match node:
            case ast.Call(callee, [ast.Dict() as table], []) if NAMED_AS_SETTINGS.search(last_name(callee)):
                return data_of(table)
            case ast.Call(callee, _, keywords) if NAMED_AS_SETTINGS.search(last_name(callee)):
                pairs = [(keyword.arg, keyword.value) for keyword in keywords]
            case ast.Dict(keys, values):
                pairs = [(getattr(key, "value", None), value) for key, value in zip(keys, values)]
            case _:
                return (text := text_of(node)) and _Code(text)
        return {key: data for key, v in pairs if isinstance(key, str) and (data := data_of(v)) is not None}

    for scope in scopes_in(file):
        roots: dict[str, object] = {}
        for path, value, is_certain in _assignments(scope):
            if (data := data_of(value)) is not None:
                with suppress(AttributeError):  # what it is a member of is no table
                    _put(roots, path, data, replaces=is_certain and data != {})
        for name, data in roots.items():
            if isinstance(data, dict) and data:
                yield from _table(file.path, data, (name.lower(),)).with_inner()


def _put(table: dict[str, object], path: list[str], data: object, *, replaces: bool) -> None:
    for key in path[:-1]:
        table = table.setdefault(key, {})  # type: ignore[assignment]
    table.update({path[-1]: data if replaces else table.get(path[-1], data)})


def _assignments(scope: Scope) -> Iterator[tuple[list[str], ast.expr, bool]]:
    """Each with the names that lead to its target, and whether it runs under no condition."""
    file, function, owner = scope
    home = owner.name if owner else file.path.removesuffix(".py").rpartition("/")[2]
    is_settings = bool(NAMED_AS_SETTINGS.search(home))
    body = function.body if function else owner.body if owner else file.statements
    certain = set(body)
    for statement in body if owner and not function else statements_of(scope):
        match statement:
            case ast.Assign(targets, value):
                pass
            case ast.AnnAssign(target, _, ast.expr() as value):
                targets = [target]
            case ast.Return(ast.expr() as value) if function:
                targets = [ast.Name(function.name)]
            case _:
                continue
        for keys, root in map(member_path, targets):
            name = last_name(root)
            if name == "self" and is_settings:
                yield [home, *keys], value, statement in certain
            elif name and name != "self":
                yield [*[home] * (is_settings and not function), name, *keys], value, statement in certain
