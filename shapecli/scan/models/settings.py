"""The values that a project gives its settings: on the command line, in files, and in objects like yacs'."""

from __future__ import annotations

import ast
import configparser
import json
import os
import re
import tomllib
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from shapecli.findings import Failure
from shapecli.scan.models.options import Option, options_in
from shapecli.scan.models.project import Project, is_readme, member_path
from shapecli.source import Source
from shapecli.static.names import Definition, PythonFile
from shapecli.yamltree import Mapping, Node, Scalar, parse_yaml
from shapecli.yamltree import Sequence as Items

SETTINGS_SUFFIXES = (".json", ".yaml", ".yml", ".toml", ".conf", ".ini")
_MOST_FILES, _LARGEST_FILE = 300, 50_000
_MODEL_KEYS = ("model", "net", "network", "arch", "generator")
_WORDS = {"true": True, "false": False, "null": None, "none": None, "~": None, "": None}


class Table(NamedTuple):
    """Settings that stand together."""

    path: str
    place: tuple[str, ...]  # the keys that lead to it, in lower case
    values: dict[str, str]  # as Python


class Settings:
    def __init__(self, project: Project) -> None:
        self._project = project

    @cached_property
    def _tables(self) -> list[Table]:
        stored: list[Table] = []
        for path in [path for path in self._project.paths if path.endswith(SETTINGS_SUFFIXES)][:_MOST_FILES]:
            text = self._project.text_of(path)
            is_ours = re.search(r"(?m)^body:", text) or os.path.basename(path).startswith(".")
            if len(text) < _LARGEST_FILE and not is_ours:
                stored += _in_data(path, _data_of(path, text), ())
        files = self._project.files_and_scripts
        return [*(table for file in files for table in self._in_python(file, stored)), *stored]

    def _in_python(self, file: PythonFile, stored: Sequence[Table]) -> Iterator[Table]:
        def default(option: Option) -> str | None:
            if option.default is None:
                return self._in_commands.get(option.flag) or _literal(option.choice or ast.Constant(None))
            keys, root = member_path(option.default)
            if keys:
                return _nearest(stored, keys, file.path)
            constant = file.bindings.get(root.id) if isinstance(root, ast.Name) else root
            return _literal(constant) if isinstance(constant, ast.expr) else None

        if "add_argument" in file.snippet.text:
            defaults = {option.name: default(option) for option in options_in(file)}
            yield Table(file.path, ("args",), {k: v for k, v in defaults.items() if v and v != "None"})
        yield from _assigned(file)

    @cached_property
    def _in_commands(self) -> dict[str, str]:
        """The first value that a README's commands give to each flag."""
        texts = (self._project.text_of(path) for path in self._project.paths if is_readme(path))
        pairs = [pair for text in texts for pair in re.findall(r"\s(--[\w-]+)[ =](\w[\w.+-]*)(?=\s)", text)]
        return {flag: repr(_word(text) if text[0].isdigit() else text) for flag, text in reversed(pairs)}

    def value(self, keys: Sequence[str], near: str) -> str | None:
        """That of `config.model.width` or `args.width`, as the file `near` reads it."""
        return _nearest(self._tables, keys, near)

    def table_at(self, keys: Sequence[str]) -> Table | None:
        """The first that these keys of a file lead to."""
        place = tuple(key.lower() for key in keys)
        stored = (table for table in self._tables if table.path.endswith(SETTINGS_SUFFIXES))
        return next((table for table in stored if table.place[-len(place) :] == place), None)

    def covering(self, names: Collection[str], owner: Definition) -> Table | None:
        """The table with the most of these names. One that is for `owner` goes before others."""
        stem = _stem(owner.file.path)

        def fit(table: Table) -> tuple[bool, int, bool]:
            count = sum(name in table.values for name in names)
            is_namesake = repr(stem) in table.values.values() or _stem(table.path) == stem
            return self._is_for(table, owner), count, is_namesake

        return max((t for t in self._tables if not t.values.keys().isdisjoint(names)), key=fit, default=None)

    def chooses(self, model: Definition) -> bool:
        """Whether a setting such as `model: nets.unet.UNet` has it built by name."""
        places = self._class_names.get(_dotted(model), ())
        return any(len(place) < 2 and (*place, key)[0] in _MODEL_KEYS for _, place, key in places)

    def _is_for(self, table: Table, owner: Definition) -> bool:
        """It names the class, or stands beside a full name of it, as `params` does beside `target`."""
        around = ((table.path, table.place), (table.path, table.place[:-1]))
        is_beside = any(
            (path, place) in around for path, place, _ in self._class_names.get(_dotted(owner), ())
        )
        return is_beside or repr(owner.name) in table.values.values()

    @cached_property
    def _class_names(self) -> dict[str, list[tuple[str, tuple[str, ...], str]]]:
        """The file, place and key of each dotted name, by its last two parts."""
        found: dict[str, list[tuple[str, tuple[str, ...], str]]] = {}
        for table in self._tables:
            for key, text in table.values.items():
                if name := re.fullmatch(r"'(?:\w+\.)*(\w+\.\w+)'", text):
                    found.setdefault(name[1], []).append((table.path, table.place, key))
        return found


def _stem(path: str) -> str:
    return os.path.splitext(os.path.basename(path))[0]


def _dotted(definition: Definition) -> str:
    return f"{_stem(definition.file.path)}.{definition.name}"


def _nearest(tables: Sequence[Table], keys: Sequence[str], near: str) -> str | None:
    *place, name = keys
    place = [key.lower() for key in place]

    def distance(table: Table) -> tuple[int, bool]:
        shared = sum(map(str.__eq__, reversed(table.place), reversed(place)))
        return -shared, table.path != near

    found = min((table for table in tables if name in table.values), key=distance, default=None)
    return found and found.values[name]


def _assigned(file: PythonFile) -> Iterator[Table]:
    tables: dict[tuple[str, ...], dict[str, str]] = {}
    for statement in file.statements:
        match statement:
            case ast.Assign([ast.Attribute(owner, name)], value) if (literal := _literal(value)) is not None:
                tables.setdefault(tuple(ast.unparse(owner).lower().split(".")), {})[name] = literal
    yield from (Table(file.path, place, values) for place, values in tables.items())


def _literal(node: ast.expr) -> str | None:
    plain = (ast.Constant, ast.List, ast.Tuple, ast.UnaryOp, ast.BinOp, ast.operator, ast.unaryop, ast.Load)
    return ast.unparse(node) if all(isinstance(inner, plain) for inner in ast.walk(node)) else None


def _data_of(path: str, text: str) -> object:
    try:
        if path.endswith(".toml"):
            return json.loads(json.dumps(tomllib.loads(text), default=str))  # a date is no literal
        if path.endswith((".conf", ".ini")) and not text.lstrip().startswith("{"):
            parser = configparser.RawConfigParser()
            parser.optionxform = str  # type: ignore[assignment, method-assign]
            parser.read_string(text)
            return {name: {key: _word(text) for key, text in part.items()} for name, part in parser.items()}
        is_json = path.endswith((".json", ".conf"))
        return json.loads(text) if is_json else _plain(parse_yaml(Source(path, text)), [5000])
    except (Failure, configparser.Error, ValueError, RecursionError):
        return None


def _plain(node: Node, budget: list[int]) -> object:
    budget[0] -= 1
    if budget[0] < 0:
        raise ValueError("aliases make it too large")
    if isinstance(node, Mapping):
        return {key: _plain(value, budget) for key, value in node.entries.items()}
    if isinstance(node, Items):
        return [_plain(item, budget) for item in node.items]
    assert isinstance(node, Scalar)
    return _word(node.text) if node.plain else node.text


def _word(text: str) -> object:
    if text.lower() in _WORDS:
        return _WORDS[text.lower()]
    if re.fullmatch(r"(?i)-?((\d+_)*\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?", text) and len(text) < 100:
        return int(text) if text.lstrip("-").replace("_", "").isdigit() else float(text)
    return text


def _in_data(path: str, data: object, place: tuple[str, ...]) -> Iterator[Table]:
    if isinstance(data, dict) and len(place) < 6:
        yield Table(path, place, {key: repr(value) for key, value in data.items() if key.isidentifier()})
        for key, value in data.items():
            yield from _in_data(path, value, (*place, key.lower()))
