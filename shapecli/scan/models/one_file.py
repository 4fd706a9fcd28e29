"""The models of one file, for `infer`, `annotate` and the editor. What it lacks comes from around it."""

from __future__ import annotations

import ast
import os
from collections.abc import Sequence
from functools import cached_property

from shapecli import codes
from shapecli.files import Files
from shapecli.program import Options
from shapecli.program.loader.call_text import CallText
from shapecli.program.loader.settings import settings_for
from shapecli.scan.inputs.working_out import WorkedOut, work_out
from shapecli.scan.models.builders import Builder
from shapecli.scan.models.outermost import Models
from shapecli.scan.models.project import Project
from shapecli.scan.models.recipes import Recipe, recipes_for
from shapecli.scan.models.scanning import project_in
from shapecli.scan.models.settings.lookup import Settings
from shapecli.static.names import Definition

_MOST_TEXT = 1_000_000  # of the project's Python, since somebody is waiting
_MOST_ATTEMPTS = 3


class _File:
    def __init__(self, path: str, files: Files) -> None:
        self._path = os.path.normpath(path)
        self._folder = os.path.dirname(path) if os.path.relpath(path).startswith(os.pardir) else os.curdir
        self.alone = Project(self._folder, [path], settings_for(os.path.dirname(path), files).path, files)

    @cached_property
    def _around(self) -> tuple[Project, Settings]:
        project = project_in(self._folder, self.alone.files, _MOST_TEXT)
        return project, Settings(project)

    def recipes(self, model: Definition) -> list[Recipe]:
        own = recipes_for(self.alone, Settings(self.alone), model)[0]
        is_whole = own and not own[0].call.symbols and not own[0].is_invented
        return own if is_whole else self.recipes_around(model)

    def recipes_around(self, model: Definition) -> list[Recipe]:
        project, settings = self._around
        file = project.file(os.path.relpath(self._path) if self._folder == os.curdir else self._path)
        node = file.bindings.get(model.name) if file else None
        if file is None or not isinstance(node, ast.ClassDef | ast.FunctionDef):
            return recipes_for(self.alone, Settings(self.alone), model)[0]
        return recipes_for(project, settings, Definition(file, model.name, node))[0]


def calls_in(path: str, options: Options, files: Files) -> list[CallText]:
    """The likeliest call of each outermost model. Raises `Failure`."""
    file, calls = _File(path, files), []
    for model, _ in Models(file.alone, Settings(file.alone)).outermost():
        for recipe in file.recipes(model)[:1]:
            found = _worked_out(recipe, (), options, files)
            if _lacks_something(found):
                found = as_the_project_builds(path, model.name, found, options, files) or found
            # Any other fault may well be that of the values that stand in.
            is_own_fault = any(d.code == codes.SHAPE_MISMATCH.name for d in found.report.diagnostics)
            if found.report.ok or is_own_fault or not recipe.is_invented:
                calls.append(found.call)
    return calls


def as_the_project_builds(
    path: str, name: str, plain: WorkedOut, options: Options, files: Files
) -> WorkedOut | None:
    """Where `plain` built nothing: the first way that passes, or else the first. Raises `Failure`."""
    file = _File(path, files)
    python = file.alone.file(path)
    node = python.bindings.get(name) if python else None
    if python is None or not isinstance(node, ast.ClassDef):
        return None
    model, first = Definition(python, name, node), None
    has_defaults = all(default is not None for _, default in Builder(model).signature(file.alone)[1])
    if has_defaults and not _lacks_something(plain):
        return None  # the fault is its own
    for recipe in (file.recipes_around if has_defaults else file.recipes)(model)[:_MOST_ATTEMPTS]:
        if recipe.is_invented and first:
            break  # stand-ins must not hide what the project's own arguments show
        found = _worked_out(recipe, plain.call.folders, options, files)
        if found.report.ok:
            return found
        first = first or (found if found.call.inputs else None)
    return first


def _lacks_something(found: WorkedOut) -> bool:
    """It could not be built, and may be only for want of something such as a checkpoint."""
    return not found.report.ok and not found.call.inputs and bool(found.report.unchecked)


def _worked_out(recipe: Recipe, folders: Sequence[str], options: Options, files: Files) -> WorkedOut:
    call = recipe.call._replace(folders=list(dict.fromkeys([*recipe.call.folders, *folders])))
    return work_out(call, options, files, example=recipe.example.tensors if recipe.example else None)
