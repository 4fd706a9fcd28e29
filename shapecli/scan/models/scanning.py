"""`init --scan`: a program for each model of a project. What exists already is left alone."""

from __future__ import annotations

import gc
import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from shapecli.files import Files
from shapecli.program import Options
from shapecli.program.check.discovery import Finder
from shapecli.program.check.scopes import Scopes
from shapecli.program.loader.call_text import CallText, unused
from shapecli.program.loader.settings import settings_for
from shapecli.scan.inputs.working_out import work_out
from shapecli.scan.models.outermost import outermost_models
from shapecli.scan.models.programs import Outcome, program_for
from shapecli.scan.models.project import Project
from shapecli.scan.models.recipes import Recipe, recipes_for
from shapecli.scan.models.settings import Settings
from shapecli.static.names import Definition

FOLDER = "shapes"
_KINDS_OF_FILE = (".py", ".md", ".json", ".yaml", ".yml")


class Job(NamedTuple):
    name: str
    place: str  # of the model's definition
    path: str  # of its program
    recipes: Sequence[Recipe] = ()
    lacks: str = ""  # why there are none


class Plan(NamedTuple):
    jobs: list[Job]
    existing: list[str]
    beyond: list[Job]  # the models past the most that were asked for


def project_in(folder: str, files: Files) -> Project:
    """Raises `Failure` if its settings are invalid."""
    paths = Finder(Scopes(files)).files(folder, lambda path: path.lower().endswith(_KINDS_OF_FILE))
    return Project(folder, paths, settings_for(folder, files).path, files)


def plan_for(project: Project, most: int | None) -> Plan:
    """It depends on the project's source alone, so a second scan has nothing new to write."""
    models, settings = [model.definition for model in outermost_models(project)], Settings(project)
    plan = Plan([], [], [])
    for number, (model, stem) in enumerate(zip(models, _stems(models))):
        path = os.path.normpath(os.path.join(project.folder, FOLDER, f"{stem}.yaml"))
        job = Job(model.name, f"{model.file.path}:{model.node.lineno}", path)
        if os.path.lexists(path):
            plan.existing.append(path)
        elif most is not None and number >= most:
            plan.beyond.append(job)
        else:
            recipes, lacking = recipes_for(project, settings, model)
            owner = "it" if lacking is None or lacking.owner == model.name else f"`{lacking.owner}`"
            needs = ", ".join(f"`{name}`" for name in lacking.names) if lacking else "its arguments"
            plan.jobs.append(
                job._replace(recipes=recipes, lacks=f"no value was found for {needs}, which {owner} needs")
            )
    return plan


def _stems(models: Sequence[Definition]) -> Iterator[str]:
    def snake(name: str) -> str:
        return re.sub(r"(?<=[a-z0-9]{2})(?=[A-Z][a-z])", "_", name).lower().strip("_") or "model"

    counts = Counter(snake(model.name) for model in models)
    taken: set[str] = set()
    for model in models:
        stem, module = snake(model.name), os.path.basename(model.file.path).removesuffix(".py").lower()
        yield unused(stem if counts[stem] == 1 or module == stem else f"{module}_{stem}", taken)


def outcome_of(options: Options, job: Job) -> Outcome:
    gc.collect(0)
    options = options._replace(target="eager", grad=True)
    return program_for(job.recipes, job.path, options, Files()) if job.recipes else Outcome()


def calls_in(path: str, options: Options, files: Files) -> list[CallText]:
    """The likeliest call of each outermost model of one file, by that file alone. Raises `Failure`."""
    folder = os.path.dirname(path) if os.path.relpath(path).startswith(os.pardir) else os.curdir
    project = Project(folder, [path], settings_for(os.path.dirname(path), files).path, files)
    settings, calls = Settings(project), []
    for model, _ in outermost_models(project):
        for call, example in recipes_for(project, settings, model)[0][:1]:
            calls.append(work_out(call, options, files, example=example.tensors if example else None).call)
    return calls
