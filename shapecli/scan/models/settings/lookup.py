"""The values that a project gives its settings: on the command line, in files, and in objects like yacs'."""

from __future__ import annotations

import ast
import os
import re
from collections.abc import Sequence
from copy import copy
from functools import cached_property, partial
from itertools import islice

from shapecli.scan.models.project import Project, Scope, is_readme, is_test, last_name, member_path, scopes_in
from shapecli.scan.models.settings.commands import Command, commands_in
from shapecli.scan.models.settings.options import Option, options_in
from shapecli.scan.models.settings.tables import NAMED_AS_SETTINGS, Table, stored_tables, written_tables
from shapecli.scan.models.variables import statements_of
from shapecli.scan.usage import Usage
from shapecli.static.names import Definition, PythonFile

SETTINGS_SUFFIXES = (".json", ".yaml", ".yml", ".toml", ".conf", ".ini", ".cfg")
_MOST_FILES, _LARGEST_FILE = 300, 50_000
_FOR_A_TOOL = re.compile(r"(?m)^(body|dependencies):")  # a program of ours, or conda's `channels`
_MODEL_KEYS = ("model", "net", "network", "arch", "generator")


class Settings:
    def __init__(self, project: Project) -> None:
        self._project = project

    @cached_property
    def as_commanded(self) -> Settings | None:
        """With each script's options as its fullest command gives them. None if that changes nothing."""
        changed = {}
        for path, table in self._options.items():
            commands = (
                command.flags for command in self._commands if command.script == os.path.basename(path)
            )
            flags: dict[str, str] = max(commands, key=len, default={})
            given = {
                option.name: flags[option.flag]
                for option in self._declared[path]
                if option.flag in flags and option.takes_a_word and option.fits(flags[option.flag])
            }
            if given.items() - table.values.items():
                changed[path] = table._replace(values=table.values | given)
        if not changed:
            return None
        other = copy(self)
        other._options = self._options | changed
        other._tables = [*other._options.values(), *self._tables[len(self._options) :]]
        return other

    @cached_property
    def _tables(self) -> list[Table]:
        given = [*self._options.values(), *self._stored]
        files = (file for file in self._project.files_and_scripts if not is_test(file.path))
        return given + [t for file in files for t in written_tables(file, partial(_known, given, file))]

    @cached_property
    def _stored(self) -> list[Table]:
        """Files for tools do not count towards the limit, or one scan's programs would change the next."""
        paths = (path for path in self._project.paths if path.endswith(SETTINGS_SUFFIXES))
        texts = ((p, self._project.text_of(p)) for p in paths if not os.path.basename(p).startswith("."))
        own = islice(((path, text) for path, text in texts if not _FOR_A_TOOL.search(text)), _MOST_FILES)
        return [t for path, text in own if len(text) < _LARGEST_FILE for t in stored_tables(path, text)]

    @cached_property
    def _options(self) -> dict[str, Table]:
        """By the file that declares them."""
        commanded: dict[str, list[str]] = {}
        for command in self._commands:
            for flag, value in command.flags.items():
                commanded.setdefault(flag, []).append(value)

        def default(file: PythonFile, option: Option) -> str | None:
            text = _known(self._stored, file, option.default) if option.default else None
            if option.default is None or text == "None":
                given = commanded.get(option.flag, []) if option.takes_a_word or not option.default else []
                return next(filter(option.fits, given), None) or text or _known((), file, option.choice)
            return text

        tables = {}
        for file in self._project.files_and_scripts:
            if values := {o.name: text for o in self._declared[file.path] if (text := default(file, o))}:
                tables[file.path] = Table(file.path, ("args",), values, {})
        return tables

    @cached_property
    def _declared(self) -> dict[str, list[Option]]:
        return {file.path: list(options_in(file)) for file in self._project.files_and_scripts}

    @cached_property
    def _commands(self) -> list[Command]:
        paths = sorted(path for path in self._project.paths if path.endswith(".sh"))[:_MOST_FILES]
        texts = map(self._project.text_of, [*filter(is_readme, self._project.paths), *paths])
        return [command for text in texts for command in commands_in(text)]

    @cached_property
    def _changes(self) -> dict[str, list[tuple[Scope, ast.expr]]]:
        found: dict[str, list[tuple[Scope, ast.expr]]] = {}
        for scope in (scope for file in self._project.files_and_scripts for scope in scopes_in(file)):
            for statement in statements_of(scope) if scope.function or not scope.owner else ():
                for target in statement.targets if isinstance(statement, ast.Assign) else ():
                    keys, root = member_path(target)
                    if keys and (
                        not scope.function
                        or any(map(NAMED_AS_SETTINGS.search, [last_name(root), *keys[:-1]]))
                    ):
                        found.setdefault(keys[-1], []).append((scope, vars(statement)["value"]))
        return found

    def changes_of(self, name: str, script: str | None = None) -> list[tuple[Scope, ast.expr]]:
        """What code gives a setting once it has been read. Of a script with options, only the last counts."""
        changes = self._changes.get(name, [])
        if script is None:
            return changes
        own = [(scope, node) for scope, node in changes if scope.file.path == script and not scope.function]
        return own[-1:] if script in self._options else []

    def option_in(self, path: str, name: str) -> str | None:
        return self._options[path].values.get(name) if path in self._options else None

    def value(self, keys: Sequence[str], near: str) -> str | None:
        """That of `config.model.width` or `args.width`, as the file `near` reads it."""
        return _nearest(self._tables, keys, near)

    def table_at(self, keys: Sequence[str]) -> Table | None:
        """The first that these keys of a file lead to."""
        place = tuple(key.lower() for key in keys)
        return next((table for table in self._stored if table.place[-len(place) :] == place), None)

    def covering(self, usage: Usage, owner: Definition) -> Table | None:
        """The table with the most of what is read. One that is for `owner` goes before others."""
        stem = _stem(owner.file.path)

        def fit(table: Table) -> tuple[bool, int, bool]:
            is_namesake = repr(stem) in table.values.values() or _stem(table.path) == stem
            return self._is_for(table, owner), _count_in(table, usage), is_namesake

        tables = (table for table in self._tables if not table.values.keys().isdisjoint(usage.members))
        return max(tables, key=fit, default=None)

    def arguments_of(self, owner: Definition, parameters: Sequence[str]) -> dict[str, str]:
        """From the first table that is for this class and has any, as Hydra would pass them."""
        tables = (t for t in self._stored if not t.values.keys().isdisjoint(parameters))
        table = next((table for table in tables if self._is_for(table, owner)), None)
        return {name: table.values[name] for name in parameters if table and name in table.values}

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

    def distance(table: Table) -> tuple[bool, int, bool]:
        shared = sum(map(str.__eq__, reversed(table.place), reversed(place)))
        return table.values[name] == "None", -shared, table.path != near

    found = min((table for table in tables if name in table.values), key=distance, default=None)
    return found and found.values[name]


def _count_in(table: Table, usage: Usage) -> int:
    members = {name: member for name, member in usage.members.items() if name in table.values}
    return len(members) + sum(_count_in(table.inner[n], members[n]) for n in members if n in table.inner)


def _known(tables: Sequence[Table], file: PythonFile, node: ast.expr | None) -> str | None:
    """A literal, a constant of the file, or one of these settings."""
    keys, root = member_path(node) if node else ([], node)
    if keys:
        return _nearest(tables, keys, file.path)
    value = file.bindings.get(root.id) if isinstance(root, ast.Name) else root
    plain = (ast.Constant, ast.List, ast.Tuple, ast.UnaryOp, ast.BinOp, ast.operator, ast.unaryop, ast.Load)
    is_literal = isinstance(value, ast.expr) and all(isinstance(inner, plain) for inner in ast.walk(value))
    try:
        return ast.unparse(value) if is_literal and isinstance(value, ast.expr) else None
    except RecursionError:
        return None
