"""One call that makes an object, with a value for every argument that it needs."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from enum import Enum, auto
from typing import NamedTuple

from shapecli.program.loader.call_text import is_name
from shapecli.scan.following import usage_of
from shapecli.scan.models.configurations import Configurations
from shapecli.scan.models.project import Project, Scope, Site, last_name, member_path
from shapecli.scan.models.routines import Written
from shapecli.scan.models.settings.lookup import Settings
from shapecli.scan.models.settings.tables import NAMED_AS_SETTINGS
from shapecli.scan.models.values import Values
from shapecli.scan.models.variables import Unresolved, argument_at, assigned
from shapecli.scan.usage import Usage
from shapecli.static.annotations import Either, read_annotation
from shapecli.static.classes import constructor_of, is_static, lineage_of, signature_of
from shapecli.static.names import Definition, PythonFile

_DEEPEST = 4


class Reach(Enum):
    """How far the arguments may stray from the project's text."""

    AS_WRITTEN = auto()
    COPIED = auto()  # its settings are spelled out, and none of its datasets or configurations is built
    INVENTED = auto()  # and stand-ins do for what it never gives


class Builder(NamedTuple):
    """A class, a function, or a method of a class that makes one of its objects."""

    definition: Definition
    method: ast.FunctionDef | None = None

    def signature(
        self, project: Project
    ) -> tuple[PythonFile, list[tuple[ast.arg, ast.expr | None]], ast.FunctionDef | None]:
        file, _, node = self.definition
        function = self.method or (node if isinstance(node, ast.FunctionDef) else None)
        is_bound = self.method is not None and not is_static(self.method)
        if function is None:
            (file, function), is_bound = constructor_of(project, self.definition), True
        return file, signature_of(function)[is_bound:] if function else [], function

    def usage(self, project: Project, parameter: str) -> Usage:
        key = self, parameter
        if key not in project.usages:
            project.usages[key] = self._followed(project, parameter)
        return project.usages[key]

    def _followed(self, project: Project, parameter: str) -> Usage:
        file, _, function = self.signature(project)
        if function is None:
            return Usage()
        if not function.body:  # the fields of a dataclass
            kept = ast.parse(f"self.{parameter} = {parameter}").body
            function = ast.FunctionDef("", function.args, kept, [])
        owner = self.definition if isinstance(self.definition.node, ast.ClassDef) else None
        return usage_of(Written(project, file, function, owner), parameter)


class Lacking(Unresolved):
    def __init__(self, owner: str, names: list[str]) -> None:
        super().__init__(owner, names)
        self.owner, self.names = owner, names


class Construction:
    """The text of one model. Its methods raise `Lacking`."""

    def __init__(self, project: Project, settings: Settings, reach: Reach = Reach.AS_WRITTEN) -> None:
        self._invents, self._copies = reach is Reach.INVENTED, reach is not Reach.AS_WRITTEN
        self._project = project
        self._settings = settings
        self._depth = 0
        self.values = Values(
            project,
            settings,
            lambda made, site: self.call(Builder(made), site),
            builds_objects=not self._copies,
        )

    def call(self, builder: Builder, site: Site | None) -> str:
        """With the arguments of `site`. One that cannot be resolved is left to its default, or looked for."""
        if self._depth >= _DEEPEST:
            raise Unresolved
        self._depth += 1
        try:
            arguments = ", ".join(self._arguments(builder, site))
        finally:
            self._depth -= 1
        method = f".{builder.method.name}" if builder.method else ""
        return f"{self.values.imported(builder.definition)}{method}({arguments})"

    def _arguments(self, builder: Builder, site: Site | None) -> list[str]:
        file, signature, function = builder.signature(self._project)
        names = [parameter.arg for parameter, _ in signature]
        after_star = function.args.kwonlyargs if function and function.args.vararg else []
        positional = names[: len(names) - len(after_star)]
        written = dict(self._given(site, names, positional)) if site else {}
        if site is None and self._copies:
            written |= self._settings.arguments_of(builder.definition, names)
        given = dict(written)
        required = [parameter for parameter, default in signature if default is None]
        missing = Usage(members={p.arg: Usage() for p in required if p.arg not in given})
        table = self._settings.covering(missing, builder.definition)
        lacking = []
        for parameter, default in signature:
            name = parameter.arg
            if self._copies and given.get(name, default and ast.unparse(default)) == "True":
                given |= {name: text} if (text := self.values.stand_ins.untrained(name)) else {}
            if given.get(name) not in (None, "None") or (default is not None and given.get(name, "None")):
                continue
            usage = builder.usage(self._project, name)
            if given.get(name) and not usage.members:
                continue
            given[name] = (
                self._object_for(file, parameter, builder, usage) if usage.members or not default else None
            )
            if default is None and given[name] is None:
                is_open = (
                    name in written or "**" in written or self._invents or (site is None and bool(written))
                )
                given[name] = (
                    (table and not usage.members and table.values.get(name))
                    or self._seen_elsewhere(builder, name, site)
                    or (self._stand_in(file, parameter, usage) if is_open else None)
                )
                lacking += [name] * (given[name] is None)
        if lacking:
            raise Lacking(builder.definition.name, lacking)
        only_positional = [parameter.arg for parameter in function.args.posonlyargs] if function else []
        is_positional = {name: name.isdigit() or name in only_positional for name in given}
        if any(name.isdigit() for name in given):
            is_positional |= dict.fromkeys(positional[: len(site.node.args) if site else 0], True)
        return [text if is_positional[name] else f"{name}={text}" for name, text in given.items() if text]

    def _given(self, site: Site, names: list[str], positional: list[str]) -> Iterator[tuple[str, str | None]]:
        """By name; by position for `*args`; under `**` if there are others that cannot be seen."""
        scope, node = site
        for position, argument in enumerate(node.args):
            if isinstance(argument, ast.Starred):
                yield "**", None
                break
            yield (
                positional[position] if position < len(positional) else str(position),
                self.values.text(scope, argument),
            )
        for keyword in node.keywords:
            if keyword.arg:
                yield keyword.arg, self.values.text(scope, keyword.value)
            else:
                yield from self._unpacked(scope, keyword.value, names)

    def _unpacked(self, scope: Scope, node: ast.expr, names: list[str]) -> Iterator[tuple[str, str | None]]:
        if isinstance(node, ast.Name):
            if scope.function and scope.function.args.kwarg and scope.function.args.kwarg.arg == node.id:
                return
            with suppress(Unresolved):
                scope, node = assigned(self._project, scope, node) or (scope, node)
        match node:
            case ast.Call(ast.Name("dict"), [], keywords):
                yield from ((k.arg, self.values.text(scope, k.value)) for k in keywords if k.arg)
            case ast.Dict(keys, values):
                pairs = ((getattr(key, "value", None), value) for key, value in zip(keys, values))
                yield from (
                    (key, self.values.text(scope, v))
                    for key, v in pairs
                    if isinstance(key, str) and is_name(key)
                )
            case _:
                path, root = member_path(node)
                table = self._settings.table_at(path or [last_name(root)])
                yield from (
                    ((key, text) for key, text in table.values.items() if key in names) if table else ()
                )
                yield "**", None

    def _seen_elsewhere(self, builder: Builder, name: str, site: Site | None) -> str | None:
        """What another call of the same class passes."""
        names = [parameter.arg for parameter, _ in builder.signature(self._project)[1]]
        for scope, node in self._project.sites_of(builder.definition)[:20] if builder.method is None else ():
            found = argument_at(node, name, names.index(name))
            if (
                found
                and (site is None or node is not site.node)
                and (text := self.values.text(scope, found))
                and not (self._invents and re.search(r"\w\(", text))  # that call has been tried
            ):
                return text
        return None

    def _stand_in(self, file: PythonFile, parameter: ast.arg, usage: Usage) -> str | None:
        name, annotation = parameter.arg, read_annotation(self._project, file, parameter.annotation)
        kinds = annotation.options if isinstance(annotation, Either) else [annotation]
        if "int" in kinds:
            return self.values.stand_ins.by_name(name, is_int=True)
        if "float" in kinds:
            return self.values.stand_ins.fraction(name)
        return self.values.stand_ins.by_use(name, usage, self._invents)

    def _object_for(self, file: PythonFile, parameter: ast.arg, builder: Builder, usage: Usage) -> str | None:
        """A configuration: of the class that the parameter names, or with the members that are read of it."""
        name, owner = parameter.arg, builder.definition
        annotated = read_annotation(self._project, file, parameter.annotation)
        classes = (
            [annotated]
            if isinstance(annotated, Definition) and isinstance(annotated.node, ast.ClassDef)
            else []
        )
        is_settings = bool(usage.members) and ("shape" not in usage.members or "space" in name)
        is_settings &= usage.methods.isdisjoint(("__call__", "parameters", "forward"))
        if name == "config" and not classes and self._has_config_class(owner):
            return f"{self.values.imported(owner)}.config_class()"
        configurations = Configurations(
            self._project, self._settings, self.values, owner, invents=self._invents
        )
        if is_settings and self._copies and (text := configurations.text(name, usage)):
            return text
        if is_settings and not usage.has_keys:
            classes += self._classes_with(set(usage.needed or usage.members), file)
        for cls in classes:
            with suppress(Lacking):
                return self._any_call(cls)
        return configurations.text(name, usage) if is_settings else None

    def _has_config_class(self, model: Definition) -> bool:
        return any(
            re.fullmatch(r"transformers\..*Model", base) for base in lineage_of(self._project, model)[1]
        )

    def _any_call(self, cls: Definition) -> str:
        """By its defaults if it has them all, and else as the project calls it."""
        _, signature, _ = Builder(cls).signature(self._project)
        is_whole = all(default is not None for _, default in signature)
        lacking = None
        for site in (*([] if is_whole else self._project.sites_of(cls)[:3]), None):
            try:
                return self.call(Builder(cls), site)
            except Lacking as error:
                lacking = lacking or error
        assert lacking is not None
        raise lacking

    def _classes_with(self, attributes: set[str], near: PythonFile) -> Iterator[Definition]:
        for file in (near, *self._project.python_files):
            for name, node in file.bindings.items():
                if isinstance(node, ast.ClassDef) and NAMED_AS_SETTINGS.search(name):
                    stored = (n for n in ast.walk(node) if isinstance(getattr(n, "ctx", None), ast.Store))
                    if attributes <= {getattr(n, "id", getattr(n, "attr", "")) for n in stored}:
                        yield Definition(file, name, node)
