"""The ways to build one model, in the order in which they are worth trying."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from shapecli.findings import Failure
from shapecli.program.loader.call_text import CallText, import_lines
from shapecli.scan.models.builders import Builder, Construction, Lacking, Reach
from shapecli.scan.models.examples import Example, example_at
from shapecli.scan.models.project import Project, Site, last_name
from shapecli.scan.models.settings.lookup import Settings
from shapecli.scan.models.variables import Unresolved, returned_calls
from shapecli.static.names import Definition

_MOST_SITES = 6  # of one builder
_MOST_BUILDERS = 12
_MOST_AS_WRITTEN, _MOST_COPIED = 5, 2
_LONGEST_TEXT = 8000  # a longer one repeats a whole script for each of its variables
_LOADERS = re.compile(r"(?i).*(load|pretrained|checkpoint|from_folder|from_file).*")


class Recipe(NamedTuple):
    call: CallText
    example: Example | None
    reach: Reach
    constants: Sequence[str]  # the names of the stand-ins that are no symbols

    @property
    def is_invented(self) -> bool:
        """Stand-ins take the place of what the project passes."""
        has_stand_ins = bool(self.call.symbols or self.constants)
        return self.reach is Reach.INVENTED or (self.reach is Reach.COPIED and has_stand_ins)


def recipes_for(
    project: Project, settings: Settings, model: Definition
) -> tuple[list[Recipe], Lacking | None]:
    """Also what the first way that could not be completed lacks."""
    lacking: list[Lacking] = []
    written = _from_calls(project, settings, model, Reach.AS_WRITTEN, lacking)
    written = [recipe for recipe in written if len(_text(recipe)) <= _LONGEST_TEXT]
    copied = _from_calls(project, settings, model, Reach.COPIED, lacking)
    other = settings.as_commanded
    commanded = _from_calls(project, other, model, Reach.COPIED, []) if other else []
    recipes: dict[str, Recipe] = {}
    for found, most in (
        (written, _MOST_AS_WRITTEN),
        (copied, _MOST_COPIED),
        (commanded[:1], 1),
        (_invented(project, settings, model), 1),
    ):
        recipes |= {_text(recipe): recipe for recipe in [r for r in found if _text(r) not in recipes][:most]}
    return list(recipes.values()), next(iter(lacking), None)


def _text(recipe: Recipe) -> str:
    return "\n".join([*recipe.call.imports, recipe.call.expression])


def _from_calls(
    project: Project, settings: Settings, model: Definition, reach: Reach, lacking: list[Lacking]
) -> list[Recipe]:
    ranked: list[tuple[bool, int, int, Recipe]] = []
    for builder in _builders(project, model):
        is_own = builder == Builder(model)
        for site in (*_sites(project, builder)[:_MOST_SITES], None):
            construction = Construction(project, settings, reach)
            try:
                call = _call_text(project, construction, construction.call(builder, site))
            except (Unresolved, Failure, RecursionError) as error:
                lacking += [error] if isinstance(error, Lacking) else []
                continue
            example = site and example_at(project, settings, site)
            is_plain = call.expression.endswith("()") and call.expression.count("(") == 1
            # What the project shows in full, then its named models, its defaults, and its other calls.
            rank = 0 if example else 1 if is_plain and not is_own else 2 if is_plain else 3 if site else 4
            recipe = Recipe(call, example, reach, _constants(construction, call))
            ranked.append((len(call.symbols) > 0, rank, len(ranked), recipe))
    recipes: dict[str, Recipe] = {}
    for *_, recipe in sorted(ranked):
        recipes.setdefault(_text(recipe), recipe)
    return list(recipes.values())


def _invented(project: Project, settings: Settings, model: Definition) -> list[Recipe]:
    construction = Construction(project, settings, Reach.INVENTED)
    try:
        call = _call_text(project, construction, construction.call(Builder(model), None))
    except (Unresolved, Failure, RecursionError):
        return []
    return [Recipe(call, None, Reach.INVENTED, _constants(construction, call))]


def _constants(construction: Construction, call: CallText) -> list[str]:
    code, given = "\n".join([*call.imports, call.expression]), construction.values.stand_ins.constants
    return [
        name if name.isidentifier() else repr(name)
        for name, text in given.items()
        if any(f"{before}{text}" in code for before in (f"{name}=", f"{name!r}: "))
        or re.search(rf"(\(|, ){re.escape(text)}[,)]", code)  # by position
    ]


def _builders(project: Project, model: Definition) -> list[Builder]:
    """The model's own, and the functions that return what one of these gives."""
    builders = [Builder(model)]
    for method in model.node.body if isinstance(model.node, ast.ClassDef) else ():
        if not isinstance(method, ast.FunctionDef) or _LOADERS.fullmatch(method.name):
            continue
        if method.decorator_list and any(
            last_name(c.func) in ("cls", model.name) for c in returned_calls(method)
        ):
            builders.append(Builder(model, method))
    for builder in builders:
        for (file, function, owner), node in _sites(project, builder):
            if function and not owner and file.path.endswith(".py") and not _LOADERS.fullmatch(function.name):
                found, calls = Builder(Definition(file, function.name, function)), returned_calls(function)
                is_only = len({ast.unparse(call.func) for call in calls}) == 1
                if node in calls and is_only and found not in builders and len(builders) < _MOST_BUILDERS:
                    builders.append(found)
    return builders


def _sites(project: Project, builder: Builder) -> list[Site]:
    if builder.method is None:
        return project.sites_of(builder.definition)
    return [
        site
        for site in project.sites_named(builder.method.name)
        if isinstance(site.node.func, ast.Attribute)
        if project.refers_to(site.scope, site.node.func.value, builder.definition)
    ]


def _call_text(project: Project, construction: Construction, expression: str) -> CallText:
    modules: dict[str, list[str]] = {}
    folders: list[str] = []
    objects = construction.values.objects
    setup: list[str] = []
    for name in reversed(objects):  # one may be made of those before it
        if re.search(rf"(?<![\w.]){name}\b(?!=)", "\n".join([expression, *setup])):
            setup[:0] = objects[name]
    code = "\n".join([expression, *setup, ""])
    for name, what in _used(construction, code):
        if isinstance(what, Definition):
            folders += project.folders_for(what.file.path)
        module = (
            project.location_of(what.file)[1] if isinstance(what, Definition) else what.rpartition(".")[0]
        )
        modules.setdefault(module, []).append(name)
    imports = [line for module, names in modules.items() for line in import_lines(module, sorted(names))]
    names = frozenset(name for listed in modules.values() for name in listed)
    symbols = {
        name: entry
        for name, entry in construction.values.stand_ins.symbols.items()
        if re.search(rf"[=(, \[]{name}[,)\]}}\n]", code)
    }
    return CallText(
        list(dict.fromkeys(folders)), imports + setup, expression, names.union(objects), symbols=symbols
    )


def _used(construction: Construction, expression: str) -> Iterator[tuple[str, Definition | str]]:
    """In the order of the text, so that the model's own folders come first."""
    imports = construction.values.imports
    return (
        (name, imports[name]) for name in dict.fromkeys(re.findall(r"\w+", expression)) if name in imports
    )
