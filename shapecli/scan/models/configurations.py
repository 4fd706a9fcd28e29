"""An object or a dict with the settings that a model reads of one of its arguments."""

from __future__ import annotations

import ast

from shapecli.scan.models.project import Project, Scope, last_name, member_path
from shapecli.scan.models.settings import Settings, Table
from shapecli.scan.models.values import Values
from shapecli.scan.models.variables import statements_of
from shapecli.static.names import Definition

_DEEPEST = 3


def attributes_read(tree: ast.AST, *path: str) -> set[str]:
    """Of `config` or `config.model`, be that a variable or an attribute that is called the same."""
    found = (node for node in ast.walk(tree) if isinstance(node, ast.Attribute))
    return {node.attr for node in found if last_name(node.value) == path[-1] and _is_at(node.value, path)}


def _is_at(node: ast.expr, path: tuple[str, ...]) -> bool:
    keys, root = member_path(node)
    return (last_name(root), *keys)[-len(path) :] == path


def _keys_read(tree: ast.AST, name: str) -> set[str]:
    found = set()
    for node in ast.walk(tree):
        match node:
            case ast.Subscript(owner, ast.Constant(str(key)), ast.Load()) if last_name(owner) == name:
                found.add(key)
    return found


class Configurations:
    """For the class or function `owner`. Each method gives None where the project has too few of them."""

    def __init__(self, project: Project, settings: Settings, values: Values, owner: Definition) -> None:
        self._project, self._settings, self._values, self._owner = project, settings, values, owner

    def as_dict(self, name: str) -> str | None:
        """For `config["width"]`."""
        read = _keys_read(self._owner.node, name)
        if not read:
            return None
        wanted = read.union(*(_keys_read(statement, name) for statement in self._owner.file.statements))
        table = self._settings.covering(wanted, self._owner)
        if table is None or 2 * len(read & table.values.keys()) <= len(read):
            return None
        return "{" + ", ".join(f"{key!r}: {text}" for key, text in table.values.items()) + "}"

    def as_namespace(self, *path: str, invents: bool) -> str | None:
        """For `config.width`. If it `invents`, stand-ins may do for all of them."""
        read = attributes_read(self._owner.node, *path)
        wanted = read.union(*(attributes_read(statement, *path) for statement in self._owner.file.statements))
        table = self._settings.covering(wanted, self._owner)
        texts = {name: self._setting(name, table) for name in sorted(wanted) if table}
        for name in sorted(wanted) if len(path) < _DEEPEST and table else ():
            if not (texts[name] or "{").startswith("{"):
                continue
            if any(attributes_read(statement, *path, name) for statement in self._owner.file.statements):
                texts[name] = self.as_namespace(*path, name, invents=invents) or texts[name]
        if table is None or 2 * sum(bool(texts[name]) for name in read) < len(read):
            if not invents:
                return None
            texts = {name: self._values.stand_ins.by_use(self._owner.node, name) for name in sorted(read)}
            if not texts or not all(texts.values()):
                return None
        else:
            for name in sorted(read):
                texts[name] = texts[name] or self._values.stand_ins.by_use(self._owner.node, name)
            for name in sorted(self._project.read_by_models(path[-1]) & table.values.keys() - wanted):
                texts[name] = self._setting(name, table)  # a part in another file may need it
        fields = ", ".join(f"{name}={text}" for name, text in texts.items() if text)
        return f"{self._values.imported('argparse.Namespace')}({fields})"

    def _setting(self, name: str, table: Table) -> str | None:
        """A script may set it, or convert it, after its options are parsed."""
        script = next((file for file in self._project.files_and_scripts if file.path == table.path), None)
        for statement in reversed(statements_of(Scope(script))) if script else ():
            match statement:
                case ast.Assign([ast.Attribute(ast.Name(), key)], value) if key == name and script:
                    is_given = name in table.values
                    text = self._values.text(Scope(script), value)
                    return text or (table.values[name] if is_given else self._values.stand_ins.by_name(name))
        return table.values.get(name) or self._settings.value([name], table.path)
